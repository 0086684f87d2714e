#!/bin/bash
# With the installed printers, gdb shows what boxes hold, and stops at an uncaught error. A second
# argument names the back end.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

needs gdb
backend=--backend=${2:-llvm}
[[ $backend != *tmd ]] || has_description || skip "this machine has no description"
export ASAN_OPTIONS=detect_leaks=0 PYTHONDONTWRITEBYTECODE=1 LC_ALL=C.UTF-8
gdb=(gdb -nx -iex "add-auto-load-safe-path $tools/../share/mir14/gdb")

# debug PROGRAM COMMAND...: leaves what gdb said in $printed.
debug() {
    local command options=()
    for command in "${@:2}"; do
        options+=(-ex "$command")
    done
    printed=$("${gdb[@]}" -batch "${options[@]}" "$1" 2>&1) || fail "$printed"
    lacks Python "$printed"
}

# shows LINE...
shows() {
    for line; do
        holds "$line"$'\n' "$printed"$'\n'
    done
}

cat > values.hako <<'END'
enum Shape { Circle(radius), Empty }
box Link {
  name
  next
  birth(name) { me.name = name }
}
global visits = [1.0]
function main() {
  local text = "thé \"green\"\n" + 1
  local mixed = [7, -2.5, false, "short", null, [Shape.Circle(2), Shape.Empty]]
  local prices = %{"tea" => 3, "gone" => 0, 2.0 => [true], -1 => %{}}
  prices.delete("gone")
  local ring = new Link("first")
  ring.next = new Link("second")
  ring.next.next = ring
  local count = 0
  local bump = fn() { count += 5 }
  bump()
  local huge = []
  for i in 0..100000 { huge.push(i * 2) }
  local long = "ab".repeat(50000)
  local tree = []
  for _ in 0..60 { tree = [tree, tree, tree] }
  local failure = null
  { raise("ValueError", "no") } catch (e) { failure = e }
  local keys = numbered(40).keys(); local reuse = [new Link("x"), new Link("y"), %{}, "some other text " + 2]
  print("done")
}
function numbered(count) {
  local table = %{}
  for i in 0..count { table[i] = i }
  return table
}
END
mirc "$backend" -w -g -O0 values.hako -o values
# shellcheck disable=SC2016 # These are gdb's variables.
debug values 'break 27' run 'info locals' 'print $mir("ring.next.name")' \
    'print $mir("huge[99999]") + $mir("huge.length")' "print \$mir(\"prices['tea']\")" \
    'print $mir("prices[-1]")' 'print $mir("visits")' 'print $mir("mixed[1]") * 2' \
    'print $mir("ring.nxet")' 'print $mir("mixed[6]")' 'print $mir("nothing")' \
    'print $_streq($mir("ring.name"), "first")' 'generate-core-file core'
ring='ring = Link = {name = "first", next = Link = {name = "second", next = <cycle: Link>}}'
shows 'text = "thé \"green\"\n1"' "$ring" 'count = 5' \
    'mixed = ArrayBox(6) = {7, -2.5, false, "short", null, ArrayBox(2) = {Shape.Circle = {value = 2}, Shape.Empty}}' \
    'prices = MapBox(3) = {["tea"] = 3, [2.0] = ArrayBox(1) = {true}, [-1] = MapBox(0)}' \
    '37, 38, 39}' '> = {count = 5}' '396, 398...}' 'abab"... (100000 bytes)' \
    'failure = ErrorBox = {kind = "ValueError", message = "no", value = null}' \
    '1 = "second"' '2 = 299998' '3 = 3' '4 = MapBox(0)' '5 = ArrayBox(1) = {1.0}' '6 = -5' \
    'ring has no .nxet.' 'mixed has no [6].' "named 'nothing' here." '7 = 1'
