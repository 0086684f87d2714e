#!/bin/bash
# Each check of checks.sh passes when it should, and fails when it should.
checks=$(dirname "$0")/checks.sh
wrong=0

# gives STATUS SCRIPT. It uses none of the checks, since they are what is in doubt.
gives() {
    local output
    output=$(bash <(echo "source \"\$1\"; $2") "$checks" 2>&1)
    local status=$?
    ((status == $1)) && return
    echo "status $status, not $1, from: $2"$'\n'"$output"
    wrong=1
}

while read -r status script; do
    [[ -z $status ]] || gives "$status" "$script"
done << 'END'
0 equal a "$(echo a)"; holds b abc; lacks d abc; prints a echo a; quietly true
1 equal a b
1 equal "$(false)" "$(false)"
1 equal a "$(sh -c 'echo a; exit 3')"
1 equal a "$(false | echo a)"
1 both() { false; echo a; }; equal a "$(both)"
1 equal a "$(cat <(false; echo a); echo a)"
1 holds d abc
1 holds "" abc
1 holds a "$(sh -c 'echo a; kill -SEGV $$')"
1 lacks b abc
1 lacks b ""
1 lacks b "$(sh -c 'echo a; exit 1')"
1 prints a sh -c 'echo a; exit 1'
1 prints a echo ab
1 quietly false
1 false; true
1 (fail inside) || true
1 sh -c 'exit 77'

0 ends 3 why sh -c 'echo why >&2; exit 3'; said why
1 ends 3 why sh -c 'echo why; exit 4'
1 ends 3 why sh -c 'exit 3'
1 ends 1 why sh -c 'echo why; echo ERROR: LeakSanitizer; exit 1'
1 ends 1 why sh -c 'echo why; echo a.c:1:2: runtime error: overflow; exit 1'
0 complains why sh -c 'echo error: why; echo more; exit 1'
1 complains why sh -c 'echo error: another reason; echo why; exit 1'
1 complains why sh -c 'echo why; exit 2'
1 complains why echo why
1 quietly echo a; said b

77 skip reason; false
77 skip_part reason; true
77 needs a-program-that-no-machine-has
0 needs sh
1 skip_part reason; equal a b
1 equal "" "$(false)"; skip reason
1 leftovers() { echo file; }
END
exit $wrong
