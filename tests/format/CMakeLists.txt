add_executable(format_promises promises.c)
mir14_own_code(format_promises)
target_link_libraries(format_promises PRIVATE mir14_format mir14_load)
target_compile_definitions(format_promises PRIVATE
  "GRAMMAR_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}/../differential\"")
set_target_properties(format_promises PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${MIR14_BUILD_PREFIX}/tests")

add_script_test(format/command command.sh "${MIR14_BUILD_PREFIX}/bin")
add_script_test(format/programs programs.sh $<TARGET_FILE:format_promises> $<TARGET_FILE:mirdiff>)
