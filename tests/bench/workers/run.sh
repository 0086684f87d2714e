#!/bin/bash
# run.sh BIN [ROUNDS]: Worker.map on one worker and on two, beside the same work in main, in turn.
# Prints the least elapsed and processor time of each whole process. Needs GNU time.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$1/mirc" "$(dirname "$0")/map.hako" -o "$work/map"
echo '| Work | In main | One worker | Two workers | Two against one |'
echo '|---|--:|--:|--:|--:|'
for kind in arithmetic boxes text; do
    for ((round = 0; round < ${2:-5}; round++)); do
        for workers in 0 1 2; do
            echo "$workers $(command time -f '%e %U %S' "$work/map" $kind $workers 2>&1 | tr '\n' ' ')"
        done
    done | awk -v kind=$kind '
        NR > 1 && $2 != sum { print "the sums disagree: " $0; exit 1 }
        !($1 in wall) || $3 < wall[$1] { wall[$1] = $3 }
        !($1 in cpu) || $4 + $5 < cpu[$1] { cpu[$1] = $4 + $5 }
        { sum = $2 }
        function cell(n) { return sprintf("%.2f s (%.2f s) | ", wall[n], cpu[n]) }
        END { printf "| %s | %s%.2f× |\n", kind, cell(0) cell(1) cell(2), wall[1] / wall[2] }'
done
