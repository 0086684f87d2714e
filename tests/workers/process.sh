#!/bin/bash
# What workers share with the process: its streams, signals and limits. TOOLS HOST
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

ends 0 "WorkerError: out of stack: the recursion is too deep in 'forever'" "$2"
equal $'328350\nworker\nhost' "${printed#*$'\n'}"

has_whole_lines() {
    "$@" > lines.txt 2>&1
    equal 7500 "$(wc -l < lines.txt)"
    equal 7500 "$(grep -cE '^<(a+|b+|c+|d+|m+)>$' lines.txt)"
}
mirc -O0 "$tests/workers/lines.hako" -o lines
has_whole_lines ./lines
has_whole_lines mirvm "$tests/workers/lines.hako"

cat > endless.hako << 'END'
using std.worker
Worker.map([1, 2, 3], fn(n) { loop(true) { print(`a line of worker ${n}`) } }, 3)
END
ends 1 "cannot write to standard output" bash -c 'mirvm endless.hako > /dev/full'

# A signal ends the process whichever thread gets it, and no line is cut.
mkfifo output
mirvm endless.hako > output &
exec 3< output
read -r -u 3 _
kill -TERM $!
strays=$(grep -cv '^a line of worker [123]$' <&3 || true)
status=0
wait $! || status=$?
equal "143 0" "$status $strays"

prints 1 taskset -c "$(awk '/Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" \
    mirvm -x hako - <<< $'using std.worker\nprint(Worker.cores())'

can_limit_memory || exit 0
cat > greedy.hako << 'END'
using std.worker
function hoard() {
  local kept = []
  loop(true) { kept.push("x".repeat(200 + kept.length() % 50)) }
}
try { Worker.start(hoard).join() } catch (e) { print(e) }
print(Worker.map([1, 2], fn(n) { n * 2 }))
END
mirc -O0 greedy.hako -o greedy
prints $'WorkerError: out of memory\n[2, 4]' bash -c 'ulimit -v 200000 && exec ./greedy'
