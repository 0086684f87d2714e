#!/bin/bash
# The stacks of fibers: their guards, their number, and how gdb and AddressSanitizer see them.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

cat > misuse.c <<'C'
long descend(long depth) {
    volatile char frame[4000];
    frame[0] = 1;
    return depth == 0 ? 0 : descend(depth - 1) + frame[0];
}

long peek(long index) {
    volatile char bytes[8] = {0};
    return bytes[index];
}
C
cat > misuse.hako <<'NYASH'
extern descend(i64): i64
extern peek(i64): i64

function work(depth, index) {
  suspend(descend(depth))
  return peek(index)
}

function main(args) {
  local worker = fiber(fn() { return work(args[0].toInteger(), args[1].toInteger()) })
  print(worker.resume())
  print(worker.resume())
}
NYASH
cc -c -fPIC misuse.c
mirc -g -O0 misuse.hako misuse.o -o misuse
prints $'1000\n0' ./misuse 1000 0
ends 1 "error: out of stack" ./misuse 100000 0

cc -c -fPIC -fsanitize=address misuse.c
mirc -O0 --sanitize=address misuse.hako misuse.o -o sanitized
prints $'1000\n0' ./sanitized 1000 0
ends 1 "AddressSanitizer: stack-buffer-overflow" ./sanitized 0 8
holds "'bytes'" "$printed"

needs gdb
said=$(ASAN_OPTIONS=detect_leaks=0 gdb -nx -batch -ex 'break misuse.hako:6' -ex 'run 3 7' \
    -ex backtrace -ex 'info locals' -ex continue ./misuse 2>&1)
holds '#0  work () at misuse.hako:6' "$said"
holds 'index = ' "$said"
holds 'exited normally' "$said"
lacks '?? ()' "$said"
lacks 'Backtrace stopped' "$said"

# Fibers that only hold themselves give up their stacks when one is needed.
can_limit_memory || exit 0
cat > crowd.hako <<'NYASH'
function waiting() {
  local made = fiber(fn() {
    local own = suspend(0)
    suspend(1)
    return own
  })
  made.resume()
  made.resume(made)
  return made
}

local all = []
{ loop { all.push(waiting()) } } catch (LimitError e) { print(`${all.length()}: ${e.message()}`) }
all.pop()
print(waiting().isDone())
NYASH
mirc crowd.hako -o crowd
prints $'30000: too many fibers and tasks are started and unfinished; the limit is 30000\nfalse' ./crowd
ends 0 $'see vm.max_map_count and ulimit -v\nfalse' bash -c 'ulimit -v 1000000 && exec mirvm crowd.hako'

# Under such a limit, the stacks of fibers that have gone make room for the heap.
cat >> crowd.hako <<'NYASH'
all.clear()
collect()
print(new Array(8_000_000, 0).length())
NYASH
ends 0 $'false\n8000000' bash -c 'ulimit -v 1000000 && exec mirvm crowd.hako'
