#include "runtime/values/record.h"

#include "runtime/values/values.h"

static const RecordClass *class_of(const Runtime *runtime, const Object *record) {
    return runtime_class(runtime, record->class_id)->record;
}

static uint8_t *byte_at(Object *record, uint64_t offset) {
    return (uint8_t *)record + offset;
}

static uint64_t *field_at(Object *record, uint64_t offset) {
    return (uint64_t *)byte_at(record, offset);
}

static uint8_t *count_of(const RecordClass *class, Object *record) {
    return byte_at(record, class->order_offset);
}

static uint8_t *rank_of(const RecordClass *class, Object *record, const RecordKey *key) {
    return count_of(class, record) + 1 + (key - class->keys);
}

static Map *overflow_of(const RecordClass *class, Object *record) {
    return class->overflow_offset ? (Map *)(uintptr_t)*field_at(record, class->overflow_offset)
                                  : NULL;
}

static Value name_of(const Runtime *runtime, const RecordKey *key) {
    if (string_is_short(key->name)) {
        return value_string(key->name);
    }
    return value_string(*(const StringWord *)((const char *)runtime + key->name));
}

// Gives NULL for a key that has no field.
static const RecordKey *find_key(const Runtime *runtime, const RecordClass *class, Value name) {
    if (name.tag != TAG_STRING) {
        return NULL;
    }
    bool is_short = string_is_short(name.payload);
    for (const RecordKey *key = class->keys; key < class->keys + class->key_count; key++) {
        if (is_short ? key->name == name.payload
                     : !string_is_short(key->name) &&
                           mir14_string_equal(name_of(runtime, key).payload, name.payload)) {
            return key;
        }
    }
    return NULL;
}

static Value load(Object *record, const RecordKey *key) {
    uint64_t payload = key->offset ? *field_at(record, key->offset) : 0;
    if (key->storage == STORAGE_REFERENCE) {
        return value_from_reference(payload);
    }
    return (Value){key->tag_offset ? *byte_at(record, key->tag_offset) : key->storage, payload};
}

// Consumes the value, which the compiler has proved to fit the field.
static void store(Runtime *runtime, Object *record, const RecordKey *key, Value value) {
    Value old = load(record, key);
    if (key->offset) {
        *field_at(record, key->offset) = value.payload;
    }
    if (key->tag_offset) {
        *byte_at(record, key->tag_offset) = (uint8_t)value.tag;
    }
    value_release(runtime, old);
}

Value mir14_record_get(Runtime *runtime, Object *record, Value name) {
    const RecordClass *class = class_of(runtime, record);
    const RecordKey *key = find_key(runtime, class, name);
    if (key) {
        return value_retain(load(record, key));
    }
    Map *overflow = overflow_of(class, record);
    return overflow ? mir14_map_get(runtime, overflow, name) : value_null();
}

uint64_t mir14_record_has(Runtime *runtime, Object *record, Value name) {
    const RecordClass *class = class_of(runtime, record);
    const RecordKey *key = find_key(runtime, class, name);
    if (key) {
        return *rank_of(class, record, key) != 0;
    }
    Map *overflow = overflow_of(class, record);
    return overflow && mir14_map_has(runtime, overflow, name);
}

int64_t mir14_record_size(Runtime *runtime, Object *record) {
    const RecordClass *class = class_of(runtime, record);
    Map *overflow = overflow_of(class, record);
    return overflow ? mir14_map_size(runtime, overflow) : *count_of(class, record);
}

void mir14_record_add(Runtime *runtime, Object *record, uint64_t position) {
    const RecordClass *class = class_of(runtime, record);
    const RecordKey *key = &class->keys[position];
    *rank_of(class, record, key) = ++*count_of(class, record);
    Map *overflow = overflow_of(class, record);
    if (overflow) {
        mir14_map_set(runtime, overflow, name_of(runtime, key), value_null());
    }
}

