# The harness comes first, as other folders build on it. Then every folder with a CMakeLists.txt.
add_subdirectory(runner)

file(GLOB lists CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(REMOVE_ITEM lists runner/CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH area)
  add_subdirectory(${area})
endforeach()
