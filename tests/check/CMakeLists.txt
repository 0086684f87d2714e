# It finds std/ as the tools do, one folder up from its own.
add_executable(mirslips slips.c)
mir14_own_code(mirslips)
target_link_libraries(mirslips PRIVATE mir14_check)
set_target_properties(mirslips PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${MIR14_BUILD_PREFIX}/tests")

foreach(name IN ITEMS marked notes recovery sound)
  add_script_test(check/${name} ${name}.sh "${MIR14_BUILD_PREFIX}/bin")
endforeach()
add_script_test(check/slips slips.sh "${MIR14_BUILD_PREFIX}/bin" $<TARGET_FILE:mirslips>)
