#!/bin/bash
# run.sh BIN [ROUNDS] [SECONDS]: a small JSON reply to 100 connections, beside Node's http. Both
# servers stay up, and take the load in turn. Prints the best round of each, and then how Mir14's
# memory changes over a million more requests. Needs wrk, curl and node.
set -euo pipefail
here=$(dirname "$0")
rounds=${2:-3}
seconds=${3:-3}
work=$(mktemp -d)
declare -A process url
trap 'kill "${process[@]}"; rm -rf "$work"' EXIT

# start NAME COMMAND...
start() {
    local port
    mkfifo "$work/$1"
    "${@:2}" > "$work/$1" &
    process[$1]=$!
    read -r port < "$work/$1"
    url[$1]=http://127.0.0.1:$port/hello/world
    [[ $(curl -sf --noproxy '*' "${url[$1]}") == '{"message":"Hello","name":"world"}' ]]
}

ticks() {
    awk '{ print $14 + $15 }' "/proc/${process[$1]}/stat"
}

# kilobytes NAME FIELD
kilobytes() {
    awk -v field="$2:" '$1 == field { print $2 }' "/proc/${process[$1]}/status"
}

# load NAME SECONDS: prints the number of requests, all of which must succeed, and their rate.
load() {
    wrk --threads 1 --connections 100 --duration "$2" "${url[$1]}" | awk '
        /Non-2xx|Socket errors/ { print > "/dev/stderr"; exit 1 }
        /requests in/ { count = $1 }
        /Requests\/sec/ { print count, $2 }'
}

"$1/mirc" -O2 "$here/reply.hako" -o "$work/reply"
start Mir14 "$work/reply"
start Node node "$here/reply.js"
load Node 1 > /dev/null # For its JIT.

for ((round = 0; round < rounds; round++)); do
    for name in Mir14 Node; do
        before=$(ticks $name)
        result=$(load $name "$seconds")
        echo "$name $result $(($(ticks $name) - before)) $(kilobytes $name VmHWM)"
    done
done | awk -v hertz="$(getconf CLK_TCK)" '
    $3 > rate[$1] { rate[$1] = $3 }
    $2 * hertz / $4 > yield[$1] { yield[$1] = $2 * hertz / $4 }
    { peak[$1] = $5 / 1024 }
    function row(name) {
        printf "| %s | %d | %d | %.1f MB |\n", name, rate[name], yield[name], peak[name]
    }
    END {
        print "| Server | Requests a second | Requests a CPU-second | Peak memory |"
        print "|---|--:|--:|--:|"
        row("Mir14")
        row("Node")
        printf "| Ratio | %.2f | %.2f | %.2f |\n", rate["Mir14"] / rate["Node"],
            yield["Mir14"] / yield["Node"], peak["Mir14"] / peak["Node"]
    }'

before=$(kilobytes Mir14 VmRSS)
for ((total = 0; total < 1000000; total += ${latest% *})); do
    latest=$(load Mir14 "$seconds")
done
echo "Mir14 held $before kB before $total more requests, and $(kilobytes Mir14 VmRSS) kB after."
