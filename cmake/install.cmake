# Installs `libraries` with their header, a CMake package and a pkg-config file.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/limbsmith)
install(TARGETS ${libraries} EXPORT limbsmith INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${header_dir}/limbsmith.h TYPE INCLUDE)
install(EXPORT limbsmith NAMESPACE limbsmith:: FILE limbsmithConfig.cmake
        DESTINATION ${package_dir})
write_basic_package_version_file(limbsmithConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/limbsmithConfigVersion.cmake DESTINATION ${package_dir})

# The .pc file finds its paths from where it lies, so that `cmake --install --prefix` works.
set(pkgconfig_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_include ${pkgconfig_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(lib/limbsmith.pc.in limbsmith.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/limbsmith.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
