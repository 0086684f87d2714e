#!/bin/bash
# A source gives the same result however an editor saved it.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

printf '%s\n' 'using std.text' 'local größe = "two' 'lines" // comment' 'function f() {' \
    '  return' '  1' '}' 'print([Text.length(größe), f()])' 'panic(1)' > clean.hako

sed 's/$/\r/' clean.hako > crlf.hako
{ printf '\xef\xbb\xbf' && cat clean.hako; } > bom.hako
sed 's/ /\t/g' clean.hako > tabs.hako
sed 's/^  /\xe3\x80\x80\xc2\xa0/' clean.hako > wide_spaces.hako
head -c -1 clean.hako > unfinished.hako
cp clean.hako "名前 \$x.nyash"

for file in *.hako *.nyash; do
    ends 1 "[9, null]"$'\n'"$file:9: Error: 1" mirvm "$file"
done

# A no-break space ends a dotted name, as it does any other token.
printf 'using\xc2\xa0std.text\xc2\xa0as\xc2\xa0T\nprint(T.hex(255))\n' > pasted.hako
equal ff "$(mirvm pasted.hako)"
