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

# Arms ask each question once on each path, and read only what they need.
tree=$(lowered 'enum E { Num(T) Add(T, T) }
function f(e) {
  return match e { Add(Num(0), b) => b  Add(Num(1), _) => 1  Num(n) => n  Add(_, _) => 2 }
}' | sed -n '/^func f(/,/^}/p')
equal 1 "$(grep -c 'is %e, "E::Add"' <<< "$tree")"
equal 2 "$(grep -c 'is %.*, "E::Num"' <<< "$tree")"
equal 1 "$(grep -c '\.value2' <<< "$tree")"

# A spelling hint is part of its instruction, and survives each printed form.
hinted=$(lowered 'box P { name } print(%{"nmae" => 1}.nmae) new P().nmae')
holds ".nmae hint \"did you mean 'name'?\"" "$hinted"
lacks catch "$hinted"
for form in mir json; do
    mirc --emit=$form -o "hinted.$form" program.hako
    ends 1 "P has no field 'nmae'; did you mean 'name'?" mirvm "hinted.$form"
done

# A constant that the birth replaces at once is not stored.
born=$(lowered 'box P { x = 11  y = 22  birth(x) { me.x = x } }')
lacks '.x = 11' "$born"
holds '.y = 22' "$born"

# repeated COUNT TEXT: the text so many times, with its number for each @.
repeated() {
    seq "$1" | sed "s/.*/${2//@/\&}/"
}

# These would grow faster than their sources, were each written out in full.
alternatives() {
    echo "print(match [$(repeated "$1" '1,')] { [$(repeated "$1" '0 | 1,')] => $1, _ => 0 })"
}
namesakes() {
    repeated "$1" 'box B@ { size: T => @  values() { return [@] } }  enum E@ { One(T) Two }'
    repeated "$1" 'function f@(b, e) { for x in b { return match e { One(n) => b.size Two => x } } }'
    echo "print(f1(new B$1(), E$1::One(0)))"
}
for shape in alternatives namesakes; do
    small=$(lowered "$($shape 30)" | wc -l)
    large=$(lowered "$($shape 300)" | wc -l)
    ((large <= 12 * small)) || fail "$shape: $small lines of MIR became $large"
    equal 300 "$(mirvm program.hako)"
done
