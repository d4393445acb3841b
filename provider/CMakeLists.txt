file(GLOB provider_sources CONFIGURE_DEPENDS *.c)
add_library(limbsmith_provider MODULE ${provider_sources} $<TARGET_OBJECTS:limbsmith_objects>)
target_include_directories(limbsmith_provider PRIVATE ../lib/include ../lib/src)
target_compile_options(limbsmith_provider PRIVATE
                       $<TARGET_PROPERTY:limbsmith_objects,COMPILE_OPTIONS>)
target_link_libraries(limbsmith_provider PRIVATE OpenSSL::Crypto)
set_target_properties(limbsmith_provider PROPERTIES
  OUTPUT_NAME limbsmith PREFIX "" C_STANDARD 11 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden)

# The library's public functions stay inside, so that they clash with no other copy of it.
if(APPLE)
  set_target_properties(limbsmith_provider PROPERTIES SUFFIX .dylib)
  target_link_options(limbsmith_provider PRIVATE LINKER:-exported_symbol,_OSSL_provider_init)
else()
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(limbsmith_provider PROPERTIES LINK_DEPENDS ${exports})
  target_link_options(limbsmith_provider PRIVATE LINKER:--version-script=${exports})
endif()

# The configuration names the module by its full path, which `cmake --install --prefix` may change.
set(modules ${CMAKE_INSTALL_LIBDIR}/ossl-modules)
set(configuration ${CMAKE_CURRENT_BINARY_DIR}/limbsmith.cnf)
install(TARGETS limbsmith_provider DESTINATION ${modules})
install(CODE "
  get_filename_component(prefix \"\${CMAKE_INSTALL_PREFIX}\" ABSOLUTE)
  get_filename_component(module \"${modules}/$<TARGET_FILE_NAME:limbsmith_provider>\"
                         ABSOLUTE BASE_DIR \"\${prefix}\")
  configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/limbsmith.cnf.in\" \"${configuration}\" @ONLY)")
install(FILES ${configuration} DESTINATION ${CMAKE_INSTALL_DATADIR}/limbsmith)
