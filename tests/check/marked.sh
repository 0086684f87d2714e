#!/bin/bash
# Each file of mistakes/ gets a warning on exactly its marked lines. A mark is `// NAME`, or
# `// NAME: TEXT` with a part of the message. The programs of correct/ run, and get none.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"
here=$tests/check

for file in "$here"/mistakes/*; do
    ends 0 warning mirc --check "$file"
    found=$(sed -nE 's/^[^ ]*:([0-9]+):[0-9]+: warning: .*\[-W(.*)\]$/\1 \2/p' <<< "$printed")
    marks=$(grep -nE ' // [a-z]+(-[a-z]+)+(:|$)' "$file" | sed -E 's|^([0-9]+):.* // ([a-z-]+):?|\1 \2|')
    equal "$(cut -d ' ' -f 1,2 <<< "$marks")" "$found"
    while read -r line _ text; do
        holds "${text:-warning}" "$(grep -F "$file:$line:" <<< "$printed" | grep -F ': warning: ')"
    done <<< "$marks"
done

for file in "$here"/correct/*; do
    prints '' mirc --check -Werror "$file"
    quietly mirvm "$file"
done
