#!/bin/bash
# run.sh BIN [ROUNDS]: what tasks cost. Prints the best processor time of each whole process over
# its count, and its peak memory. Needs GNU time.
set -euo pipefail
bin=$1
rounds=${2:-3}
source=$(dirname "$0")/tasks.hako
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# measure NAME COUNT ENGINE COMMAND...
measure() {
    rm -f "$work/times"
    for ((round = 0; round < rounds; round++)); do
        [[ $(command time -f '%U %S %M' -a -o "$work/times" "${@:4}" "$1" "$2") = "$2" ]]
    done
    awk -v name="$1" -v count="$2" -v engine="$3" '
        NR == 1 || $1 + $2 < best { best = $1 + $2; memory = $3 }
        END { printf "%-9s %-3s %7.0f ns %5.0f MB\n", name, engine, best * 1e9 / count, memory / 1024 }
    ' "$work/times"
}

compare() {
    measure "$1" "$2" O2 "$work/tasks"
    measure "$1" "$2" vm "$bin/mirvm" "$source" --
}

"$bin/mirc" -O2 "$source" -o "$work/tasks"
compare spawns 1000000
compare messages 1000000
compare receiving 20000
compare sleeping 20000
