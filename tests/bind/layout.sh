#!/bin/bash
# Each size, alignment and offset that mirbind writes is that of the machine's C compiler; and with
# the bindings, a program for that machine reads the structure that stat() fills.
# shellcheck source=tests/bind/common.sh
source "$(dirname "$0")/common.sh"

# Turns the constants for structures into assertions about their outermost fields.
assertions() {
    sed -nE 's/^const (\w+) = "\{(.*)\} size ([0-9]+) align ([0-9]+)"$/\1 \3 \4 \2/p' "$1" |
        sed -E ':inner; s/\{[^{}]*\}//; t inner' |
        while read -r name size alignment fields; do
            type=$(sed -E 's/^(struct|union)_/\1 /' <<< "$name")
            echo "_Static_assert(sizeof($type) == $size && _Alignof($type) == $alignment, \"\");"
            sed -E "s/(\w+): [^@]*@([0-9]+),?/_Static_assert(offsetof($type, \1) == \2, \"\");\n/g" \
                <<< "$fields"
        done
}

# The two libraries' headers are the same for every machine.
[[ -e /usr/include/zlib.h && -e /usr/include/sqlite3.h ]] || skip "this needs zlib and SQLite"
mkdir include
cp /usr/include/{zlib,zconf,sqlite3}.h "$tests/bind/sample.h" include
for header in zlib.h sqlite3.h sample.h sys/stat.h; do
    mirbind $header -o api.mir -- "${target[@]}" -Iinclude
    { printf '#include <%s>\n' stddef.h $header && assertions api.mir; } > assertions.c
    (($(grep -c offsetof assertions.c) > 12)) || fail "too few fields of $header were bound"
    compile_c -fsyntax-only -Iinclude assertions.c
done

cat > size.hako <<'END'
using std.c
local status = new Struct(struct_stat)
print([stat("file", status), status["st_size"], status["st_mode"] & 511, status["st_mtim"]["tv_sec"]])
END
echo hello > file
chmod 640 file
touch --date=@1234567 file
runs "[0, 6, 416, 1234567]" size.hako api.mir -O0
