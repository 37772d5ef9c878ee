# Libraries that are loaded when they are first needed. Loading these and what they bring (ICU,
# OpenSSL) takes several times as long as solving a small case, and most runs never touch them.
#
# lazy_library(NAME LIBRARY path PREFIX word HEADERS ... SOURCES ...) writes lazy/NAME.h. Each of the
# sources includes that in place of the library's headers, calls gb_load_NAME(error), and then uses
# the library as ever: each of its symbols with the prefix that a source spells stands for a pointer.

set(lazy_folder ${PROJECT_BINARY_DIR}/generated)
set(lazy_files "") # as patterns, for the package's dependencies

function(lazy_library name)
  cmake_parse_arguments(PARSE_ARGV 1 lazy "" PREFIX "LIBRARY;HEADERS;SOURCES")
  list(GET lazy_LIBRARY 0 lazy_LIBRARY) # it brings the others itself
  list(TRANSFORM lazy_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lazy_SOURCES})
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p -T ${lazy_LIBRARY} OUTPUT_VARIABLE dump
                  COMMAND_ERROR_IS_FATAL ANY)
  if(NOT dump MATCHES "SONAME +([^\n]+)")
    message(FATAL_ERROR "${lazy_LIBRARY} is not a shared library")
  endif()
  set(file ${CMAKE_MATCH_1})
  cmake_path(GET lazy_LIBRARY PARENT_PATH folder)
  set(lazy_files ${lazy_files} */${file} PARENT_SCOPE)
  if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES AND NOT CMAKE_CROSSCOMPILING)
    set(file ${folder}/${file})
  endif()

  set(symbols "")
  foreach(source IN LISTS lazy_SOURCES)
    file(READ ${source} text)
    string(REGEX MATCHALL "${lazy_PREFIX}[A-Za-z0-9_]*" words "${text}")
    list(APPEND symbols ${words})
  endforeach()
  list(REMOVE_DUPLICATES symbols)
  string(REGEX REPLACE "[^\n]*\\*UND\\*[^\n]*\n" "" defined "${dump}")

  list(TRANSFORM lazy_HEADERS REPLACE ".+" "#include <\\0>\n")
  string(JOIN "" includes ${lazy_HEADERS})
  set(pointers "")
  set(table "")
  foreach(symbol IN LISTS symbols)
    string(FIND "${defined}" " ${symbol}\n" found)
    if(found GREATER_EQUAL 0)
      string(APPEND pointers "static __typeof__(${symbol}) *gb_lazy_${symbol};\n"
                             "#define ${symbol} (*gb_lazy_${symbol})\n")
      string(APPEND table "        {\"${symbol}\", &gb_lazy_${symbol}},\n")
    endif()
  endforeach()
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/lazy.h.template ${lazy_folder}/lazy/${name}.h @ONLY)
endfunction()
