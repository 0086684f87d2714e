#!/bin/bash
# The archive that CPack makes of Mir14 compiles a program: BUILD CONFIGURATION.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

quietly cpack --config "$1/CPackConfig.cmake" -C "$2" -B "$scratch/packed"
mkdir unpacked
tar -xf packed/mir14-*.tar.gz -C unpacked --strip-components=1
echo 'print(new MathBox().sqrt(81))' >main.hako
quietly unpacked/bin/mirc main.hako -o main
prints 9 ./main
