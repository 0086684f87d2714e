#!/bin/bash
# manual.sh BIN: runs each server of the manual on a free port, and the commands that follow it.
here=$(dirname "$0")
# shellcheck source=tests/runner/checks.sh
source "$here/../../runner/checks.sh"
needs curl
cd "$scratch"

awk '
    /^```nyash$/ { name = "line-" FNR; file = name ".hako"; next }
    /^```console$/ { file = name ".session"; next }
    /^```/ { file = ""; next }
    file { sub(/server.listen\(8080\)/, "print_error(server.listen(0).port())"); print > file }
' "$here/../../../docs/server.md"

curl() {
    command curl -q --silent --noproxy '*' --max-time 60 "$@"
}

for example in *.hako; do
    name=${example%.hako}
    mkfifo "$name.errors"
    timeout 100 "$1/mirvm" "$example" > "$name.output" 2> "$name.errors" &
    server=$!
    exec 3< "$name.errors"
    read -r port <&3
    [[ $port == +([0-9]) ]] || fail "docs/server.md, $name: $port"
    sed -n 's/^\$ //p' "$name.session" | while read -r command; do
        echo "\$ $command"
        eval "${command//localhost:8080/127.0.0.1:$port}" < /dev/null | awk 1
    done > "$name.seen"
    kill -TERM $server
    if grep -q Signals "$example"; then
        wait $server
        equal stopped "$(< "$name.output")"
    else
        wait $server || equal 143 $?
    fi
    equal "$(< "$name.session")" "$(< "$name.seen")"
done
