#!/bin/bash
# Installs Mir14, then moves it to where the other tests use it: BUILD CONFIGURATION PREFIX.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

quietly cmake --install "$1" --config "$2" --prefix "$scratch/first place"
package=$(find "first place/share/mir14/cmake" -type f -exec cat {} +)
lacks "$1" "$package"
lacks "$MIR14_SOURCE" "$package"
rm -rf "$3"
mv "first place" "$3"
quietly "$3/bin/mirls" --version
quietly ls "$3"/share/mir14/highlighting/{vim/syntax/nyash.vim,textmate/syntaxes/nyash.tmLanguage.json}
