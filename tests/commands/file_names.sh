#!/bin/bash
# File names are only ever text.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

# shellcheck disable=SC2016
for name in 'two words' "it's \"quoted\"" '$(touch ran);`touch ran`' '-dash' '@at' \
    '=root' '$SYSROOT' 'é,#%'; do
    hello > "./$name.lir"
    mirc -c -- "$name.lir"
    mirld -o "$name" -- "$name.o"
    ends 7 hello "./$name"
done
[[ ! -e ran ]] || fail "a shell read a name"

# shellcheck disable=SC2016
source='a b$c#d:e.lir'
hello > "$source"
mirc -c "$source" -o 'out put.o' -MF rule.d
equal $'out\\ put.o: \\\n  a\\ b$$c\\#d\\:e.lir' "$(cat rule.d)"

hello > 'a;touch ran.lir'
ends 1 "or a semicolon" mirc -c 'a;touch ran.lir' -MF refused.d

needs make
printf '\t@echo rebuilt\n' >> rule.d
lacks rebuilt "$(make -f rule.d)"
touch -d tomorrow "$source"
holds rebuilt "$(make -f rule.d 2>&1)"
