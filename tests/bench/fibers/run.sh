#!/bin/bash
# run.sh BIN [ROUNDS]: fibers beside Lua 5.4's coroutines, in turn. Prints the best processor time of
# each whole process over its count, and its peak memory. Needs lua5.4 and GNU time.
set -euo pipefail
here=$(dirname "$0")
rounds=${2:-3}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# measure ENGINE COMMAND... adds a run to that engine's file, and checks its result against Lua's.
measure() {
    command time -f '%U %S %M' -a -o "$work/$1.times" "${@:2}" > "$work/$1.result"
    cmp "$work/lua.result" "$work/$1.result"
}

compare() {
    local bin=$1 name=$2 count=$3
    rm -f "$work"/*.times
    for ((round = 0; round < rounds; round++)); do
        measure lua lua5.4 "$here/fibers.lua" "$name" "$count"
        measure O2 "$work/fibers" "$name" "$count"
        measure vm "$bin/mirvm" "$here/fibers.hako" -- "$name" "$count"
    done
    for engine in O2 vm lua; do
        awk -v name="$name" -v engine=$engine -v count="$count" '
            NR == 1 || $1 + $2 < best { best = $1 + $2; memory = $3 }
            END { printf "%-9s %-4s %7.0f ns %5.0f MB\n", name, engine, best * 1e9 / count, memory / 1024 }
        ' "$work/$engine.times"
    done
}

"$1/mirc" -O2 "$here/fibers.hako" -o "$work/fibers"
compare "$1" switches 10000000
compare "$1" generate 10000000
compare "$1" lives 1000000
compare "$1" waiting 20000
