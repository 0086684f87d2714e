#!/bin/bash
# What mirbind binds and what it leaves out, and its command line.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

cp "$tests/bind/sample.h" "a sample.h"
mirbind "a sample.h" -o api.mir -MF api.d
while IFS= read -r line; do
    [[ $line == //* ]] || line+=$'\n'
    holds $'\n'"$line" "$(cat api.mir)"
done < <(sed -n 's|^// => ||p' "a sample.h")
holds 'is_open: bool @0, name: char[5] @2, grid: i16[2][3] @8, label: cstring @8, on_change: func(ptr, f64) @16' \
    "$(cat api.mir)"
holds 'a\ sample.h' "$(cat api.d)"
holds stdint.h "$(cat api.d)"

# Another header's functions are bound only on request.
lacks "extern qsort" "$(cat api.mir)"
holds "extern qsort(ptr, u64, u64, func(ptr, ptr): i32)" "$(mirbind --also=stdlib.h "a sample.h")"

# No symbol is needed for what is not called, and bindings may overlap.
cp api.mir again.mir
printf 'using std.c\nprint([FLAGS, C.offsetOf(struct_shape, "level"), new Struct(Point).keys()])\n' > main.hako
prints "[17, 128, [x, y]]" mirvm main.hako api.mir again.mir
prints "[17, 128, [x, y]]" mirc --run main.hako api.mir

# Headers of the C library, with names that Mir14 has too.
for header in stdio stdlib signal math errno; do
    mirbind $header.h -o $header.mir -- -D_GNU_SOURCE
done
cat > scan.hako <<'END'
using std.c
local number = new Out("i32")
print([sscanf("12", "%d", number), number.value(), raise(0), floor(M_PI), ENOENT])
END
prints "[1, 12, 0, 3, 2]" mirvm scan.hako stdio.mir stdlib.mir signal.mir math.mir errno.mir

printf '\357\273\277#define A 1\r\n#define B \\\r\n  2\r\n' > windows.h
holds $'const A = 1\nconst B = 2' "$(mirbind windows.h)"
echo 'int f(missing_t);  missing_t g(void);' > broken.h
ends 1 "broken.h:1:20: error: unknown type name 'missing_t'" mirbind broken.h -o api.mir
cmp api.mir again.mir
complains "'absent.h' file not found" mirbind absent.h
complains "unknown argument: '--nonsense'" mirbind windows.h -- --nonsense
ends 1 windows.h mirbind windows.h -o windows.h
holds "#define A" "$(cat windows.h)"
ends 2 "pointers of 32 bits" mirbind windows.h -- --target=i686-linux-gnu
ends 2 "no header" mirbind
