#!/bin/sh
# run.sh BIN WORK: the client on both engines, each against a server of its own on loopback.
set -eu
bin=$1
here=$(dirname "$0")
export WORK="$2" no_proxy=127.0.0.1
mkdir -p "$WORK"
cd "$WORK"

"$bin/mirc" "$here/client.hako" -o client
test "$("$bin/mirvm" "$here/server.hako" | "$bin/mirvm" "$here/client.hako")" = passed
test "$("$bin/mirvm" "$here/server.hako" | ./client)" = passed
