// How boxes are laid out in memory: their classes, the offsets of their fields, and the storage of
// arrays. runtime/contract/layout.h has the parts that are the same in every program.
#pragma once

#include "opt/representation.h"

typedef struct FieldLayout {
    uint32_t offset;     // 0 if it can only be null.
    uint32_t tag_offset; // 0 unless it is tagged.
} FieldLayout;

typedef struct ShapeLayout {
    uint32_t class_id;
    uint64_t size;
    uint32_t order_offset; // Of a record that lists its keys; see RecordClass in the runtime.
    // Arrays that meet at one access have the same storage, and the same one of them as leader.
    const Shape *leader;
    Storage storage;
    bool may_be_listing; // One of those arrays may be unfinished; see opt/listings.h.
} ShapeLayout;

typedef struct Layouts {
    ShapeLayout *shapes;
    FieldLayout *fields;    // By variable.
    bool has_listed_values; // Some listing of a map's values may stay unfinished.
} Layouts;

// When `is_debugged`, no listing stays unfinished, so that a debugger can show all its elements.
Layouts choose_layouts(const TypedProgram *typed, FlatFields flat, bool is_debugged);

static inline const ShapeLayout *shape_layout(const Layouts *layouts, const Shape *shape) {
    return &layouts->shapes[shape->index];
}
