#!/bin/bash
# Past a function's limit of clones, calls share tagged code and still give the right results.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

values=(1 2.5 '"s"' true null '[1]')

# program STEPS: 216 combinations of types, given to a function that first takes so many steps.
program() {
    echo 'function describe(a, b, c) { local n = 1'
    for ((i = 0; i < $1; i++)); do
        echo "n = n * 3 + $i"
    done
    echo 'return n + (a == b ? type_name(c) : type_name(a) + type_name(b)) }'
    for a in "${values[@]}"; do
        for b in "${values[@]}"; do
            for c in "${values[@]}"; do
                echo "print(describe($a, $b, $c))"
            done
        done
    done
}

# clones_between LEAST MOST STEPS
clones_between() {
    program "$3" >many.hako
    equal "$(mirvm many.hako)" "$(mirc --run many.hako)"
    clones=$(mirc --emit=lir many.hako | grep -c '^func @"\?describe')
    ((clones >= $1 && clones <= $2)) || fail "a function of $3 steps has $clones clones"
}

# A large function has only its own budget. A small one draws on the program's allowance, which a
# tiny one does not use up.
clones_between 2 65 120
clones_between 66 215 80
clones_between 216 216 0
