#!/usr/bin/env bash
# The ownership verifiers accept the real compiler's work, and abort on each kind of fault.
# shellcheck source=tests/runner/checks.sh
. "$(dirname "$0")/../runner/checks.sh"
compiler=$1
program=$2
ulimit -c 0

catches() {
    ends 134 "$2" "$compiler" "$1" "$program"
}

quietly "$compiler" none "$program"
catches dropped-retain "a count that is not held is released or handed on"
catches doubled-release "a count that is not held is released or handed on"
catches leak-on-error "a value is never released"
catches borrow-across-store "is used after a store that may free it"
catches forgotten-lender "does not keep its owner alive"
