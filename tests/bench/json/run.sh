#!/bin/bash
# run.sh BIN [ROUNDS]: json.parse of 24 MB beside Python and Node, in turn. Prints the best time that
# parsing takes and the least peak memory of each process. Needs python3, node and GNU time.
set -euo pipefail
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

in_mir14() {
    command time -f %M "$work/parse" "$1"
}

in_python() {
    command time -f %M python3 -c 'import json, sys, time
text = open(sys.argv[1], encoding="utf-8").read()
start = time.monotonic()
items = json.loads(text)
print(round((time.monotonic() - start) * 1000), len(items))' "$1"
}

in_node() {
    command time -f %M node -e 'const text = fs.readFileSync(process.argv[1], "utf8");
const start = Date.now();
const items = JSON.parse(text);
console.log(Date.now() - start, items.length);' "$1"
}

"$1/mirc" "$here/make.hako" -o "$work/make"
"$1/mirc" "$here/parse.hako" -o "$work/parse"
echo '| Shape | Mir14 | Python | Node |'
echo '|---|--:|--:|--:|'
for shape in records counts pairs floats text; do
    "$work/make" $shape "$work/data.json"
    for ((round = 0; round < ${2:-5}; round++)); do
        for language in mir14 python node; do
            echo "$language $("in_$language" "$work/data.json" 2>&1 | tr '\n' ' ')"
        done
    done | awk -v shape=$shape '
        NR > 1 && $3 != items { print "the readers disagree: " $0; exit 1 }
        !($1 in time) || $2 < time[$1] { time[$1] = $2 }
        !($1 in peak) || $4 < peak[$1] { peak[$1] = $4 }
        { items = $3 }
        function cell(name) { return sprintf("%d ms, %d MB | ", time[name], peak[name] / 1024) }
        END { print "| " shape " | " cell("mir14") cell("python") cell("node") }'
done
