# What the toolchain files beside this one share: Debian's cross gcc, and qemu-user for tests.
set(CMAKE_SYSTEM_NAME Linux)
set(_mir14_triple ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)

find_program(CMAKE_C_COMPILER ${_mir14_triple}-gcc)
if(NOT CMAKE_C_COMPILER)
  message(FATAL_ERROR "Building for ${_mir14_triple} needs the package gcc-${_mir14_triple}")
endif()
set(CMAKE_CXX_COMPILER ${_mir14_triple}-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${CMAKE_SYSTEM_PROCESSOR} -L /usr/${_mir14_triple})

# The target's libraries are in the cross compiler's tree, or in multiarch folders.
set(CMAKE_LIBRARY_ARCHITECTURE ${_mir14_triple})
list(APPEND CMAKE_SYSTEM_PREFIX_PATH /usr/${_mir14_triple})
set(ENV{PKG_CONFIG_LIBDIR}
  /usr/${_mir14_triple}/lib/pkgconfig:/usr/lib/${_mir14_triple}/pkgconfig:/usr/share/pkgconfig)

# An installed toolchain file leads to the Mir14 that it came with.
if(NOT Mir14_DIR AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/../Mir14Config.cmake")
  get_filename_component(Mir14_DIR "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
endif()
