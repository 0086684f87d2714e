#!/bin/bash
# gdb stops at a line, names the callers with their lines, and prints a local.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"
needs gdb
[[ -f $tools/../share/mir14/machines/$(uname -m).tmd ]] || exit 77

cat >count.mir <<'END'
func inner(%n) {
  %twice = binop mul %n, 2
  call print(%twice)
  ret %twice
}
func outer(%n) {
  %got = call inner(%n)
  ret %got
}
func main() {
  call outer(21)
  ret 0
}
END
mirc --backend=tmd -O0 -g count.mir -o count
said=$(gdb -nx -batch -ex 'break count.mir:3' -ex run -ex backtrace -ex 'print twice' ./count 2>&1)
holds "inner () at count.mir:3" "$said"
holds "outer () at count.mir:7" "$said"
holds "main () at count.mir:11" "$said"
holds "= 42" "$said"
