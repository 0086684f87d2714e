#!/bin/bash
# Plugins without CMake: building, finding, and refusing them. TOOLS SANITIZED.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/../cmake/common.sh"

PATH=$1:$PATH
include=$1/../include

# build_plugin FOLDER VALUE [DECLARATIONS]: the plugin `tiny`, whose function gives VALUE.
build_plugin() {
    mkdir -p "$1"
    printf 'plugin tiny {\n%s\n}\n' "${3:-value(): int}" >"$1/source.mir"
    mirc --emit=header "$1/source.mir" -o "$1/tiny_plugin.h"
    mirc --emit=glue "$1/source.mir" -o "$1/glue.c"
    printf '#include "tiny_plugin.h"\n%s\n' "$2" >"$1/tiny.c"
    link_plugin "$1"
}

link_plugin() {
    cc -shared -fPIC -I"$include" "$1/tiny.c" "$1/glue.c" -o "$1/tiny.mir14.so"
}

build_plugin one 'int64_t tiny_value(void) { return 1; }'
build_plugin grown 'void tiny_more(void) {} int64_t tiny_value(void) { return 2; }' 'more()
value(): int'
build_plugin changed 'double tiny_value(void) { return 3; }' 'value(): float'
build_plugin shrunk '' ' '
mkdir source bin lib
cp one/source.mir source/tiny.mir
printf 'using "tiny.mir"\nprint(tiny.value())\n' >source/main.hako

# Missing: the paths tried are named, and the working directory is not among them.
complains "source/tiny.mir:1:8: error: cannot find the plugin 'tiny'" mirvm source/main.hako
said "/source/tiny.mir14.so"
mirc source/main.hako -o bin/program
cp one/tiny.mir14.so .
complains "PluginError: cannot find the plugin 'tiny'" env MIR14_PLUGIN_PATH=:/nowhere: bin/program
said "Tried: /nowhere/tiny.mir14.so $(pwd -P)/bin/tiny.mir14.so $(pwd -P)/bin/../lib/tiny.mir14.so"

# Found, each way winning over the one before.
mv tiny.mir14.so lib
prints 1 bin/program
cp grown/tiny.mir14.so bin
prints 2 bin/program
mirc source/main.hako -L one -o bin/with_folder
prints 1 bin/with_folder
prints 2 env MIR14_PLUGIN_PATH=grown bin/with_folder
cp grown/tiny.mir14.so source
prints 2 mirvm source/main.hako
prints 1 mirvm -L one source/main.hako
prints 1 mirc --run -L one source/main.hako
mirc source/main.hako -o beside
prints 2 ./beside

# Loaded by a path that the program did not know.
echo 'static box Main { main(args) { print(load_plugin(args.get(0)).call("value")) } }' >load.hako
prints 2 mirvm load.hako -- grown/tiny.mir14.so
complains "cannot load the plugin 'absent'" mirvm load.hako -- absent.so
cp one/tiny.mir14.so other.so
complains "is not the plugin 'other'" mirvm load.hako -- other.so

# Mismatched, on both engines.
mismatch() {
    complains "$2" env MIR14_PLUGIN_PATH="$1" bin/program
    complains "$2" mirvm -L "$1" source/main.hako
}
mismatch changed "needs 'tiny.value(): int', and it has 'tiny.value(): float'"
mismatch shrunk "needs 'tiny.value(): int', which it lacks"
sed -i 's/MIR14_ABI_VERSION/99/' changed/glue.c
link_plugin changed
mismatch changed "was built for plugin ABI 99"
sed -i 's/sizeof(mir14_host)/& + 8/' shrunk/glue.c
link_plugin shrunk
mismatch shrunk "was built with a newer Mir14"
echo "not a library" >shrunk/tiny.mir14.so
mismatch shrunk "cannot load the plugin 'tiny'"

# Interfaces that C cannot express.
bad_interface() {
    printf 'plugin bad {\n%s\n}\n' "$2" >bad.mir
    complains "$1" mirc --emit=header bad.mir -o bad.h
    [ ! -e bad.h ] || fail "a partial header was left"
}
bad_interface "needs the C name 'bad_A_b', which is taken" 'A_b()
box A { b() }'
bad_interface "list it only as 'fini() raises'" 'box A { fini() }'
bad_interface "method_missing takes" 'box A { method_missing(name: int) }'

# One file.
[ "$2" = OFF ] || skip "a sanitized program cannot be static"
complains "--static cannot use the module" mirc --static source/main.hako -o single
rm source/tiny.mir14.so
complains "cannot find the archive of the plugin 'tiny'" mirc --static source/main.hako -o single
(cd one && cc -c -I"$include" tiny.c glue.c && ar rcs tiny.mir14.a tiny.o glue.o)
prints "" sh -c 'mirc --static source/main.hako -L one -o single 2>&1'
prints 1 env MIR14_PLUGIN_PATH=grown ./single
mirc --static source/main.hako -L one -o again
cmp single again
mirc --static load.hako -o loader
complains "a static executable cannot load" ./loader grown/tiny.mir14.so
