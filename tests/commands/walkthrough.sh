#!/usr/bin/env bash
# Each line that docs/architecture.md quotes from a stage is in that stage's real output, apart from
# its numbers. What LLVM makes of the program depends on its version and on the machine.
# shellcheck source=tests/commands/common.sh
. "$(dirname "$0")/common.sh"
page=$tests/../docs/architecture.md

# quoted HEADING: the code blocks between that heading and the next.
quoted() {
    awk -v heading="$1" '/^#/ { inside = index($0, heading) } /^```/ { code = !code; next }
        inside && code && $0 != "..."' "$page"
}

quoted "One program, stage by stage" > longest.hako
prints quick mirvm longest.hako
for stage in mir ssa lir; do
    output=$(mirc -O2 --emit=$stage longest.hako -o - | tr -d 0-9)
    excerpt=$(quoted "--emit=$stage" | tr -d 0-9)
    while IFS= read -r line; do
        holds "$line" "$output"
    done <<< "$excerpt"
done
