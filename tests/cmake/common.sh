# shellcheck shell=sh
# What the shell tests share. Each starts in an empty folder whose path holds a space.
set -eu
unset MIR14_PLUGIN_PATH

scratch=$(mktemp -d "${TMPDIR:-/tmp}/mir14 test.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log" >&2; fail "$*"; }
}

# prints TEXT COMMAND...
prints() {
    wanted=$1
    shift
    got=$("$@") || fail "$* ended with $?"
    [ "$got" = "$wanted" ] || fail "$* printed '$got', not '$wanted'"
}

# said TEXT: the last command's output holds it, however CMake has wrapped the lines.
said() {
    tr -s ' \n' ' ' <"$scratch/log" | grep -qF -- "$1" ||
        { cat "$scratch/log" >&2; fail "no '$1'"; }
}

# refuses TEXT COMMAND...
refuses() {
    wanted=$1
    shift
    status=0
    "$@" >"$scratch/log" 2>&1 || status=$?
    if [ "$status" -eq 0 ] || [ "$status" -gt 125 ]; then
        fail "$* ended with $status"
    fi
    said "$wanted"
}

# builds_nothing FOLDER [OPTION...]
builds_nothing() {
    quietly cmake --build "$@"
    ! grep -E 'Building|Generating|Linking|Listing' "$scratch/log" || fail "a second build did work"
}
