#!/bin/bash
# A source may come through a pipe, in any of the three languages.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

echo 'func twice(%n) { %n = binop mul %n, 2
ret %n }' >library.mir
echo 'use "library.mir"
func main() { %n = call twice(21)
call print(%n)
ret }' >main.mir
mirc --emit=json main.mir -o main.json

prints 42 mirvm -x mir - <main.mir
prints 42 mirvm - -x json <main.json
prints 42 mirc --run -x mir - <main.mir
prints 8 mirvm -x hako library.mir - <<<'print(twice(4))'
prints 6 mirvm -x hako <(echo 'print(6)')
mirc -x mir - -o program -MF program.d <main.mir
prints 42 ./program
holds library.mir "$(cat program.d)"
lacks stdin "$(cat program.d)"
mirc -c -x mir - <main.mir
test -f a.o

complains "<stdin>:1:7: error" mirc --check -x hako - <<<'print(nothing)'
complains "<stdin>:1: DivisionByZero" mirvm -x hako - <<<'print(1 / 0)'
ends 2 "needs -x mir, -x json or -x hako" mirvm - <main.mir
ends 2 "needs -x mir, -x json or -x hako" mirc - <main.mir
ends 2 "-x takes mir, json or hako, not 'c'" mirc -x c - <main.mir
