cmake_minimum_required(VERSION 3.16)
project(Bindings LANGUAGES C)
find_package(Mir14 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(SQLite3 REQUIRED)
enable_testing()

add_subdirectory(api)

add_mir_executable(app app.hako)
target_link_libraries(app PRIVATE zlib_api sqlite_api stat_api local_api)
add_mir_test(NAME app TARGET app EXPECTED expected.txt)
