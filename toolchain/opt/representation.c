#include "opt/representation.h"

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

size_t count_field_parts(const Shape *shape) {
    size_t count = 0;
    for (size_t i = 0; i < shape->slot_count; i++) {
        Form form = representation_of(shape->slots[i].type).form;
        count += (form != FORM_NOTHING) + (form == FORM_TAGGED);
    }
    return count;
}
