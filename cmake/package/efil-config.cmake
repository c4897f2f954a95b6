include("${CMAKE_CURRENT_LIST_DIR}/efil-targets.cmake")
