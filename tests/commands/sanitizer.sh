#!/bin/bash
# --sanitize=address checks generated code, and mirld follows the object's note.
# shellcheck source=tests/commands/common.sh
source "$(dirname "$0")/common.sh"

hello | sed 's/^  %written.*/  %beyond: i64 = load i64 %text offset 8\n  return %beyond\n^rest:/' > beyond.lir
mirc -O0 -c --sanitize=address beyond.lir
mirld beyond.o -o program
ends 1 "AddressSanitizer: global-buffer-overflow" ./program
ends 2 "cannot be linked with --static" mirld --static beyond.o

# Or a C++ plugin that is loaded later could not throw.
holds 'libstdc++.so' "$(readelf --dynamic program)"
