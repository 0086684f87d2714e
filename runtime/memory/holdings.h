// What an object holds, as numbered slots in the order of release. This is all that destruction and
// the cycle collector know of each kind of object.
#pragma once

#include "runtime/memory/cells.h"
#include "runtime/memory/foreign.h"
#include "runtime/memory/heap.h"

typedef struct Holding {
    uint64_t *slot;
    Object *object; // NULL if the slot holds nothing that is counted.
} Holding;

static inline Holding holding_of(uint64_t tag, uint64_t *slot) {
    Value value = {tag, *slot};
    return (Holding){slot, value_is_counted(value) ? value_as_object(value) : NULL};
}

static inline Holding field_holding(Object *box, const CountedField *field) {
    uint64_t tag = field->tag_offset ? ((const uint8_t *)box)[field->tag_offset] : TAG_BOX;
    return holding_of(tag, (uint64_t *)((char *)box + field->offset));
}

static inline Holding element_holding(Array *array, uint64_t index) {
    return holding_of(array->tags ? array->tags[index] : TAG_BOX, &array->payloads[index]);
}

// Returns the number of slots, which is at most UINT32_MAX.
static inline uint64_t holding_count(const Runtime *runtime, const Object *object) {
    if (object->flags & OBJECT_IS_PLUGIN) {
        return ((const PluginBox *)object)->held_count;
    }
    if (object->class_id >= CLASS_FIRST_OF_PROGRAM) {
        return runtime_class(runtime, object->class_id)->counted_field_count;
    }
    if (object->class_id == CLASS_ARRAY) {
        const Array *array = (const Array *)object;
        return array->tags || array_storage(array) == STORAGE_REFERENCE ? array->length : 0;
    }
    if (object->class_id == CLASS_MAP) {
        return 2 * (uint64_t)((const Map *)object)->used;
    }
    return object->class_id == CLASS_ERROR ? 3 : 0;
}

static ALWAYS_INLINE Holding holding_at(const Runtime *runtime, Object *object, uint64_t index) {
    if (object->flags & OBJECT_IS_PLUGIN) {
        Value *value = &((PluginBox *)object)->held[index];
        return holding_of(value->tag, &value->payload);
    }
    if (object->class_id >= CLASS_FIRST_OF_PROGRAM) {
        const Class *class = runtime_class(runtime, object->class_id);
        return field_holding(object, &class->counted_fields[index]);
    }
    if (object->class_id == CLASS_ARRAY) {
        return element_holding((Array *)object, index);
    }
    if (object->class_id == CLASS_MAP) {
        MapEntry *entry = &((Map *)object)->entries[index / 2];
        return index % 2 ? holding_of(entry->value_tag, &entry->value)
                         : holding_of(entry->key_tag, &entry->key);
    }
    ErrorBox *error = (ErrorBox *)object;
    Value *value = index == 0 ? &error->kind : index == 1 ? &error->message : &error->value;
    return holding_of(value->tag, &value->payload);
}

static ALWAYS_INLINE void visit_holding(Holding holding, HoldingVisitor visit, void *context) {
    if (holding.object) {
        visit(holding.object, context);
    }
}

// Visits the objects that an object holds, in order. The usual kinds have loops of their own.
static ALWAYS_INLINE void holdings_each(const Runtime *runtime, Object *object,
                                        HoldingVisitor visit, void *context) {
    if (object->class_id >= CLASS_FIRST_OF_PROGRAM && !(object->flags & OBJECT_IS_PLUGIN)) {
        const Class *class = runtime_class(runtime, object->class_id);
        const CountedField *end = class->counted_fields + class->counted_field_count;
        for (const CountedField *field = class->counted_fields; field != end; field++) {
            visit_holding(field_holding(object, field), visit, context);
        }
    } else if (object->class_id == CLASS_ARRAY &&
               array_storage((Array *)object) == STORAGE_REFERENCE) {
        Array *array = (Array *)object;
        const uint64_t *end = array->payloads + array->length;
        for (uint64_t *slot = array->payloads; slot != end; slot++) {
            visit_holding(holding_of(TAG_BOX, slot), visit, context);
        }
    } else if (object->class_id == CLASS_ARRAY) {
        Array *array = (Array *)object;
        uint64_t count = array_may_hold_references(array, 0, array->length) ? array->length : 0;
        for (uint64_t index = 0; index < count; index++) {
            visit_holding(element_holding(array, index), visit, context);
        }
    } else {
        uint64_t count = holding_count(runtime, object);
        for (uint64_t index = 0; index < count; index++) {
            visit_holding(holding_at(runtime, object, index), visit, context);
        }
    }
}

static inline void release_holding(Object *held, void *runtime) {
    object_release(runtime, held);
}

// Releases everything that an object holds, and leaves the slots as they are.
static inline void holdings_release(Runtime *runtime, Object *object) {
    holdings_each(runtime, object, release_holding, runtime);
}
