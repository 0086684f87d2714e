foreach(driver checker exhaustive)
  add_executable(asl_${driver} ${driver}.c)
  mir14_own_code(asl_${driver})
  target_link_libraries(asl_${driver} PRIVATE mir14_asl)
endforeach()

add_test(NAME asl/checker COMMAND asl_checker)
add_test(NAME asl/exhaustive:list COMMAND asl_exhaustive list 400)
add_test(NAME asl/exhaustive:branch COMMAND asl_exhaustive branch 600)
add_test(NAME asl/exhaustive:ilp COMMAND asl_exhaustive ilp 200)
# However far CBC gets before it is stopped, what is claimed must be true.
add_test(NAME asl/exhaustive:ilp-stopped COMMAND asl_exhaustive ilp-stopped 100)
set_tests_properties(asl/exhaustive:ilp PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME asl/command
  COMMAND "${CMAKE_COMMAND}" "-DMIRSCHED=$<TARGET_FILE:mirsched>"
    "-DEXAMPLE=${Mir14_SOURCE_DIR}/docs/examples/dna-robot.asl"
    "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/command" -P "${CMAKE_CURRENT_SOURCE_DIR}/command.cmake")
