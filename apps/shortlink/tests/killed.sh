#!/bin/bash
# killed.sh PROGRAM: SIGKILL under load loses no link that was acknowledged.
# shellcheck source=apps/shortlink/tests/common.sh
source "$(dirname "$0")/common.sh"
readonly most_requests=20000

for kill_after in 50 200 700; do
    start --database=links.db
    # The replies that are still on their way after the kill count too.
    {
        call "/api/links?request=[1-$most_requests]" --parallel --parallel-max 32 --fail-early \
            --header 'Content-Type: application/json' --no-buffer --no-progress-meter \
            --write-out '\n' --data "{\"url\": \"https://example.org/$kill_after\"}" || true
    } | {
        count=0
        while read -r reply; do
            echo "$reply"
            ((++count != kill_after)) || kill -KILL "$process"
        done
    } | grep -o '{"code":[^}]*}' > replies
    wait "$process" 2> /dev/null || equal 137 $?
    process=
    count=$(wc -l < replies)
    equal 1 $((count >= kill_after && count < most_requests))
    cat replies >> acknowledged
done

start --database=links.db
call /api/links | grep -o '{"code":[^}]*}' > stored
stop TERM 0
links_in() {
    cut -d '"' -f 4,8 "$1" | sort
}
equal '' "$(comm -23 <(links_in acknowledged) <(links_in stored))"
echo "$(wc -l < acknowledged) links were acknowledged, and $(wc -l < stored) stored"
