# Preloaded into the command, which a sanitizer's runtime does not allow.
if(NOT GRIDBATCH_SANITIZE)
  add_library(faults MODULE files.c resources.c)
  set_target_properties(faults PROPERTIES C_VISIBILITY_PRESET default)
  target_link_libraries(faults PRIVATE ${CMAKE_DL_LIBS})
endif()
