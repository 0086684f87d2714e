cmake_minimum_required(VERSION 3.22)
project(Mir14 VERSION 0.1.0 LANGUAGES C CXX)

option(MIR14_BUILD_TESTS "Build Mir14's tests" ${PROJECT_IS_TOP_LEVEL})
option(MIR14_WERROR "Treat warnings in Mir14's own code as errors" OFF)
option(MIR14_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Layout.cmake)
include(cmake/Internal.cmake)

add_subdirectory(runtime)
add_subdirectory(toolchain)

if(MIR14_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
