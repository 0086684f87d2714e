#!/bin/bash
# ThreadSanitizer finds nothing in the runtime or the VM: TOOLS CHECKED_VM [PROGRAM...]
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

checked_vm=$2
# libuv closes descriptors with a bare system call, which ThreadSanitizer misses. It would take the
# next descriptor of the same number for a race, so it must not see libuv open them either.
echo 'called_from_lib:libuv.so' > unseen.txt
export TSAN_OPTIONS="exitcode=66 atexit_sleep_ms=0 suppressions=unseen.txt"

echo 'print(1)' > plain.hako
"$checked_vm" plain.hako &> /dev/null || skip "ThreadSanitizer does not start on this kernel"

# The workers of this one take turns through C memory, to show that the check can fail.
cat > racy.hako << 'END'
using std.c
using std.worker
local buffer = new Buffer(8)
local address = buffer.address()
Worker.map([0, 1], fn(side) {
  for round in 0..3 {
    loop(C.i64(address) != 2 * round + side) { }
    C.setI64(address, 2 * round + side + 1)
  }
}, 2)
keep(buffer)
END
ends 66 "ThreadSanitizer: data race" "$checked_vm" racy.hako

"$checked_vm" "$tests/workers/lines.hako" &> lines.txt || fail "$(grep -v '^<' lines.txt)"
for program in map statics refusals callbacks fibers output_order abandoned; do
    quietly "$checked_vm" "$tests/programs/workers/$program.hako"
done
ends 1 "nobody listens" "$checked_vm" "$tests/programs/workers/unjoined.hako"
ends 7 "leaving" "$checked_vm" "$tests/programs/workers/exit.hako"
for program in "${@:3}"; do
    quietly "$checked_vm" "$program"
done
