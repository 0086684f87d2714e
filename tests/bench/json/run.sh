#!/bin/bash
# run.sh BIN [ROUNDS]: reading and parsing 24 MB of JSON beside Python and Node, in turn. Prints the
# least processor time and peak memory of each whole process. Needs python3, node and GNU time.
set -euo pipefail
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

measure() {
    command time -f '%U %S %M' "$@"
}

in_mir14() {
    measure "$work/parse" "$1"
}

in_python() {
    measure python3 -c 'import json, sys
print(len(json.load(open(sys.argv[1], encoding="utf-8"))))' "$1"
}

in_node() {
    measure node -e 'console.log(JSON.parse(fs.readFileSync(process.argv[1], "utf8")).length)' "$1"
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
        NR > 1 && $2 != items { print "the readers disagree: " $0; exit 1 }
        !($1 in time) || $3 + $4 < time[$1] { time[$1] = $3 + $4 }
        !($1 in peak) || $5 < peak[$1] { peak[$1] = $5 }
        { items = $2 }
        function cell(name) { return sprintf("%.2f s, %d MB | ", time[name], peak[name] / 1024) }
        END { print "| " shape " | " cell("mir14") cell("python") cell("node") }'
done
