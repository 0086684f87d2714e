#!/bin/bash
# A file as editors really save it means the same, or is refused for its real cause.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

for name in layout string_escapes; do
    clean=$tests/programs/mir/$name.mir
    expected=$(mirvm "$clean")
    sed 's/$/\r/' "$clean" >crlf.mir
    { printf '\xef\xbb\xbf' && cat "$clean"; } >bom.mir
    sed 's/^  /\t/' "$clean" >tabs.mir
    printf %s "$(cat "$clean")" >unended.mir
    cp "$clean" "Été 1.MIR"
    for saved in crlf.mir bom.mir tabs.mir unended.mir "Été 1.MIR"; do
        equal "$expected" "$(mirvm "$saved")"
    done
    tr '\n' '\r' <"$clean" >cr.mir
    ends 1 "a bare carriage return" mirvm cr.mir
    iconv -f UTF-8 -t UTF-16 "$clean" >wide.mir
    ends 1 "is UTF-16" mirvm wide.mir
done
printf 'func main() { ret }\0' >nul.mir
ends 1 "nul.mir:1:20: error: unexpected byte 0x00" mirvm nul.mir
: >empty.mir
ends 1 "no function 'main'" mirvm empty.mir

# No prefix of a file is worse than an error.
whole=$(grep -v '^ *//' "$tests/programs/mir/merges_mixed.mir" | sed 's| // .*||')
for ((length = 1; length < ${#whole}; length += 3)); do
    printf %s "${whole:0:length}" >cut.mir
    ends 1 "cut.mir:" mirvm cut.mir
done
