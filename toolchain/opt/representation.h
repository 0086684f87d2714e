// How values are held in registers, fields and arrays. Every such choice is made here: lowering and
// the layouts ask, and never decide from a type themselves.
#pragma once

#include "opt/heap.h"
#include "runtime/contract/layout.h"

typedef enum Form {
    FORM_NOTHING,  // No bits: the value can only be null.
    FORM_RAW,      // The payload alone.
    FORM_NULLABLE, // The payload alone, which is an address, or zero for null.
    FORM_TAGGED,   // A tag and a payload.
    // The box is not allocated. Its fields are in its function's frame, which the back end turns
    // into registers, and are copied across joins and returns. The payload is their address. If the
    // type has several cases, such as an enum's variants or null, a class id says which it holds.
    FORM_FIELDS,
} Form;

// The kind of register that holds the payload.
typedef enum Payload {
    PAYLOAD_WORD,
    PAYLOAD_BOOL,
    PAYLOAD_FLOAT,
    PAYLOAD_ADDRESS,
} Payload;

typedef struct Representation {
    Form form;
    Payload payload;
} Representation;

// For any value of the type. It is never FORM_FIELDS.
Representation representation_of(const Type *type);
// For one value, given whether escape analysis has found that it needs no allocation.
Representation representation_of_value(const Type *type, bool needs_no_allocation);
// For the elements of an array.
Storage storage_of(const Type *elements);

// A flat field holds the fields of its box, word by word, instead of a reference: see flat.h.
typedef struct FlatFields {
    uint8_t *word_counts; // By variable; 0 for a field that is not flat.
} FlatFields;

static inline size_t flat_words(FlatFields flat, const Variable *field) {
    return flat.word_counts[field->index];
}

static inline bool field_holds_count(FlatFields flat, const Variable *field) {
    return (field->type->kinds & KIND_COUNTED) && flat_words(flat, field) == 0;
}

// Whether one of the boxes has such a field.
bool boxes_hold_counts(FlatFields flat, const Type *boxes);
// Whether any value of the type can be copied as a few fields without the program noticing.
bool fits_in_fields(const Heap *heap, FlatFields flat, const Type *type);
// The registers that such a copy takes, with the class id if the type has several cases.
size_t count_field_parts(FlatFields flat, const Type *type);
