#!/bin/bash
# Faulty LIR is refused at its place, before any back end sees it.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

# refuses PLACE MESSAGE LINE...
refuses() {
    printf '%s\n' "${@:3}" > bad.lir
    complains "$2" mirc --check bad.lir
    holds "bad.lir:$1: error: " "$printed"
}

# As refuses, for the body of a function. Its first line is line 4.
refuses_body() {
    refuses "$1" "$2" 'lir 1' 'func @f(i64, bool) -> i64 {' '^entry(%n: i64, %b: bool):' "${@:3}" '}'
}

refuses 1:1 "the version line" 'func @f() {'
refuses 1:5 "only version 1" 'lir 2'
refuses 3:10 "'v' is defined twice" 'lir 1' 'variable @v 8' 'variable @v 8'
refuses 3:1 "the file ends" 'lir 1' 'constant @c {'
refuses 3:1 "unknown symbol 'd'" 'lir 1' 'constant @c {' '@d' '}'
refuses 2:8 'an escape of the form' 'lir 1' 'note "a\n"'
refuses 2:13 "at most one result" 'lir 1' 'import func @f() -> f64, f64'
refuses 2:13 "from 0 to" 'lir 1' 'variable @v -1'
refuses 1:6 "not in CR alone" $'lir 1\rvariable @v 8'
refuses 3:4 "out of range for i8" 'lir 1' 'constant @c {' 'i8 256' '}'
refuses 3:5 "out of range for u16" 'lir 1' 'constant @c {' 'u16 -32769' '}'
refuses 3:5 "out of range" 'lir 1' 'constant @c {' 'f32 1e39' '}'
refuses 3:1 "never in memory" 'lir 1' 'constant @c {' 'bool 1' '}'

refuses_body 4:11 "not 'sqart'; did you mean 'sqrt'?" '%x: f64 = sqart %n'
refuses_body 4:4 "the value's type" '%x = add %n, %n'
refuses_body 4:8 "make one with 'const'" 'return 0'
refuses_body 4:17 "has no sign" '%x: f64 = const -0x1'
refuses_body 4:1 "before the first block" 'frame 8'
refuses_body 5:1 "this block is empty" 'jump ^a' '^a:' '^b:' 'return %n'
# The verifier skips a block that cannot be reached, but the printer does not.
refuses_body 6:10 "expected 'as'" 'return %n' '^never:' 'call %n()' 'return %n'
refuses_body 6:1 "'const' has one result" 'return %n' '^never:' 'const 1' 'return %n'
refuses_body 4:8 "unknown value 'x'" 'return %x'
refuses_body 4:6 "unknown block 'away'" 'jump ^away'
refuses_body 4:1 "'n' is defined twice" '%n: i64 = const 1' 'return %n'
refuses_body 4:17 "out of range" '%x: i64 = const 9223372036854775808' 'return %x'
refuses_body 4:1 "operand 1 must be i64, not bool" 'return %b'
refuses_body 4:1 "operand 2 must be i64, not bool" '%x: i64 = add %n, %b' 'return %x'
refuses_body 4:1 "does not take i64" '%x: i64 = sqrt %n' 'return %x'
refuses_body 4:1 "cannot make ptr from i64" '%x: ptr = convert %n' 'return %n'
refuses_body 4:1 "a value cannot be u8" '%x: u8 = const 1' 'return %n'
refuses_body 4:1 "no slot 0" '%x: ptr = slot 0' 'return %n'
refuses_body 4:1 "arguments must be 2, not 1" '%x: i64 = call @f(%n)' 'return %x'
refuses_body 4:1 "results must be 1, not 0" 'call @f(%n, %b)' 'return %n'
refuses_body 4:1 "one terminator" '%x: i64 = const 1'
refuses_body 4:1 "one terminator" 'return %n' 'return %n'
refuses_body 4:1 "jump to the entry" 'jump ^entry(%n, %b)'
refuses_body 4:1 "join arguments must be 1, not 0" 'jump ^next' '^next(%x: i64):' 'return %x'
refuses_body 4:1 "two edges match 1" 'switch %n, ^a, 1: ^a, 1: ^a' '^a:' 'return %n'
refuses_body 4:1 "not defined on every path" '%x: i64 = add %x, %n' 'return %x'
refuses_body 9:1 "not defined on every path" \
    'branch %b, ^left, ^join' '^left:' '%x: i64 = const 1' 'jump ^join' '^join:' 'return %x'
refuses_body 4:1 "not defined on every path" 'return %x' '^never:' '%x: i64 = const 1' 'return %x'
