#!/bin/bash
# Messages that no working editor sends. Each gets an error or is passed over, and the next is served.
# shellcheck source=tests/runner/checks.sh
source "$(dirname "$0")/../runner/checks.sh"
PATH=$1:$PATH
cd "$scratch"

frame() {
    local LC_ALL=C
    printf 'Content-Length: %d\r\n\r\n%s' "${#1}" "$1"
}

notify() {
    frame "{\"jsonrpc\": \"2.0\", \"method\": \"$1\", \"params\": $2}"
}

ask() {
    frame "{\"jsonrpc\": \"2.0\", \"id\": \"$1\", \"method\": \"$2\", \"params\": $3}"
}

uri="\"uri\": \"file://$scratch/new.hako\""
hover() {
    ask "$1" textDocument/hover \
        "{\"textDocument\": {$uri}, \"position\": {\"line\": $2, \"character\": $3}}"
}

change() {
    notify textDocument/didChange "{\"textDocument\": {$uri}, \"contentChanges\": $1}"
}

{
    hover early 0 0
    ask start initialize '{"rootUri": 7, "capabilities": []}'
    frame '{"id": 1, "method"'
    frame '[1, 2]'
    frame "$(printf '[%.0s' {1..5000})"
    printf 'Content-Length: -5\r\n\r\nnoise\xff\x00Content-Length: 99999999999999999999\r\n\r\n'
    ask unknown no/such null
    ask bare textDocument/hover '{}'
    hover unopened 0 0
    notify textDocument/didOpen '{"textDocument": null}'
    change '[{"text": "never opened"}]'
    # A byte order mark is a character to an editor that sends it. So are a NUL and half a pair.
    notify textDocument/didOpen "{\"textDocument\": {$uri,
        \"text\": \"\\ufeff/*\\u0000\\ud800*/local n = 1\\rprint(n)\"}}"
    change '[{"range": {"start": 1}, "text": "x"}, 5]'
    change '[{"text": "x", "range": {"start": {"line": 9, "character": 0},
        "end": {"line": 0, "character": 0}}}]'
    hover negative -1 0
    hover far 2000000000 1e30
    hover marked 0 13
    hover second 1 6
    ask nameless textDocument/rename \
        "{\"textDocument\": {$uri}, \"position\": {\"line\": 1, \"character\": 6}}"
    ask end shutdown null
    hover late 0 0
    notify exit null
} > requests
answers=$(mirls < requests 2> log)

holds '"id":"early","error":{"code":-32002' "$answers"
holds '"id":null,"error":{"code":-32700' "$answers"
holds '"id":null,"error":{"code":-32600' "$answers"
holds '"id":"unknown","error":{"code":-32601' "$answers"
holds '"id":"bare","error":{"code":-32602' "$answers"
holds '"id":"negative","error":{"code":-32602' "$answers"
holds '"id":"unopened","result":null' "$answers"
holds '"id":"far","result":null' "$answers"
for id in marked second; do
    holds 'local n: int' "$(grep "\"id\":\"$id\"" <<< "$answers")"
done
holds '"start":{"line":0,"character":13},"end":{"line":0,"character":14}' "$answers"
holds '"id":"nameless","error"' "$answers"
holds '"id":"end","result":null' "$answers"
holds '"id":"late","error":{"code":-32600' "$answers"
holds 'a malformed change' "$(< log)"

# The input ends in the middle of a message.
head -c 400 requests > short
ends 1 '"id":"start"' mirls < short
