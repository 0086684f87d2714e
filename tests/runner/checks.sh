# shellcheck shell=bash
# The checks of every shell test. Sourcing this makes the folder $scratch, which is removed at the end.
#
# A command that fails where no `if`, `||` or check expects it fails the test, even inside "$(...)",
# whose status the shell would drop. So `lacks X "$(command)"` passes only if the command succeeds.
set -Eeuo pipefail
shopt -s extglob inherit_errexit

scratch=$(mktemp -d "${TMPDIR:-/tmp}/${scratch_name:-mir14-test}.XXXXXX")
readonly skipped_status=77

# A subshell cannot end the test, so it leaves its verdict in a file.
fail() {
    echo "FAILED at line ${BASH_LINENO[-2]:-0}: $*" >> "$scratch/failures"
    exit 1
}
trap 'fail "status $? from: $BASH_COMMAND"' ERR

# Lists the files that should be gone by the end. A test may define its own.
leftovers() {
    :
}

# A test that leaves out part of its work is shown as skipped, unless the rest fails.
finish() {
    local status=$? left
    left=$(leftovers)
    [[ -z $left ]] || echo "FAILED: left behind: $left" >> "$scratch/failures"
    if [[ -e $scratch/failures ]]; then
        cat "$scratch/failures" >&2
        status=1
    elif ((status == 0)) && [[ -e $scratch/skips ]]; then
        sort -u "$scratch/skips" >&2
        status=$skipped_status
    elif ((status != 0)); then
        status=1
    fi
    rm -rf "$scratch"
    exit $status
}
trap finish EXIT

# skip_part REASON: the caller leaves something out, and goes on.
skip_part() {
    echo "SKIPPED: $1" >> "$scratch/skips"
}

# skip REASON: leaves out the rest of the test.
skip() {
    skip_part "$1"
    exit 0
}

# needs PROGRAM...: skips the rest on a machine without them.
needs() {
    hash "$@" || skip "this needs $*"
}

# equal EXPECTED ACTUAL
equal() {
    [[ $1 == "$2" ]] || fail "expected '$1', got '$2'"
}

# holds PART TEXT
holds() {
    [[ -n $1 ]] || fail "any text holds an empty part"
    [[ $2 == *"$1"* ]] || fail "expected '$1' in: $2"
}

# lacks PART TEXT
lacks() {
    [[ -n $2 ]] || fail "an empty text lacks everything"
    [[ $2 != *"$1"* ]] || fail "did not expect '$1' in: $2"
}

# ends STATUS PART COMMAND...: the command exits with STATUS, and PART is in what it prints on
# either stream. That text is left in $printed.
ends() {
    local expected=$1 part=$2 status=0
    shift 2
    printed=$("$@" 2>&1) || status=$?
    ((status == expected)) || fail "$* ended with $status, not $expected: $printed"
    [[ -z $part ]] || holds "$part" "$printed"
    # A sanitizer's report also ends in status 1.
    [[ $part == *Sanitizer* || $printed != *@(Sanitizer|: runtime error: )* ]] ||
        fail "a sanitizer found a fault: $printed"
}

# complains PART COMMAND...: the command exits with 1, and its first line gives PART as the reason.
complains() {
    ends 1 "$@"
    holds "$1" "${printed%%$'\n'*}"
}

# quietly COMMAND...: the command succeeds, and what it prints is shown only if it does not.
quietly() {
    ends 0 "" "$@"
}

# prints TEXT COMMAND...: the command succeeds, with just this standard output.
prints() {
    equal "$1" "$("${@:2}")"
}

# said PART: $printed holds it, however its lines were wrapped.
said() {
    holds "$1" "$(tr -s ' \n' ' ' <<< "$printed")"
}
