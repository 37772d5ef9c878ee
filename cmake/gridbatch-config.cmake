# For find_package(gridbatch): gridbatch::gridbatch is shared, gridbatch::gridbatch_static static.
include("${CMAKE_CURRENT_LIST_DIR}/gridbatch-targets.cmake")
