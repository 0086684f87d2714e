#!/bin/bash
# The printed forms, exactly.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

cat >swap.mir <<'MIR'
func main() {
  jump head(1, 2.0)
head(%a, %b):
  loc "a \"b\".py" 3:4
  branch %a, head(%b, %a), done
done:
  loc
  ret %b
}
MIR
equal 'func main() {
entry:
  %a = copy 1
  %b = copy 2.0
  jump head
head:
  loc "a \"b\".py" 3:4
  branch %a, to_head, done
done:
  loc
  ret %b
to_head:
  loc "a \"b\".py" 3:4
  %swap = copy %b
  %b = copy %a
  %a = copy %swap
  jump head
}' "$(mirc --emit=mir swap.mir)"
holds '%a_3 = phi [1, entry], [%b_4, to_head]
  %b_4 = phi [2.0, entry], [%a_3, to_head]' "$(mirc --emit=mir --phi=on swap.mir)"

cat >interface.mir <<'MIR'
plugin store {
  func version(): int
  box Empty {
  }
  box Table {
    owner
    birth(path: string, flags: int?) raises
    rows(filter: func, limit: int?): ArrayBox raises
    next(): Table?
  }
  func put(data: bytes, extra: any, options: MapBox)
}
MIR
equal "$(cat interface.mir)" "$(mirc --emit=mir interface.mir)"

cat >drawn.mir <<'MIR'
func main() {
entry catch failed:
  branch "a \"&\\", done, done
failed(%error):
  jump done
done:
  ret
}
MIR
drawing=$(mirc --emit=dot drawn.mir)
holds 'branch \"a \\\"&amp;\\\\\", done, done\l"' "$drawing"
holds 'f0_0 -> f0_2 [label="false"]' "$drawing"
holds 'f0_0 -> f0_1 [label="error", style=dashed]' "$drawing"
holds 'label="done:\l  ret\l", style=filled' "$drawing"
