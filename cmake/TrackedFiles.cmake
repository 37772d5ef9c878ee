# Run by CPack. Fills the source archive from git's index, so that nothing else that lies in the
# checkout, such as a build or somebody's test set, can get in.

if(CPACK_INSTALL_CMAKE_PROJECTS)
  return() # a binary package
endif()

get_filename_component(source "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
if(NOT EXISTS "${source}/.git")
  message(FATAL_ERROR "A source archive can be made only from a git checkout")
endif()
execute_process(COMMAND git checkout-index --all "--prefix=${CMAKE_INSTALL_PREFIX}/"
                WORKING_DIRECTORY "${source}" COMMAND_ERROR_IS_FATAL ANY)
