# The public functions. They need the targets Mir14::mirc, Mir14::mirvm, Mir14::headers and
# Mir14::runtime. Names that start with an underscore are private.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22...3.25)

include("${CMAKE_CURRENT_LIST_DIR}/Mir14Bindings.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Mir14Commands.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Mir14Common.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Mir14Discover.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Mir14Install.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Mir14Modules.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Mir14Plugin.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Mir14Program.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Mir14Settings.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Mir14Test.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Mir14VmModule.cmake")
