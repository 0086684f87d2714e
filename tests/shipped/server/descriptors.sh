#!/bin/bash
# descriptors.sh BIN: with too few descriptors a client is refused at once, and a later one served.
# shellcheck source=tests/runner/checks.sh
source "$(dirname "$0")/../../runner/checks.sh"
needs curl
cd "$scratch"

cat > server.hako <<'END'
using std.server

local server = new Server()
server.get("/", fn(request) {
  server.stop(1000)
  return "served"
})
print_error(server.listen(0).port())
server.serve()
END
mkfifo errors
(ulimit -n 32 && exec timeout 100 "$1/mirvm" server.hako 2> errors) &
server=$!
exec 3< errors
read -r port <&3

clients=()
for _ in {1..40}; do
    exec {client}<> "/dev/tcp/127.0.0.1/$port"
    clients+=("$client")
done
holds 'HTTP/1.1 503 ' "$(cat <&"$client")"
for client in "${clients[@]}"; do
    exec {client}>&-
done

# The server may not have seen yet that those have gone.
curl -q --silent --fail --noproxy '*' --retry 20 --retry-delay 1 --retry-all-errors \
    --output answer "http://127.0.0.1:$port/"
equal served "$(< answer)"
wait $server
