#!/bin/bash
# The stated limits: just within each, and just past it.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

ancestors() {
    echo 'box B0 { x }'
    for ((i = 1; i <= $1; i++)); do
        echo "box B$i from B$((i - 1)), B$((i / 2)) { }"
    done
    printf 'func main() {\n%%b = call new B%d()\n%%is = typeop is %%b, B0\nret %%is\n}\n' "$1"
}
ancestors 256 >within.mir
ends 1 "" mirvm within.mir
equal "" "$printed"
ancestors 257 >past.mir
ends 1 "box 'B257' has more than 256 ancestors" mirvm past.mir

for ((i = 0; i <= 1000; i++)); do
    echo "use \"$((i + 1)).mir\"" >$i.mir
done
echo 'func main() { ret 7 }' >1001.mir
ends 7 "" mirvm 1.mir
ends 1 "1000.mir:1:5: error: imports nest more than 1000 deep" mirvm 0.mir

# A long chain of blocks, with a register that lives through all of it for each one.
chain() {
    echo 'func main() {'
    for ((i = 0; i < 3000; i++)); do
        printf '%%v%d = binop add %d, 0\njump b%d\nb%d:\n' $i $i $i $i
    done
    echo "%sum = copy $1"
    for ((i = 0; i < 3000; i++)); do
        echo "%sum = binop add %sum, %v$i"
    done
    printf 'call print(%%sum)\nret\n}\n'
}
chain 0 >long.mir
equal 4498500 "$(mirvm long.mir)"
mirc --emit=mir --phi=on long.mir -o phis.mir
equal 4498500 "$(mirvm phis.mir)"
chain %none >long.mir
ends 1 "entry -> b0 -> b1 -> b2 -> b3 -> b4 -> b5 -> b6 -> ... -> b2992 -> b2993" mirvm long.mir
