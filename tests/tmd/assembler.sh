#!/bin/bash
# The assembler reads from a pipe. Whichever side fails, the error is located and nothing is left.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

original=$tools/../share/mir14/machines/$(uname -m).tmd
[[ -f $original ]] || skip "this machine has no description"

# Its assembly is more than a pipe holds.
{
    echo 'function main(args) {'
    echo '  local n = args.length()'
    for ((i = 0; i < 3000; i++)); do
        printf '  print("%0400d" + n)\n' $i
    done
    echo '}'
} >long.hako
build() {
    mirc --backend=tmd -O0 -g -c long.hako "$@"
}

holds " -x assembler - " "$(build -v -o first.o 2>&1)"
build -o second.o
cmp first.o second.o

# A wrong template is reported once, at its rule, however often it is used.
{ cat "$original" && echo '  rule int = s: symbol.local cost 0 "wrong {result}"'; } >rule.tmd
ends 1 "rule.tmd:$(wc -l <rule.tmd):3: error: the assembler rejects this code: " \
    build --machine=rule.tmd
equal 3 "$(wc -l <<<"$printed")"

# The assembler stops before it reads anything.
{ cat "$original" && echo 'assembler "--nonsense"'; } >option.tmd
ends 1 "--nonsense" build --machine=option.tmd
ends 1 "option.tmd:2:1: error: the assembler failed" build --machine=option.tmd
ends 1 "true' ended before it had read its input" build --cc=true

# The back end stops half way, and the assembler's complaints about that are not shown.
grep -v 'rule store.i64' "$original" >partial.tmd
ends 1 "no rule covers store.i64" build --machine=partial.tmd
lacks "Assembler" "$printed"
[[ ! -e long.o ]] || fail "a failed build left an object"

# Left to themselves, assemblers differ in the version of the line table.
build
holds "DWARF Version: 4" "$(readelf --debug-dump=rawline long.o | tr -s ' ')"
