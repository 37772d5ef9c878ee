# gridbatch_judge runs other people's programs. It carries the supervisor inside itself, so that
# the command stays one file that works wherever it is copied.

file(GLOB supervisor_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/supervisor/*.c)
add_executable(gridbatch_supervisor ${supervisor_sources}
               base/buffer.c base/clock.c base/directory.c base/error.c base/system_file.c)
target_include_directories(gridbatch_supervisor PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# A sanitizer's memory would count as the judged program's.
foreach(property COMPILE_OPTIONS LINK_OPTIONS)
  get_property(options TARGET gridbatch_supervisor PROPERTY ${property})
  list(FILTER options EXCLUDE REGEX "sanitize")
  set_property(TARGET gridbatch_supervisor PROPERTY ${property} ${options} -fno-sanitize=all)
endforeach()
target_link_options(gridbatch_supervisor PRIVATE -s -pthread)

set(supervisor_image ${CMAKE_CURRENT_BINARY_DIR}/supervisor.image)
add_custom_command(OUTPUT ${supervisor_image} DEPENDS gridbatch_supervisor VERBATIM
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:gridbatch_supervisor> ${supervisor_image})
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/supervisor_start.c PROPERTIES
  OBJECT_DEPENDS ${supervisor_image} COMPILE_DEFINITIONS GB_SUPERVISOR_IMAGE="${supervisor_image}")

file(GLOB judge_sources CONFIGURE_DEPENDS
     ${CMAKE_CURRENT_LIST_DIR}/*.c ${CMAKE_CURRENT_LIST_DIR}/stress/*.c
     ${PROJECT_SOURCE_DIR}/src/crew/*.c ${PROJECT_SOURCE_DIR}/src/package/*.c)
add_library(gridbatch_judge STATIC ${judge_sources} ${supervisor_image})
target_link_libraries(gridbatch_judge PUBLIC gridbatch_core PRIVATE OpenMP::OpenMP_C
                      PkgConfig::YAML)
target_include_directories(gridbatch_judge SYSTEM PRIVATE ${LIBXML_INCLUDE_DIRS})

set(public_header ${PROJECT_SOURCE_DIR}/include/gridbatch/gridbatch.h)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/languages.c PROPERTIES
  OBJECT_DEPENDS ${public_header} COMPILE_DEFINITIONS GB_PUBLIC_HEADER="${public_header}")
