#!/bin/bash
# plain.sh BIN: the client on both engines, each against a server of its own on loopback.
here=$(dirname "$0")
# shellcheck source=tests/runner/checks.sh
source "$here/../../runner/checks.sh"
bin=$1
export no_proxy=127.0.0.1
cd "$scratch"

seq 50000 > numbers
gzip -n < numbers > numbers.gz
gzip -n < numbers.gz > numbers.gz.gz
"$bin/mirc" "$here/client.hako" -o client
equal passed "$("$bin/mirvm" "$here/server.hako" | "$bin/mirvm" "$here/client.hako")"
equal passed "$("$bin/mirvm" "$here/server.hako" | ./client)"

printf 'using "plugins/http.mir"\nnew HttpClient().get("http://127.0.0.1/")\n' > proxied.hako
complains IOError env no_proxy= http_proxy=odd://ann:sesame@127.0.0.1 "$bin/mirvm" proxied.hako
lacks sesame "$printed"
