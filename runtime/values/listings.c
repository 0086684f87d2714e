#include "runtime/values/listings.h"

#include "runtime/values/values.h"

enum {
    // Once a reader has come this fraction of the way, the rest is copied in one go.
    READ_AHEAD = 16,
    LARGEST_EAGER_MAP = 2 * READ_AHEAD,
};

static Listing *end_of_listings(Runtime *runtime) {
    return runtime->listings + runtime->listing_count;
}

// The array must be an unfinished listing.
static Listing *listing_of(Runtime *runtime, const Array *array) {
    Listing *listing = runtime->listings;
    while (listing->array != array) {
        listing++;
    }
    return listing;
}

// The later records move down, so a loop that may call this goes from the last to the first.
static void forget(Runtime *runtime, Listing *listing) {
    listing->array->header.flags &= (uint16_t)~OBJECT_IN_LISTING;
    listing->map->header.flags &= (uint16_t)~OBJECT_IN_LISTING;
    runtime->listing_count--;
    memmove(listing, listing + 1, (size_t)(end_of_listings(runtime) - listing) * sizeof *listing);
    for (Listing *other = runtime->listings; other < end_of_listings(runtime); other++) {
        other->map->header.flags |= OBJECT_IN_LISTING;
    }
}

static void copy_entries(Runtime *runtime, Listing *listing, uint64_t count) {
    mir14_array_grow(runtime, listing->array, count);
    mir14_map_list(listing->map, &listing->cursor, listing->lists_keys, listing->array, count);
    listing->remaining -= (uint32_t)count;
}

static void advance(Runtime *runtime, Listing *listing, uint64_t count) {
    copy_entries(runtime, listing, count);
    if (listing->remaining == 0) {
        forget(runtime, listing);
    }
}

static void finish(Runtime *runtime, Listing *listing) {
    advance(runtime, listing, listing->remaining);
}

// As Runtime.end_listings.
static void end_listings(Runtime *runtime, const Object *object) {
    for (Listing *listing = end_of_listings(runtime); listing-- > runtime->listings;) {
        if (object == &listing->array->header) {
            forget(runtime, listing);
        } else if (!object || object == &listing->map->header) {
            finish(runtime, listing);
        }
    }
}

Array *mir14_listing_new(Runtime *runtime, Map *map, bool lists_keys) {
    Array *array = mir14_array_new(runtime, STORAGE_TAGGED);
    Listing listing = {array, map, .end = map->used, .remaining = map->size,
                       .lists_keys = lists_keys};
    if (map->size <= LARGEST_EAGER_MAP) {
        copy_entries(runtime, &listing, map->size);
        return array;
    }
    if (runtime->listing_count == LISTING_LIMIT) {
        finish(runtime, runtime->listings);
    }
    runtime->listings[runtime->listing_count++] = listing;
    runtime->end_listings = end_listings;
    runtime->reach_listing = mir14_listing_reach;
    array->header.flags |= OBJECT_IN_LISTING;
    map->header.flags |= OBJECT_IN_LISTING;
    return array;
}

int64_t mir14_listing_length(Runtime *runtime, Array *array) {
    return (int64_t)(array->length + listing_of(runtime, array)->remaining);
}

void mir14_listing_reach(Runtime *runtime, Array *array, uint64_t index) {
    if (index < array->length) {
        return;
    }
    Listing *listing = listing_of(runtime, array);
    if (index >= (array->length + listing->remaining) / READ_AHEAD) {
        finish(runtime, listing);
    } else {
        advance(runtime, listing, 2 * index + 1 - array->length);
    }
}

static void save(Runtime *runtime, const Map *map, const MapEntry *entry, bool saves_key) {
    uint64_t position = (uint64_t)(entry - map->entries);
    for (Listing *listing = end_of_listings(runtime); listing-- > runtime->listings;) {
        if (listing->map != map || (listing->lists_keys && !saves_key) ||
            position < listing->cursor || position >= listing->end) {
            continue;
        }
        while (listing->cursor <= position) {
            copy_entries(runtime, listing, 1);
        }
        if (listing->remaining == 0) {
            forget(runtime, listing);
        }
    }
}

void mir14_listings_save_entry(Runtime *runtime, const Map *map, const MapEntry *entry) {
    save(runtime, map, entry, true);
}

void mir14_listings_save_value(Runtime *runtime, const Map *map, const void *entry) {
    save(runtime, map, entry, false);
}
