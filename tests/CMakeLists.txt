find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(GoogleTest)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp unit/*.c)
add_executable(unit_tests ${unit_sources})
# The shipped plug-ins, under names of their own, are the tests' problems written in C.
foreach(name life count_islands regions maze)
  target_sources(unit_tests PRIVATE ../examples/${name}.c)
  set_source_files_properties(../examples/${name}.c PROPERTIES
                              COMPILE_DEFINITIONS gridbatch_plugin=${name}_example)
endforeach()
target_include_directories(unit_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(unit_tests PRIVATE GB_TESTDATA="${PROJECT_SOURCE_DIR}/testdata"
                           GB_COMMAND="$<TARGET_FILE:gridbatch_command>")
target_compile_options(unit_tests PRIVATE -O1 -Wno-missing-field-initializers)
target_link_libraries(unit_tests PRIVATE gridbatch_judge
                      gridbatch_report gridbatch_core ZLIB::ZLIB
                      GTest::gtest_main)
add_dependencies(unit_tests gridbatch_command)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS unit TIMEOUT 300)

add_executable(check_kernels kernels/check_kernels.c kernels/trial.c kernels/text.c kernels/bits.c
               kernels/forest.c)
target_link_libraries(check_kernels PRIVATE gridbatch_core)
add_test(NAME kernels COMMAND check_kernels)
set_tests_properties(kernels PROPERTIES LABELS unit TIMEOUT 300)

# Programs that the scenarios run: each folder builds its own into the same place.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-programs)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-programs)
file(GLOB program_lists CONFIGURE_DEPENDS programs/*/CMakeLists.txt)
foreach(program_list IN LISTS program_lists)
  cmake_path(GET program_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# Scenarios drive the command as users do, and read what it writes with real parsers.
file(GLOB scenarios CONFIGURE_DEPENDS command/test_*.py)
foreach(scenario IN LISTS scenarios)
  cmake_path(GET scenario STEM name)
  string(REPLACE test_ command. name ${name})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${scenario})
  set_tests_properties(${name} PROPERTIES LABELS command TIMEOUT 600 ENVIRONMENT
    "GRIDBATCH_BUILD=${PROJECT_BINARY_DIR};GRIDBATCH_SANITIZE=${GRIDBATCH_SANITIZE}")
endforeach()
