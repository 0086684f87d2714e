#!/bin/bash
# A description can be changed without rebuilding mirc, and each fault in one is located.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

original=$tools/../share/mir14/machines/riscv64.tmd
assembly() {
    mirc --target=riscv64-linux-gnu --backend=tmd --emit=asm "$tests/lir/operations.lir" "$@"
}

# refuses LINE MESSAGE: the description with one more line has an error there.
refuses() {
    { cat "$original" && echo "$1"; } >faulty.tmd
    complains "faulty.tmd:$(wc -l <faulty.tmd):$2" assembly --machine=faulty.tmd
}

# without PATTERN MESSAGE: the description needs the lines that match.
without() {
    grep -v "$1" "$original" >faulty.tmd
    complains "faulty.tmd:2:1: error: $2" assembly --machine=faulty.tmd
}

refuses 'rul x' "1: error: unknown declaration 'rul'; did you mean 'rule'?"
refuses 'rule int = ad.i64(a: int, b: int) "{result}"' "12: error: unknown operation 'ad.i64'"
refuses 'rule int = add.i64(a: int) "{result}"' "26: error: expected ',', found ')'"
refuses 'rule int = add.i64(a: int, b: float) "{result}"' "28: error: this gives an f64 where an"
refuses 'rule int = add.i64(a: int, a: int) "{result}"' "28: error: the name 'a' is taken"
refuses 'rule int = 1 "li {result},{k}"' "14: error: nothing here is named 'k'"
refuses 'rule int = 1 "li {result.low},1"' "14: error: 'result' has no view 'low'"
refuses 'rule int = 1 "li {result"' "14: error: a '{' here has no '}'"
refuses 'rule int = 1 "nop"' "1: error: this rule never writes its {result}"
refuses 'rule int = 1 "nop' "14: error: this string does not end on its line"
refuses 'rule int = k: const.i64 tied k' "30: error: 'k' and the result must be registers"
refuses 'rule int = k: const.i64 if k in 5..4' "36: error: expected a number from 5 to"
refuses 'rule condition = 1 "j"' "1: error: 'condition' has 2 views, but this rule spells 1"
refuses 'rule branch(1) "j {label}"' "27: error: expected 'else'"
refuses 'register a0 int volatile "a0"' "10: error: 'a0' is declared twice"
refuses 'convention arguments s0' "22: error: 's0' must be volatile"
refuses 'step trap "ebreak"' "1: error: an earlier 'trap' always applies"
refuses 'frame alignment 12' "17: error: this must be a multiple of 8"
refuses 'for a b in (1 2) (3) { }' "18: error: this member has 1 values, but the family has 2"
refuses 'for a in 1 {' "1: error: this family has no closing '}'"
refuses 'for a in 1..9999 { for b in 1..9999 { } }' "29: error: the description expands to more"
refuses "$(printf 'for a in 1 { %.0s' {1..9})" "105: error: families nest more than 8 deep"
refuses $'// One line\rand another' "12: error: lines must end in LF or CRLF"
without '^step trap' "step 'trap' is missing"
without 'register t5' "class 'int' has no scratch register"
without 'convert.f64' "no rule covers convert.f64(int)"
ends 1 "note: 'memset' needs it" assembly --machine=faulty.tmd -O0 -o none.s

# The cheapest rule wins, however the file was saved.
lacks "cheap" "$(assembly)"
{ cat "$original" && echo 'rule float = sqrt.f64(a: float) cost 0 "cheap {result},{a}"'; } >new.tmd
holds "cheap" "$(assembly --machine=new.tmd)"
{ printf '\xef\xbb\xbf' && sed 's/^  /\t/; s/$/\r/' new.tmd | head -c -2; } >windows.tmd
equal "$(assembly --machine=new.tmd)" "$(assembly --machine=windows.tmd)"
assembly --machine=new.tmd -o new.s -MF new.d
holds "new.tmd" "$(cat new.d)"

ends 1 "this describes riscv64, but the target is sparc64" \
    assembly --machine=new.tmd --target=sparc64-linux-gnu
ends 2 "no description of aarch64" assembly --target=aarch64-linux-gnu
ends 2 "--machine needs --backend=tmd" assembly --machine=new.tmd --backend=llvm
ends 2 "--cpu needs --backend=llvm" assembly --cpu=generic-rv64
