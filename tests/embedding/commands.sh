#!/bin/bash
# A library and its host without CMake, as docs/embedding.md has it: TOOLS APP [C_FLAG].
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/../cmake/common.sh"

PATH=$1:$PATH
cp "$2/rules.hako" "$2/checkout.c" .
mirc --library=rules -c rules.hako -o rules.o
mirc --library=rules --emit=header rules.hako -o rules.h
mirc --library=rules --emit=glue rules.hako -o rules_glue.c
cc -Wall -Wextra -Wpedantic -Werror ${3:+"$3"} -I"$1/../include" -c rules_glue.c checkout.c
mirld checkout.o rules_glue.o rules.o -o checkout
quietly ./checkout JP mug=2
said "goods 24.00 shipping 25.00 tax 4.90 total 53.90"
complains "OrderError: we do not deliver to Mars" ./checkout Mars mug=1

# Glue calls exports by number, so it must not link with an object that has others.
{ echo 'export function added() { return 1 }' && cat rules.hako; } >grown.hako
mirc --library=rules -O0 -c grown.hako -o grown.o
complains "defines the C function 'mir14_library_rules_with_exports_" \
    mirld checkout.o rules_glue.o grown.o -o stale

ends 2 "--library needs -c" mirc --library=rules rules.hako -o rules
complains "'my-rules' cannot be a name in C" mirc --library=my-rules --emit=header rules.hako
printf 'export func create() {\n  ret\n}\n' >clash.mir
complains "clash.mir:1:13: error: this needs the C name 'rules_create'" \
    mirc --library=rules --emit=header clash.mir
printf 'func hidden() {\n  ret\n}\n' >empty.mir
complains "has no \`export\` function" mirc --library=rules --emit=header empty.mir
