#!/bin/bash
# The call stack after an uncaught error has the line of each call, whatever handlers it passed and
# whatever was inlined, and is the same on every engine and target.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

# shows STACK COMMAND...: it fails with this stack, written as FUNCTION:LINE.
shows() {
    ends 1 "ValueError: bad" "${@:2}"
    equal "$1" "$(sed -n 's/^  in \(.*\) at [^:]*/\1/p; s/^  and/and/p' <<< "$printed" | xargs)"
}

cat > main.hako <<'END'
function fail() { raise("ValueError", "bad") }
function guarded(depth) {
  { depth > 0 ? guarded(depth - 1) :
      fail()
  } catch (IndexError e) { print("not this one") }
}
function tidy() {
  fini { print("second") }
  { guarded(1) }
  cleanup { print("first") }
}
function again(e) { raise(e) }
function explicit() {
  { tidy() }
  catch (e) { raise(e) }
}
function handlers() {
  { explicit() }
  catch (e) { again(e) }
}
function check(n) { if n < 0 { raise("ValueError", "bad") } }
function twice(n) {
  check(n)
  check(n - 2)
}
function down(depth, action) {
  if depth == 0 { return action() }
  print(down(depth - 1, action))
}
function ping(depth) { print(depth == 0 ? check(-1) : pong(depth - 1)) }
function pong(depth) { print(ping(depth - 1)) }
box Shown { toString() { return twice(-1) } }
function main(args) {
  if args[0] == "handlers" { handlers() }
  if args[0] == "inlined" { twice(args.length()) }
  if args[0] == "again" { twice(args.length() - 2) }
  if args[0] == "deep" { down(20000, fn() { return check(-1) }) }
  if args[0] == "mutual" { ping(100) }
  if args[0] == "runtime" { print([new Shown()]) }
}
END

shows_all() {
    shows "fail:1 guarded:4 guarded:3 tidy:9 explicit:14 handlers:18 again:12 handlers:19 main:34" \
        "$@" handlers
    shows "check:21 twice:24 main:35" "$@" inlined
    shows "check:21 twice:23 main:36" "$@" again
    shows "check:21 main:fn1:37 down:27 down:28 (20000 times) main:37" "$@" deep
    shows "check:21 $(printf 'ping:30 pong:31 %.0s' {1..15})ping:30 and 63 more \
ping:30 $(printf 'pong:31 ping:30 %.0s' {1..3})main:38" "$@" mutual
}

shows_all mirvm main.hako --
shows "check:21 twice:23 Shown.toString:32 main:39" mirvm main.hako -- runtime
shows "check:21 twice:24 main:35" mirc --run main.hako -- inlined
builds=("-g -O0" "-O2" "-g -O2")
if has_description; then builds+=(--backend=tmd); fi
for flags in "${builds[@]}"; do
    # shellcheck disable=SC2086 # A list of words.
    mirc $flags main.hako -o app
    strip app
    shows_all ./app
    shows "check:21 twice:23 Shown.toString:32 main:39" ./app runtime
done
mirc --emit=lir main.hako -o main.lir
mirc main.lir -o app
shows "check:21 twice:24 main:35" ./app inlined

# Nothing can catch these errors, so no call tests a status, and the stack is read from the machine.
cat > plain.mir <<'END'
func fail(%n) {
  call raise("ValueError", "bad")
  ret %n
}
func leaves(%n) {
  %r = call tail fail(%n)
  ret %r
}
func middle(%n) {
  %r = call leaves(%n)
  ret %r
}
func main() {
  call middle(1)
  ret
}
END
lacks "or failure" "$(mirc --emit=ssa plain.mir -o -)"
shows "fail:2 middle:10 main:14" mirvm plain.mir
for level in -O0 -O2; do
    mirc $level plain.mir -o app
    shows "fail:2 middle:10 main:14" ./app
done

# With no toString() to call them from the runtime, the recursions above test no status either.
sed -i '/^box Shown/s/.*//; /runtime/d' main.hako
lacks "or failure" "$(mirc --emit=ssa main.hako -o - | grep '^func \(twice\|down\|p.ng\)')"
mirc main.hako -o app
shows_all ./app
for machine in riscv64 aarch64 sparc64; do
    needs $machine-linux-gnu-gcc qemu-$machine
    for backend in llvm tmd; do
        [ $machine-$backend != aarch64-tmd ] || continue
        mirc --backend=$backend --target=$machine-linux-gnu --static main.hako -o app
        shows_all qemu-$machine ./app
    done
done
