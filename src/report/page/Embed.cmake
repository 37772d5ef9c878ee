# Joins the page's files and writes them to OUTPUT as two C strings: what comes before the run's
# data, and what comes after it.

file(READ ${CMAKE_CURRENT_LIST_DIR}/page.html page)
file(READ ${CMAKE_CURRENT_LIST_DIR}/page.css style)
foreach(name base overview failures solutions plot timeline charts table main)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${name}.js text)
  string(APPEND script "${text}\n")
endforeach()
string(REPLACE "/*STYLE*/" "${style}" page "${page}")
string(REPLACE "/*SCRIPT*/" "${script}" page "${page}")
string(REGEX MATCH "^(.*)/\\*DATA\\*/(.*)$" page "${page}")
string(HEX "${CMAKE_MATCH_1}" before)
string(HEX "${CMAKE_MATCH_2}" after)

set(source "#include \"report/page/page.h\"\n")
foreach(half before after)
  string(REGEX REPLACE "(..)" "0x\\1,\n" bytes "${${half}}")
  string(APPEND source "const unsigned char gb_page_${half}[] = {\n${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${source}")
