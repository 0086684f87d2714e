#!/bin/bash
# api.sh PROGRAM: the API, as curl sees it.
# shellcheck source=apps/shortlink/tests/common.sh
source "$(dirname "$0")/common.sh"

# answer PATH [CURL_OPTION...]: the body without its times, and the status.
answer() {
    call "$@" --write-out ' %{http_code}' | sed 's/"created":"20[-0-9T:.]*Z",//'
}

post() {
    answer /api/links --header 'Content-Type: application/json' --data-binary "$@"
}

location() {
    call "$@" --output /dev/null --write-out '%{http_code} %header{location}'
}

start --base=https://sho.rt
equal http://127.0.0.1 "${site%:*}"

# A link is made, followed, read, listed and removed.
docs='{"code":"docs","url":"https://example.org/a?b=c","shortUrl":"https://sho.rt/docs","visits":'
equal "${docs}0} 201" "$(post '{"url": "https://example.org/a?b=c", "code": "docs"}')"
equal '302 https://example.org/a?b=c' "$(location /docs)"
equal '302 https://example.org/a?b=c' "$(location /docs --head)"
equal "${docs}1} 200" "$(answer /api/links/docs)"
equal $'[\n'"${docs}1}"$'\n]\n 200' "$(answer /api/links)"
equal '{"error":"the code docs is taken"} 409' \
    "$(post '{"url": "http://b.example", "code": "docs"}')"
drawn=$(post '{"url": "HTTP://ann@Example.org:81/"}' | cut -d '"' -f 4)
equal 8 ${#drawn}
equal '302 HTTP://ann@Example.org:81/' "$(location "/$drawn")"
equal '"host":"example.org","links":2' "$(call /api/hosts | grep -o '"host.*"links":[0-9]*')"
equal ' 204' "$(answer "/api/links/$drawn" --request DELETE)"
equal '{"error":"there is no such link"} 404' "$(answer "/$drawn")"

# Text stays text in SQL, in JSON and in a header.
url="https://example.org/');drop/**/table/**/links;--\\\"<b>\\\\é%0d%0a"
equal "{\"code\":\"odd\",\"url\":\"$url\",\"shortUrl\":\"https://sho.rt/odd\",\"visits\":0} 201" \
    "$(post "{\"url\": \"$url\", \"code\": \"odd\"}")"
equal "302 https://example.org/');drop/**/table/**/links;--\"<b>\\%C3%A9%0d%0a" "$(location /odd)"
equal '{"error":"there is no such link"} 404' "$(answer "/x'%20or%20''='")"
equal '{"error":"there is no such link"} 404' "$(answer /%ff)"

# Bad requests are told why.
equal '{"error":"url: expected no spaces, line breaks or other control characters"} 400' \
    "$(post '{"url": "https://example.org/\r\nSet-Cookie:a=b"}')"
for url in 'javascript:alert(1)' example.org http:// http:///a 'http://?a' file:///etc/passwd; do
    equal '{"error":"url: expected http:// or https:// and a host"} 400' \
        "$(post "{\"url\": \"$url\"}")"
done
for code in '' a/b é "$(printf %033d 0)"; do
    equal "{\"error\":\"code: expected 1 to 32 letters, digits, '-' or '_'\"} 400" \
        "$(post "{\"url\": \"http://b.example\", \"code\": \"$code\"}")"
done
equal '{"error":"url: expected at most 2048 bytes"} 400' \
    "$(post "{\"url\": \"http://b.example/$(printf %03000d 0)\"}")"
equal '{"error":"url: expected a string, found 7"} 400' "$(post '{"url": 7}')"
equal 400 "$(post '{"url": ' | tail -c 3)"
equal 413 "$(post "$(printf %020000d 0)" | tail -c 3)"
equal 415 "$(answer /api/links --data '{"url": "http://b.example"}' | tail -c 3)"
equal '{"error":"Method Not Allowed"} 405' "$(answer /api/links --request PUT)"

# SIGTERM lets a request that is under way finish, and saves the visits.
equal '302 https://example.org/a?b=c' "$(location /docs)"
mkfifo body progress
call /api/links --header 'Content-Type: application/json' --request POST --upload-file - \
    --verbose < body 2> progress > late &
client=$!
exec 3> body 4< progress
grep -q '100 Continue' <&4
kill -TERM "$process"
while call /api/links/docs > /dev/null; do
    sleep 0.01
done
echo '{"url": "http://late.example", "code": "late"}' >&3
exec 3>&-
wait $client
wait "$process"
equal late "$(cut -d '"' -f 4 late)"

# With a token the API is guarded, and the links are not.
SHORTLINK_TOKEN=sesame start --base=https://sho.rt/
equal "${docs}2} 200" "$(answer /api/links/docs --oauth2-bearer sesame)"
equal '302 http://late.example' "$(location /late)"
for path in /api/links /%61pi/links /api/hosts; do
    equal '{"error":"the token is missing or wrong"} 401' "$(answer $path)"
done
equal 401 "$(answer /api/links/docs --request DELETE --oauth2-bearer sesam | tail -c 3)"

# What keeps it from starting is named.
refusal() {
    "$program" "$@" 2>&1 || echo "status $?"
}
equal "shortlink: cannot listen on 127.0.0.1 port ${site##*:}: Address already in use
status 1" "$(refusal "--port=${site##*:}")"
equal 'shortlink: set SHORTLINK_TOKEN, or anyone who reaches 127.0.0.2 can change the links
status 1' "$(refusal --port=0 --host=127.0.0.2)"
stop INT 0
