#!/bin/bash
# closing.sh BIN: what was written reaches a peer in another process, or that is an error.
here=$(dirname "$0")
# shellcheck source=tests/runner/checks.sh
source "$here/../../runner/checks.sh"

equal passed "$("$1/mirvm" "$here/peer.hako" | "$1/mirvm" "$here/closing.hako")"
