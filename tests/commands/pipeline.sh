#!/bin/bash
# Each stage can be printed, the same input gives the same bytes, and a source can be a script.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

mkdir include
cat > include/count.mir <<'MIR'
func count(%limit) {
  %i = const 0
  jump head
head:
  %i = binop add %i, 1
  %more = compare lt %i, %limit
  branch %more, head, done
done:
  ret %i
}
MIR
cat > main.mir <<'MIR'
#!/usr/bin/env -S mirc --run -I include
use "count.mir"
func main(%arguments) {
  call print(%arguments)
  %length = boxcall %arguments.length()
  %status = call count(%length)
  ret %status
}
MIR

emit() {
    mirc -I include main.mir "$@"
}

equal "" "$(emit --check)"
ends 1 "main.mir:2:" mirc --check main.mir
lacks ' phi ' "$(emit --emit=mir)"
holds ' phi ' "$(emit --emit=mir --phi=on)"
holds ' phi ' "$(NYASH_MIR_NO_PHI=0 emit --emit=mir)"
lacks ' phi ' "$(NYASH_MIR_NO_PHI=0 emit --emit=mir --phi=off)"
holds digraph "$(emit --emit=dot)"
holds count "$(emit --emit=ssa)"
holds 'define i32 @main' "$(emit --emit=llvm | sed 's/ signext\| noundef\| range([^)]*)//g')"
holds '{"function":"count","block":"head","register":"i","type":"i64"' "$(emit -c --trace-phi 2>&1)"

for kind in mir json lir; do
    emit --emit=$kind -o printed.$kind
    ends 2 '[a, b]' mirc --run printed.$kind -- a b
done

emit -g -o first -MF first.d
emit -g -o second
cmp first second
holds 'include/count.mir' "$(cat first.d)"
ends 1 "would overwrite the input" emit -o include/count.mir
ends 3 '[--help, two words, -o]' ./first --help 'two words' -o
ends 3 '[--help, two words, -o]' emit --run -- --help 'two words' -o

chmod +x main.mir
ends 3 '[--help, two words, -o]' ./main.mir --help 'two words' -o
ends 1 "main" mirc include/count.mir

cat > names.mir <<'MIR'
func "é \"\\\n;@x"() {
  ret 5
}
func malloc() {
  %status = call "é \"\\\n;@x"()
  ret %status
}
func main() {
  %status = call malloc()
  ret %status
}
MIR
mirc -g -O0 --sanitize=none --emit=asm names.mir -o names.s
cc -c names.s
mirld names.o -o names
ends 5 "" ./names
