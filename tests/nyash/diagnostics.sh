#!/bin/bash
# Faulty Nyash is refused at its place, with a message that says what to do.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

# refuses COLUMN MESSAGE PROGRAM, for a program of one line.
refuses() {
    printf '%s\n' "$3" > "bad.${extension:-hako}"
    complains "bad.${extension:-hako}:1:$1: error: $2" mirvm "bad.${extension:-hako}"
}

# Tokens.
refuses 7 "this string is never closed" 'print("a)'
refuses 1 "this comment is never closed" '/* a'
refuses 6 "this '{' is never closed" 'if 1 { print(1)'
refuses 9 "found ')', but the '[' on line 1 is still open" 'print([1)'
refuses 1 "this '}' closes nothing" '}'
refuses 7 "this number does not fit in 64 bits" 'print(9223372036854775808)'
refuses 7 "this number does not fit in 64 bits" 'print(0x1ffffffffffffffff)'
refuses 7 "this number does not fit in 64 bits" 'print(1e999)'
refuses 7 "malformed number" 'print(12ab)'
refuses 8 "there is no code point above" 'print("\u{110000}")'
refuses 7 "unexpected character U+201C" $'print(\xe2\x80\x9ca)'
refuses 10 "this is not UTF-8" $'local caf\xe9 = 1'
refuses 7 "'self' is not allowed" 'print(self)'

# Templates.
# shellcheck disable=SC2016
{
    refuses 1 "this template is never closed" '`a'
    refuses 1 "this template is never closed" '`${a'
    refuses 2 "this '\${}' is empty" '`${}`'
    refuses 6 "expected '}', found '2'" '`${1 2}`'
    refuses 6 "'5q' is no format" '`${1:5q}`'
    refuses 6 "the style 'x' has no decimals" '`${1:.2x}`'
    refuses 6 "this format needs a width" '`${1:>}`'
    refuses 6 "a format has leading zeros or an alignment" '`${1:<05}`'
}

# Grammar.
refuses 1 "'throw' needs a value" 'throw'
refuses 1 "there is no 'include'" 'include "a.hako"'
refuses 11 "'weak' takes no parentheses" 'local w = weak(w)'
refuses 11 'a map is written %{"key" => value}' 'local m = {"k": 1}'
refuses 13 "unknown name 'k'" 'local m = %{k => 1}'
refuses 12 "a list of locals takes no values" 'local a, b = 1'
refuses 7 "expected a name, found 'if'" 'local if = 1'
refuses 1 "'print' takes 1 argument, not 2" 'print(1, 2)'
refuses 9 "expected '{', found 'print'" 'if true print(1)'
refuses 5 "only a variable, a field or an element can be assigned" 'f() = 1'
refuses 8 "a range can only follow" 'print(1..2)'
refuses 10 "expected a field or a method, found ','" 'box A { a, b }'
refuses 9 "a method cannot have its box's name" 'box A { A() {} }'
refuses 18 "expected an expression, found ':'" 'local a = true ? : 2'
printf 'local a = true ?\n  1 :\n  2\n' > bad.hako
ends 1 "bad.hako:1:16: error: a '?' that ends a line unwraps a result" mirvm bad.hako

# Names.
refuses 23 "unknown name 'cuont'; did you mean 'count'?" 'local count = 1 print(cuont)'
refuses 1 "unknown name 'x'; declare it with 'local'" 'x = 1'
refuses 1 "unknown name 'let'; in Nyash that is 'local'" 'let x = 1'
echo 'using std.txt' > bad.hako
ends 1 "did you mean 'std.text'?" mirvm bad.hako
refuses 5 "unknown box 'Set'; add 'using std.collections'" 'new Set()'
refuses 19 "unknown name 'x'" '{ local x } print(x)'
refuses 29 "unknown name 'size'; did you mean 'me.size'?" 'box A { size f() { return ( size ) } }'
refuses 15 "'a' is already declared in this block" 'local a local a'
refuses 15 "'a' is already declared in this block" 'function f(a, a) {}'
refuses 14 "'A' is already declared at bad.hako:1" 'box A {} box A {}'
refuses 1 "unknown function 'pannic'; did you mean 'panic'?" 'pannic(1)'
echo 'read_line()' > bad.hako
complains "unknown function" mirvm bad.hako
lacks std_ "$printed"
refuses 10 "unknown function 'A'; to make a box, write 'new'" 'box A {} A()'
refuses 5 "unknown function 'env.gett'; did you mean 'env.get'?" 'env.gett("A")'
refuses 5 "unknown box 'ArayBox'; did you mean 'ArrayBox'?" 'new ArayBox()'
refuses 12 "unknown box 'B'" 'box A from B {}'
refuses 31 "'A' has no method 'strat'; did you mean 'start'?" 'static box A { start() {} } A.strat()'
refuses 31 "'A' has no field 'totl'; did you mean 'total'?" \
    'box A { total f() { return me.totl } }'
