// The hash table is an array of buckets, about half full at most. A key goes in the first bucket
// with a free slot, from the one that its hash chooses on. Each slot has a one-byte mark with seven
// more bits of that hash, and a look-up compares a bucket's eight marks at once. So it nearly
// always reads one bucket and at most one entry, on a path that the processor predicts.
//
// Deleting a key leaves a hole among the entries, until the map is next rebuilt.
#include "runtime/values/draft.h"
#include "runtime/values/hash.h"
#include "runtime/values/number.h"
#include "runtime/values/values.h"

enum {
    SMALLEST_CAPACITY = 4,
    LARGEST_CAPACITY = 1 << 30,
    ENTRIES_PER_BUCKET = 4,
};

enum {
    MARK_EMPTY,
    MARK_DELETED, // Free, but a search must go on past its bucket.
    MARK_USED = 0x80,
};

// Long strings and floats are the only keys that can be equal with different payloads.
static inline bool is_long_string(Value key) {
    return key.tag == TAG_STRING && !string_is_short(key.payload);
}

static inline uint32_t hash_of(const Runtime *runtime, Value key) {
    return is_long_string(key) ? long_string_hash(runtime, string_as_long(key.payload))
                               : word_hash(runtime, key.payload);
}

// Makes a float with a whole value into that int, so that equal keys have equal bits.
static inline Value canonical(Value key) {
    double number = value_as_float(key);
    bool is_whole =
        key.tag == TAG_FLOAT && float_fits_int(number) && (double)(int64_t)number == number;
    return is_whole ? value_int((int64_t)number) : key;
}

static KeyForm form_of(Value key) {
    if (canonical(key).tag == key.tag) {
        return KEY_FORM_PLAIN;
    }
    return key.payload == value_float(-0.0).payload ? KEY_FORM_NEGATIVE_ZERO : KEY_FORM_FLOAT;
}

static Value key_of(const MapEntry *entry) {
    switch (entry->key_form) {
    case KEY_FORM_FLOAT:
        return value_float((double)(int64_t)entry->key);
    case KEY_FORM_NEGATIVE_ZERO:
        return value_float(-0.0);
    default:
        return (Value){entry->key_tag, entry->key};
    }
}

static Value value_of(const MapEntry *entry) {
    return (Value){entry->value_tag, entry->value};
}

// The top bits of a hash choose the bucket.
static inline MapBucket *first_bucket(const Map *map, uint32_t hash) {
    return &map->buckets[(uint64_t)hash * map->bucket_count >> 32];
}

static inline MapBucket *next_bucket(const Map *map, MapBucket *bucket) {
    return bucket + 1 == map->buckets + map->bucket_count ? map->buckets : bucket + 1;
}

static inline uint64_t mark_for(uint32_t hash) {
    return MARK_USED | (uint8_t)hash >> 1;
}

static inline void set_mark(MapBucket *bucket, size_t slot, uint64_t mark) {
    bucket->marks = (bucket->marks & ~(UINT64_C(0xff) << 8 * slot)) | mark << 8 * slot;
}

// No key has ever been passed on from such a bucket to the next.
static inline bool has_empty_slot(const MapBucket *bucket) {
    return match_byte(bucket->marks, MARK_EMPTY);
}

static ALWAYS_INLINE bool holds_key(const MapEntry *entry, Value key, uint32_t hash, bool is_long) {
    if (!is_long) {
        return entry->key == key.payload && entry->key_tag == key.tag;
    }
    if (entry->hash != hash || !is_long_string((Value){entry->key_tag, entry->key})) {
        return false;
    }
    const LongString *held = string_as_long(entry->key);
    const LongString *wanted = string_as_long(key.payload);
    return held == wanted || (held->length == wanted->length &&
                              long_bytes_equal(held->bytes, wanted->bytes, held->length));
}

static ALWAYS_INLINE MapEntry *probe(const Map *map, Value key, uint32_t hash, bool is_long) {
    if (map->size == 0) {
        return NULL;
    }
    for (MapBucket *bucket = first_bucket(map, hash);; bucket = next_bucket(map, bucket)) {
        for (uint64_t matches = match_byte(bucket->marks, mark_for(hash)); matches;
             matches &= matches - 1) {
            MapEntry *entry = &map->entries[bucket->numbers[first_match(matches)]];
            if (LIKELY(holds_key(entry, key, hash, is_long))) {
                return entry;
            }
        }
        if (LIKELY(has_empty_slot(bucket))) {
            return NULL;
        }
    }
}

