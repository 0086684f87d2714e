#!/bin/bash
# A program's own names and strings are only ever text: in symbols, assembly, debug information and
# JSON. None clashes with the C library, the runtime, LLVM or the assembler.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

# As .mir spells them.
# shellcheck disable=SC2016
names=(malloc free write memcpy memset _start mir14_print mir14_run mir.main llvm.x llvm.sqrt.f64
    .L1 .Ls0 .text rax %rsp 0 '' 'a b' 'a;b#c' 'a@b' '$(x)' 'a,b' '*/ //' '%n%s' 'é' "it's"
    'q\"q' 'q_q' "back\\\\" 'line\n.byte 1' 'cr\r' '\x01x' '\xff')

program() {
    for name in "${names[@]}"; do
        printf 'box "B%s" { "%s" }\n' "$name" "$name"
        printf 'func "%s"(%%n) {\nloc "%s.src" 3:1\n' "$name" "$name"
        printf '%%box = call new "B%s"()\nboxcall %%box."%s" = "%s"\n' "$name" "$name" "$name"
        printf 'jump head\nhead:\n%%n = binop sub %%n, 1\nbranch %%n, head, done\ndone:\n'
        printf 'call print(%%box)\n%%text = boxcall %%box."%s"\nret %%text\n}\n' "$name"
    done
    echo 'func main() {'
    for name in "${names[@]}"; do
        printf '%%f = call bind "%s"()\n%%text = call %%f(2)\ncall print(%%text)\n' "$name"
    done
    printf 'ret\n}\n'
}

# shellcheck disable=SC2016
folder='-a "b" $c;#\d'
mkdir "./$folder"
cd "./$folder"
source="$folder.mir"
program > "./$source"
mirvm "./$source" > expected
grep -qax llvm.sqrt.f64 expected || fail "the VM did not print the names"

backends=(llvm)
if [[ $(uname -m) == aarch64 ]]; then
    skip_part "this machine has no description"
else
    backends+=(tmd)
fi
for backend in "${backends[@]}"; do
    for level in -O0 -O2; do
        mirc --backend="$backend" $level -g "./$source" -o program
        ./program | cmp - expected
    done
    mirc --backend="$backend" -O0 -g --emit=asm "./$source" -o program.s
    cc -Wa,--gdwarf-5 -c program.s
    mirld program.o -o program
    ./program | cmp - expected
done
mirc --run -O0 "./$source" | cmp - expected

for form in mir json; do
    mirc --emit=$form "./$source" -o copy.$form
    mirvm copy.$form | cmp - expected
done
mirc -O0 -g --emit=lir "./$source" -o copy.lir
mirc --run -O0 copy.lir | cmp - expected

mirc -O1 -c --trace-phi "./$source" -o program.o 2> trace.json
holds '"function":"q\"q"' "$(cat trace.json)"
iconv -f UTF-8 -t UTF-8 copy.json trace.json > /dev/null

# In generated C, a parameter may be called as a keyword, a macro or one of the glue's own names.
cat > library.mir << 'END'
box "*/\"??/\n" { }
func free(%x) { ret %x }
export func malloc(%int: int, %errno: int, %result: int, %NULL: int, %0: int, %class: int): int {
  %sum = binop add %int, %class
  %sum = call free(%sum)
  ret %sum
}
export func main(%instance: "*/\"??/\n") { ret }
END
cat > host.c << 'END'
#include <errno.h>
#include "odd.h"
int main(void) {
    odd_instance *odd;
    int64_t sum = 0;
    if (odd_create(&odd) == MIR14_OK && odd_malloc(odd, 3, 0, 0, 0, 0, 4, &sum) != MIR14_OK)
        sum = 0;
    odd_destroy(odd);
    return (int)sum;
}
END
mirc --library=odd -c library.mir -o odd.o
mirc --library=odd --emit=header library.mir -o odd.h
mirc --library=odd --emit=glue library.mir -o glue.c
cc -Wall -Werror -trigraphs -I"$tools/../include" -c glue.c host.c
mirld host.o glue.o odd.o -o host
ends 7 "" ./host
