cmake_minimum_required(VERSION 3.16)

file(STRINGS lib/include/limbsmith.h version_line REGEX "define LIMBSMITH_VERSION")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(limbsmith VERSION ${version} LANGUAGES C
        DESCRIPTION "Constant-time cryptography on generated and proved field arithmetic")

set(is_top_level OFF)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(is_top_level ON)
endif()
option(LIMBSMITH_INSTALL "Install limbsmith" ${is_top_level})
option(LIMBSMITH_FREESTANDING "Build portable32 alone, for no operating system" OFF)
if(NOT DEFINED LIMBSMITH_PRIMITIVES)
  set(LIMBSMITH_PRIMITIVES "" CACHE STRING "Build only these, such as x25519;poly1305")
endif()

# Optimise unless told otherwise: by a build type, or by an -O among the flags.
get_directory_property(inherited_options COMPILE_OPTIONS)
set(given_flags "${CMAKE_C_FLAGS};${inherited_options}")
set(default_optimisation "")
if(NOT given_flags MATCHES "(^|[ ;])-O" AND CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  set(default_optimisation "$<$<CONFIG:>:-O2>")
endif()

include(cmake/sources.cmake)
add_library(limbsmith_objects OBJECT ${sources})
target_include_directories(limbsmith_objects BEFORE PRIVATE lib/include lib/src lib/generated)
target_compile_options(limbsmith_objects PRIVATE ${default_optimisation}
                       "$<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-Wall;-Wextra>")
set_target_properties(limbsmith_objects PROPERTIES
  C_STANDARD 11 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden)

# Wiping the stack below a call relies on there being a call, so files are compiled apart.
set_target_properties(limbsmith_objects PROPERTIES UNITY_BUILD OFF INTERPROCEDURAL_OPTIMIZATION OFF)
foreach(configuration DEBUG RELEASE RELWITHDEBINFO MINSIZEREL)
  set_property(TARGET limbsmith_objects PROPERTY INTERPROCEDURAL_OPTIMIZATION_${configuration} OFF)
  string(APPEND given_flags " ${CMAKE_C_FLAGS_${configuration}}")
endforeach()
if(given_flags MATCHES "-flto")
  target_compile_options(limbsmith_objects PRIVATE -fno-lto)
endif()

if(LIMBSMITH_FREESTANDING)
  target_include_directories(limbsmith_objects BEFORE PRIVATE lib/freestanding)
  target_compile_definitions(limbsmith_objects PRIVATE LIMBSMITH_FREESTANDING)
  target_compile_options(limbsmith_objects PRIVATE -ffreestanding -ffunction-sections
                         -fdata-sections -include${PROJECT_SOURCE_DIR}/lib/freestanding/targets.h)
else()
  set_target_properties(limbsmith_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
  include(cmake/kernel_flags.cmake)
endif()

if(SKBUILD AND is_top_level)
  include(cmake/python.cmake)
  return()
endif()

set(libraries limbsmith_static)
add_library(limbsmith_static STATIC $<TARGET_OBJECTS:limbsmith_objects>)
add_library(limbsmith::static ALIAS limbsmith_static)
set_target_properties(limbsmith_static PROPERTIES OUTPUT_NAME limbsmith EXPORT_NAME static)
if(NOT LIMBSMITH_FREESTANDING)
  list(APPEND libraries limbsmith)
  add_library(limbsmith SHARED $<TARGET_OBJECTS:limbsmith_objects>)
  add_library(limbsmith::limbsmith ALIAS limbsmith)
  set_target_properties(limbsmith PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()
foreach(library ${libraries})
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${header_dir}>)
endforeach()

if(LIMBSMITH_INSTALL)
  include(cmake/install.cmake)
elseif(NOT is_top_level)
  set_target_properties(limbsmith_objects ${libraries} PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# The OpenSSL provider. Its absence is an error only where it was asked for.
set(provider_by_default OFF)
if(is_top_level AND NOT (CMAKE_CROSSCOMPILING OR LIMBSMITH_FREESTANDING OR LIMBSMITH_PRIMITIVES))
  find_package(OpenSSL 3 QUIET COMPONENTS Crypto)
  if(OPENSSL_FOUND)
    set(provider_by_default ON)
  endif()
endif()
option(LIMBSMITH_PROVIDER "Build the OpenSSL 3 provider" ${provider_by_default})
if(LIMBSMITH_PROVIDER)
  if(LIMBSMITH_FREESTANDING OR LIMBSMITH_PRIMITIVES)
    message(FATAL_ERROR "The provider needs the whole library. With LIMBSMITH_FREESTANDING or "
                        "LIMBSMITH_PRIMITIVES, set LIMBSMITH_PROVIDER to OFF.")
  endif()
  include(GNUInstallDirs)
  find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
  add_subdirectory(provider)
endif()
