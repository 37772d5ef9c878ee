find_package(OpenMP REQUIRED COMPONENTS C)
find_package(ZLIB REQUIRED)
find_package(LibArchive REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(LIBZIP REQUIRED libzip)
find_library(UNISTRING unistring REQUIRED)
if(GRIDBATCH_ISAL)
  pkg_check_modules(ISAL IMPORTED_TARGET libisal)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Lazy.cmake)
lazy_library(libarchive LIBRARY ${LibArchive_LIBRARY} PREFIX archive_
             HEADERS archive.h archive_entry.h SOURCES src/io/packing.c src/set/archive/tar.c)
lazy_library(libzip LIBRARY ${LIBZIP_LINK_LIBRARIES} PREFIX zip_
             HEADERS zip.h SOURCES src/set/archive/zip.c)

# Some builds of xxHash pick AVX2 or AVX-512 at run time, which doubles its speed.
include(CheckSymbolExists)
include(CMakePushCheckState)
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::XXHASH)
check_symbol_exists(XXH3_64bits_update_dispatch xxh_x86dispatch.h GRIDBATCH_XXHASH_DISPATCH)
cmake_pop_check_state()

if(GRIDBATCH_COMMAND)
  find_package(PNG REQUIRED)
  pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
  pkg_check_modules(LIBXML REQUIRED libxml-2.0)
  lazy_library(libxml LIBRARY ${LIBXML_LINK_LIBRARIES} PREFIX xml
               HEADERS libxml/parser.h SOURCES src/package/polygon.c)
  pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
endif()
