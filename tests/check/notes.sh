#!/bin/bash
# Where warnings point, what their notes say, and who prints them.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

# The lines of the messages, without the excerpts.
messages() {
    mirc --check "$@" 2>&1 | grep -E ': (warning|note|error): '
}

cat > flow.hako <<'EOF'
box Order { birth(count) { me.count = count } }
function shout(text) {
  return text.toUpper()
}
local order = new Order(3)
print("start")
print(shout(order.count))
EOF
equal "flow.hako:3:15: warning: int has no method 'toUpper' [-Wmissing-member]
flow.hako:7:7: note: the int is passed here
flow.hako:1:31: note: the int is stored here" "$(messages flow.hako)"

# Every way to compile prints the same, and the ways to run print none.
for level in -O0 -O2; do
    equal "$(messages flow.hako)" "$(mirc -c "$level" flow.hako 2>&1 | grep '^flow')"
done
prints "" mirc --check -w flow.hako
prints "" mirc --check -Wno-missing-member flow.hako
ends 1 "[-Werror=missing-member]" mirc -Werror flow.hako -o flow
[[ ! -e flow ]] || fail "-Werror left a program"
for runner in mirvm "mirc --run"; do
    # shellcheck disable=SC2086
    ends 1 "TypeError" $runner flow.hako
    lacks warning "$printed"
done

# Checking leaves no trace in the program.
echo 'local n: Integer = 1  for i in 0..3 { n = n + i }  print(n)' > typed.hako
equal "$(mirc -O0 -w --emit=lir typed.hako)" "$(mirc -O0 --emit=lir typed.hako)"

cat > front.mir <<'EOF'
func main() {
  loc "main.py" 3:9
  %count = const 1
  loc "main.py" 7
  %text = boxcall %count.toUpper()
  ret
}
EOF
equal "main.py:7:1: warning: int has no method 'toUpper' [-Wmissing-member]
main.py:3:9: note: the int comes from here" "$(messages front.mir)"

cat > null.hako <<'EOF'
function find(words) {
  for word in words { if word == "a" { return word } }
}
function main(args) {
  local found = find(args)
  if found != null { print(found.length()) }
  print(found.length())
  print(args[0].length())
}
EOF
prints "" mirc --check -Wall null.hako
equal "null.hako:7:15: warning: this fails if the value is null [-Wmaybe-null]
null.hako:1:22: note: the null comes from here" "$(messages -Wmaybe-null null.hako)"
