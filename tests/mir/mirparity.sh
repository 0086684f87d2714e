#!/bin/bash
# mirparity finds each kind of difference, and no false one.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

cat >same.mir <<'MIR'
func main(%args) {
  %seen = call std_file_exists("left behind")
  call std_write_file("left behind", "")
  call print(%seen)
  %input = call std_read_all()
  call std_write(%input)
  %first = arrayget %args, 0
  call print(%first)
  call raise("Last", "word")
  ret
}
MIR
for engine in vm aot jit; do
    ends 0 "vm and $engine agree: 14 bytes of output" mirparity --rhs=$engine same.mir -- -x <<<"text"
done
echo "a file" >input
ends 0 "16 bytes of output" mirparity --lhs=jit -O0 --input=input same.mir -- -x
[[ ! -e "left behind" ]] || fail "the program ran in this folder"

ends 2 "--lhs takes vm, aot, jit or tmd, not 'fast'" mirparity --lhs=fast same.mir
echo 'func main() { ret %x }' >broken.mir
ends 1 "broken.mir:1:19: error" mirparity --rhs=vm broken.mir

# differing INSTRUCTION: a program that runs it on the first engine only.
differing() {
    rm -f mark
    cat >differs.mir <<MIR
func main(%args) {
  call print("the same")
  %mark = arrayget %args, 0
  %is_second = call std_file_exists(%mark)
  call std_write_file(%mark, "")
  branch %is_second, done, first
first:
  $1
  jump done
done:
  ret
}
extern abort()
MIR
    mirparity --rhs=vm differs.mir -- "$PWD/mark" </dev/null
}
ends 1 'standard output differs on line 2
   vm: "more\t\n"
   vm: nothing more' differing 'call print("more\t")'
ends 1 'standard error differs on line 1' differing 'call raise("Only", "here")'
ends 1 'the exit status differs
   vm: exit 4
   vm: exit 0' differing 'call exit(4)'
ulimit -c 0
ends 1 'vm: Aborted' differing 'call abort()'
