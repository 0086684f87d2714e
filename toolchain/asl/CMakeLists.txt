mir14_add_stage(asl
  SOURCES
    bound.c
    branch.c
    budget.c
    check.c
    evolve.c
    explain.c
    ilp.c
    list.c
    network.c
    number.c
    problem.c
    profile.c
    read_asl.c
    read_psplib.c
    slots.c
    solve.c
    write_svg.c
    write_text.c
  USES mir14_support
)

option(MIR14_WITH_CBC "Solve schedules with CBC, if it is installed" ON)
if(MIR14_WITH_CBC)
  find_path(MIR14_CBC_INCLUDE_DIR Cbc_C_Interface.h PATH_SUFFIXES coin coin-or)
  find_library(MIR14_CBC_LIBRARY NAMES CbcSolver)
endif()

if(MIR14_WITH_CBC AND MIR14_CBC_INCLUDE_DIR AND MIR14_CBC_LIBRARY)
  # CBC is loaded when needed, by the versioned name that exists without its development package.
  file(REAL_PATH "${MIR14_CBC_LIBRARY}" library)
  string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" library "${library}")
  target_sources(mir14_asl PRIVATE cbc.c)
  target_compile_definitions(mir14_asl PRIVATE "MIR14_CBC_LIBRARY=\"${library}\"")
  target_include_directories(mir14_asl SYSTEM PRIVATE "${MIR14_CBC_INCLUDE_DIR}")
  target_link_libraries(mir14_asl PRIVATE ${CMAKE_DL_LIBS})
else()
  message(STATUS "Mir14: scheduling without CBC (coinor-libcbc-dev)")
  target_sources(mir14_asl PRIVATE cbc_absent.c)
endif()
