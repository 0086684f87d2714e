#!/bin/bash
# Programs at the stated limits compile, and those past them are refused.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

# repeat COUNT TEXT
repeat() {
    local spaces
    printf -v spaces '%*s' "$1" ''
    printf '%s' "${spaces// /"$2"}"
}

# runs EXPECTED PROGRAM
runs() {
    printf '%s\n' "$2" > large.hako
    equal "$1" "$(mirvm large.hako)"
}

# refuses MESSAGE PROGRAM
refuses() {
    printf '%s\n' "$2" > large.hako
    complains "$1" mirvm large.hako
}

runs 1 "print($(repeat 499 '(')1$(repeat 499 ')'))"
runs 1 "$(repeat 499 'if true {')print(1)$(repeat 499 '}')"
runs 3900 "print(0$(repeat 3900 ' + 1'))"
runs last "local x = 1 $(repeat 5000 'if x == 0 {} else ') { print(\"last\") }"
runs 5000 "print([$(repeat 5000 '[1],')].length())"
refuses "nested more than 500 deep" "print($(repeat 500 '(')1$(repeat 500 ')'))"
refuses "nested more than 500 deep" "print($(repeat 5000 '!')true)"
refuses "nested more than 500 deep" "print($(repeat 5000 'true ? ')1)"
refuses "more than 4000 operations" "print(0$(repeat 4001 ' + 1'))"
refuses "more than 4000 operations" "print(1$(repeat 4001 '.abs()'))"
runs 1 "$(repeat 5 'fini {')print(1)$(repeat 5 '}')"
refuses "more than 5 handlers" "$(repeat 6 'fini {')print(1)$(repeat 6 '}')"
