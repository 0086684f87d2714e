// Shorthand for building results.
#pragma once

#include <mir14/plugin.h>

static inline void put(mir14_context *context, mir14_value map, const char *key, mir14_value item) {
    mir14_set_entry(context, map, mir14_new_cstring(context, key), item);
}
