#!/bin/bash
# Each example in the manual that states a result gives that result.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

awk '/^```mir$/ { file = "example" ++count ".mir"; next }
     /^```/ { file = "" }
     file { print > file }' "$tests/../docs/mir.md" "$tests/../docs/language-authors.md"
for example in example*.mir; do
    if grep -q '// expect:' "$example"; then
        "$2" "$tools" vm "$PWD/$example"
    else
        mirc --check "$example"
    fi
done