void *mir14_map_find_word(Runtime *runtime, Map *map, Value key) {
    return probe(map, key, word_hash(runtime, key.payload), false);
}

static OUT_OF_LINE MapEntry *find_long_string(const Runtime *runtime, Map *map, StringWord key) {
    return probe(map, value_string(key), long_string_hash(runtime, string_as_long(key)), true);
}

void *mir14_map_find(Runtime *runtime, Map *map, Value key) {
    if (is_long_string(key)) {
        return find_long_string(runtime, map, key.payload);
    }
    return mir14_map_find_word(runtime, map, UNLIKELY(key.tag == TAG_FLOAT) ? canonical(key) : key);
}

// Gives an entry the first free slot on its way.
static inline void place_entry(const Map *map, uint32_t number) {
    uint32_t hash = map->entries[number].hash;
    MapBucket *bucket = first_bucket(map, hash);
    uint64_t free_slots;
    while (UNLIKELY(!(free_slots = ~bucket->marks & MARK_USED * every_byte))) {
        bucket = next_bucket(map, bucket);
    }
    bucket->numbers[first_match(free_slots)] = number;
    set_mark(bucket, first_match(free_slots), mark_for(hash));
}

static void close_holes(Map *map) {
    uint32_t kept = 0;
    for (uint32_t index = 0; index < map->used; index++) {
        if (map->entries[index].key_tag != TAG_DELETED) {
            map->entries[kept++] = map->entries[index];
        }
    }
    map->used = kept;
}

void mir14_map_resize(Runtime *runtime, Map *map, uint64_t capacity) {
    // One entry too many is not worth another bucket.
    uint64_t bucket_count = 1 + (capacity > 1 ? capacity - 2 : 0) / ENTRIES_PER_BUCKET;
    uint64_t buckets_size = bucket_count * sizeof(MapBucket);
    map->entries =
        mir14_block_resize(runtime, map->entries, capacity * sizeof(MapEntry) + buckets_size);
    map->buckets = memset(map->entries + capacity, MARK_EMPTY, buckets_size);
    map->capacity = (uint32_t)capacity;
    map->bucket_count = (uint32_t)bucket_count;
    for (uint32_t number = 0; number < map->size; number++) {
        place_entry(map, number);
    }
}

// Closes the holes, and leaves room for at least half as many entries again.
static OUT_OF_LINE void rebuild(Runtime *runtime, Map *map) {
    uint64_t capacity = SMALLEST_CAPACITY;
    while (capacity <= map->size + map->size / 2) {
        capacity *= 2;
    }
    if (capacity > LARGEST_CAPACITY) {
        mir14_leave(runtime, ENDING_MEMORY);
    }
    if (map->size < map->used) {
        object_end_listings(runtime, &map->header);
        close_holes(map);
    }
    mir14_map_resize(runtime, map, capacity);
}

Map *mir14_map_new(Runtime *runtime) {
    heap_check_budget(runtime);
    Map *map = (Map *)object_new(runtime, CLASS_MAP, sizeof *map);
    *map = (Map){.header = map->header};
    return map;
}

int64_t mir14_map_size(UNUSED Runtime *runtime, Map *map) {
    return map->size;
}

uint64_t mir14_map_is_empty(UNUSED Runtime *runtime, Map *map) {
    return map->size == 0;
}

uint64_t mir14_map_has(Runtime *runtime, Map *map, Value key) {
    return mir14_map_find(runtime, map, key) != NULL;
}

Value mir14_map_get(Runtime *runtime, Map *map, Value key) {
    const MapEntry *entry = mir14_map_find(runtime, map, key);
    return entry ? value_retain(value_of(entry)) : value_null();
}

void mir14_map_insert(Runtime *runtime, Map *map, Value key, Value value) {
    if (key.tag == TAG_FLOAT && __builtin_isnan(value_as_float(key))) {
        mir14_raise(runtime, "ValueError", "NaN cannot be a key");
        return;
    }
    if (map->used == map->capacity) {
        rebuild(runtime, map);
    }
    Value stored = canonical(value_retain(key));
    map->entries[map->used] = (MapEntry){
        .key = stored.payload,
        .value = value_retain(value).payload,
        .hash = hash_of(runtime, stored),
        .key_tag = (uint8_t)stored.tag,
        .value_tag = (uint8_t)value.tag,
        .key_form = (uint8_t)form_of(key),
    };
    map->size++;
    place_entry(map, map->used++);
}

