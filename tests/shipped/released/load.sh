#!/bin/bash
# load.sh BIN PLUGIN...: each plugin still has every box and function of its released interface,
# which the loader checks before a program starts.
here=$(dirname "$0")
# shellcheck source=tests/runner/checks.sh
source "$here/../../runner/checks.sh"

for plugin in "${@:2}"; do
    printf 'using "%s.mir"\nprint("loaded")\n' "$plugin" > "$scratch/main.hako"
    prints loaded "$1/mirvm" -I "$here" "$scratch/main.hako"
done
