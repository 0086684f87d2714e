# shellcheck shell=bash
# Sourced by the tests of projects. Each starts in an empty folder whose path holds a space.
scratch_name="mir14 test"
# shellcheck source=tests/runner/checks.sh
source "$(dirname "${BASH_SOURCE[0]}")/../runner/checks.sh"

unset MIR14_PLUGIN_PATH
cd "$scratch" || exit

# builds_nothing FOLDER [OPTION...]
builds_nothing() {
    quietly cmake --build "$@"
    [[ $printed != *@(Building|Generating|Linking|Listing)* ]] ||
        fail "a second build did work: $printed"
}
