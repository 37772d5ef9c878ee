# The `package` target makes a .deb, and `package_source` a source archive.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_VENDOR "The gridbatch authors")
set(CPACK_PACKAGE_CONTACT "The gridbatch authors" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION
"gridbatch finds the cases of a test set in a directory or an archive, solves
or judges them on all cores, and reports verdicts and times.

This package holds the command, and the C library with its header.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
    GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# That sees only what is linked, and not the libraries that are loaded later.
execute_process(COMMAND dpkg-query --search ${lazy_files} OUTPUT_VARIABLE owners ERROR_QUIET)
string(REGEX REPLACE ":[^\n]*\n" ";" owners "${owners}")
list(FILTER owners INCLUDE REGEX .)
list(REMOVE_DUPLICATES owners)
list(JOIN owners ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, g++, python3")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME gridbatch-${PROJECT_VERSION})
set(CPACK_SOURCE_INSTALLED_DIRECTORIES "")
set(CPACK_INSTALL_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/TrackedFiles.cmake)
set(CPACK_VERBATIM_VARIABLES ON)

include(CPack)
