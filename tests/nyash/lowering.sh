#!/bin/bash
# The shape of the MIR that Nyash becomes.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

# lowered PROGRAM
lowered() {
    printf '%s\n' "$1" > program.hako
    mirc --emit=mir -o - program.hako
}

plain=$(lowered 'static box A {
  f(s, x) {
    loop(x > 0 && x < 9) { s = s + x  x -= 1  if x == 5 { continue } }
    return me.f(s, [])
  }
}
A.f("", 1)')
holds '%s = binop add %s, %x' "$plain"
holds 'call A.f(A, %s, ' "$plain"
for label in header body latch exit; do
    holds $'\n'"$label:" "$plain"
done
for needless in phi copy 'const true' keep; do
    lacks "$needless" "$plain"
done

# Locals are kept alive only if something could tell, and only if they may hold a box.
watched=$(lowered 'local list = [] local count = 0 local link = weak list')
holds 'keep(%list)' "$watched"
lacks 'keep(%count)' "$watched"

# Ten times the locals, handlers and returns make ten times the code.
size() {
    local program="local link = weak [] " i
    for ((i = 0; i < $1; i++)); do
        program+="local v$i = [] if link == $i { return 1 } "
        ((i % 10)) || program+="fini { print($i) } "
    done
    lowered "$program" | wc -l
}
(($(size 500) <= 11 * $(size 50))) || fail "the ways out of a block are not linear"
