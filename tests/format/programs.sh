#!/bin/bash
# The formatter keeps its promises on every program in the tree, and on generated ones.
# shellcheck source=tests/runner/checks.sh
source "$(dirname "$0")/../runner/checks.sh"
promises=$1
mirdiff=$2
top=$(cd "$(dirname "$0")/../.." && pwd)

find "$top"/{apps,plugins,std,tests} \( -name '*.hako' -o -name '*.nyash' -o -name '*.mir' \) \
    -print0 > "$scratch/list"
mapfile -d '' files < "$scratch/list"
"$promises" "${files[@]}"

for seed in {1..60}; do
    "$mirdiff" --seed="$seed" --count=1 --print > "$scratch/program"
    extension=hako
    if grep -q '^func main' "$scratch/program"; then
        extension=mir
    fi
    mv "$scratch/program" "$scratch/$seed.$extension"
done
"$promises" "$scratch"/*.hako "$scratch"/*.mir
