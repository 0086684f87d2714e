#!/bin/bash
# A plugin and a host, with a release's headers and glue, work today: TOOLS RUNNER RELEASE.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

runner=$2
release=$3

# plugin_works FOLDER ENGINE
plugin_works() {
    for program in "$release"/plugin/*.hako; do
        MIR14_PLUGIN_PATH=$1 quietly "$runner" "$tools" "$2" "$program"
    done
}

# host_works HEADERS
host_works() {
    mirc --library=rules -c "$release/host/rules.hako" -o rules.o
    cc -c -I"$1" "$release"/host/*.c
    mirld checkout.o rules_glue.o rules.o -o checkout
    prints "$(cat "$release/host/checkout.txt")" ./checkout JP mug=2
    complains "OrderError: we do not deliver to Mars" ./checkout Mars mug=1
}

plugin=$(basename "$release"/plugin/*_glue.c _glue.c)
for headers in "$release/include" "$tools/../include"; do
    [[ ! -d $release/host ]] || host_works "$headers"
    cc -shared -fPIC -I"$headers" "$release"/plugin/*.c -o "$plugin.mir14.so"
    plugin_works "$PWD" vm
done

[[ $(uname -m) == x86_64 ]] || skip "the built plugin is for x86-64"
plugin_works "$release/x86_64" O2
