#!/bin/bash
# mirvm's command line: sources, libraries, scripts and the trace.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

cat >echo.mir <<'MIR'
#!/usr/bin/env mirvm
func main(%args) {
  %text = boxcall %args.join("|")
  call print(%text)
  ret 3
}
MIR
ends 0 "usage: mirvm" mirvm --help
ends 2 "no source to run" mirvm
ends 2 "unknown option '--static'" mirvm --static echo.mir
ends 1 "cannot read 'absent.mir'" mirvm absent.mir
ends 1 "'notes.txt' is not a source" mirvm notes.txt
ends 1 "arguments follow --" mirvm notes.txt
ends 3 "a b|--trace|-I" mirvm echo.mir -- "a b" --trace -I
chmod +x echo.mir
ends 3 "--help|x.mir" ./echo.mir --help x.mir

echo 'func f() { ret }' >one.mir
echo 'func f() { ret }' >two.mir
ends 1 "one.mir:1:1: error: the program has no function 'main'" mirvm one.mir
ends 1 "two.mir:1:6: error: function 'f' is already defined at one.mir:1" mirvm one.mir two.mir
ln -s one.mir link.mir
ends 3 "" mirvm one.mir ./one.mir link.mir echo.mir

printf 'func main() {\n\tret\t%%x\n}\n' >caret.mir
ends 1 "" mirvm caret.mir
equal $'caret.mir:2:6: error: register %x is unassigned on the path entry\n\tret\t%x\n\t   \t^' \
    "$printed"

cat >trace.mir <<'MIR'
func half(%n) {
  %half = binop div 1.0, %n
  %text = binop add "x", %half
  %zero = binop div 1, 0
  ret
}
func main() {
  %n = const 1
  call print(%n)
  call half(%n)
  ret
}
MIR
ends 1 "" mirvm --trace trace.mir
equal 'trace.mir:8: main: %n = const 1
trace.mir:9: main: call print(%n)  // %n = 1
1
trace.mir:10: main: call half(%n)  // %n = 1
trace.mir:2: half: %half = binop div 1.0, %n  // %n = 1
    %half = 1.0
trace.mir:3: half: %text = binop add "x", %half  // %half = 1.0
    %text = "x1"
trace.mir:4: half: %zero = binop div 1, 0
trace.mir:4: DivisionByZero: division by zero
  in half at trace.mir:4
  in main at trace.mir:10' "$printed"

# Tracing changes nothing that a program can see.
for program in "$tests"/programs/mir/{lifetime,handler}*.mir; do
    equal "$(mirvm "$program")" "$(mirvm --trace "$program" 2>/dev/null)"
done

mkdir libraries
cat >mix.c <<'C'
#include <stdbool.h>
bool flip(bool truth) { return !truth; }
double mix(signed char a, short b, int c, long d, unsigned char e, unsigned short f, unsigned g,
           float h, double i) { return (double)a + b + c + d + e + f + g + h + i; }
C
cc -shared -fPIC mix.c -o libraries/libmix.so
cat >mix.mir <<'MIR'
extern flip(bool): bool
extern mix(i8, i16, i32, i64, u8, u16, u32, f32, f64): f64
func main() {
  %sum = call mix(255, 65535, -1, -1, -1, -1, -1, 0.25, 0.5)
  %truth = call flip(false)
  %text = binop add "", %sum
  %text = binop add %text, %truth
  call print(%text)
  call flip(1)
  ret
}
MIR
ends 1 "mix.mir:2:8: error: no library defines the C function 'mix'" mirvm mix.mir
ends 1 "libabsent.so" mirvm -labsent mix.mir
ends 1 "4295033081.75true" mirvm -L libraries -lmix -lm mix.mir
ends 1 "argument 1 of flip: expected bool, found int" mirvm mix.mir libraries/libmix.so

libraries=$(ldd "$tools/mirvm")
lacks LLVM "$libraries"
