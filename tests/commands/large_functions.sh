#!/bin/bash
# A very large function is split into pieces, and a large module into parts that are compiled side by
# side and merged. Neither changes what a program does, and the number of cores changes nothing.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

# One function of so many steps, in a loop and under a handler, with values that live through it all.
steps() {
    echo 'box Pair { a  b  birth(a, b) { me.a = a  me.b = b }  sum() { return me.a + me.b } }'
    echo 'function check(k) { if k % 211 == 7 { panic("stopped at " + k) } return k }'
    echo 'function run(seed, scale) {'
    echo '  local kept = new Pair(seed, 2)  local odd = seed % 2 == 1  local log = []  local t = seed'
    echo '  for round in 0..3 { try {'
    for ((i = 0; i < $1; i++)); do
        echo "    t = check(t * 7 + new Pair(t, $i).sum()) % 10007"
        echo "    if t % 61 == 0 { log.push(\"step $i of \" + round)  kept.b += 1 }"
    done
    echo '  } catch (error) { log.push(error.message()) } }'
    echo '  return [t, kept.sum(), odd, scale * t, log] }'
    echo 'print(run(3, 0.5))'
}

steps 5 >small.hako
lacks '#piece' "$(mirc -O2 --emit=lir small.hako -o -)"
steps 250 >large.hako
holds '#piece2' "$(mirc -O2 --emit=lir large.hako -o -)"
expected=$(mirvm large.hako)
holds 'stopped at' "$expected"
mirc -O2 large.hako -o large
prints "$expected" ./large
mirc -O2 --backend=tmd large.hako -o large
prints "$expected" ./large

# variables COUNT: so many variables, each assigned again under one handler.
variables() {
    echo 'function check(k) { if k == 150 { panic("stopped") } return k % 2 == 0 ? k : "the odd " + k }'
    echo 'function main() {'
    for ((i = 0; i < $1; i++)); do
        echo "local v$i = [$i]"
    done
    echo 'try {'
    for ((i = 0; i < $1; i++)); do
        echo "v$i = check($i)"
    done
    echo '} catch (error) { print(error.message()) }'
    for ((i = 0; i < $1; i++)); do
        echo "print(v$i)"
    done
    echo '}'
}

# They move into boxes, unless they are few.
variables 300 >variables.hako
holds 'alloc variables' "$(mirc --emit=ssa variables.hako -o -)"
for level in -O0 -O2; do
    mirc $level variables.hako -o variables
    prints "$(mirvm variables.hako)" ./variables
done
variables 160 >few.hako
lacks 'alloc variables' "$(mirc --emit=ssa few.hako -o -)"

# One that a weak reference watches stays in its register, and so lets go of its box on time.
variables 300 | sed -e 's/^function main() {/&  local watcher  {/' \
    -e 's/^v7 = .*/watcher = weak v7  v7 = [v7]/' \
    -e 's/^}$/}  print(watcher.weak_to_strong()) }/' >freed.hako
holds 'alloc variables' "$(mirc --emit=ssa freed.hako -o -)"
holds null "$(mirvm freed.hako)"
for level in -O0 -O2; do
    mirc $level freed.hako -o freed
    prints "$(mirvm freed.hako)" ./freed
done

# Each early return releases all that the function holds, by one call.
returns() {
    echo 'function search(k) {'
    for ((i = 0; i < $1; i++)); do
        echo "local s$i = \"the text number \" + (k + $i)  if k == $i { return s$i }"
    done
    echo "return [$(seq -s , -f 's%g' 0 $(($1 - 1)))].length() }"
    echo 'for k in [0, 40, 99, 100] { print(search(k)) }'
}

returns 5 >returns.hako
lacks mir14_release_all "$(mirc --emit=lir returns.hako -o -)"
returns 100 >returns.hako
holds mir14_release_all "$(mirc --emit=lir returns.hako -o -)"
mirc -O2 returns.hako -o returns
prints "$(mirvm returns.hako)" ./returns

# A method of a distant ancestor has one clone for all classes, and an inherited field one place.
descendants() {
    echo 'box C0 { f0  birth(k) { me.f0 = k }  sum() { return me.f0 } }'
    for ((i = 1; i < $1; i++)); do
        echo "box C$i from C$((i - 1)) { f$i  unset$i"
        echo "  birth(k) { from C$((i - 1)).birth(k)  me.f$i = k + $i }"
        echo "  override sum() { return from C$((i - 1)).sum() + me.f$i + (me.unset$i ?? 0) } }"
    done
    for ((i = 0; i < $1; i++)); do
        echo "print(new C$i($i).sum())"
    done
}

descendants 40 >descendants.hako
mirc -O2 --emit=lir descendants.hako -o descendants.lir
(($(grep -c '^func @"C0.birth' descendants.lir) < 15)) || fail "a clone for each descendant"
lacks switch "$(mirc -O0 --emit=lir descendants.hako -o - | sed -n '/^func @"dispatch:f1#/,/^}/p')"
for level in -O0 -O2; do
    mirc $level descendants.hako -o descendants
    prints "$(mirvm descendants.hako)" ./descendants
done

functions() {
    for ((i = 0; i < $1; i++)); do
        echo "function f$i(list) { list.push(\"the entry of f$i: \" + list.length() * 0.5)"
        echo "  if list.length() % 7 == 0 { list.push(list[$i % 5] + list.pop()) } }"
    done
    echo 'local list = []'
    for ((i = 0; i < $1; i++)); do
        echo "f$i(list)"
    done
    echo 'print(list.slice(list.length() - 3))'
}

functions 500 >many.hako
expected=$(mirvm many.hako)
mirc -O0 -g -c many.hako -o all_cores.o
taskset --cpu-list "$(awk -F '[\t,-]' '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)" \
    mirc -O0 -g -c many.hako -o one_core.o
cmp all_cores.o one_core.o
(($(readelf --debug-dump=info all_cores.o | grep -c DW_TAG_compile_unit) > 1)) || fail "one part"
equal $'main\nmir14_layouts' "$(nm --defined-only --extern-only --format=just-symbols all_cores.o)"
mirld all_cores.o -o many
prints "$expected" ./many
prints "$expected" mirc -O0 --run many.hako
mirc -O0 -g -c small.hako -o small.o
equal 1 "$(readelf --debug-dump=info small.o | grep -c DW_TAG_compile_unit)"

# Code that runs once is not optimised in a large module, so there it still divides by a constant.
divisions() {
    echo 'function f(k) {'
    for ((i = 0; i < 1500; i++)); do
        echo "k = k % 1009 + $i"
    done
    echo "return k }  function main(args) { local k = args.length()  $1 { k = f(k) }  print(k) }"
}
if [[ $(uname -m) == x86_64 ]]; then
    divisions 'if k < 9' >once.hako
    mirc -O2 once.hako -o once
    prints "$(mirvm once.hako)" ./once
    mirc -O2 -c once.hako -o once.o
    holds idiv "$(objdump -d once.o)"
    divisions 'for i in 0..9' >often.hako
    mirc -O2 -c often.hako -o often.o
    lacks idiv "$(objdump -d often.o)"
else
    skip_part "the instructions are those of x86-64"
fi

for machine in aarch64 riscv64 sparc64; do
    if hash "$machine-linux-gnu-gcc" "qemu-$machine"; then
        mirc -O0 --target="$machine-linux-gnu" --static many.hako -o many
        prints "$expected" "qemu-$machine" ./many
    else
        skip_part "no compiler or emulator for $machine"
    fi
done
