# Every report format but the JSON writer, which the library needs too.

file(GLOB_RECURSE report_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
list(FILTER report_sources EXCLUDE REGEX "/json_write\\.c$")

file(GLOB page_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/page/*)
set(page_source ${CMAKE_CURRENT_BINARY_DIR}/report_page.c)
add_custom_command(OUTPUT ${page_source} DEPENDS ${page_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${page_source} -P ${CMAKE_CURRENT_LIST_DIR}/page/Embed.cmake
  COMMENT "Embedding the HTML report's page")

add_library(gridbatch_report STATIC ${report_sources} ${page_source})
target_link_libraries(gridbatch_report PUBLIC gridbatch_core PRIVATE PNG::PNG PkgConfig::JANSSON)
