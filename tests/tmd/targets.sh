# shellcheck shell=bash
# Sourced by the tests that run on each described machine, whose second argument is its name.
# shellcheck source=tests/commands/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../commands/common.sh"

architecture=$2
triple=$architecture-linux-gnu
compiler=cc
emulator=()
if [[ $architecture != "$(uname -m)" ]]; then
    compiler=$triple-gcc
    emulator=("qemu-$architecture" -L "/usr/$triple")
    needs "$compiler" "${emulator[0]}"
fi

# compile FLAG... SOURCE: makes program.o.
compile() {
    mirc --target="$triple" --backend=tmd -c -o program.o "$@"
}

# run OBJECT...: links program.o with them, to be position-independent, and runs it.
run() {
    "$compiler" -pie -Wl,-z,text,--fatal-warnings program.o "$@" -lm -o program
    "${emulator[@]}" ./program
}
