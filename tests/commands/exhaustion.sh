#!/bin/bash
# When the tools themselves run short, they say so at once, exit 1 and leave no file.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

# under LIMIT VALUE COMMAND...
under() {
    (ulimit "$1" "$2" && exec "${@:3}")
}

printf 'print(0%s)\n' "$(printf ' + 1%.0s' {1..3900})" > chain.hako
equal 3900 "$(under -s 8192 mirc --run -O0 chain.hako)"
ends 1 "out of stack while compiling" under -s 128 mirvm chain.hako
ends 1 "out of stack while compiling" under -s 128 mirc chain.hako -o absent

can_limit_memory || exit 0
truncate -s $((1024 * 1024 * 1024 + 1)) huge.mir
ends 1 "'huge.mir' is over the limit of 1 GiB" under -v 100000 mirvm huge.mir

# refuses MESSAGE FILE BEFORE COUNT TEXT AFTER: far past a limit, a refusal is still cheap.
refuses() {
    awk -v before="$3" -v count="$4" -v text="$5" -v after="$6" 'BEGIN {
        printf "%s", before; for (i = 0; i < count; i++) printf text, i; print after }' > "$2"
    complains "$1" under -v 400000 mirvm "$2"
}
refuses "nested more than 500 deep" deep.hako print 300000 '(' ''
refuses "more than 4000 operations" long.hako 'print(0' 300000 '+1' ')'
refuses "more than 1000" deep.json '' 300000 '[' ''
refuses "at most 65529 kinds" many.mir '' 65530 'box B%d { }\n' 'func main() { ret }'

ln -s /dev/zero endless.mir
ends 1 "out of memory" under -v 100000 mirvm endless.mir
awk 'BEGIN { printf "["; for (i = 0; i < 2000000; i++) printf "0,"; print "0]" }' > long.json
ends 1 "out of memory" under -v 100000 mirvm long.json

# With nearly enough memory, it runs out inside LLVM.
awk 'BEGIN { for (i = 0; i < 1000; i++) printf "print(environment(\"V\") + %d)\n", i }' > wide.hako
memory=150000
until under -v $((memory += 10000)) mirc -w -O0 -c wide.hako 2> /dev/null; do
    ((memory < 2000000)) || fail "no amount of memory is enough"
done
ends 1 "error: out of memory" under -v $((memory - 20000)) mirc -w -O0 -c wide.hako -o absent
[[ ! -e absent ]] || fail "a failed run left its output"
