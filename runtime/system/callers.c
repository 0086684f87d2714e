// The call stack of an error that nothing can catch. Such an error never returns to its callers, so
// they test no status. They are found by their return addresses instead, in the call table that the
// back end wrote: docs/lir.md has its format.
#include "runtime/memory/object.h"

#include <execinfo.h>
#include <stdlib.h>

enum {
    RECORD_START, // These two are offsets from their own addresses.
    RECORD_END,
    RECORD_SITES,
};

enum {
    FIRST_DEPTH = 1 << 12,
    DEEPEST = 1 << 24, // More frames than the largest stack holds.
    DEPTH_GROWTH = 1 << 6,
    REMEMBERED_ADDRESSES = 251,
};

// A deep recursion has few return addresses, and each is searched for once.
typedef struct Search {
    const void *address;
    const int32_t *sites;
} Search;

static uintptr_t address_at(const int32_t *offset) {
    return (uintptr_t)offset + (uintptr_t)(intptr_t)*offset;
}

// The list ends with 0, and is empty for a call that has no record, such as one in the runtime.
static const int32_t *find_sites(const int32_t *record, uintptr_t return_address) {
    while (record[RECORD_START] != 0) {
        if (address_at(&record[RECORD_START]) < return_address &&
            return_address <= address_at(&record[RECORD_END]))
            return &record[RECORD_SITES];
        record += RECORD_SITES;
        while (*record++ != 0)
            continue;
    }
    return record;
}

// Gives as many as there is memory for. The caller frees them.
static void **find_return_addresses(int *count) {
    void **addresses = NULL;
    for (int depth = FIRST_DEPTH; depth <= DEEPEST; depth *= DEPTH_GROWTH) {
        void **larger = (void **)realloc((void *)addresses, (size_t)depth * sizeof *larger);
        if (!larger)
            break;
        addresses = larger;
        *count = backtrace(addresses, depth);
        if (*count < depth)
            break;
    }
    return addresses;
}

void mir14_error_trace_callers(Runtime *runtime, const int32_t *call_table) {
    Search searches[REMEMBERED_ADDRESSES] = {0};
    int count = 0;
    void **addresses = find_return_addresses(&count);
    for (int i = 0; i < count; i++) {
        uintptr_t address = (uintptr_t)addresses[i];
        Search *search = &searches[address % REMEMBERED_ADDRESSES];
        if (!search->sites || search->address != addresses[i])
            *search = (Search){addresses[i], find_sites(call_table, address)};
        for (const int32_t *site = search->sites; *site != 0; site++)
            mir14_error_trace(runtime, (uint64_t)*site);
    }
    free((void *)addresses);
}
