# Kernels switch their instructions on by attributes. Where the compiler cannot do that for a
# target, its kernels alone are given flags, so that the rest of the library runs on any CPU.
# A kernel is a file, generated or not, whose name ends with the target's identifier.

function(limbsmith_compiles result target)
  string(TOUPPER ${target} upper)
  set(probe ${PROJECT_BINARY_DIR}/probes/${target}.c)
  file(WRITE ${probe} "#include \"${PROJECT_SOURCE_DIR}/lib/generated/targets.h\"\n"
                      "char compiles[LIMBSMITH_${upper}_COMPILES ? 1 : -1];\n")
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  try_compile(${result} ${PROJECT_BINARY_DIR}/probes ${probe} COMPILE_DEFINITIONS ${ARGN})
endfunction()

# Takes a target's identifier, and then its flags.
function(limbsmith_kernel_flags target)
  limbsmith_compiles(limbsmith_${target}_with_flags ${target} ${ARGN})
  if(NOT limbsmith_${target}_with_flags)
    return()
  endif()
  limbsmith_compiles(limbsmith_${target}_without_flags ${target})
  if(NOT limbsmith_${target}_without_flags)
    string(TOUPPER ${target} upper)
    file(GLOB_RECURSE kernels ${PROJECT_SOURCE_DIR}/lib/*_${target}.c)
    set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS "${ARGN}")
    target_compile_definitions(limbsmith_objects PRIVATE LIMBSMITH_${upper}_HAS_FLAGS)
  endif()
endfunction()

include(${PROJECT_SOURCE_DIR}/lib/generated/flags.cmake)
