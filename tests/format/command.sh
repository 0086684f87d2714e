#!/bin/bash
# mirfmt's style, and how it treats files.
# shellcheck source=tests/runner/checks.sh
source "$(dirname "$0")/../runner/checks.sh"
PATH=$1:$PATH
samples=$(cd "$(dirname "$0")" && pwd)
cd "$scratch"

for language in hako mir; do
    untidy=$samples/untidy.$language
    tidy=$samples/tidy.$language
    mirfmt -x $language - < "$untidy" | diff "$tidy" -

    # A byte order mark and CRLF stay, and are no reason to list a file.
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$untidy"; } > windows.$language
    mirfmt windows.$language
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$tidy"; } | cmp - windows.$language
    prints "" mirfmt --check windows.$language "$tidy"
done

# --check lists, and changes nothing.
echo 'print( 1 )' | tee a.hako b.nyash > 'c d.hako'
echo 'print(1)' > good.hako
ends 1 "" mirfmt --check a.hako good.hako 'c d.hako'
equal $'a.hako\nc d.hako' "$printed"
prints 'print( 1 )' cat a.hako

# A file with an error is left, and the others are formatted.
printf 'print( 1 )\nlocal  = 2\n' | tee bad.hako > bad.before
printf 'func  f( ) {\n  jump nowhere\n}\n' > bad.mir
complains "bad.hako:2:8: error: expected a name" mirfmt bad.hako bad.mir absent.hako b.nyash
holds "unknown label 'nowhere'" "$printed"
holds "cannot read 'absent.hako'" "$printed"
cmp bad.hako bad.before
prints 'print(1)' cat b.nyash
complains "expected a name" mirfmt --check bad.hako

# Links and permissions survive, and a tidy file is not written.
chmod 751 a.hako
ln -s a.hako link.hako
touch -d 2020-01-01 good.hako
mirfmt link.hako good.hako
prints a.hako readlink link.hako
prints 'print(1)' cat a.hako
prints 751 stat -c %a a.hako
prints 2020 date -r good.hako +%Y

# A write that fails leaves the old text.
for _ in {1..400}; do echo 'print( 1 )'; done | tee long.hako > long.before
complains "cannot write 'long.hako'" bash -c "trap '' XFSZ; ulimit -f 1; mirfmt long.hako"
cmp long.hako long.before
prints "" find . -name '.mir14-*'

# Where a line break or a space has a meaning, it stays.
prints $'if f()?\n  {}' mirfmt -x hako - <<< $'if f()?\n{}'
prints 'local a = b? .c' mirfmt -x hako - <<< 'local a = b ? . c'
prints 'function f() { return; 1 }' mirfmt -x hako - <<< 'function f(){return;1;}'
prints 'if a { f(); return }' mirfmt -x hako - <<< 'if a { f()  return }'
prints "" mirfmt -x hako - < /dev/null
prints '// only' mirfmt -x mir - <<< $'\n  // only  '

ends 2 "no files" mirfmt
ends 2 "name its language with -x" mirfmt -
ends 2 "'notes.txt' is no .hako" mirfmt notes.txt 'c d.hako'
prints 'print( 1 )' cat 'c d.hako'
