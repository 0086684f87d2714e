#include "runtime/workers/copy.h"

#include "runtime/memory/holdings.h"
#include "runtime/values/values.h"
#include "runtime/values/weak.h"

// The lists of pairs.

static Value address_of(const void *object) {
    return value_int((intptr_t)object);
}

static void push_pair(Runtime *runtime, Array *pairs, const Object *original, const Object *copy) {
    mir14_array_adopt(runtime, pairs, address_of(original));
    mir14_array_adopt(runtime, pairs, address_of(copy));
}

static Object *pop_object(Array *pairs) {
    return value_as_object(array_at(pairs, --pairs->length));
}

// Finding a copy that exists.

// Only such an object can be met twice, so the others are spared the tables.
static bool is_shared(const Object *object) {
    return object->count > 1 || (object->flags & OBJECT_HAS_WEAK);
}

static Object *twin_of(Runtime *runtime, const Object *object) {
    bool is_declared = object->class_id >= CLASS_FIRST_OF_PROGRAM;
    return is_declared ? runtime_static_box(runtime, runtime_class(runtime, object->class_id))
                       : NULL;
}

// Borrows the object that stands for `original` in the receiving instance, or gives NULL.
static Object *find_copy(const Copier *copier, const Object *original) {
    Runtime *runtime = copier->runtime;
    if (!is_shared(original))
        return NULL;
    const MapEntry *entry = mir14_map_find_word(runtime, copier->fresh, address_of(original));
    if (!entry)
        entry = mir14_map_find_word(runtime, copier->kept, address_of(original));
    return entry ? (Object *)(uintptr_t)entry->value : twin_of(runtime, original);
}

// Cloning: a new object, whose slots still point to what the original holds.

static void clone_body(Object *copy, const Object *original, uint64_t size) {
    memcpy(copy + 1, original + 1, size - sizeof *copy);
}

static Object *clone_box(Runtime *runtime, const Object *original, uint64_t size) {
    Object *copy = object_new(runtime, original->class_id, size);
    clone_body(copy, original, size);
    return copy;
}

static Object *clone_array(Runtime *runtime, const Array *original) {
    Array *copy = mir14_array_new(runtime, array_storage(original));
    mir14_array_reserve(runtime, copy, original->length);
    copy->length = original->length;
    memcpy(copy->payloads, original->payloads, original->length * sizeof *original->payloads);
    if (original->tags)
        memcpy(copy->tags, original->tags, original->length);
    return &copy->header;
}

// A target that is there already may have a weak reference, and a box has only one.
static Object *clone_weak(Copier *copier, const WeakReference *original) {
    const Object *target = original->target ? find_copy(copier, original->target) : NULL;
    if (target)
        return mir14_weak(copier->runtime, value_box(target));
    WeakReference *copy = (WeakReference *)object_new(copier->runtime, CLASS_WEAK, sizeof *copy);
    copy->target = NULL;
    if (original->target)
        push_pair(copier->runtime, copier->weak, original->target, &copy->header);
    return &copy->header;
}

static Object *clone_string(Runtime *runtime, const LongString *original) {
    return &string_as_long(mir14_string_new(runtime, original->bytes, original->length))->header;
}

// Gives NULL for an object that cannot be copied.
static Object *clone_object(Copier *copier, const Object *original) {
    Runtime *runtime = copier->runtime;
    if (original->flags & OBJECT_IS_PLUGIN)
        return NULL;
    switch (original->class_id) {
    case CLASS_STRING:
        return clone_string(runtime, (const LongString *)original);
    case CLASS_ARRAY:
        return clone_array(runtime, (const Array *)original);
    case CLASS_MAP:
        return &mir14_map_new(runtime)->header;
    case CLASS_WEAK:
        return clone_weak(copier, (const WeakReference *)original);
    case CLASS_ERROR:
        return clone_box(runtime, original, sizeof(ErrorBox));
    default:
        return clone_box(runtime, original, runtime_class(runtime, original->class_id)->size);
    }
}

