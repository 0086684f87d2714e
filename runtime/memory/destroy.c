// Destruction. An object releases what it holds in order, and whatever dies of that goes entirely
// before the next is released. It recurses from one kind of object to another, to a fixed depth;
// below that a slower loop takes over, which needs no stack.
#include "runtime/memory/holdings.h"

enum {
    RECURSION_LIMIT = 48,
};

static OUT_OF_LINE void slice_free(Runtime *runtime, StringSlice *slice) {
    StringBuffer *buffer = slice->buffer;
    if (--buffer->slice_count == 0 && !(buffer->twin && buffer->twin->slice_count > 0)) {
        buffer_leave_twin(runtime, buffer);
        mir14_block_free(runtime, buffer);
    }
    if (slice->excerpt) {
        object_release(runtime, &slice->excerpt->header);
    }
    cell_free(runtime, &slice->string.header, sizeof *slice);
}

static inline void string_free(Runtime *runtime, LongString *string) {
    if (string_is_slice(string)) {
        slice_free(runtime, (StringSlice *)string);
    } else {
        cell_free(runtime, &string->header, sizeof *string + string->length + string->spare);
    }
}

static inline void array_free(Runtime *runtime, Array *array) {
    if (array_block(array)) {
        mir14_block_free(runtime, array_block(array));
    }
    cell_free(runtime, &array->header, sizeof *array);
}

void mir14_dispose(Runtime *runtime, Object *object) {
    if (object->flags & OBJECT_HAS_WEAK) {
        runtime->detach_weak(runtime, object);
    }
    if (object->flags & OBJECT_IS_PLUGIN) {
        PluginBox *box = (PluginBox *)object;
        mir14_foreign_unlink(runtime, box);
        cell_free(runtime, object, sizeof *box + box->held_count * sizeof(Value));
        return;
    }
    switch (object->class_id) {
    case CLASS_STRING:
        string_free(runtime, (LongString *)object);
        break;
    case CLASS_ARRAY:
        array_free(runtime, (Array *)object);
        break;
    case CLASS_MAP:
        mir14_block_free(runtime, ((Map *)object)->entries);
        cell_free(runtime, object, sizeof(Map));
        break;
    case CLASS_WEAK:
        if (((WeakReference *)object)->target) {
            runtime->detach_weak(runtime, ((WeakReference *)object)->target);
        }
        cell_free(runtime, object, sizeof(WeakReference));
        break;
    case CLASS_ERROR:
        cell_free(runtime, object, sizeof(ErrorBox));
        break;
    default:
        cell_free(runtime, object, runtime_class(runtime, object->class_id)->size);
    }
}

// Clears the object's weak reference, and finalises a plugin box. Returns false if the object must
// not be freed yet.
static ALWAYS_INLINE bool begin_destruction(Runtime *runtime, Object *object) {
    object_end_listings(runtime, object);
    if (object->flags & OBJECT_HAS_WEAK) {
        runtime->detach_weak(runtime, object);
    }
    PluginBox *box = (PluginBox *)object;
    if (!(object->flags & OBJECT_IS_PLUGIN) || !box->finaliser) {
        return true;
    }
    if (runtime->error || runtime->heap.is_collecting) {
        mir14_foreign_doom(runtime, box);
        return false;
    }
    // The finaliser may hold the box for a moment.
    object->count = 1;
    mir14_foreign_finalise(runtime, box);
    return --object->count == 0;
}

// Destroys by pointer reversal. A dead object's count is reused as the number of slots that it has
// released, and the slot that the loop went down through points back to the object's own holder.
static OUT_OF_LINE void destroy_without_stack(Runtime *runtime, Object *object) {
    Object *holder = NULL;
    while (object) {
        if (object->count < holding_count(runtime, object)) {
            Holding holding = holding_at(runtime, object, object->count++);
            Object *held = holding.object;
            if (held && --held->count == 0 && begin_destruction(runtime, held)) {
                *holding.slot = (uintptr_t)holder;
                holder = object;
                object = held;
            }
            continue;
        }
        mir14_dispose(runtime, object);
        object = holder;
        if (object) {
            holder = (Object *)(uintptr_t)*holding_at(runtime, object, object->count - 1).slot;
        }
    }
}

static inline bool is_plain_array_of_numbers(const Object *object) {
    return object->class_id == CLASS_ARRAY &&
           (object->flags == STORAGE_INT << OBJECT_STORAGE_SHIFT ||
            object->flags == STORAGE_FLOAT << OBJECT_STORAGE_SHIFT);
}

