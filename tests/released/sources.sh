#!/bin/bash
# A release's programs, printed forms and problems mean what they did: TOOLS RUNNER RELEASE.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

(cd "$3" && sha256sum --check --quiet SHA256SUMS)

for program in "$3"/programs/*.hako "$3"/printed/*.{mir,json}; do
    for engine in vm O2; do
        quietly "$2" "$tools" $engine "$program"
    done
done

shopt -s nullglob
for dump in "$3"/printed/*.lir; do
    prints "$(cat "$dump")" mirc --emit=lir "$dump"
done

[[ ! -d $3/problems ]] || ends 0 "makespan 177 (optimal)" mirsched "$3/problems/dna-robot.asl"