static Object *copy_object(Copier *copier, const Object *original) {
    Runtime *runtime = copier->runtime;
    Object *copy = find_copy(copier, original);
    if (copy) {
        copy->count++;
        return copy;
    }
    copy = clone_object(copier, original);
    if (!copy) {
        copier->refusal = mir14_name_of_type(runtime, value_box(original));
        return NULL;
    }
    if (is_shared(original))
        mir14_map_insert(runtime, copier->fresh, address_of(original),
                         value_from_reference((uintptr_t)copy));
    if (holding_count(runtime, original) > 0)
        push_pair(runtime, copier->unfilled, original, copy);
    return copy;
}

// The collector must not see a clone's slots, so it pauses from the first clone of a round on.
static void begin_round(Copier *copier) {
    copier->runtime->heap.pauses += !copier->is_in_round;
    copier->is_in_round = true;
}

Value mir14_copy(Copier *copier, Value original) {
    if (!value_is_counted(original))
        return original;
    begin_round(copier);
    const Object *copy = copy_object(copier, value_as_object(original));
    return copy ? (Value){original.tag, (uintptr_t)copy} : value_null();
}

void mir14_copy_static_box(Copier *copier, const Object *original) {
    Runtime *runtime = copier->runtime;
    Object *twin = twin_of(runtime, original);
    begin_round(copier);
    clone_body(twin, original, runtime_class(runtime, original->class_id)->size);
    push_pair(runtime, copier->unfilled, original, twin);
}

// Filling a clone with copies.

// A box is hashed by its address, so the entries are inserted afresh.
static void fill_map(Copier *copier, const Map *original, Map *copy) {
    Runtime *runtime = copier->runtime;
    if (original->size > 0)
        mir14_map_resize(runtime, copy, original->size);
    Value key;
    Value value;
    for (uint64_t cursor = 0; mir14_map_next(original, &cursor, &key, &value);) {
        key = mir14_copy(copier, key);
        value = mir14_copy(copier, value);
        mir14_map_insert(runtime, copy, key, value);
        value_release(runtime, key);
        value_release(runtime, value);
    }
}

static void fill_slots(Copier *copier, Object *copy) {
    uint64_t count = holding_count(copier->runtime, copy);
    for (uint64_t index = 0; index < count; index++) {
        Holding holding = holding_at(copier->runtime, copy, index);
        if (holding.object)
            *holding.slot = (uintptr_t)copy_object(copier, holding.object);
    }
}

static void fill_clones(Copier *copier) {
    while (copier->unfilled->length > 0 && !copier->refusal) {
        Object *copy = pop_object(copier->unfilled);
        const Object *original = pop_object(copier->unfilled);
        if (copy->class_id == CLASS_MAP)
            fill_map(copier, (const Map *)original, (Map *)copy);
        else
            fill_slots(copier, copy);
    }
    copier->unfilled->length = 0;
}

static void aim_weak_references(Copier *copier) {
    while (copier->weak->length > 0) {
        WeakReference *reference = (WeakReference *)pop_object(copier->weak);
        Object *target = find_copy(copier, pop_object(copier->weak));
        if (target && !copier->refusal)
            mir14_weak_attach(copier->runtime, reference, target);
    }
}

static void keep_round(const Copier *copier) {
    Value original;
    Value copy;
    for (uint64_t cursor = 0; mir14_map_next(copier->fresh, &cursor, &original, &copy);)
        mir14_map_insert(copier->runtime, copier->kept, original, copy);
}

const char *mir14_end_round(Copier *copier, bool is_kept) {
    if (!copier->is_in_round)
        return NULL;
    fill_clones(copier);
    aim_weak_references(copier);
    const char *refusal = copier->refusal;
    if (is_kept && !refusal)
        keep_round(copier);
    mir14_map_clear(copier->runtime, copier->fresh);
    copier->refusal = NULL;
    copier->is_in_round = false;
    copier->runtime->heap.pauses--;
    return refusal;
}

Copier mir14_copier_new(Runtime *runtime) {
    Copier copier = {.runtime = runtime};
    copier.kept = mir14_map_new(runtime);
    copier.fresh = mir14_map_new(runtime);
    copier.unfilled = mir14_array_new(runtime, STORAGE_INT);
    copier.weak = mir14_array_new(runtime, STORAGE_INT);
    return copier;
}

void mir14_copier_free(Copier *copier) {
    object_release(copier->runtime, &copier->kept->header);
    object_release(copier->runtime, &copier->fresh->header);
    object_release(copier->runtime, &copier->unfilled->header);
    object_release(copier->runtime, &copier->weak->header);
}
