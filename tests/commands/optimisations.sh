#!/bin/bash
# Optimisations that show in the plan, or only once LLVM has worked on the LIR. Each is seen to fire,
# and not to where it must not.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

# emitted FORM: the program on standard input, after that step.
emitted() {
    cat >program.hako
    mirc --emit="$1" program.hako -o -
}

# chain VALUE...: a loop that compares a number with each in turn.
chain() {
    echo 'function main(args) { local n = args.length()'
    echo 'loop(n < 100) {'
    for value in "$@"; do
        echo "if n == $value { print(\"is $value\") } else"
    done
    echo '{ print(n) }  n += 1 } }'
}
holds "switch i64" "$(chain 0 1 2 3 4 5 | emitted llvm)"
lacks "switch i64" "$(chain "n / "{2,3,5,7,11,13} | emitted llvm)"

# A small method is inlined where it is hot, however much code its failures take.
guarded() {
    echo 'box Gauge { level  birth() { me.level = 0 }  add(n) {'
    for limit in 1000 2000 3000 4000; do
        echo "if n == $limit { panic(\"adding \" + n + \" to \" + me.level + \" is refused\") }"
    done
    echo 'me.level += n } }'
    echo "function main(args) { local gauge = new Gauge()  local n = args.length()"
    echo "$1 { gauge.add(n)  gauge.add(n * 3)  gauge.add(n * 5)  n += 1 }  print(gauge.level) }"
}
lacks '@"mir.Gauge.add' "$(guarded 'loop(n < 100)' | emitted llvm)"
holds '@"mir.Gauge.add' "$(guarded 'if n < 100' | emitted llvm)"

# A loop is vectorised only if its copy has no bounds check, and a float sum keeps its order.
sum() {
    echo "function main(args) { local items = []  local sum = $1"
    echo "loop(items.length() < args.length()) { items.push($1 + items.length()) }"
    echo 'for i in 0..args.get(0).length() { sum = sum + items.get(i) }  print(sum) }'
}
if [[ $(uname -m) == @(x86_64|aarch64) ]]; then
    holds "vector.reduce.add" "$(sum 0 | emitted llvm)"
    lacks "vector.reduce" "$(sum 0.5 | emitted llvm)"
else
    skip_part "this machine may have no vectors"
fi

# A cycle needs a store into a box that is already made.
links() {
    echo 'box Link { next  birth(next) { me.next = next } }'
    echo "local link = new Link(new Link(null))  $1  print(link.next)"
}
lacks "may be in a cycle" "$(links '' | emitted ssa)"
holds "may be in a cycle" "$(links 'link.next = link' | emitted ssa)"

# boxes COUNT: a box of so many fields goes to the heap.
boxes() {
    echo "box Wide { $(seq -f 'field%g' "$1")"
    echo "birth() { $(seq -f 'me.field%g = 0' "$1") } }  print([new Wide()])"
}
# Compiled code pops the free list of its size itself. A box above 512 bytes has none.
pops='store ptr %[0-9]+, %[0-9]+ offset [0-9]+ region 4$'
boxes 63 | emitted lir >small.lir
grep -Eq "$pops" small.lir || fail "a small box is not taken from a free list"
boxes 64 | emitted lir >large.lir
! grep -Eq "$pops" large.lir || fail "a large box is taken from a free list"

# linked STATEMENT: the symbols of a program that does that with a box and an int.
linked() {
    echo "box Link { next }  function main(args) { local link = new Link()
        local n = args.length() + 1
        $1
        print([link, 7 % n]) }" >linked.hako
    mirc linked.hako -o linked
    nm linked
}
# A program links the cycle collector, and loads libm, only if it needs them.
symbols=$(linked '')
lacks mir14_collect_cycles "$symbols"
lacks fmod "$symbols"
symbols=$(linked 'link.next = link  print(7.5 % n)')
holds mir14_collect_cycles "$symbols"
holds fmod "$symbols"
