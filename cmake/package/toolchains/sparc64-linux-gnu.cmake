set(CMAKE_SYSTEM_PROCESSOR sparc64)
include("${CMAKE_CURRENT_LIST_DIR}/debian-cross.cmake")
