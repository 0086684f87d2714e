#!/bin/bash
# gdb breaks by source line, steps, names the frames and prints variables of every kind. A second
# argument names the back end.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

needs gdb
backend=--backend=${2:-llvm}
[[ $backend != *tmd ]] || has_description || skip "this machine has no description"

cat > shapes.mir <<'MIR'
box Shape { sides }

func Shape.describe(%me, %anything) {
  %count = const 41
  %count = binop add %count, 1
  %ratio = const 0.5
  %found = const true
  call print(%anything)
  ret %count
}
MIR
cat > main.hako <<'NYASH'
using "shapes.mir"

static box Main {
    main() {
        local shape = new Shape()
        local items = [7, 2.5, false, "short", "a string that is long", null, shape]
        local index = 0
        loop(index < items.length()) {
            local item = items.get(index)
            shape.describe(item)
            index = index + 1
        }
    }
}
NYASH
cat > commands <<'GDB'
tbreak main.hako:10
run
print index
step
next
backtrace
print count
next
print count
next
next
info locals
break shapes.mir:5
GDB
# On x86-64, gdb steps past a prologue only if it sets a frame pointer, and TMD's does not.
[[ $backend != *tmd || $(uname -m) != x86_64 ]] || sed -i 's/^step$/step\nnext/' commands
for _ in {1..6}; do
    printf 'continue\nprint anything\n' >> commands
done

mirc "$backend" -g -O0 main.hako -o program
said=$(ASAN_OPTIONS=detect_leaks=0 gdb -nx -batch -x commands ./program 2>&1) || fail "$said"
holds 'Main.main () at main.hako:10' "$said"
holds '#0  Shape.describe () at shapes.mir:5' "$said"
holds $'6\t  %ratio = const 0.5' "$said"
for value in '1 = 0' '2 = 41' '3 = 42' 'ratio = 0.5' 'found = true' \
    '{type = int, value = 7}' '{type = float, value = 2.5}' '{type = bool, value = false}' \
    '{type = string, value = "short"}' '{type = string, value = "a string that is long"}' \
    '{type = null}' '{type = box, value = 0x'; do
    holds "$value" "$said"
done

# At a function's breakpoint its parameters have arrived, and its other variables are blank.
said=$(gdb -nx -batch -ex 'break Shape.describe' -ex run -ex 'info locals' ./program 2>&1)
holds 'Shape.describe () at shapes.mir:4' "$said"
holds 'anything = {type = int, value = 7}' "$said"
holds 'count = 0' "$said"
# A helper has no line, or stepping would stop in it.
holds 'No line number' "$(gdb -nx -batch -ex "info line 'mir.mir14.release'" ./program 2>&1)"

# A profiler has only the symbols to go by, and optimised code must keep its lines.
holds Shape.describe "$(nm program)"
mirc "$backend" -g -O2 main.hako -o optimised
holds 'at shapes.mir:8' "$(gdb -nx -batch -ex 'break shapes.mir:8' -ex run ./optimised 2>&1)"
