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

// Whether any value of the type can be copied as a few fields without the program noticing.
bool fits_in_fields(const Heap *heap, const Type *type);
// The registers that such a copy takes, with the class id if the type has several cases.
size_t count_field_parts(const Type *type);
