# shellcheck shell=bash
# Sourced by each test, whose argument is the folder of the tools. The test then runs in an empty
# folder, with a TMPDIR that must be empty again when it ends.
# shellcheck source=tests/runner/checks.sh
source "$(dirname "${BASH_SOURCE[0]}")/../runner/checks.sh"

tools=$(realpath "$1")
tests=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
mkdir "$scratch/work" "$scratch/tmp"
cd "$scratch/work" || exit
export PATH="$tools:$PATH" TMPDIR="$scratch/tmp" LC_ALL=C
unset NYASH_MIR_NO_PHI NYASH_LLVM_DUMP_IR NYASH_LLVM_TRACE_PHI

leftovers() {
    find "$scratch" -path "$TMPDIR/*" -o -name '.mir14-*'
}

# runs_operations COMMAND...: it runs tests/lir/operations.lir, whose comments say what it prints.
runs_operations() {
    ends 4 "" "$@"
    equal "$(sed -n 's|^  [^ /].* // ||p' "$tests/lir/operations.lir")" "$printed"
}

# A program that needs no front end, prints "hello" and exits 7.
hello() {
    cat "$tests/lir/hello.lir"
}

# Whether the TMD back end can make code for this machine.
has_description() {
    [[ -f $tools/../share/mir14/machines/$(uname -m).tmd ]]
}

# Whether `ulimit -v` can be used. If not, the test counts as skipped.
can_limit_memory() {
    grep -q __asan_init "$tools/mirvm" || return 0
    skip_part "sanitizers reserve more address space than any limit leaves"
    return 1
}
