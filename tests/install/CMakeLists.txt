# Somebody else's project, in one LANGUAGE, for scripts/check-install. It fetches gridbatch from
# SOURCE_ARCHIVE if that is given, and else looks for an installed one.
cmake_minimum_required(VERSION 3.20...3.25)
project(consumer LANGUAGES ${LANGUAGE})

if(SOURCE_ARCHIVE)
  include(FetchContent)
  FetchContent_Declare(gridbatch URL ${SOURCE_ARCHIVE})
  FetchContent_MakeAvailable(gridbatch)
else()
  find_package(gridbatch 0.1 REQUIRED)
endif()

add_executable(with_shared ${PROGRAM})
target_link_libraries(with_shared PRIVATE gridbatch::gridbatch)
add_executable(with_static ${PROGRAM})
target_link_libraries(with_static PRIVATE gridbatch::gridbatch_static)
