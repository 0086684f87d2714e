#!/bin/bash
# run.sh BUILD [ROUNDS]: calls of C and from C, each in turn with its twin. Prints the least CPU time.
set -euo pipefail
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
rounds=${2:-7}
TIMEFORMAT='%3U %3S'

# row TITLE TWIN COMMAND...
row() {
    for ((round = 0; round < rounds; round++)); do
        { time "$work/twins" "$2" > "$work/expected"; } 2>&1
        { time "${@:3}" > "$work/printed"; } 2>&1
        cmp "$work/expected" "$work/printed" >&2
    done | awk -v title="$1" '
        NR <= 2 || $1 + $2 < best[NR % 2] { best[NR % 2] = $1 + $2 }
        END { printf "| %s | %d | %d | %.2f× |\n", title, 1000 * best[1], 1000 * best[0], best[0] / best[1] }'
}

cc -O2 "$here/twins.c" -o "$work/twins"
for program in calls sort by_plugin; do
    "$1/bin/mirc" "$here/$program.hako" -o "$work/$program"
done
echo '| What | C, ms | Mir14, ms | Ratio |'
echo '|---|--:|--:|--:|'
row "100 million calls of rand_r, with a buffer" calls "$work/calls"
row "qsort of a million, with a closure" sort "$work/sort"
row "The same with a Callback" sort env LASTING=1 "$work/sort"
row "The same through a plugin" sort env MIR14_PLUGIN_PATH="$1/tests/bench" "$work/by_plugin"
