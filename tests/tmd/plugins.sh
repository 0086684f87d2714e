#!/bin/bash
# usage: plugins.sh TOOLS ARCHITECTURE RUN_PROGRAM NAME...
# Programs of tests/plugins, with their plugin built for another machine and linked statically.
# shellcheck source=tests/tmd/targets.sh
source "$(dirname "$0")/targets.sh"

cp -R "$tests/plugins/programs" .
mirc --emit=header programs/lib/probe.mir -o probe_plugin.h
mirc --emit=glue programs/lib/probe.mir -o probe_glue.c
"$compiler" -c -I. -I"$tools/../include" "$tests"/plugins/probe_*.c probe_glue.c
"$triple-ar" rcs programs/lib/probe.mir14.a probe_*.o

for name in "${@:4}"; do
    "$3" "$tools" "tmd-$triple" "$PWD/programs/$name.hako" || fail "$name"
done
