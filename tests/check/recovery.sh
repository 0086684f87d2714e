#!/bin/bash
# One run reports every independent error, and nothing that only follows from another.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

# reports FILE, with its text on standard input: the lines marked `//!` get one message each.
reports() {
    cat > "$1"
    ends 1 ": error: " mirc --check "$1"
    equal "$(grep -n '//!' "$1" | cut -d : -f 1 | xargs)" \
        "$(grep -E ': (error|warning): ' <<< "$printed" | cut -d : -f 2 | xargs)"
}

reports statements.hako <<'EOF'
box Cart {
  total = 0
  add(price) {
    local doubled = price +* 2 //!
    me.total = me.totl + doubled //!
    if (doubled price) { //!
      print(nowhere) //!
    }
  }
  broken(a, b = ) { return 1 } //!
  other() { return me.broken(1) + 1 }
  third() { return 12ab } //!
}
function pick(a) {
  return match a {
    1 => 2
    Unknown(z) => z //!
    3 -> 4 //!
  }
}
function main() {
  local cart = new Cart(1) //!
  local cart = 2 //!
  pick() //!
  break //!
  local lost = missing() //!
  print(lost.anything - 1)
  print("a".lenght()) //!
  undeclared = 1 //!
  print(undeclared + 1)
}
EOF

reports brackets.hako <<'EOF'
function first(a) {
  if a > 1 { //!
    print(1)
  return a
}
function second() {
  print(first(1) //!
  local b = 2
  return b + nowhere //!
}
EOF

reports spare.hako <<'EOF'
function first(a) {
    print(a)
  } //!
  return a
}
print(nowhere) //!
EOF

reports quote.hako <<'EOF'
function greet(name) {
  if name == "Ida { //!
    print("hello")
  }
  print("bye " + nmae) //!
}
EOF

reports imports.hako <<'EOF'
using "absent.hako" //!
print(new FromThere().method(alsoFromThere()))
const LIMIT = 1
LIMIT = 2 //!
EOF

reports declarations.hako <<'EOF'
function twice() {}
function twice() {} //!
function odd(a b c: ) { return a } //!
enum Light { Red, Green }
twice()
odd(1)
print(match Light::Red { Red => 1 }) //!
EOF

reports keywords.hako <<'EOF'
fucntion add(a, b) { //!
  return a + b
}
def twice(a) { return add(a, a) } //!
class Point { //!
  x = 1
}
function main() {
  let n = twice(new Point().x) //!
  print(n + nowhere) //!
}
EOF

reports dot.hako <<'EOF'
function main(args) {
  args.
  if args.length() == 1 { print(1) } //!
  print(nowhere) //!
}
EOF

reports bodies.mir <<'EOF'
func f(%a) {
  %b = binop ad %a, 1 //!
  %c = binop add %b 1 //!
  ret %c
}
func g() { bad } //!
func h(%x: Unknown) { //!
  call prnt(%x) //!
  %y = call f() //!
  ret %z //!
}
func k() {
  jump nowhere //!
}
func main() {
  %r = call g()
  %s = binop sub %r, 1
  ret
}
EOF

reports declarations.mir <<'EOF'
box Point { x y } //!
box { //!
  ret
}
func main() {
  %p = call new Point()
  call f( //!
  ret
}
EOF

reports heads.mir <<'EOF'
func broken(%a %b) { //!
  ret %a
}
static box Lost { x y } //!
func Lost.size(%me) { ret 1 }
func Kept.twice(%me, ) { ret 2 } //!
box Kept { }
func main() {
  %a = call broken(1, 2)
  %b = boxcall Lost.size()
  %k = call new Kept()
  %c = boxcall %k.twice()
  call prnt(%a) //!
  ret %z //!
}
EOF

reports elif.hako <<'EOF'
function main(args) {
  if args.length() == 1 {
    print(1)
  } elif args.length() == 2 { //!
    print(2)
  } elif (args.length() == 3) { //!
    print(nowhere) //!
  } else {
    print(3)
  }
}
EOF

# Text that ends anywhere gives errors or none, and never ends the tool.
source=$tests/check/mistakes/slips.hako
for ((length = 7; length < $(wc -c < "$source"); length += 37)); do
    head -c "$length" "$source" > cut.hako
    status=0
    mirc --check cut.hako 2> /dev/null || status=$?
    ((status <= 1)) || fail "status $status after $length bytes"
done
