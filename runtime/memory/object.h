// Making and reading values, and counting references.
#pragma once

#include "runtime/contract/engine.h"
#include "runtime/contract/listing.h"
#include "runtime/memory/instance.h"

#include <string.h>

// The bits of Object.flags. An array keeps its Storage above them.
enum {
    OBJECT_HAS_WEAK = 1 << 0,    // It is in Runtime.weak_references.
    OBJECT_IS_PLUGIN = 1 << 1,   // It is a PluginBox.
    OBJECT_IS_BLOCK = 1 << 2,    // With CLASS_FREE: raw memory in use. Else OBJECT_IN_LISTING.
    OBJECT_BEING_SHOWN = 1 << 3, // Its text is being made.
    OBJECT_SUSPECT = 1 << 4,     // The collector has not yet found it alive.
    OBJECT_VISITED = 1 << 5,     // With these two the collector orders plugin boxes.
    OBJECT_FIRST_VISITED = 1 << 6,
    OBJECT_BEING_RAISED = 1 << 7, // An error's message is being made from it.
    OBJECT_STORAGE_SHIFT = 8,
};

struct Cell {
    Object header;
    Cell *next;
};

static inline Value value_null(void) {
    return (Value){TAG_NULL, 0};
}

static inline Value value_bool(bool truth) {
    return (Value){TAG_BOOL, truth};
}

static inline Value value_int(int64_t number) {
    return (Value){TAG_INT, (uint64_t)number};
}

static inline Value value_float(double number) {
    Value value = {TAG_FLOAT, 0};
    memcpy(&value.payload, &number, sizeof number);
    return value;
}

static inline Value value_string(StringWord string) {
    return (Value){TAG_STRING, string};
}

// For any object but a string.
static inline Value value_box(const void *object) {
    return (Value){TAG_BOX, (uintptr_t)object};
}

static inline int64_t value_as_int(Value value) {
    return (int64_t)value.payload;
}

static inline double value_as_float(Value value) {
    double number;
    memcpy(&number, &value.payload, sizeof number);
    return number;
}

static inline Object *value_as_object(Value value) {
    return (Object *)(uintptr_t)value.payload;
}

static inline bool value_is_number(Value value) {
    return value.tag == TAG_INT || value.tag == TAG_FLOAT;
}

// For an int or a float.
static inline double value_to_float(Value number) {
    return number.tag == TAG_INT ? (double)value_as_int(number) : value_as_float(number);
}

static inline bool value_has_class(Value value, uint64_t class_id) {
    return value.tag == TAG_BOX && value_as_object(value)->class_id == class_id;
}

// Whether the payload is the address of an Object.
static inline bool value_is_counted(Value value) {
    return value.tag >= TAG_STRING && !(value.payload & 1);
}

// Reads a payload with STORAGE_REFERENCE.
static inline Value value_from_reference(uint64_t payload) {
    if (payload == 0) {
        return value_null();
    }
    bool is_string = (payload & 1) || ((Object *)(uintptr_t)payload)->class_id == CLASS_STRING;
    return (Value){is_string ? TAG_STRING : TAG_BOX, payload};
}

static inline void object_release(Runtime *runtime, Object *object) {
    if (--object->count == 0) {
        mir14_destroy(runtime, object);
    }
}

static inline Value value_retain(Value value) {
    if (value_is_counted(value)) {
        value_as_object(value)->count++;
    }
    return value;
}

static inline void value_release(Runtime *runtime, Value value) {
    if (value_is_counted(value)) {
        object_release(runtime, value_as_object(value));
    }
}

// Gives an object with a count of one and nothing else set, as compiled code makes one. `size` is
// a multiple of 8, at least SMALLEST_CELL. May collect cycles.
static inline Object *object_new(Runtime *runtime, uint64_t class_id, uint64_t size) {
    Cell *cell = size <= LARGEST_CELL ? runtime->free_cells[size / 8] : NULL;
    Object *object;
    if (cell) {
        runtime->free_cells[size / 8] = cell->next;
        object = &cell->header;
    } else {
        object = mir14_allocate(runtime, size);
    }
    *object = (Object){.count = 1, .class_id = (uint16_t)class_id};
    return object;
}

static inline bool value_is_closure(const Runtime *runtime, Value value) {
    return value.tag == TAG_BOX && value_as_object(value)->class_id >= CLASS_FIRST_OF_PROGRAM &&
           runtime_class(runtime, value_as_object(value)->class_id)->kind == CLASS_KIND_CLOSURE;
}

static inline bool value_is_callable(const Runtime *runtime, Value value, uint64_t count) {
    if (!value_is_closure(runtime, value))
        return false;
    const Class *class = runtime_class(runtime, value_as_object(value)->class_id);
    for (const uint64_t *arity = class->arities; arity && *arity < class->arity; arity++)
        if (*arity == count)
            return true;
    return class->arity == count;
}

// The closure must be callable with so many arguments.
static inline Value closure_call(Runtime *runtime, Object *closure, const Value *arguments,
                                 uint64_t count) {
    return runtime_class(runtime, closure->class_id)->call(runtime, closure, arguments, count);
}

// "int", "func", "ArrayBox", "Point" and so on, as type_name() and messages give it.
const char *mir14_name_of_type(const Runtime *runtime, Value value);

// Before an object is destroyed, or a map drops or moves all of its entries.
static inline void object_end_listings(Runtime *runtime, const Object *object) {
    if (object->flags & OBJECT_IN_LISTING) {
        runtime->end_listings(runtime, object);
    }
}

// Before code that walks the heap, and takes every array as it finds it.
static inline void finish_all_listings(Runtime *runtime) {
    if (runtime->listing_count) {
        runtime->end_listings(runtime, NULL);
    }
}

// Raw memory that belongs to the instance, aligned to 8 bytes and freed with it at the latest.
// These never collect. Resizing NULL allocates, and freeing it does nothing.
void *mir14_block_resize(Runtime *runtime, void *block, uint64_t size);
void mir14_block_free(Runtime *runtime, void *block);
