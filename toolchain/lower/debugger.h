// What toolchain/gdb needs to know of a program that was built with -g: its boxes' fields, which
// arrays are flat, where errors are handled, and the sites of call stacks.
//
// The constant holds the address of an executable's Runtime, a length, and that many bytes of
// items. An item is `LENGTH:TEXT`. A record is a run of items, of which the first names its kind.
#pragma once

#include "lower/body.h"

// Gives a symbol whose name starts with `mir14_layouts`. `library` is NULL for an executable. No
// site may be numbered after this.
LirSymbol *describe_for_debugger(Lowering *lowering, const char *library);
