# What `cmake --install` lays down. No file holds the prefix, so the tree can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

if(GRIDBATCH_COMMAND)
  install(TARGETS gridbatch_command)
endif()
if(TARGET gridbatch_manual)
  install(FILES ${PROJECT_BINARY_DIR}/share/gridbatch.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/share/gridbatch.bash RENAME gridbatch
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()

install(TARGETS gridbatch gridbatch_static EXPORT gridbatch
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/gridbatch TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gridbatch)
install(EXPORT gridbatch NAMESPACE gridbatch:: FILE gridbatch-targets.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(gridbatch-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/gridbatch-config.cmake ${PROJECT_BINARY_DIR}/gridbatch-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN private_libraries " " private_flags)
configure_file(cmake/gridbatch.pc.template gridbatch.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gridbatch.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/gridbatch)
install(FILES README.md CHANGELOG.md DESTINATION ${doc_folder} OPTIONAL)
install(FILES LICENSE RENAME copyright DESTINATION ${doc_folder})
install(DIRECTORY docs examples DESTINATION ${doc_folder})
