#!/bin/bash
# Runs each `nyash` example in the manual against the expectations in its comments.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

awk '
    /^```nyash$/ { page = FILENAME; sub(/.*\//, "", page); example = page "-" FNR ".hako"; next }
    /^```/ { if (example) close(example); example = ""; next }
    example { print > example }
' "$tests/../docs/nyash.md" "$tests/../docs/library.md" "$tests/../docs/calling-c.md" \
    "$tests/../docs/concurrency.md" "$tests/../docs/shipped-plugins.md"

for example in *.hako; do
    "$2" "$tools" vm "$PWD/$example" || fail "the example at docs/${example%.hako}"
done
