// Merges the ELF objects of a module's parts into one, as `ld -r` would. The target's linker is not
// used, because making an object needs none of the target's tools.
#pragma once

#include "support/text.h"

// The objects must be LLVM's own for one target, without section groups. Sections of one name are
// joined in order. Hidden symbols, by which the parts refer to each other, become local.
Text merge_objects(Arena *arena, const Text *objects, size_t count);
