#!/bin/bash
# Follows the guides in docs/plugins.md: writes each file that they show, and runs their commands.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

awk '/^## Reference/ { exit }
     /^```/ { inside = !inside; if (!inside) file = ""; else if ($0 == "```sh") file = "commands"
              else if ($0 == "```text") file = "expected"; next }
     inside && file { print > file; next }
     match($0, /`[A-Za-z]+\.[a-z]+`:$/) { file = substr($0, RSTART + 1, RLENGTH - 3) }' \
    "$MIR14_SOURCE/docs/plugins.md"
export CMAKE_PREFIX_PATH="$MIR14_PREFIX" PREFIX="$MIR14_PREFIX" PATH="$MIR14_PREFIX/bin:$PATH"
quietly sh -e commands
said "$(tr -s ' \n' ' ' <expected)"
said "0 tests failed out of 1"
