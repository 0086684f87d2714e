// Listings: the arrays that keys() and values() give. One is a snapshot of its map, yet is made in
// constant time, because it copies the entries only as far as it is read.
//
// An unfinished listing is an ordinary array of the entries so far, and a record in the Runtime of
// those still to come. Before the map changes or drops one of those, the listing copies it. It does
// not keep the map alive, so every box is freed just when it would be after a full copy.
//
// Array.length counts only what has been copied. So code that reads an array's members directly
// calls array_finish() first, unless the engine has; see runtime/contract/listing.h.
#pragma once

#include "runtime/memory/cells.h"

Array *mir14_listing_new(Runtime *runtime, Map *map, bool lists_keys);

// Makes the map's listings copy an entry that is about to be deleted.
void mir14_listings_save_entry(Runtime *runtime, const Map *map, const MapEntry *entry);

// Copies as far as the index, if the array is an unfinished listing.
static inline void array_reach(Runtime *runtime, Array *array, uint64_t index) {
    if (array->header.flags & OBJECT_IN_LISTING) {
        runtime->reach_listing(runtime, array, index);
    }
}

static inline Array *array_finish(Runtime *runtime, Array *array) {
    array_reach(runtime, array, UINT64_MAX);
    return array;
}
