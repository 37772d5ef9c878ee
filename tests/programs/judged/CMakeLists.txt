add_executable(actor actor.c)
add_executable(without_landlock without_landlock.c)
add_library(old_landlock MODULE old_landlock.c)
target_link_libraries(old_landlock PRIVATE ${CMAKE_DL_LIBS})
# The actor's time and memory are what the tests measure, so no sanitizer may add to them.
foreach(target actor without_landlock old_landlock)
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  set_target_properties(${target} PROPERTIES LINK_OPTIONS "")
endforeach()
