# shellcheck shell=bash
# Starts and stops the program, whose path is the test's argument, in an empty folder.
set -euo pipefail
program=$(realpath "$1")
folder=$(mktemp -d)
process=
trap '[[ -z $process ]] || kill -KILL "$process"; rm -rf "$folder"' EXIT
cd "$folder"
unset SHORTLINK_TOKEN

# start [OPTION...]: sets $process, and $site to the address that it prints.
start() {
    rm -f output
    mkfifo output
    "$program" --port=0 "$@" > output &
    process=$!
    read -r _ _ site < output
}

# stop SIGNAL STATUS: the program must then end with that status.
stop() {
    local status=0
    kill "-$1" "$process"
    wait "$process" 2> /dev/null || status=$?
    process=
    equal "$2" $status
}

# call PATH [CURL_OPTION...]
call() {
    curl -q --silent --noproxy '*' --max-time 60 "${@:2}" "$site$1"
}

# equal EXPECTED ACTUAL
equal() {
    [[ $1 == "$2" ]] && return
    echo "line ${BASH_LINENO[0]}: expected '$1', got '$2'" >&2
    exit 1
}
