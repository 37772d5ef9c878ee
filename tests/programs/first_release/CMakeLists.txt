# Compiled against the first release's header, and linked to today's shared library.
add_executable(first_release_program program.c)
target_include_directories(first_release_program BEFORE PRIVATE
                           ${PROJECT_SOURCE_DIR}/testdata/release-0.1.0)
target_link_libraries(first_release_program PRIVATE gridbatch)
