# Sets `sources` to the files to compile, and `header_dir` to where the users' limbsmith.h is.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS lib/src/*.c lib/generated/*.c)
set(header_dir ${PROJECT_SOURCE_DIR}/lib/include)

if(LIMBSMITH_PRIMITIVES)
  find_program(LIMBSMITH_PYTHON NAMES python3 python DOC "Finds what LIMBSMITH_PRIMITIVES need")
  mark_as_advanced(LIMBSMITH_PYTHON)
  if(NOT LIMBSMITH_PYTHON)
    message(FATAL_ERROR "LIMBSMITH_PRIMITIVES needs python3, which was not found.")
  endif()
  set(header_dir ${PROJECT_BINARY_DIR}/include)
  execute_process(
    COMMAND ${LIMBSMITH_PYTHON} -B -m amalgamate --list-sources -o ${header_dir}
            ${LIMBSMITH_PRIMITIVES}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    RESULT_VARIABLE failed OUTPUT_VARIABLE sources ERROR_VARIABLE complaint)
  if(failed)
    message(FATAL_ERROR "LIMBSMITH_PRIMITIVES: ${complaint}")
  endif()
  string(REGEX MATCHALL "[^\r\n]+" sources "${sources}")
  list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/lib/)
  file(GLOB_RECURSE scanned lib/*.[ch])
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scanned})
endif()

# A kernel is a file, generated or not, whose name ends with its target's identifier.
if(LIMBSMITH_FREESTANDING)
  file(READ lib/generated/targets.h targets)
  string(REGEX MATCHALL "LIMBSMITH_[A-Z0-9_]+_COMPILES" targets "${targets}")
  list(TRANSFORM targets REPLACE "LIMBSMITH_(.*)_COMPILES" "\\1")
  list(TRANSFORM targets TOLOWER)
  list(REMOVE_DUPLICATES targets)
  list(REMOVE_ITEM targets portable32)
  list(JOIN targets "|" others)
  list(FILTER sources EXCLUDE REGEX "_(${others})\\.c$")
endif()
