# Its time and memory are what the tests measure, so no sanitizer may add to them.
add_executable(actor actor.c)
target_compile_options(actor PRIVATE -fno-sanitize=all)
set_target_properties(actor PROPERTIES LINK_OPTIONS "")