refuses 7 "'me' is only for the methods of a box" 'print(me)'
refuses 28 "unknown name 'n'; only the statements after a top-level" 'local n = 0 function f() { n += 1 }'
refuses 39 "'A.f' needs an instance" 'box A { x f() { return me.x } } str(A.f)'
refuses 16 "'A' is not a static box" 'box A {} print(A)'
refuses 31 "'A.f' needs an instance" 'box A { f() { return me } } A.f()'
refuses 26 "'a' is a constant" 'const a = 0 print(fn() { a = 1 })'
refuses 25 "'A.N' is a constant" 'box A { const N = 1 } A.N = 2'
refuses 15 "'a' is a constant" '{ const a = 0 a += 1 }'
refuses 1 "unknown name 'const'; a constant is written" 'const A'
refuses 27 "'A' is computed, so it is no pattern" 'const A = 1 + 1 match 2 { A => 1 _ => 2 }'
refuses 16 "'a' is already declared" 'local a local [a] = [1]'
refuses 1 "'a' is already declared" 'for a, a in [] {}'
refuses 19 "'b' needs a default" 'function f(a = 1, b) {}'
refuses 16 "unknown name 'b'" 'function f(a = b, b = 1) {}'
refuses 22 "no 'f' takes 2 arguments" 'function f(a = 1) {} f(1, 2)'
refuses 15 "'main' takes no defaults" 'function main(a = 1) {}'
refuses 20 "a static field's value cannot use 'me'" 'box A { static n = me } A.n'
refuses 5 "'Array' takes at most a length and a value" 'new Array(1, 2, 3)'
refuses 10 "unknown name 'Arrays'; add 'using std.collections'" '[].sum() Arrays'
refuses 30 "'x' is computed, and cannot be assigned" 'box A { x: T => 1 ; f() { me.x = 2 } }'

# Calls and boxes.
refuses 18 "'f' takes 1 argument, not 0" 'function f(a) {} f()'
refuses 27 "'A.f' takes 0 arguments, not 1" 'static box A { f() {} } A.f(1)'
refuses 1 "'exit' takes 1 argument, not 2" 'exit(1, 2)'
refuses 14 "'A' has no birth, so it takes no arguments" 'box A {} new A(1)'
refuses 27 "'A.birth' takes 1 argument, not 0" 'box A { birth(a) {} } new A()'
refuses 38 "no birth of 'A' takes 2 arguments" 'box A { birth() {} birth(a) {} } new A(1, 2)'
refuses 5 "'A' delegates to itself" 'box A from B {} box B from A {}'
refuses 12 "a box cannot delegate to the built-in 'StringBox'" 'box A from StringBox {}'
refuses 29 "'B' does not delegate to 'A'" 'box A {} box B { f() { from A.f() } }'
refuses 24 "'I' is an interface" 'interface box I {} new I()'
refuses 19 "unknown type 'Flot' in an export" 'export function f(a: Flot) {}'

# Jumps.
refuses 1 "'break' is not inside a loop" 'break'
refuses 21 "'continue' is not inside a loop" 'loop { print(fn() { continue }) }'
refuses 8 "'return' cannot leave a 'fini' block" 'fini { return }'
refuses 15 "'break' cannot leave a 'fini' block" 'loop { fini { break } }'
refuses 13 "'return' cannot leave a block that is used as a value" 'local a = { return 1 }'

# Enums and patterns.
refuses 1 "this match needs a last arm" 'match 1 { 1 => 2 _ if 1 > 0 => 3 }'
refuses 16 "this match has no arm for 'E::B'" 'enum E { A B } match 1 { A => 1 }'
refuses 20 "'E' has no variant 'Gren'; did you mean 'Green'?" 'enum E {Green} (E::Gren)'
refuses 26 "unknown variant or type 'Gren'; did you mean 'Green'?" \
    'enum E {Green} match 1 { Gren => 1 }'
refuses 20 "'E::A' takes 1 argument, not 0" 'enum E { A(T) } E::A()'
refuses 27 "'E::A' holds 1 value, not 2" 'enum E { A(T) } match 1 { A(x, y) => 1 }'
refuses 27 "'E::A' needs a value for 'y'" 'enum E { A { x, y } } E:: A { x: 1 }'
refuses 17 "every alternative must bind the same names" 'match 1 { [a] | [b] => 1 _ => 2 }'
refuses 15 "'a' is bound twice" 'match 1 { [a, a] => 1 _ => 2 }'

# Entry points.
refuses 12 "the static box 'Main' has no method 'main'" 'static box Main {}'
refuses 19 "'main' takes nothing, or the array" 'static box Main { main(a, b) {} }'
refuses 43 "both 'A' and 'B' have a main" 'static box A { main() {} } static box B { main() {} }'
echo 'box A {}' > library.hako
ends 1 "main" mirvm library.hako
echo 'export function f() {}' > library.hako
mirc --check library.hako

# Program JSON.
extension=json
refuses 40 "unknown kind of node 'Retrun'; did you mean 'Return'?" \
    '{"kind": "Program", "body": [{"type":  "Retrun"}]}'
refuses 30 "unknown name 'x'" '{"kind": "Program", "body": [{"type": "Var", "name": "x"}]}'
refuses 32 "only version 0" '{"kind": "Program", "version": 1, "body": []}'
