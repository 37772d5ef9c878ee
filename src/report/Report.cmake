# Every report format but the JSON writer, which the library needs too.

file(GLOB_RECURSE report_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
list(FILTER report_sources EXCLUDE REGEX "/json_write\\.c$")

add_library(gridbatch_report STATIC ${report_sources})
target_link_libraries(gridbatch_report PUBLIC gridbatch_core PRIVATE PNG::PNG PkgConfig::JANSSON)
