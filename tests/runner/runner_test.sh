#!/bin/bash
# run_program fails each program that is not as it says, and gives the reason.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

runner=$2
engine=vm

# judged STATUS REASON LINE...
judged() {
    printf '%s\n' "${@:3}" > "test.${extension:-hako}"
    ends "$1" "$2" "$runner" "$tools" $engine "test.${extension:-hako}"
}

passes() {
    judged 0 "" "$@"
}

fails() {
    judged 1 "$@"
}

passes 'print(1) // expect: 1' '// Note: prose, and an address like "file://host:80", are left alone.'
fails "line 1 is '1', not '2'" 'print(1) // expect: 2'
fails "line 2 is '2', not the end" 'print(1) // expect: 1' 'print(2)'
fails "line 2 is the end of the output" 'print(1) // expect: 1' '// expect: 2'
fails "expects nothing" 'print(1) // args: one'

for slip in '// expcet: 2' '//expect: 2' '// expect:2' '// expect 2' '// expect : 2' \
    '// Expect: 2' '//  expect: 2' '// lir_has in main: x' '// lir-lacks x'; do
    fails "test.hako:2:1: error: this looks like a directive" 'print(1) // expect: 1' "$slip"
done
extension=json fails "looks like a directive" '{"//": "expcet: 1"}'
fails "'stderr' needs a text" '// stderr:'
fails "cannot be limited to a function" '// expect in main: 1'

passes 'exit(3) // exit: 3'
fails "exit 3, not exit 4" 'exit(3) // exit: 4'
fails "exit 3, not exit 0" 'print(1) // expect: 1' 'exit(3)'
fails "is not an exit status" '// exit: three'

passes 'panic("no") // error: Error: no'
fails "does not say this" 'panic("no") // error: Error: yes'
fails "does not say this" 'panic("no")' '// error: Error: no'
fails "exit 0, not exit 1" 'local a // error: Error: no'
passes 'print(x) // reject: unknown name'
fails "does not say this" 'print(x) // reject: another reason'
fails "does not say this" 'print(x)' '// reject: unknown name'
fails "does not say this" 'panic("unknown name") // reject: unknown name'

passes 'env.console.warn("look") // stderr: look'
fails "standard error is not empty" 'env.console.warn("look") // exit: 0'
fails "LeakSanitizer" 'env.console.warn("LeakSanitizer") // stderr: Leak'

printf '1\nexit 0\n' > test.expected
passes 'print(1)'
fails "line 1 is '2', not '1'" 'print(2)'
echo 1 > test.expected
fails "the last line must be 'exit N'" 'print(1)'
rm test.expected

engine=O2
fails "no line of the LIR matches" 'exit(0) // lir-has: no such line'
fails "the LIR has" 'exit(0) // lir-lacks: func'
fails "no LIR function has such a name" 'exit(0) // lir-lacks in absent: call'
fails "--explain says only" 'exit(0) // explain: no such remark'

engine=riscv64-linux-gnu
judged 77 "" '// host-only: a reason' '// exit: 0'
