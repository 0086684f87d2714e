# Uses what ../parts has installed.
cmake_minimum_required(VERSION 3.22)
project(downstream LANGUAGES C)
find_package(Mir14 REQUIRED)
include("${PARTS}/share/parts/parts.cmake")

add_mir_executable(user user.hako)
target_link_libraries(user PRIVATE Parts::store)
add_mir_executable(direct ../linked.mir PLUGINS Parts::seven)
add_executable(host host.c)
target_link_libraries(host PRIVATE Parts::rate)

enable_testing()
add_mir_test(NAME user TARGET user EXIT 21)
add_mir_test(NAME direct TARGET direct)
add_test(NAME host COMMAND host)
