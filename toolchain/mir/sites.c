#include "mir/sites.h"

#include <string.h>

static uint32_t name_offset(Arena *arena, Sites *sites, const char *name) {
    // The table holds the offset plus one, as it cannot hold 0.
    uintptr_t entry = (uintptr_t)table_get(&sites->name_offsets, text_of(name));
    if (entry == 0) {
        entry = sites->names.count + 1;
        table_set(arena, &sites->name_offsets, text_of(name), (void *)entry);
        for (size_t i = 0, size = strlen(name) + 1; i < size; i++)
            VECTOR_PUSH(arena, &sites->names, name[i]);
    }
    return (uint32_t)entry - 1;
}

uint32_t mir_site(Arena *arena, Sites *sites, const MirFunction *function, Location location) {
    if (function->is_dispatcher)
        return 0;
    uint32_t position = location.line % SITE_RANGE_LINES;
    uint32_t first_line = location.line - position;
    uintptr_t key[] = {(uintptr_t)function, (uintptr_t)location.source, first_line};
    uintptr_t number = (uintptr_t)table_get(&sites->range_numbers, TABLE_KEY(key));
    if (number == 0) {
        SiteRange range = {name_offset(arena, sites, function->name), .first_line = first_line};
        range.file = name_offset(arena, sites, location.source ? location.source->path : "");
        VECTOR_PUSH(arena, &sites->ranges, range);
        number = sites->ranges.count;
        table_set(arena, &sites->range_numbers, TABLE_KEY(key), (void *)number);
    }
    return (uint32_t)number * SITE_RANGE_LINES + position;
}
