// Slots are probed linearly, and are at most half full. Deleting leaves a hole among the entries
// but none in a run of slots, and the holes go when the entries are next moved.
#include "runtime/values/draft.h"
#include "runtime/values/number.h"
#include "runtime/values/values.h"

enum {
    SMALLEST_CAPACITY = 4,
    LARGEST_CAPACITY = 1 << 30,
};

static const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);

// The top bits of the result depend on all of the word's.
static inline uint64_t mix(uint64_t word) {
    return (word ^ word >> 32) * golden_ratio;
}

static inline uint32_t hash_of_long_string(LongString *string) {
    if (!string->hash) {
        uint64_t state = string->length * golden_ratio;
        for (size_t done = 0; done + 8 < string->length; done += 8) {
            state = mix(state ^ word_load(string->bytes + done));
        }
        state = mix(state ^ word_load(string->bytes + string->length - 8));
        string->hash = (uint32_t)(state >> 32) | 1;
    }
    return string->hash;
}

// Any other key equals another only if their tags and payloads do, floats apart.
static inline bool is_long_string(Value key) {
    return key.tag == TAG_STRING && !string_is_short(key.payload);
}

static inline uint32_t hash_of(Value key) {
    return is_long_string(key) ? hash_of_long_string(string_as_long(key.payload))
                               : (uint32_t)(mix(key.payload) >> 32);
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

// Given a Value, gcc would make the callers spill it on their fast paths too.
static OUT_OF_LINE MapEntry *find_slowly(Map *map, uint64_t tag, uint64_t payload) {
    Value key = {tag, payload};
    if (is_long_string(key)) {
        return probe(map, key, hash_of(key), true);
    }
    key = canonical(key);
    return probe(map, key, hash_of(key), false);
}

static ALWAYS_INLINE MapEntry *find(Map *map, Value key) {
    if (key.tag == TAG_FLOAT || is_long_string(key)) {
        return find_slowly(map, key.tag, key.payload);
    }
    return probe(map, key, hash_of(key), false);
}

static void append_entry(Map *map, MapEntry entry) {
    uint32_t slot = entry.hash >> map->shift;
    while (map->slots[slot]) {
        slot = next_slot(map, slot);
    }
    map->entries[map->used++] = entry;
    map->slots[slot] = fingerprint(map, entry.hash) | map->used;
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
    map->slots = memset(map->entries + capacity, 0, slots_size);
    map->capacity = (uint32_t)capacity;
    map->shift = (uint32_t)(31 - __builtin_ctzll(capacity));
    map->last = NULL;
    map->used = 0;
    while (map->used < kept) {
        append_entry(map, map->entries[map->used]);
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

uint64_t mir14_map_has(UNUSED Runtime *runtime, Map *map, Value key) {
    return find(map, key) != NULL;
}

Value mir14_map_get(UNUSED Runtime *runtime, Map *map, Value key) {
    const MapEntry *entry = find(map, key);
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
    MapEntry entry = {
        .key = stored.payload,
        .value = value_retain(value).payload,
        .hash = hash_of(stored),
        .key_tag = (uint8_t)stored.tag,
        .value_tag = (uint8_t)value.tag,
        .key_form = (uint8_t)form_of(key),
    };
    map->last = &map->entries[map->used];
    append_entry(map, entry);
    map->size++;
}

void mir14_map_set(Runtime *runtime, Map *map, Value key, Value value) {
    MapEntry *entry = find(map, key);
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
    MapEntry *entry = find(map, key);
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
