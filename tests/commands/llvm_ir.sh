#!/bin/bash
# What LLVM is told, and the trace of PHIs.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

cp "$tests/lir/operations.lir" .
NYASH_LLVM_DUMP_IR=dump.ll mirc -c --trace-phi operations.lir 2> trace
ir=$(cat dump.ll)
holds '%left = phi i64 [ %one, %entry ], [ %right, %swap ]' "$ir"
holds 'define internal fastcc { i64, double, i1, ptr, i64, i64, i64, double } @mir.memset' "$ir"
holds '!"branch_weights", i32 2000, i32 1' "$ir"
holds '!"region 2"' "$ir"
holds '"probe-stack"="inline-asm"' "$ir"
for promise in mustprogress ' nsw ' ' contract ' ' fast '; do
    lacks "$promise" "$ir"
done

equal 6 "$(wc -l < trace)"
holds '{"function":"joins","block":"chosen","register":"choice","type":"i64","inputs":[{"block":"swapped","value":"%left"},{"block":"edge","value":"%right"}]}' "$(cat trace)"
equal "$(cat trace)" "$(NYASH_LLVM_TRACE_PHI=1 mirc -c operations.lir 2>&1)"
equal "" "$(NYASH_LLVM_TRACE_PHI=0 mirc -c operations.lir 2>&1)"

hello | sed 's/puts/llvm.trap/' > reserved.lir
ends 1 "'llvm.trap' is reserved" mirc -c reserved.lir

# A large loop that is started once stays in its own function. One started in a loop is inlined.
printf 'func work(%%n) {\njump head\nhead:\n' > work.mir
for _ in {1..60}; do
    printf '%%half = binop shr %%n, 3\n%%n = binop xor %%n, %%half\n'
done >> work.mir
printf '%%n = binop shr %%n, 1\nbranch %%n, head, done\ndone:\nret %%half\n}\n' >> work.mir
start='func main(%arguments) {\n%n = boxcall %arguments.length()\njump next\nnext:\n%n = call work(%n)\n'
printf '%b' "$start" 'ret %n\n}\n' > once.mir
printf '%b' "$start" 'branch %n, next, done\ndone:\nret\n}\n' > often.mir
holds '@"mir.work' "$(mirc --emit=llvm work.mir once.mir)"
lacks '@"mir.work' "$(mirc --emit=llvm work.mir often.mir)"

# Small loops are inlined too, until their caller would grow huge.
small_loops() {
    for ((i = 0; i < $1; i++)); do
        echo "function small$i(n) { loop(n > $i) { n = n / 3 }; return n + $i }"
    done
    echo 'function main(arguments) {'
    for ((i = 0; i < $1; i++)); do
        echo "print(small$i(arguments.length()))"
    done
    echo '}'
}
small_loops 10 > few.hako
small_loops 400 > many.hako
lacks '@"mir.small' "$(mirc --emit=llvm few.hako)"
holds '@"mir.small' "$(mirc --emit=llvm many.hako)"
