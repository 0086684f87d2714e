// The table of slots is probed linearly, and is at most half full. Deleting a key closes the gap
// among the slots, but leaves a hole among the entries until the map is next rebuilt.
//
// A map starts with a hash that is cheap and ideal for consecutive ints. As soon as keys crowd
// together under it, the map is "scrambled": it changes for good to a hash with a random seed. So
// no choice of keys makes it slow, and the order of its entries never depends on either hash.
#include "runtime/values/draft.h"
#include "runtime/values/hash.h"
#include "runtime/values/number.h"
#include "runtime/values/values.h"

enum {
    SMALLEST_CAPACITY = 4,
    LARGEST_CAPACITY = 1 << 30,
    CROWD_SIZE = 8, // So many aligned slots, all in use, make a map scramble its keys.
};

// Long strings and floats are the only keys that can be equal with different payloads.
static inline bool is_long_string(Value key) {
    return key.tag == TAG_STRING && !string_is_short(key.payload);
}

static inline uint32_t hash_of(const Runtime *runtime, const Map *map, Value key) {
    if (is_long_string(key)) {
        return long_string_hash(runtime, string_as_long(key.payload));
    }
    return map->is_scrambled ? seeded_hash(runtime, key.payload) : plain_hash(key.payload);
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

static inline uint32_t slot_mask(const Map *map) {
    return 2 * map->capacity - 1;
}

static inline uint32_t next_slot(const Map *map, uint32_t slot) {
    return (slot + 1) & slot_mask(map);
}

// A slot holds an entry's number plus one, and above that the bits of its hash that do not choose
// the slot. So passing over another key seldom needs a look at its entry.
static inline uint32_t fingerprint(const Map *map, uint32_t hash) {
    return hash * 2 * map->capacity;
}

static inline MapEntry *entry_in(const Map *map, uint32_t slot) {
    return &map->entries[(map->slots[slot] & slot_mask(map)) - 1];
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

// Programs often test a key, read it and then write it, so the last entry found is tried first.
static ALWAYS_INLINE MapEntry *probe(Map *map, Value key, uint32_t hash, bool is_long) {
    if (map->last && holds_key(map->last, key, hash, is_long)) {
        return map->last;
    }
    if (map->size == 0) {
        return NULL;
    }
    for (uint32_t slot = hash >> map->shift; map->slots[slot]; slot = next_slot(map, slot)) {
        MapEntry *entry = entry_in(map, slot);
        if ((map->slots[slot] ^ fingerprint(map, hash)) <= slot_mask(map) &&
            holds_key(entry, key, hash, is_long)) {
            map->last = entry;
            return entry;
        }
    }
    return NULL;
}

// For floats and long strings. The key is passed as two words because, given a Value, gcc would
// make the callers spill it on their fast paths too.
static OUT_OF_LINE MapEntry *find_slowly(const Runtime *runtime, Map *map, uint64_t tag,
                                         uint64_t payload) {
    Value key = {tag, payload};
    if (is_long_string(key)) {
        return probe(map, key, hash_of(runtime, map, key), true);
    }
    key = canonical(key);
    return probe(map, key, hash_of(runtime, map, key), false);
}

static ALWAYS_INLINE MapEntry *find(const Runtime *runtime, Map *map, Value key) {
    if (key.tag == TAG_FLOAT || is_long_string(key)) {
        return find_slowly(runtime, map, key.tag, key.payload);
    }
    return probe(map, key, hash_of(runtime, map, key), false);
}

static inline bool is_crowded(const Map *map, uint32_t slot) {
    const uint32_t *group = map->slots + (slot - slot % CROWD_SIZE);
    bool is_full = true;
#pragma GCC unroll 8
    for (size_t index = 0; index < CROWD_SIZE; index++) {
        is_full &= group[index] != 0;
    }
    return is_full;
}

// Gives an entry a slot. Returns false if the map must now be scrambled.
static inline bool place_entry(Map *map, uint32_t number) {
    uint32_t hash = map->entries[number].hash;
    uint32_t slot = hash >> map->shift;
    while (map->slots[slot]) {
        slot = next_slot(map, slot);
    }
    map->slots[slot] = fingerprint(map, hash) | (number + 1);
    return map->is_scrambled || !is_crowded(map, slot);
}

// Fills the slots afresh. Returns false, and stops, if the map must be scrambled.
static bool place_entries(Map *map) {
    memset(map->slots, 0, 2 * sizeof *map->slots * map->capacity);
    for (uint32_t number = 0; number < map->used; number++) {
        if (map->entries[number].key_tag != TAG_DELETED && !place_entry(map, number)) {
            return false;
        }
    }
    return true;
}

static void scramble(const Runtime *runtime, Map *map) {
    map->is_scrambled = true;
    for (MapEntry *entry = map->entries; entry < map->entries + map->used; entry++) {
        entry->hash = hash_of(runtime, map, (Value){entry->key_tag, entry->key});
    }
    place_entries(map);
}

// Closes the holes, and leaves room for at least half as many entries again.
static void rebuild(Runtime *runtime, Map *map) {
    uint64_t capacity = SMALLEST_CAPACITY;
    while (capacity <= map->size + map->size / 2) {
        capacity *= 2;
    }
    if (capacity > LARGEST_CAPACITY) {
        mir14_leave(runtime, ENDING_MEMORY);
    }
    uint32_t kept = 0;
    for (uint32_t index = 0; index < map->used; index++) {
        if (map->entries[index].key_tag != TAG_DELETED) {
            map->entries[kept++] = map->entries[index];
        }
    }
    map->used = kept;
    uint64_t slots_size = 2 * capacity * sizeof *map->slots;
    map->entries =
        mir14_block_resize(runtime, map->entries, capacity * sizeof(MapEntry) + slots_size);
    map->slots = (uint32_t *)(map->entries + capacity);
    map->capacity = (uint32_t)capacity;
    map->shift = (uint8_t)(31 - __builtin_ctzll(capacity));
    map->last = NULL;
    if (!place_entries(map)) {
        scramble(runtime, map);
    }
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
    return find(runtime, map, key) != NULL;
}

Value mir14_map_get(Runtime *runtime, Map *map, Value key) {
    const MapEntry *entry = find(runtime, map, key);
    return entry ? value_retain(value_of(entry)) : value_null();
}

static OUT_OF_LINE void insert(Runtime *runtime, Map *map, Value key, Value value) {
    if (key.tag == TAG_FLOAT && __builtin_isnan(value_as_float(key))) {
        mir14_raise(runtime, "ValueError", "NaN cannot be a key");
        return;
    }
    if (map->used == map->capacity) {
        rebuild(runtime, map);
    }
    Value stored = canonical(value_retain(key));
    map->last = &map->entries[map->used];
    *map->last = (MapEntry){
        .key = stored.payload,
        .value = value_retain(value).payload,
        .hash = hash_of(runtime, map, stored),
        .key_tag = (uint8_t)stored.tag,
        .value_tag = (uint8_t)value.tag,
        .key_form = (uint8_t)form_of(key),
    };
    map->size++;
    if (!place_entry(map, map->used++)) {
        scramble(runtime, map);
    }
}

void mir14_map_set(Runtime *runtime, Map *map, Value key, Value value) {
    MapEntry *entry = find(runtime, map, key);
    if (!entry) {
        insert(runtime, map, key, value);
        return;
    }
    Value old = value_of(entry);
    entry->value = value_retain(value).payload;
    entry->value_tag = (uint8_t)value.tag;
    value_release(runtime, old);
}

// Later slots of the run move back over the gap, unless that would put one before its first slot.
static void vacate_slot(Map *map, const MapEntry *entry) {
    uint32_t mask = slot_mask(map);
    uint32_t gap = entry->hash >> map->shift;
    while (entry_in(map, gap) != entry) {
        gap = next_slot(map, gap);
    }
    for (uint32_t slot = next_slot(map, gap); map->slots[slot]; slot = next_slot(map, slot)) {
        uint32_t first = entry_in(map, slot)->hash >> map->shift;
        if (((slot - first) & mask) >= ((slot - gap) & mask)) {
            map->slots[gap] = map->slots[slot];
            gap = slot;
        }
    }
    map->slots[gap] = 0;
}

static void release_entry(Runtime *runtime, const MapEntry *entry) {
    value_release(runtime, key_of(entry));
    value_release(runtime, value_of(entry));
}

uint64_t mir14_map_delete(Runtime *runtime, Map *map, Value key) {
    MapEntry *entry = find(runtime, map, key);
    if (!entry) {
        return false;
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

static Array *list_entries(Runtime *runtime, const Map *map, bool lists_keys) {
    Array *list = mir14_array_new(runtime, STORAGE_TAGGED);
    mir14_array_reserve(runtime, list, map->size);
    Value key;
    Value value;
    for (uint64_t cursor = 0; mir14_map_next(map, &cursor, &key, &value);) {
        array_store(list, list->length++, value_retain(lists_keys ? key : value));
    }
    return list;
}

Array *mir14_map_keys(Runtime *runtime, Map *map) {
    return list_entries(runtime, map, true);
}

Array *mir14_map_values(Runtime *runtime, Map *map) {
    return list_entries(runtime, map, false);
}
