#!/bin/bash
# Functions longer than a jump reaches, full registers, frames past a guard page, awkward symbols.
# shellcheck source=tests/tmd/targets.sh
source "$(dirname "$0")/targets.sh"

# A loop around more than 1 MiB of code on every machine.
awk 'BEGIN {
    print "lir 1\nexport func @main() -> i32 {\n^entry:\n  %zero: i64 = const 0"
    print "  %one: i64 = const 1\n  %three: i64 = const 3\n  jump ^head(%zero, %zero)"
    print "^head(%count: i64, %s0: i64):\n  %more: bool = lt %count, %three"
    print "  branch %more, ^body, ^end\n^body:"
    for (i = 0; i < 280000; i++) printf "  %%s%d: i64 = add %%s%d, %%count\n", i + 1, i
    print "  %next: i64 = add %count, %one\n  jump ^head(%next, %s280000)\n^end:"
    print "  %goal: i64 = const 840000\n  %miss: bool = ne %s0, %goal"
    print "  %status: i64 = convert %miss\n  return %status\n}"
}' >long.lir
compile -O0 long.lir
ends 0 "" run

# Every register holds a long-lived value, so spilled operands must evict some.
for types in "i64 long" "f64 double"; do
    awk -v type="${types% *}" 'BEGIN {
        print "lir 1\nexport func @mix(ptr) {\n^entry(%items: ptr):"
        for (i = 0; i < 50; i++)
            printf "  %%v0_%d: %s = load %s %%items offset %d\n", i, type, type, 8 * i
        for (round = 0; round < 4; round++)
            for (i = 0; i < 50; i++)
                printf "  %%v%d_%d: %s = sub %%v%d_%d, %%v%d_%d\n",
                    round + 1, i, type, round, i, round, (i + 17) % 50
        for (i = 0; i < 100; i++)
            printf "  store %s %%items, %%v4_%d offset %d\n", type, i % 50, 8 * i
        print "  return\n}"
    }' >crowd.lir
    cat >crowd.c <<END
void mix(${types#* } *items);
static long wanted(long round, long i) {
    return round == 0 ? i * i * i % 101 : wanted(round - 1, i) - wanted(round - 1, (i + 17) % 50);
}
int main(void) {
    ${types#* } items[100];
    for (int i = 0; i < 50; i++)
        items[i] = wanted(0, i);
    mix(items);
    for (int i = 0; i < 100; i++)
        if (items[i] != wanted(4, i % 50))
            return 1;
}
END
    compile -O0 crowd.lir
    ends 0 "" run crowd.c
done

# Sixty join arguments move round by one, as a cycle through registers and spills, 107 times.
awk 'BEGIN {
    print "lir 1\nexport func @main() -> i32 {\n^entry:\n  %laps: i64 = const 107"
    for (i = 0; i < 60; i++) {
        printf "  %%c%d: i64 = const %d\n", i, i
        firsts = firsts ", %c" i; names = names ", %v" i ": i64"; nexts = nexts ", %v" (i + 1) % 60
    }
    print "  jump ^loop(%c0" firsts ")\n^loop(%lap: i64" names "):\n  %next: i64 = add %lap, %c1"
    print "  %more: bool = lt %lap, %laps\n  branch %more, ^loop(%next" nexts "), ^end"
    print "^end:\n  return %v0\n}"
}' >ring.lir
compile -O0 ring.lir
ends 47 "" run

# The frame is as large as the stack and its guard page together, with memory again below them.
cat >deep.lir <<'END'
lir 1
export func @deep(ptr) -> ptr {
  frame 400000
^entry(%unused: ptr):
  %bottom: ptr = slot 0
  store ptr %bottom, %bottom
  return %bottom
}
END
cat >deep.c <<'END'
#include <pthread.h>
#include <sys/mman.h>
void *deep(void *);
int main(void) {
    char *memory = mmap(0, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_attr_t attributes;
    pthread_t thread;
    mprotect(memory + (3 << 18) - 8192, 8192, PROT_NONE);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, memory + (3 << 18), 1 << 18);
    return pthread_create(&thread, &attributes, deep, 0) || pthread_join(thread, 0);
}
END
compile -O0 deep.lir
ulimit -c 0
ends 139 "" run deep.c -fPIE -pthread

cat >names.lir <<'END'
lir 1
import func @"a0"() -> i64
optional func @"%rax, \x22no\x5c;#\xc3\xa9"()
constant @".text" {
  @"%rax, \x22no\x5c;#\xc3\xa9"
}
func @"two\x0alines \x22;#@%\xff"() -> i64 noinline {
^entry:
  %table: ptr = address @".text"
  %absent: i64 = load i64 %table
  %seven: i64 = call @"a0"()
  %sum: i64 = add %absent, %seven
  return %sum
}
export func @"o d,d"() -> i64 {
^entry:
  %sum: i64 = call @"two\x0alines \x22;#@%\xff"()
  return %sum
}
export func @main() -> i32 {
^entry:
  %sum: i64 = call @"o d,d"()
  return %sum
}
END
echo 'long a0(void) { return 7; }' >names.c
compile -O0 -g names.lir
ends 7 "" run names.c
"$compiler" -shared -Wl,-z,text program.o -o library.so
sed 's/@"a0"/@"a\\x0a0"/' names.lir >newline.lir
ends 1 "control character" compile newline.lir

# What describes functions and variables to a debugger must suit each assembler.
printf '%s\n' 'func main(%args) {' '  %count = boxcall %args.length()' '  ret %count' '}' >lines.mir
compile -O0 -g lines.mir
described=$(readelf --debug-dump=info,decodedline program.o 2>&1)
holds ": count" "$described"
holds "lines.mir" "$described"
lacks "Warning" "$described"
