# Runs mirsched as a user would. Needs MIRSCHED, EXAMPLE and WORK, a scratch folder.
file(REMOVE_RECURSE "${WORK}")
file(MAKE_DIRECTORY "${WORK}")
file(READ "${CMAKE_CURRENT_LIST_DIR}/problems/waits.asl" waits)
file(READ "${CMAKE_CURRENT_LIST_DIR}/problems/project.sm" project)
file(READ "${EXAMPLE}" robot)

# check(FILE CONTENT STATUS PATTERN ARGUMENT...) leaves what was printed in `printed`.
function(check name content status pattern)
  file(WRITE "${WORK}/${name}" "${content}")
  execute_process(COMMAND "${MIRSCHED}" ${ARGN} "${name}" WORKING_DIRECTORY "${WORK}"
    RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT result STREQUAL status OR NOT output MATCHES "${pattern}")
    message(SEND_ERROR "expected exit ${status} and '${pattern}', got ${result}:\n${output}")
  endif()
  set(printed "${output}" PARENT_SCOPE)
endfunction()

function(refuse content pattern)
  check(p.asl "${content}" 1 "^p.asl:${pattern}")
endfunction()

function(refuse_project from to pattern)
  string(REPLACE "${from}" "${to}" changed "${project}")
  check(p.sm "${changed}" 1 "^p.sm:${pattern}")
endfunction()

# Schedules.
check(p.asl "${waits}" 0 "glue +1 +5  bench\n.*\ngröße +7 +12  shelf 2\n.*makespan 13 .optimal.\n$")
string(ASCII 239 187 191 byte_order_mark)
string(REPLACE "\n" "\r\n" windows "${byte_order_mark}${waits}")
check(p.asl "${windows}" 0 "makespan 13 .optimal.\n$")
check(p.sm "${project}" 0 "makespan 12 .optimal.\n$")
string(REPLACE "\n" "\r\n" windows "${project}")
check(P.SM "${windows}" 0 "makespan 12 .optimal.\n$")
string(REPLACE "\n" "\r" old_mac "${project}")
check(p.sm "${old_mac}" 0 "makespan 12 .optimal.\n$")
check(p.asl "${robot}" 0 "makespan 177 .optimal.\n$" --time-limit=100)
check(p.asl "${robot}" 0 "makespan [0-9]+ .best found, bound [0-9]+.\n$"
  --solver=none --time-limit=0.1)

# Formats.
check(p.asl "${waits}" 0 "^{" --emit=json)
string(JSON name GET "${printed}" operations 2 name)
string(JSON start GET "${printed}" operations 2 start)
string(JSON slot GET "${printed}" values 0 slot)
if(NOT "${name}|${start}|${slot}" STREQUAL "dry & <set>|7|2")
  message(SEND_ERROR "wrong JSON:\n${printed}")
endif()
check(p.asl "${waits}" 0 "^<svg .*<title>dry &#38; &#60;set&#62;: 7 to 12</title>.*</svg>\n$"
  --emit=svg)
check(p.asl "${waits}" 0 "^makespan 13 .optimal.\n$" -o chart.svg)
file(READ "${WORK}/chart.svg" chart)
if(NOT chart MATCHES "^<svg ")
  message(SEND_ERROR "the extension did not choose SVG:\n${chart}")
endif()
check(p.asl "${waits}" 1 "error: .*p.asl" -o p.asl)
check(p.asl "${waits}" 2 "--time-limit takes seconds" --time-limit=soon)
check(p.asl "${waits}" 2 "--emit takes" --emit=png)

# No schedule.
refuse("unit arm\noperation a takes 1 { uses 2 arm }"
  "1:6: error: unit 'arm' is short: it has 1, but 2 are needed by 'a' alone")
refuse("store s 1 input x, y in s operation a takes 0 {}" "1:7: .* 2 are needed for the inputs")
refuse("operation a takes 2 { after b }\noperation b takes 1 { after a }"
  ".*cycle that is 3 too long: '[ab]' after '[ab]' after '[ab]'")
refuse("unit idle unit arm
  operation a takes 2 { uses arm, idle }
  operation b takes 2 { uses arm  after a.start  by a.start + 1 }"
  "1:16: error: unit 'arm' is short: there is no schedule with 1; there is one with 2")
refuse("unit left unit right
  operation a takes 2 { uses left, right }
  operation b takes 2 { uses left  after a.start - 2  by a.start + 1 }
  operation c takes 2 { uses right  after b.start + 3  by b.start + 3 }"
  ".*unit 'left' and unit 'right' are short together")
refuse("store s 2
  operation a takes 1 { makes x in s }
  operation b takes 1 { makes y in s }
  operation c takes 1 { makes z in s  after a, b }
  operation d takes 1 { reads x, y  after c }"
  "1:7: error: store 's' is short: there is no schedule with 2; there is one with 3")

# Bad input.
refuse("" "1:1: error: expected at least one operation")
refuse("operation a takes 1.5 {}" "1:19: error: expected a duration, as a whole number")
refuse("operation a takes 99999999999999999999 {}" "1:19: error: a number may be at most")
refuse("operation a takes 1 {" "1:22: error: expected 'uses'")
refuse("unit arms operation a takes 1 { uses arm }" "1:38: .*did you mean 'arms'")
refuse("store s 1 operation a takes 1 { uses s }" "1:38: error: 's' is a store")
refuse("unit u\nstore u 1" "2:7: error: 'u' is already declared on line 1")
refuse("unit \"a\nb\"" "1:8: error: expected '\"'")
refuse("operation a takes 1 { by 10 }" "1:26: error: expected an operation to count from")
refuse("operation pre-heat takes 1 {}" "1:11: error: a name that holds '-' needs double quotes")
string(ASCII 194 160 no_break_space)
refuse("unit arm${no_break_space}2" "1:9: error: there is an invisible character")
string(ASCII 27 escape)
refuse("${escape}" "1:1: error: expected .*, not the byte 0x1b")
string(ASCII 233 latin_1)
refuse("unit caf${latin_1}" "1:6: error: this name is not UTF-8")
refuse_project("2        1          1           5" "2        3          1           5"
  "17:13: error: only single-mode")
refuse_project("1           5" "1           7" "17:36: error: there is no job 7")
refuse_project("0   N" "2   N" "7:34: error: 'nonrenewable' may be at most 0")
refuse_project("3       3    0" "3       3" "27:25: error: expected a request")
refuse_project("RESOURCEAVAIL" "" ".*expected the PSPLIB heading 'RESOURCEAVAILABILITIES'")