static Map *make_overflow(Runtime *runtime, const RecordClass *class, Object *record) {
    Map *overflow = mir14_map_new(runtime);
    Value name;
    Value value;
    for (uint64_t cursor = 0; mir14_record_next(runtime, record, &cursor, &name, &value);) {
        mir14_map_set(runtime, overflow, name, value_null());
    }
    *field_at(record, class->overflow_offset) = (uintptr_t)overflow;
    return overflow;
}

void mir14_record_set(Runtime *runtime, Object *record, Value name, Value value) {
    const RecordClass *class = class_of(runtime, record);
    const RecordKey *key = find_key(runtime, class, name);
    if (!key) {
        Map *overflow = overflow_of(class, record);
        mir14_map_set(runtime, overflow ? overflow : make_overflow(runtime, class, record), name,
                      value);
        return;
    }
    if (*rank_of(class, record, key) == 0) {
        mir14_record_add(runtime, record, (uint64_t)(key - class->keys));
    }
    store(runtime, record, key, value_retain(value));
}

static bool remove_key(Runtime *runtime, Object *record, const RecordKey *key) {
    const RecordClass *class = class_of(runtime, record);
    uint8_t removed = *rank_of(class, record, key);
    if (removed == 0) {
        return false;
    }
    *rank_of(class, record, key) = 0;
    --*count_of(class, record);
    for (const RecordKey *other = class->keys; other < class->keys + class->key_count; other++) {
        *rank_of(class, record, other) -= *rank_of(class, record, other) > removed;
    }
    store(runtime, record, key, value_null());
    return true;
}

uint64_t mir14_record_delete(Runtime *runtime, Object *record, Value name) {
    const RecordClass *class = class_of(runtime, record);
    const RecordKey *key = find_key(runtime, class, name);
    Map *overflow = overflow_of(class, record);
    bool was_listed = overflow && mir14_map_delete(runtime, overflow, name);
    return key ? remove_key(runtime, record, key) : was_listed;
}

void mir14_record_clear(Runtime *runtime, Object *record) {
    const RecordClass *class = class_of(runtime, record);
    for (const RecordKey *key = class->keys; key < class->keys + class->key_count; key++) {
        remove_key(runtime, record, key);
    }
    Map *overflow = overflow_of(class, record);
    if (overflow) {
        mir14_map_clear(runtime, overflow);
    }
}

static const RecordKey *key_with_rank(const RecordClass *class, Object *record, uint64_t rank) {
    const uint8_t *ranks = rank_of(class, record, class->keys);
    return &class->keys[(const uint8_t *)memchr(ranks, (int)rank, class->key_count) - ranks];
}

uint64_t mir14_record_next(Runtime *runtime, Object *record, uint64_t *cursor, Value *key,
                           Value *value) {
    const RecordClass *class = class_of(runtime, record);
    const Map *overflow = overflow_of(class, record);
    if (overflow ? !mir14_map_next(overflow, cursor, key, value)
                 : *cursor >= *count_of(class, record)) {
        return false;
    }
    const RecordKey *field =
        overflow ? find_key(runtime, class, *key) : key_with_rank(class, record, ++*cursor);
    if (field) {
        *key = name_of(runtime, field);
        *value = load(record, field);
    }
    return true;
}

static Array *list_entries(Runtime *runtime, Object *record, bool lists_keys) {
    Array *list = mir14_array_new(runtime, STORAGE_TAGGED);
    mir14_array_reserve(runtime, list, (uint64_t)mir14_record_size(runtime, record));
    Value key;
    Value value;
    for (uint64_t cursor = 0; mir14_record_next(runtime, record, &cursor, &key, &value);) {
        mir14_array_adopt(runtime, list, value_retain(lists_keys ? key : value));
    }
    return list;
}

Array *mir14_record_keys(Runtime *runtime, Object *record) {
    return list_entries(runtime, record, true);
}

Array *mir14_record_values(Runtime *runtime, Object *record) {
    return list_entries(runtime, record, false);
}
