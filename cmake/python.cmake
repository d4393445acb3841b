# A wheel carries just the shared library, as one plain file beside the Python bindings.
add_library(limbsmith SHARED $<TARGET_OBJECTS:limbsmith_objects>)
install(TARGETS limbsmith LIBRARY DESTINATION limbsmith/crypto)
