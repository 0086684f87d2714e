#!/bin/bash
# Most slips in the apps are reported before they run. docs/testing.md has the method.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

apps=$(realpath "$tests/../apps")
mapfile -t programs < <(find "$apps" -name main.hako -o -name '*_test.hako' -o -name rules.hako \
    -o -name runtime.hako | sort)
ends 0 "reported: " "$2" "${SEED:-1}" "${COUNT:-100}" "${programs[@]}"
echo "$printed"
read -r _ reported _ count < <(grep '^reported: ' <<< "$printed")
# A change to the apps draws other slips. If this fails after one, judge by a larger COUNT.
((100 * reported >= 85 * count)) || fail "only $reported of $count slips were reported"
