#!/bin/bash
# The starter's whole life, from a copy to a shipped archive: GENERATOR.
# shellcheck source=tests/cmake/common.sh
source "$(dirname "$0")/common.sh"

cp -R "$MIR14_PREFIX/share/mir14/starter" "my project"
echo 'include(CPack)' >>"my project/CMakeLists.txt"
# As an editor on Windows would save it.
sed -i '1d; 2s/^/\xef\xbb\xbf/; s/$/\r/' "my project/counter.mir"
expected=$(cat "my project/expected.txt")
quietly cmake -S "my project" -B build -G "$1" -DCMAKE_PREFIX_PATH="$MIR14_PREFIX" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS="-Wall -Wextra -Wpedantic -Werror"
quietly cmake --build build --config Release
quietly ctest --test-dir build -C Release --no-tests=error --output-on-failure
builds_nothing build --config Release

if [ "$1" = "Ninja Multi-Config" ]; then
    quietly cmake --build build --config Debug
    quietly ctest --test-dir build -C Debug --no-tests=error --output-on-failure
    holds main.mir "$(readelf --debug-dump=line build/Debug/starter)"
    builds_nothing build --config Release
fi

# The program knows of its interface only through the depfile.
sed -i 's/add(by: int)/add(amount: int)/' "my project/counter.mir"
quietly cmake --build build --config Release
said "Building MIR object starter"
builds_nothing build --config Release

quietly cpack --config build/CPackConfig.cmake -C Release -G TGZ -B "$scratch/packed"
rm -rf build "my project"
mkdir shipped
tar -xf packed/*.tar.gz -C shipped --strip-components=1
prints "$expected" shipped/bin/starter
for need in RUNPATH RPATH LLVM mir14; do
    lacks $need "$(readelf -d shipped/bin/starter)"
done
