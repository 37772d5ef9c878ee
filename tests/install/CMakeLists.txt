# Somebody else's project, in one LANGUAGE, for scripts/check-install. FETCH says where to fetch
# gridbatch from; without it, an installed one is looked for.
cmake_minimum_required(VERSION 3.20...3.25)
project(consumer LANGUAGES ${LANGUAGE})

if(FETCH)
  include(FetchContent)
  FetchContent_Declare(gridbatch ${FETCH})
  FetchContent_MakeAvailable(gridbatch)
else()
  find_package(gridbatch 0.1 REQUIRED)
endif()

add_executable(with_shared ${PROGRAM})
target_link_libraries(with_shared PRIVATE gridbatch::gridbatch)
add_executable(with_static ${PROGRAM})
target_link_libraries(with_static PRIVATE gridbatch::gridbatch_static)
