#include "opt/representation.h"

#include "infer/points_to.h"

enum {
    MOST_FIELD_PARTS = 7, // LIR returns eight values, and one of them may be a status.
    MOST_VARIANTS = 8,
};

Representation representation_of(const Type *type) {
    if (type_is_within(type, KIND_NULL))
        return (Representation){FORM_NOTHING, PAYLOAD_WORD};
    if (type_is_within(type, KIND_BOOL))
        return (Representation){FORM_RAW, PAYLOAD_BOOL};
    if (type_is_reference(type))
        return (Representation){type->kinds & KIND_NULL ? FORM_NULLABLE : FORM_RAW,
                                PAYLOAD_ADDRESS};
    // An `int | float` is usually an accumulator that started as 0, so it gets a float register.
    bool is_float = (type->kinds & KIND_FLOAT) && type_is_within(type, KIND_NUMBER | KIND_NULL);
    return (Representation){count_tags(type->kinds) == 1 ? FORM_RAW : FORM_TAGGED,
                            is_float ? PAYLOAD_FLOAT : PAYLOAD_WORD};
}

Representation representation_of_value(const Type *type, bool needs_no_allocation) {
    return needs_no_allocation ? (Representation){FORM_FIELDS, PAYLOAD_ADDRESS}
                               : representation_of(type);
}

Storage storage_of(const Type *elements) {
    static const Storage raw[] = {[PAYLOAD_WORD] = STORAGE_INT,
                                  [PAYLOAD_BOOL] = STORAGE_BOOL,
                                  [PAYLOAD_FLOAT] = STORAGE_FLOAT,
                                  [PAYLOAD_ADDRESS] = STORAGE_REFERENCE};
    Representation representation = representation_of(elements);
    if (representation.form == FORM_RAW)
        return raw[representation.payload];
    return representation.form == FORM_TAGGED ? STORAGE_TAGGED : STORAGE_REFERENCE;
}

bool boxes_hold_counts(FlatFields flat, const Type *boxes) {
    VECTOR_EACH (shape, &boxes->shapes)
        for (size_t i = 0; i < (*shape)->slot_count; i++)
            if (field_holds_count(flat, &(*shape)->slots[i]))
                return true;
    return false;
}

static size_t count_parts_of_shape(FlatFields flat, const Shape *shape) {
    size_t count = 0;
    for (size_t i = 0; i < shape->slot_count; i++) {
        Form form = representation_of(shape->slots[i].type).form;
        size_t words = flat_words(flat, &shape->slots[i]);
        count += words > 0 ? words : (size_t)(form != FORM_NOTHING) + (form == FORM_TAGGED);
    }
    return count;
}

size_t count_field_parts(FlatFields flat, const Type *type) {
    size_t most = 0;
    VECTOR_EACH (shape, &type->shapes) {
        size_t count = count_parts_of_shape(flat, *shape);
        most = count > most ? count : most;
    }
    return most + !type_only_shape(type);
}

// A variant without a payload is a static box without fields, which its class id alone identifies.
// The nodes of a tree or a list are nearly always stored, so a mix of those is left on the heap.
static bool can_be_variant(const Heap *heap, const Shape *shape) {
    const ShapeTraits *traits = shape_traits(heap, shape);
    if (shape_is_static(shape))
        return shape->slot_count == 0 && !traits->is_watched;
    return traits->is_copyable && !traits->is_recursive;
}

bool fits_in_fields(const Heap *heap, FlatFields flat, const Type *type) {
    if (!type_is_within(type, KIND_BOX | KIND_NULL) || type->shapes.count > MOST_VARIANTS)
        return false;
    bool has_copyable = false;
    VECTOR_EACH (shape, &type->shapes) {
        if (!type_only_shape(type) && !can_be_variant(heap, *shape))
            return false;
        has_copyable |= shape_traits(heap, *shape)->is_copyable;
    }
    return has_copyable && count_field_parts(flat, type) <= MOST_FIELD_PARTS;
}
