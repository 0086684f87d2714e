# A CHIP-8 emulator in a window.
cmake_minimum_required(VERSION 3.22)
project(chip8 LANGUAGES C)

if(NOT TARGET Mir14::mirc)
  find_package(Mir14 REQUIRED)
endif()

add_mir_executable(chip8 main.hako PLUGINS Mir14::window)
install(TARGETS chip8)

enable_testing()
add_mir_test(NAME chip8_bounce TARGET chip8
  ARGS --frames=400 --text "${CMAKE_CURRENT_SOURCE_DIR}/bounce.hex" EXPECTED bounce.txt)
add_mir_test(NAME chip8_window TARGET chip8
  ARGS --frames=5 --screenshot=shot.bmp "${CMAKE_CURRENT_SOURCE_DIR}/bounce.hex")
set_tests_properties(chip8_window PROPERTIES ENVIRONMENT
  "SDL_VIDEODRIVER=dummy;DBUS_SESSION_BUS_ADDRESS=disabled:;DBUS_SYSTEM_BUS_ADDRESS=disabled:")

add_mir_executable(chip8_machine EXCLUDE_FROM_ALL machine_test.hako)
mir_discover_tests(chip8_machine)
