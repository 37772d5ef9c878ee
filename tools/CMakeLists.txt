file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS gridbatch/*.c)
add_executable(gridbatch_command ${command_sources})
set_target_properties(gridbatch_command PROPERTIES OUTPUT_NAME gridbatch
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(gridbatch_command PRIVATE gridbatch)
target_link_libraries(gridbatch_command PRIVATE $<TARGET_NAME_IF_EXISTS:gridbatch_judge>
                      $<TARGET_NAME_IF_EXISTS:gridbatch_report> gridbatch_core)
