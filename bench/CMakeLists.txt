set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

add_executable(floor floor.c)
target_link_libraries(floor PRIVATE OpenMP::OpenMP_C ZLIB::ZLIB)
pkg_check_modules(FLOOR_ISAL IMPORTED_TARGET libisal)
pkg_check_modules(FLOOR_LIBDEFLATE IMPORTED_TARGET libdeflate)
foreach(library ISAL LIBDEFLATE)
  if(FLOOR_${library}_FOUND)
    target_compile_definitions(floor PRIVATE HAVE_${library})
    target_link_libraries(floor PRIVATE PkgConfig::FLOOR_${library})
  endif()
endforeach()

add_executable(contest contest.c)

# With the flags that gridbatch gives a plug-in's source.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
add_library(copy_plugin MODULE copy_plugin.c)
add_library(life_plugin MODULE ../examples/life.c)
add_executable(life_program life_program.c)
foreach(target copy_plugin life_plugin life_program)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${target} PRIVATE -O3 -march=native)
endforeach()
