# shellcheck shell=bash
# Sourced by the tests whose second argument is another machine, or absent for this one.
# shellcheck source=tests/commands/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../commands/common.sh"

machine=${2:-}
compiler=cc
target=()
emulator=()
if [[ $machine ]]; then
    compiler=$machine-linux-gnu-gcc
    target=("--target=$machine-linux-gnu")
    emulator=("qemu-$machine" -L "/usr/$machine-linux-gnu")
    needs "$compiler" "qemu-$machine"
fi

# runs EXPECTED SOURCE... [FLAG...]: compiled for the machine, the program prints that.
runs() {
    mirc "${target[@]}" ${machine:+--static} "${@:2}" -o program
    prints "$1" "${emulator[@]}" ./program
}

# compile_c ARGUMENT...
compile_c() {
    "$compiler" -w "$@"
}
