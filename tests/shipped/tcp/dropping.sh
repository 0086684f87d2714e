#!/bin/bash
# dropping.sh BIN: a dropped stream is delivered while tasks go on, or that is reported.
here=$(dirname "$0")
# shellcheck source=tests/runner/checks.sh
source "$here/../../runner/checks.sh"

ends 1 "cannot deliver what was written to a dropped TcpStream" \
    "$1/mirvm" "$here/dropping.hako" < <("$1/mirvm" "$here/peer.hako")
holds $'300000\nleft' "$printed"