static void destroy_plain_box(Runtime *runtime, Object *box, unsigned depth);
static void destroy_other(Runtime *runtime, Object *object, unsigned depth);

static ALWAYS_INLINE void destroy(Runtime *runtime, Object *object, unsigned depth) {
    if (LIKELY(object->class_id >= CLASS_FIRST_OF_PROGRAM && !object->flags &&
               depth < RECURSION_LIMIT)) {
        const Class *class = runtime_class(runtime, object->class_id);
        if (class->counted_field_count == 0) {
            cell_free(runtime, object, class->size);
        } else {
            destroy_plain_box(runtime, object, depth);
        }
    } else if (object->class_id == CLASS_STRING) {
        string_free(runtime, (LongString *)object);
    } else {
        destroy_other(runtime, object, depth);
    }
}

static inline uint64_t header_word(const Object *object) {
    uint64_t word;
    memcpy(&word, object, sizeof word);
    return word;
}

// Boxes that die together were mostly made together, but a tree is walked in an order that the
// processor does not recognise as a sweep through memory.
static inline void prefetch_neighbours(const Object *box) {
    __builtin_prefetch((const void *)((uintptr_t)box + PREFETCH_DISTANCE), 1);
    __builtin_prefetch((const void *)((uintptr_t)box - PREFETCH_DISTANCE), 1);
}

// A fast path for lists and trees, where the next box has the same class and a count of one. The
// loop descends into such a box without recursion, and saves its place in the header and first
// field of the box that it leaves.
//
// A box is freed after its fields, as it was most likely made after them. Rebuilding the same shape
// then takes the same cells in reverse, and so keeps them together.
static OUT_OF_LINE void destroy_plain_box(Runtime *runtime, Object *box, unsigned depth) {
    const Class *class = runtime_class(runtime, box->class_id);
    const uint64_t size = class->size;
    const uint64_t unshared_header = header_word(&(Object){.count = 1, .class_id = box->class_id});
    const CountedField *first = class->counted_fields;
    const CountedField *end = first + class->counted_field_count;
    const CountedField *field = first;
    Object *holder = NULL;
    while (true) {
        while (field != end) {
            Object *held = field_holding(box, field++).object;
            if (!held) {
                continue;
            }
            if (header_word(held) == unshared_header) {
                prefetch_neighbours(held);
                memcpy((char *)box, &holder, sizeof holder);
                memcpy((char *)box + first->offset, &field, sizeof field);
                holder = box;
                box = held;
                field = first;
            } else if (--held->count == 0) {
                destroy(runtime, held, depth + 1);
            }
        }
        cell_free(runtime, box, size);
        if (!holder) {
            return;
        }
        box = holder;
        memcpy(&holder, (char *)box, sizeof holder);
        memcpy(&field, (char *)box + first->offset, sizeof field);
    }
}

typedef struct Destruction {
    Runtime *runtime;
    unsigned depth;
} Destruction;

static inline void release(Object *held, void *context) {
    const Destruction *outer = context;
    if (--held->count == 0) {
        destroy(outer->runtime, held, outer->depth + 1);
    }
}

// A program that raises for control flow frees one of these at each catch.
static void destroy_error(Runtime *runtime, ErrorBox *error, unsigned depth) {
    const Value *held[] = {&error->kind, &error->message, &error->value};
    for (size_t i = 0; i < sizeof held / sizeof *held; i++) {
        if (value_is_counted(*held[i])) {
            release(value_as_object(*held[i]), &(Destruction){runtime, depth});
        }
    }
    cell_free(runtime, &error->header, sizeof *error);
}

static OUT_OF_LINE void destroy_other(Runtime *runtime, Object *object, unsigned depth) {
    if (!begin_destruction(runtime, object)) {
        return;
    }
    if (depth >= RECURSION_LIMIT) {
        destroy_without_stack(runtime, object);
        return;
    }
    if (object->class_id == CLASS_ERROR) {
        destroy_error(runtime, (ErrorBox *)object, depth);
        return;
    }
    holdings_each(runtime, object, release, &(Destruction){runtime, depth});
    if (object->class_id == CLASS_ARRAY) {
        array_free(runtime, (Array *)object);
    } else {
        mir14_dispose(runtime, object);
    }
}

void mir14_destroy(Runtime *runtime, Object *object) {
    if (is_plain_array_of_numbers(object)) {
        array_free(runtime, (Array *)object);
    } else {
        destroy(runtime, object, 0);
    }
}

void mir14_release_all(Runtime *runtime, Value *values, uint64_t count) {
    for (uint64_t index = 0; index < count; index++) {
        value_release(runtime, values[index]);
        values[index] = value_null();
    }
}
