# A wheel carries one extension module, limbsmith.crypto._native, with the library linked into it.

# It keeps to the stable ABI, so that one wheel serves all later Pythons, unless this one has none.
find_package(Python COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  message(FATAL_ERROR
    "limbsmith needs Python's C headers, and Python.h was not found for ${Python_EXECUTABLE}. "
    "Install them and try again: the package is python3-dev on Debian and Ubuntu, and "
    "python3-devel on Fedora.")
endif()
set(stable_abi "")
if(SKBUILD_SABI_COMPONENT)
  set(stable_abi USE_SABI ${SKBUILD_SABI_VERSION})
endif()
find_package(Threads REQUIRED)

file(GLOB bindings CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/limbsmith/crypto/extension/*.c)
Python_add_library(_native MODULE WITH_SOABI ${stable_abi}
                   ${bindings} $<TARGET_OBJECTS:limbsmith_objects>)
target_include_directories(_native PRIVATE lib/include lib/src)
target_compile_options(_native PRIVATE ${default_optimisation} -Wall -Wextra)
target_link_libraries(_native PRIVATE Threads::Threads)
set_target_properties(_native PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)

# With nothing else exported, no other copy of the library in the process can stand in for ours.
if(APPLE)
  target_link_options(_native PRIVATE LINKER:-exported_symbol,_PyInit__native)
else()
  file(WRITE ${PROJECT_BINARY_DIR}/exports.map "{ global: PyInit__native; local: *; };\n")
  target_link_options(_native PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map)
endif()

install(TARGETS _native LIBRARY DESTINATION limbsmith/crypto)
