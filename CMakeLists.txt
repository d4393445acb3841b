cmake_minimum_required(VERSION 3.16)

file(STRINGS lib/include/limbsmith.h version_line REGEX "define LIMBSMITH_VERSION")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(limbsmith VERSION ${version} LANGUAGES C
        DESCRIPTION "Constant-time cryptography on generated and proved field arithmetic")

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Optimise unless told otherwise: by a build type, or by an -O among the flags.
set(default_optimisation "")
if(NOT CMAKE_C_FLAGS MATCHES "(^| )-O" AND CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
  set(default_optimisation "$<$<CONFIG:>:-O2>")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS lib/src/*.c lib/generated/*.c)
add_library(limbsmith_objects OBJECT ${sources})
target_include_directories(limbsmith_objects PRIVATE lib/include lib/src lib/generated)
target_compile_options(limbsmith_objects PRIVATE ${default_optimisation}
                       "$<$<C_COMPILER_ID:GNU,Clang,AppleClang>:-Wall;-Wextra>")
set_target_properties(limbsmith_objects PROPERTIES
  C_STANDARD 11 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
include(cmake/kernel_flags.cmake)

if(SKBUILD)
  include(cmake/python.cmake)
  return()
endif()

add_library(limbsmith SHARED $<TARGET_OBJECTS:limbsmith_objects>)
add_library(limbsmith_static STATIC $<TARGET_OBJECTS:limbsmith_objects>)
set_target_properties(limbsmith PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(limbsmith_static PROPERTIES OUTPUT_NAME limbsmith EXPORT_NAME static)
foreach(library limbsmith limbsmith_static)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
add_library(limbsmith::limbsmith ALIAS limbsmith)
add_library(limbsmith::static ALIAS limbsmith_static)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/limbsmith)
install(TARGETS limbsmith limbsmith_static EXPORT limbsmith)
install(FILES lib/include/limbsmith.h TYPE INCLUDE)
install(EXPORT limbsmith NAMESPACE limbsmith:: FILE limbsmithConfig.cmake
        DESTINATION ${package_dir})
write_basic_package_version_file(limbsmithConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/limbsmithConfigVersion.cmake DESTINATION ${package_dir})

# The .pc file finds its paths from where it lies, so that `cmake --install --prefix` works.
set(pkgconfig_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_include ${pkgconfig_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(lib/limbsmith.pc.in limbsmith.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/limbsmith.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The OpenSSL provider. Its absence is an error only where it was asked for.
set(provider_by_default OFF)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT CMAKE_CROSSCOMPILING
   AND EXISTS ${PROJECT_SOURCE_DIR}/provider/CMakeLists.txt)
  find_package(OpenSSL 3 QUIET COMPONENTS Crypto)
  set(provider_by_default ${OPENSSL_FOUND})
endif()
option(LIMBSMITH_PROVIDER "Build the OpenSSL 3 provider" ${provider_by_default})
if(LIMBSMITH_PROVIDER)
  find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
  add_subdirectory(provider)
endif()
