# libgridbatch, shared and static. Both are made of one object: what the functions in exports.txt
# need of gridbatch_core, with every other symbol made local, so that none can clash with a user's.

set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${exports})
file(STRINGS ${exports} wanted_symbols)
list(TRANSFORM wanted_symbols PREPEND -Wl,--undefined=)

separate_arguments(compiler_words UNIX_COMMAND "${CMAKE_C_COMPILER_ARG1}") # as in CC="ccache gcc"
set(library_object ${CMAKE_CURRENT_BINARY_DIR}/gridbatch.o)
add_custom_command(OUTPUT ${library_object} DEPENDS gridbatch_core ${exports} VERBATIM
  COMMAND ${CMAKE_C_COMPILER} ${compiler_words} -r -nostdlib -Wl,-d ${wanted_symbols}
          $<TARGET_FILE:gridbatch_core> -o ${library_object}.whole
  COMMAND ${CMAKE_OBJCOPY} --keep-global-symbols=${exports} ${library_object}.whole
          ${library_object})
add_custom_target(gridbatch_object DEPENDS ${library_object})

# What that object needs, spelled so that it holds on other machines too: by name where any linker
# finds it, else by path. Clang's OpenMP lies where only Clang looks.
set(private_libraries "")
foreach(library IN LISTS ZLIB_LIBRARIES XXHASH_LINK_LIBRARIES UNISTRING isal_libraries
                         OpenMP_C_LIBRARIES)
  cmake_path(GET library PARENT_PATH folder)
  cmake_path(GET library STEM name)
  if(folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES AND NOT name STREQUAL libomp)
    string(REGEX REPLACE ^lib -l library ${name})
  endif()
  list(APPEND private_libraries ${library})
endforeach()
list(APPEND private_libraries -lm -ldl)
set(private_libraries ${private_libraries} PARENT_SCOPE)

add_library(gridbatch SHARED ${library_object})
add_library(gridbatch_static STATIC ${library_object})
foreach(target gridbatch gridbatch_static)
  add_library(gridbatch::${target} ALIAS ${target})
  add_dependencies(${target} gridbatch_object)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME gridbatch LINKER_LANGUAGE C
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
                        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PRIVATE ${private_libraries})
endforeach()

# The soname changes only if a program built against an older release would break.
set_target_properties(gridbatch PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
if(NOT GRIDBATCH_SANITIZE AND NOT GRIDBATCH_FUZZ)
  target_link_options(gridbatch PRIVATE LINKER:--no-undefined)
endif()
