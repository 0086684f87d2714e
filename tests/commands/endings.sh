#!/bin/bash
# On every engine: deep recursion works, and when stack, memory, disk or reader runs out, the
# program ends as the manual says, with its earlier output kept.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

cat > program.hako << 'END'
function depth(n, trail) {
  if n == 0 { return 0 }
  local below = depth(n - 1, trail)
  trail[0] = below
  return below + trail.length()
}

static box Main {
  main(arguments) {
    local kept = []
    print("before")
    match arguments[0] {
      "deep" => print(depth(100000, [0])),
      "endless" => print(depth(-1, [0])),
      "boxes" => { loop { kept = [kept] } },
      "array" => { loop { kept.push(1) } },
      "text" => { local text = "x" loop { text += text } },
      "chatter" => { loop { print("more") } },
      _ => null
    }
    return 0
  }
}
END

# within LIMIT COMMAND...: its output goes to a file, where it is buffered.
within() {
    local limit=$1
    shift
    # shellcheck disable=SC2086
    (ulimit $limit && exec "$@" > output)
}

# stops MESSAGE LIMIT COMMAND...
stops() {
    ends 1 "$1" within "${@:2}"
    equal before "$(head -n 1 output)"
}

to_full_disk() {
    "$@" > /dev/full
}

# to_closed_pipe SIGNAL_FLAG COMMAND...
to_closed_pipe() {
    env "$@" | head -n 1 > output
}

check_engine() {
    within "-s 1024" "$@" deep
    equal $'before\n100000' "$(cat output)"
    ends 1 "cannot write to standard output: No space left" to_full_disk "$@" quiet
    ends 1 "cannot write to standard output: No space left" to_full_disk "$@" chatter
    ends 141 "" to_closed_pipe --default-signal=PIPE "$@" chatter
    ends 1 "standard output: Broken pipe" to_closed_pipe --ignore-signal=PIPE "$@" chatter
    stops "standard output: File too large" "-f 1000" env --default-signal=XFSZ "$@" chatter
    can_limit_memory || return 0
    stops "out of stack" "-v $memory" "$@" endless
    for kind in boxes array text; do
        stops "out of memory" "-v $memory" "$@" $kind
    done
}

memory=60000
check_engine mirvm program.hako --
for flags in -O0 -O2 "--backend=tmd -O0" "--backend=tmd -O2"; do
    if [[ $flags == *tmd* && $(uname -m) == aarch64 ]]; then
        skip_part "this machine has no description"
        continue
    fi
    # shellcheck disable=SC2086
    mirc $flags program.hako -o program
    check_engine ./program
done
memory=450000 # LLVM itself is mapped too.
check_engine mirc --run program.hako --