holds 'huge = ArrayBox(100000) = {0, 2, 4,' "$printed"
holds 'tree = ArrayBox(3) = {ArrayBox(3) = {' "$printed"
((${#printed} < 40000)) || fail "gdb printed ${#printed} characters"
debug values 'core-file core' 'info locals'
shows "$ring"

# A front end unfolds a value step by step.
printed=$(printf '%s\n' -enable-pretty-printing '-break-insert values.hako:27' -exec-run \
    '-var-create v * ring' '-var-list-children v' '-var-list-children --all-values v.next' |
    "${gdb[@]}" --interpreter=mi values)
holds 'name="v.next.name",exp="name",numchild="0",value="\"second\""' "$printed"

# Only the optimiser makes records, tuples, and flat arrays and fields.
cat > optimised.hako <<'END'
enum Cell { Full(amount), Blank }
box Point {
  x
  y
  birth(x, y) { me.x = x; me.y = y }
}
static box Scene {
  rows
  cells
  settings
  open
  pair
}
function main(args) {
  local n = args.length()
  Scene.rows = [[new Point(n, 0.5), new Point(n + 1, 1.5)]]
  Scene.cells = [Cell.Full(n + 4), Cell.Blank]
  Scene.settings = %{"width" => n + 80, "a long name" => "x"}
  Scene.open = %{"b" => n, "a" => 2}
  Scene.open["key " + n] = 3
  for point in Scene.rows[n] { print(point.x + point.y) }
  for cell in Scene.cells { print(match cell { Full(amount) => amount, Blank => 0 }) }
  print(Scene.settings["a long name"] + Scene.settings["width"] + Scene.open["b"] + Scene.open)
  Scene.pair = [new Point(n, 2.5), "two"]
  print(Scene.pair[1] + Scene.pair[0].y)
  print(1 / n)
}
END
mirc "$backend" -w -g -O2 optimised.hako -o optimised
plan=$(mirc -w --emit=ssa optimised.hako)
holds "in-frame Point = alloc" "$plan"
holds "in-frame Cell::Full = alloc" "$plan"
holds "open: record" "$plan"
# shellcheck disable=SC2016
debug optimised 'catch uncaught' run 'print $mir("Scene.rows")' 'print $mir("Scene.cells")' \
    'print $mir("Scene.settings")' 'print $mir("Scene.open")' 'print $mir("Scene.rows[0][1].y")' \
    'print $mir("Scene.pair")'
shows 'Uncaught DivisionByZero: division by zero' $'26\t  print(1 / n)' \
    '{ArrayBox(2) = {Point = {x = 0, y = 0.5}, Point = {x = 1, y = 1.5}}}' \
    'ArrayBox(2) = {Cell.Full = {value = 4}, Cell.Blank}' \
    'MapBox(2) = {["width"] = 80, ["a long name"] = "x"}' \
    'MapBox(3) = {["b"] = 0, ["a"] = 2, ["key 0"] = 3}' '5 = 1.5' \
    'ArrayBox(2) = {Point = {x = 0, y = 2.5}, "two"}'

# The same function fails beneath a handler, in a worker whose error is caught, and then for good.
cat > errors.hako <<'END'
function check(items) {
  local doubled = items.map(fn(n) { n * 2 })
  if doubled.length() > 1 { raise("ValueError", "too many") }
}
function order(items) { check(items) }
function main(args) {
  order([1, 2]) catch (e) { Worker.start(order, [1, 2]).join() catch (e) { print("caught") } }
  if args.length() > 0 { fiber(fn() { order([5, 6]) }).resume(null) }
  order([3, 4])
}
using std.worker
END
mirc "$backend" -g -O0 errors.hako -o errors
# shellcheck disable=SC2016
debug errors 'catch uncaught' run backtrace 'info locals' 'print $error' continue
shows 'Uncaught ValueError: too many' 'doubled = ArrayBox(2) = {6, 8}' \
    'in order () at errors.hako:5' 'in main () at errors.hako:9' \
    'ErrorBox = {kind = "ValueError", message = "too many", value = null}' 'exited with code 01]'
equal 1 "$(grep -c Uncaught <<< "$printed")"
debug errors 'catch uncaught' 'run fiber' delete run
shows '  in check at errors.hako:3' 'in main () at errors.hako:8' 'exited with code 01]'
equal 1 "$(grep -c Uncaught <<< "$printed")"
