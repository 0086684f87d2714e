cmake_minimum_required(VERSION 3.22)
project(Mir14 VERSION 0.2.0 LANGUAGES C)

# The tools must run on the host, so a cross build takes them from a Mir14 that was built for it.
if(CMAKE_CROSSCOMPILING)
  set(MIR14_HOST_PATH "" CACHE PATH "The prefix or build tree of a Mir14 for the host")
  find_package(Mir14 ${PROJECT_VERSION} QUIET CONFIG
    HINTS "${MIR14_HOST_PATH}" NO_CMAKE_FIND_ROOT_PATH)
  if(NOT Mir14_FOUND OR PROJECT_IS_TOP_LEVEL)
    message(FATAL_ERROR "Build Mir14 itself for the host. Then set MIR14_HOST_PATH to that build "
                        "or its installation, in the project that is cross-compiled.")
  endif()
  return()
endif()
enable_language(CXX)

option(MIR14_BUILD_TESTS "Build Mir14's tests and example apps" ${PROJECT_IS_TOP_LEVEL})
option(MIR14_INSTALL "Add Mir14's own files to the installation" ${PROJECT_IS_TOP_LEVEL})
option(MIR14_WERROR "Treat warnings in Mir14's own code as errors" OFF)
option(MIR14_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Isolation.cmake)
include(cmake/Layout.cmake)
include(cmake/Internal.cmake)
include(cmake/RuntimeVersion.cmake)

add_subdirectory(runtime)
add_subdirectory(toolchain)
include(cmake/PublicTargets.cmake)
add_subdirectory(plugins)
mir14_shield_folders(runtime toolchain plugins)

if(MIR14_BUILD_TESTS)
  enable_testing()
  add_subdirectory(apps)
  add_subdirectory(tests)
endif()

include(cmake/Package.cmake)
