file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS gridbatch/*.c)
add_executable(gridbatch_command ${command_sources})
set_target_properties(gridbatch_command PROPERTIES OUTPUT_NAME gridbatch
                      ENABLE_EXPORTS ON # plug-ins call its gridbatch_task functions
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(gridbatch_command PRIVATE gridbatch)
target_link_libraries(gridbatch_command PRIVATE gridbatch_judge
                      gridbatch_report gridbatch_core)

# The man page and the completion are written by a program that reads the command's own tables.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "No CMAKE_CROSSCOMPILING_EMULATOR: leaving out the man page and the completion")
  return()
endif()

add_executable(gridbatch_manual_writer manual/main.c manual/completion.c manual/man_page.c
               gridbatch/usage/tables.c)
target_include_directories(gridbatch_manual_writer PRIVATE gridbatch)
target_link_libraries(gridbatch_manual_writer PRIVATE gridbatch_core)

set(share ${PROJECT_BINARY_DIR}/share)
set(completer ${CMAKE_CURRENT_SOURCE_DIR}/manual/complete.bash)
add_custom_command(OUTPUT ${share}/gridbatch.1 ${share}/gridbatch.bash VERBATIM
  DEPENDS gridbatch_manual_writer ${completer}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${share}
  COMMAND gridbatch_manual_writer ${share}/gridbatch.1 tables.bash
  COMMAND ${CMAKE_COMMAND} -E cat ${completer} tables.bash > ${share}/gridbatch.bash)
add_custom_target(gridbatch_manual ALL DEPENDS ${share}/gridbatch.1 ${share}/gridbatch.bash)
