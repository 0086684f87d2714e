#!/bin/bash
# run.sh BIN [ROUNDS]: reading 100 MB of CSV beside Python's csv module, in turn. Prints the rows
# and cells, processor time and peak memory of each whole process. Needs python3 and GNU time.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

measure() {
    command time -f '%U s user, %S s system, %M KB' "$@" 2>&1 | paste -s -d ' '
}

"$1/mirc" "$(dirname "$0")/count.hako" -o "$work/count"
awk 'BEGIN {
    for (id = 0; size < 100e6; id++) {
        note = id % 10 ? "paid" : "\"said \"\"later\"\",\nand left\""
        row = id ",Zoë " id % 977 ",\"Main Street " id % 89 ", Leeds\",2024-03-09," id / 8 "," note
        printf "%s\r\n", row
        size += length(row) + 2
    }
}' > "$work/data.csv"
for ((round = 0; round < ${2:-3}; round++)); do
    echo "Mir14  $(measure "$work/count" "$work/data.csv")"
    echo "Python $(measure python3 -c 'import csv, sys
rows = cells = 0
for row in csv.reader(open(sys.argv[1], encoding="utf-8", newline="")):
    rows += 1
    cells += len(row)
print(f"{rows}/{cells}")' "$work/data.csv")"
done
