# CTest reads this, after mir_discover_tests() has set the variables, and so learns of the tests
# that the latest build found. A name may hold any character, so they are never made a list.

if(NOT EXISTS "${mir14_names_file}")
  add_test("${mir14_prefix}NOT_BUILT" "${mir14_prefix}NOT_BUILT")
  return()
endif()

file(READ "${mir14_names_file}" mir14_names)
while(mir14_names MATCHES "^([^\n]+)\n(.*)")
  set(mir14_name "${CMAKE_MATCH_1}")
  set(mir14_names "${CMAKE_MATCH_2}")
  add_test("${mir14_prefix}${mir14_name}"
    "${mir14_cmake}" "-Dtest=${mir14_name}" -P "${mir14_script}")
  mir14_set_properties("${mir14_prefix}${mir14_name}")
endwhile()
