add_mir_test(NAME app TARGET app EXPECTED app.txt)
add_mir_test(NAME linked TARGET linked)
add_mir_test(NAME needy TARGET needy)
add_mir_test(NAME echo TARGET echo ARGS "a;b" "" "c d" "\${e}" --help
  INPUT app.txt EXPECTED echo.txt EXIT 3)
add_mir_test(NAME echo_brackets TARGET echo ARGS "[" "a\\" "]==" "\n]===]" EXIT 3
  INPUT app.txt EXPECTED brackets.txt)
add_mir_test(NAME off TARGET off)
if(TARGET one_file)
  add_mir_test(NAME one_file TARGET one_file)
endif()

add_mir_test(NAME wrong_output TARGET app EXPECTED echo.txt)
add_mir_test(NAME wrong_status TARGET echo)
add_mir_test(NAME wrong_parity TARGET echo ARGS where EXIT 3)
