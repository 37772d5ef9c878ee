# gridbatch_core is what the library and the command share. The rest is the command's alone.

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
     base/*.c io/*.c grid/*.c compare/*.c problem/*.c ledger/*.c set/*.c result/*.c
     output/*.c batch/*.c api/*.c)
if(NOT GRIDBATCH_ISAL OR NOT ISAL_FOUND)
  list(FILTER core_sources EXCLUDE REGEX "gzip_isal\\.c$")
endif()

include(kernels/Kernels.cmake)

add_library(gridbatch_core STATIC ${core_sources} report/json_write.c ${kernel_sources})
target_include_directories(gridbatch_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}
                           ${PROJECT_SOURCE_DIR}/include)
target_include_directories(gridbatch_core SYSTEM PUBLIC ${lazy_folder}
                           PRIVATE ${LibArchive_INCLUDE_DIRS} ${LIBZIP_INCLUDE_DIRS})
target_compile_definitions(gridbatch_core PUBLIC GB_VERSION="${PROJECT_VERSION}")
target_link_libraries(gridbatch_core
  PRIVATE OpenMP::OpenMP_C ZLIB::ZLIB PkgConfig::XXHASH ${UNISTRING}
  PUBLIC m ${CMAKE_DL_LIBS})
if(GRIDBATCH_ISAL AND ISAL_FOUND)
  target_compile_definitions(gridbatch_core PUBLIC GB_HAVE_ISAL
                             PRIVATE GB_ISAL_VERSION="${ISAL_VERSION}")
  target_link_libraries(gridbatch_core PRIVATE PkgConfig::ISAL)
  set(isal_libraries ${ISAL_LINK_LIBRARIES})
endif()
if(GRIDBATCH_XXHASH_DISPATCH)
  target_compile_definitions(gridbatch_core PRIVATE GB_HAVE_XXHASH_DISPATCH)
endif()

include(api/Library.cmake)

if(GRIDBATCH_COMMAND)
  include(report/Report.cmake)
  include(judge/Judge.cmake)
endif()
