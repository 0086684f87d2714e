#!/bin/bash
# Past a function's limit of clones, calls share tagged code and still give the right results.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

values=(1 2.5 '"s"' true null '[1]')
{
    echo 'function describe(a, b, c) { return a == b ? type_name(c) : type_name(a) + type_name(b) }'
    for a in "${values[@]}"; do
        for b in "${values[@]}"; do
            for c in "${values[@]}"; do
                echo "print(describe($a, $b, $c))"
            done
        done
    done
} > many.hako
equal "$(mirvm many.hako)" "$(mirc --run many.hako)"
clones=$(mirc --emit=lir many.hako | grep -c '^func @"\?describe')
((clones > 1 && clones <= 65)) || fail "216 combinations of types gave $clones clones"
