#!/bin/bash
# The library, the apps, the examples and the benchmarks get no warning.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

count=0
while read -r source; do
    equal "" "$(mirc --check -Werror "$source" 2>&1)"
    count=$((count + 1))
done < <(find "$tests"/../{std,apps,docs/examples} "$tests/bench" -name '*.hako')
((count > 80)) || fail "only $count sources were found"

# The checker lists the kinds of error that C code raises, since no program's source shows them.
kinds=$(grep -rhoE '"[A-Z][A-Za-z]+Error"' "$tests"/../{runtime,plugins} --include='*.c' | sort -u)
for kind in $kinds; do
    echo "{ print(1) } catch (${kind//\"/} e) { print(e) }"
done > kinds.hako
prints "" mirc --check -Werror kinds.hako
