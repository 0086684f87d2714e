#!/bin/bash
# Programs and tools cope with what they inherit: closed descriptors, and signals that are ignored
# or blocked. A program that a signal ends keeps what it had printed.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

cat > externs.mir << 'END'
extern creat(cstring, u32): i32
extern puts(cstring): i32
extern kill(i32, i32): i32
extern getpid(): i32
extern fcntl(i32, i32, i64): i32
END
cat > program.hako << 'END'
using std.io
using "externs.mir"

function depth(trail) { return [depth(trail)].length() + trail.length() }

// Prints numbered lines for ever, and makes a file once it is under way.
function chatter(show) {
  local line = 0
  loop {
    show("" + line)
    line += 1
    if line == 3000 { IO.writeFile("begun", "") }
  }
}

static box Main {
  main(arguments) {
    match arguments[0] {
      "data" => { creat("data", 420) print("printed") IO.flush() },
      "signal" => { print("before") kill(getpid(), arguments[1].toInteger()) print("after") },
      "chatter" => chatter(fn(text) { print(text) }),
      "C chatter" => chatter(fn(text) { puts(text) }),
      // F_SETFL and O_NONBLOCK. The output fills a pipe, which leaves no room for the error.
      "full" => { fcntl(1, 4, 2048) print("x".repeat(65535)) raise("LateError", "still told") },
      "endless" => print(depth([])),
      _ => null
    }
    return 0
  }
}
END

without_output() {
    "$@" >&-
}

to_slow_reader() {
    "$@" 2>&1 | { sleep 0.2 && tail -n +2; }
}

# terminate COMMAND...: sends it SIGTERM once it has begun, and expects that to end it.
terminate() {
    local status=0
    rm -f begun
    "$@" &
    until [[ -e begun ]]; do
        kill -0 $!
        sleep 0.01
    done
    kill -TERM $!
    wait $! || status=$?
    equal 143 $status
}

check_engine() {
    complains "standard output: Bad file descriptor" without_output "$@" data
    [[ -e data && ! -s data ]] || fail "the output went into the data"
    for number in 1 2 15; do
        ends $((128 + number)) before env --default-signal "$@" signal $number
        lacks after "$printed"
    done
    prints $'before\nafter' env --ignore-signal=HUP "$@" signal 1
    complains "out of stack" env --block-signal=SEGV "$@" endless
}

mirc program.hako -o program
check_engine ./program
check_engine mirvm program.hako --
check_engine mirc -O0 --run program.hako --

# Wherever the signal finds the program, each line is written once and whole.
for kind in chatter "C chatter"; do
    terminate ./program "$kind" > output
    lines=$(wc -l < output)
    ((lines >= 3000)) || fail "only $lines lines were kept"
    seq 0 $((lines - 1)) | cmp - output
done

ends 1 "LateError: still told" to_slow_reader ./program full
holds "  in main at " "$printed"

# A reader that has stopped reading cannot keep the program alive.
mkfifo pipe
exec 3<> pipe
terminate ./program chatter > pipe

echo 'print("hello")' > hello.hako
env --ignore-signal=CHLD mirc hello.hako -o hello <&- >&- 2>&-
prints hello ./hello