void mir14_map_set(Runtime *runtime, Map *map, Value key, Value value) {
    MapEntry *entry = mir14_map_find(runtime, map, key);
    if (!entry) {
        mir14_map_insert(runtime, map, key, value);
        return;
    }
    if (UNLIKELY(map->header.flags & OBJECT_IN_LISTING)) {
        mir14_listings_save_value(runtime, map, entry);
    }
    Value old = value_of(entry);
    entry->value = value_retain(value).payload;
    entry->value_tag = (uint8_t)value.tag;
    value_release(runtime, old);
}

static void vacate_slot(const Map *map, const MapEntry *entry) {
    for (MapBucket *bucket = first_bucket(map, entry->hash);; bucket = next_bucket(map, bucket)) {
        for (uint64_t matches = match_byte(bucket->marks, mark_for(entry->hash)); matches;
             matches &= matches - 1) {
            size_t slot = first_match(matches);
            if (&map->entries[bucket->numbers[slot]] == entry) {
                set_mark(bucket, slot, has_empty_slot(bucket) ? MARK_EMPTY : MARK_DELETED);
                return;
            }
        }
    }
}

static void release_entry(Runtime *runtime, const MapEntry *entry) {
    value_release(runtime, key_of(entry));
    value_release(runtime, value_of(entry));
}

uint64_t mir14_map_delete(Runtime *runtime, Map *map, Value key) {
    MapEntry *entry = mir14_map_find(runtime, map, key);
    if (!entry) {
        return false;
    }
    if (UNLIKELY(map->header.flags & OBJECT_IN_LISTING)) {
        mir14_listings_save_entry(runtime, map, entry);
    }
    MapEntry deleted = *entry;
    vacate_slot(map, entry);
    *entry = (MapEntry){.key_tag = TAG_DELETED};
    map->size--;
    if (map->size < map->capacity / 8) {
        rebuild(runtime, map);
    }
    release_entry(runtime, &deleted);
    return true;
}

void mir14_map_clear(Runtime *runtime, Map *map) {
    object_end_listings(runtime, &map->header);
    Map old = *map;
    *map = (Map){.header = old.header};
    for (uint32_t index = 0; index < old.used; index++) {
        if (old.entries[index].key_tag != TAG_DELETED) {
            release_entry(runtime, &old.entries[index]);
        }
    }
    mir14_block_free(runtime, old.entries);
}

bool mir14_map_next(const Map *map, uint64_t *cursor, Value *key, Value *value) {
    while (*cursor < map->used) {
        const MapEntry *entry = &map->entries[(*cursor)++];
        if (entry->key_tag != TAG_DELETED) {
            *key = key_of(entry);
            *value = value_of(entry);
            return true;
        }
    }
    return false;
}

// Returns the position after a run of holes, which an entry must follow. The first hole remembers
// it, so that a map that serves as a queue does not pass over the same holes again and again.
static uint32_t skip_holes(const Map *map, uint32_t first) {
    uint32_t position = first;
    while (map->entries[position].key_tag == TAG_DELETED) {
        uint32_t known = map->entries[position].skip_to;
        position = known ? known : position + 1;
    }
    map->entries[first].skip_to = position;
    return position;
}

void mir14_map_list(const Map *map, uint32_t *cursor, bool lists_keys, Array *list,
                    uint64_t count) {
    uint32_t position = *cursor;
    for (uint64_t index = list->length; index < list->length + count; index++) {
        if (map->entries[position].key_tag == TAG_DELETED) {
            position = skip_holes(map, position);
        }
        const MapEntry *entry = &map->entries[position++];
        array_store(list, index, value_retain(lists_keys ? key_of(entry) : value_of(entry)));
    }
    list->length += count;
    *cursor = position;
}

Array *mir14_map_keys(Runtime *runtime, Map *map) {
    return mir14_listing_new(runtime, map, true);
}

Array *mir14_map_values(Runtime *runtime, Map *map) {
    return mir14_listing_new(runtime, map, false);
}
