add_executable(planted_fault planted_fault.c)
mir14_own_code(planted_fault)
target_link_libraries(planted_fault PRIVATE mir14_lower mir14_load)
foreach(function IN ITEMS retain release_node held_but_not_needed find_borrows)
  target_link_options(planted_fault PRIVATE LINKER:--wrap=${function})
endforeach()

add_script_test(ownership/planted_faults planted_faults.sh $<TARGET_FILE:planted_fault>
  "${CMAKE_CURRENT_SOURCE_DIR}/replace.mir")
