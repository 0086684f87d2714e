#!/bin/bash
# What the optimiser, the allocator and the scheduler are for, as it shows in RISC-V assembly.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

# The mnemonics from the first loop's head to the branch or jump back to it.
loop() {
    mirc --target=riscv64-linux-gnu --backend=tmd --emit=asm "$@" | awk '
        /^\.L[0-9]+:/ { starts[substr($1, 1, length($1) - 1)] = count + 1 }
        /^\t[a-z]/ {
            mnemonics[++count] = $1
            target = $2; sub(/.*,/, "", target)
            if (!found && target in starts) {
                found = 1
                for (i = starts[target]; i <= count; i++) printf "%s ", mnemonics[i]
            }
        }'
}

cat >sum.lir <<'END'
lir 1
import func @complain() cold
func @get(ptr, i64) -> i64, i64 {
^entry(%items: ptr, %index: i64):
  %zero: i64 = const 0
  %one: i64 = const 1
  %bad: bool = lt %index, %zero
  branch %bad, ^join(%zero, %zero), ^found
^found:
  %eight: i64 = const 8
  %bytes: i64 = mul %index, %eight
  %place: ptr = offset %items, %bytes
  %item: i64 = load i64 %place
  jump ^join(%one, %item)
^join(%tag: i64, %payload: i64):
  return %tag, %payload
}
export func @sum(ptr, i64) -> i64 {
  frame 8
^entry(%items: ptr, %count: i64):
  %zero: i64 = const 0
  %one: i64 = const 1
  %total: ptr = slot 0
  store i64 %total, %zero
  jump ^loop(%zero)
^loop(%index: i64):
  %tag: i64, %item: i64 = call @get(%items, %index)
  %null: bool = eq %tag, %zero
  branch %null, ^complain, ^add
^complain:
  call @complain()
  jump ^next
^add:
  %old: i64 = load i64 %total
  %new: i64 = add %old, %item
  store i64 %total, %new
  jump ^next
^next:
  %after: i64 = add %index, %one
  %more: bool = lt %after, %count
  branch %more, ^loop(%after), ^end
^end:
  %sum: i64 = load i64 %total
  return %sum
}
END
# No call, tag, slot, copy or spill is left, although values live across the cold call.
equal "blt slli add ld add addi blt " "$(loop sum.lir)"

cat >chains.lir <<'END'
lir 1
export func @chains(ptr, i64) {
^entry(%items: ptr, %count: i64):
  %one: i64 = const 1
  %zero: i64 = const 0
  jump ^loop(%count)
^loop(%left: i64):
  %a: f64 = load f64 %items region 1
  %square_a: f64 = mul %a, %a
  store f64 %items, %square_a region 1
  %b: f64 = load f64 %items offset 8 region 2
  %square_b: f64 = mul %b, %b
  store f64 %items, %square_b offset 8 region 2
  %next: i64 = sub %left, %one
  %more: bool = lt %zero, %next
  branch %more, ^loop(%next), ^end
^end:
  return
}
END
floats() {
    loop "$@" | sed 's/addi //'
}
equal "fld fmul.d fsd fld fmul.d fsd blt " "$(floats chains.lir)"
equal "fld fld fmul.d fmul.d fsd fsd blt " "$(floats chains.lir --schedule=optimal)"
# A load that may overlap a store stays after it.
sed 's/ region [12]//' chains.lir >aliased.lir
equal "fld fmul.d fsd fld fmul.d fsd blt " "$(floats aliased.lir --schedule=optimal)"
