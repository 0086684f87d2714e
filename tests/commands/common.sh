# shellcheck shell=bash
# Sourced by each test, whose argument is the folder of the tools. The test then runs in an empty
# folder, with a TMPDIR that must be empty again when it ends.
set -euo pipefail

tools=$(realpath "$1")
tests=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
scratch=$(mktemp -d)
mkdir "$scratch/work" "$scratch/tmp"
cd "$scratch/work"
export PATH="$tools:$PATH" TMPDIR="$scratch/tmp" LC_ALL=C
unset NYASH_MIR_NO_PHI NYASH_LLVM_DUMP_IR NYASH_LLVM_TRACE_PHI

finish() {
    local status=$? left
    left=$(find "$scratch" -path "$TMPDIR/*" -o -name '.mir14-*')
    rm -rf "$scratch"
    [[ -z $left ]] || fail "left behind: $left"
    exit $status
}
trap finish EXIT

fail() {
    echo "FAILED at line ${BASH_LINENO[-2]:-0}: $*" >&2
    exit 1
}

# needs PROGRAM...: skips the test on a machine without them.
needs() {
    hash "$@" || exit 77
}

# equal EXPECTED ACTUAL
equal() {
    [[ $1 == "$2" ]] || fail "expected '$1', got '$2'"
}

# holds PART TEXT
holds() {
    [[ $2 == *"$1"* ]] || fail "expected '$1' in: $2"
}

# lacks PART TEXT
lacks() {
    [[ $2 != *"$1"* ]] || fail "did not expect '$1' in: $2"
}

# ends STATUS PART COMMAND...: the command exits with STATUS, and PART is in what it prints.
ends() {
    local expected=$1 part=$2 status=0 said
    shift 2
    said=$("$@" 2>&1) || status=$?
    holds "$part" "$said"
    equal "$expected" $status
}

# What a program of tests/lir must print is in the comments that end its lines.
expected_output() {
    sed -n 's|^  [^ /].* // ||p' "$tests/lir/$1"
}

# A program that needs no front end, prints "hello" and exits 7.
hello() {
    cat "$tests/lir/hello.lir"
}

# Sanitizers reserve more address space than any `ulimit -v` leaves.
can_limit_memory() {
    (ulimit -v 2000000 && mirvm --version) &> /dev/null
}
