#!/bin/bash
# The runtime's version changes with its contract, but not with a comment there.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/../commands/common.sh"

cp -R "$tests/../runtime" .
cat > CMakeLists.txt << END
cmake_minimum_required(VERSION 3.22)
project(Mir14 LANGUAGES NONE)
include([[$tests/../cmake/RuntimeVersion.cmake]])
file(WRITE version \${MIR14_RUNTIME_VERSION})
END
quietly cmake -B build -G Ninja
first=$(cat version)
echo 'print(1)' > program.hako
holds "note \"runtime $first\"" "$(mirc --emit=lir program.hako)"

# after_adding LINE: the version, once an ordinary build has seen the change.
after_adding() {
    echo "$1" >> runtime/contract/layout.h
    touch -d '1 minute ago' build/build.ninja
    quietly cmake --build build
    cat version
}
equal "$first" "$(after_adding '  // A remark.')"
second=$(after_adding 'enum { ANOTHER_OFFSET = 8 };')
[[ $second != "$first" ]] || fail "the version is still $first"
