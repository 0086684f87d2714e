#!/bin/bash
# tls.sh BIN: HTTPS against OpenSSL's test server on loopback, with certificates that are made here.
here=$(dirname "$0")
# shellcheck source=tests/runner/checks.sh
source "$here/../../runner/checks.sh"
needs openssl
export no_proxy=127.0.0.1
cd "$scratch"

# certify NAME [OPTION...] makes NAME.pem and NAME.key.
certify() {
    quietly openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2 \
        -subj "/CN=$1" -keyout "$1.key" -out "$1.pem" "${@:2}"
}

# serve NAME [OPTION...] serves this folder with NAME's certificate, and adds its port to $ports.
# The server ends with this script, when `tail` sees that.
serve() {
    local line=
    exec {output}< <(
        openssl s_server -accept 127.0.0.1:0 -WWW -cert "$1.pem" -key "$1.key" "${@:2}" \
            2>> server.log &
        tail --pid=$$ --sleep-interval=0.1 -f /dev/null
        kill $!
    )
    until [[ $line == ACCEPT* ]]; do
        read -r -t 30 -u "$output" line
    done
    ports+=("${line##*:}")
}

signed=(-CA authority.pem -CAkey authority.key -addext basicConstraints=CA:FALSE)
certify authority
certify stranger
certify server "${signed[@]}" -addext subjectAltName=IP:127.0.0.1
certify misnamed "${signed[@]}" -addext subjectAltName=DNS:elsewhere.invalid
certify client "${signed[@]}"
cat client.pem client.key > both.pem
openssl pkey -in client.key -aes256 -passout pass:sesame -out locked.key
seq 50000 > numbers

ports=()
serve server
serve misnamed
serve server -Verify 1 -verify_return_error -CAfile authority.pem
prints passed "$1/mirvm" "$here/tls.hako" -- "${ports[@]}"
