// Types: sets of the values that something may hold. Boxes are told apart by shape, which stands
// for all the boxes of one declaration or allocation site. Types are interned, so equal ones are
// the same pointer.
#pragma once

#include "ssa/function.h"

typedef struct Clone Clone;
typedef struct Shape Shape;
typedef struct Type Type;
typedef struct Variable Variable;

typedef enum ShapeKind {
    SHAPE_USER,    // One for each declared box; or if that is split, for each place that makes it.
    SHAPE_PLUGIN,  // One for each box that a plugin declares.
    SHAPE_RECORD,  // Maps that are laid out as boxes, with a field for each constant key.
    SHAPE_CLOSURE, // These three have one for each place that makes them, in each clone.
    SHAPE_ARRAY,
    SHAPE_MAP,
    SHAPE_WEAK, // One for each shape of target, since a box has one weak reference at most.
    SHAPE_ERROR,
    SHAPE_FIBER,   // One for each place that makes them, in each clone.
    SHAPE_FOREIGN, // The boxes of all plugins that are loaded by path.
    SHAPE_UNKNOWN, // Any value at all. Only explore.h makes it, and before every other.
    SHAPE_MERGED,  // Replaced by another shape, and so in no type any more.
} ShapeKind;

// The slots of a shape that has no fields.
enum {
    SLOT_ELEMENT,
    SLOT_KEY,
    SLOT_COMPUTED, // What may be stored under any string key, and null if any may be deleted.
    MAP_SLOT_COUNT
};

// The slots of a fiber.
enum {
    SLOT_YIELDED, // By suspend().
    SLOT_SENT,    // By resume().
    PASSAGE_SLOT_COUNT,
    SLOT_RETURNED = PASSAGE_SLOT_COUNT,
    SLOT_HELD, // Its closure, and what its frames may hold while it is suspended.
    FIBER_SLOT_COUNT
};

// A constant string key of a map, which has a type of its own.
typedef struct MapKey {
    Text name;
    Variable *value; // With null if the key may be absent.
} MapKey;

typedef VECTOR(MapKey) MapKeys;

// Once a map's shape has this many, further keys are treated as if they were computed.
enum {
    MOST_MAP_KEYS = 64
};

struct Shape {
    ShapeKind kind;
    uint32_t index;
    const MirBox *box;
    const MirFunction *function; // A closure's.
    Variable *slots;             // Fields, bound arguments or elements.
    size_t slot_count;
    const Type *type; // Of this shape alone.
    Shape *weak;      // That of the weak references to it, if any are made.

    // Of a map or a record. A record's slots are these keys; then, if it takes computed keys, the
    // hash table for those that have no slot.
    MapKeys keys;
    bool lists_keys; // Of a record: the program can tell which keys are present, and their order.

    bool is_shown;                 // The runtime may turn it into text.
    bool is_foreign;               // Code that the compiler cannot see may hold it.
    Clone *entry;                  // What the runtime calls: the closure's function, or toString.
    VECTOR(Clone *) other_entries; // For the other overloads of a closure's function.
};

typedef VECTOR(Shape *) Shapes;
typedef VECTOR(const Type *) Types;

struct Type {
    Kinds kinds; // Has KIND_BOX exactly if there are shapes.
    uint32_t index;
    Shapes shapes; // By rising index.

    // Caches. The twins have the same shapes and other kinds, and share the list of shapes.
    Types cases;
    const Type *boxes;     // The twin that has no other kinds.
    const Type *next_twin; // From `boxes` on.
    const Type *collision; // Another `boxes` whose shapes have the same hash.
    Table *by_ancestor;    // In a wide `boxes`: the Shapes that descend from each declared box.
    uint32_t last_union;   // The last call of type_union_all() that has met it.
};

typedef struct TypeTable {
    Arena *arena;
    Types all;
    Table by_hash;
    Table combinations;
    Table tests; // The answers of type_passing().
    const Type *scalars[KIND_BOX];
    Shapes scratch_shapes;
    Types scratch_types;
    uint32_t union_count;
} TypeTable;

// KIND_BOX is ignored.
const Type *type_of_kinds(TypeTable *table, Kinds kinds);
const Type *type_of_shape(TypeTable *table, Shape *shape);
const Type *type_union(TypeTable *table, const Type *left, const Type *right);
// Unlike a loop of type_union(), this makes no type but the result.
const Type *type_union_all(TypeTable *table, Types types);
const Type *type_intersection(TypeTable *table, const Type *left, const Type *right);
const Type *type_difference(TypeTable *table, const Type *left, const Type *right);
const Type *type_within(TypeTable *table, const Type *type, Kinds kinds);
// The part for which `typeop is` holds.
const Type *type_passing(TypeTable *table, const Type *type, const MirType *test);
const Type *type_proved(TypeTable *table, const Type *type, Proof proof);

// The type with each shape replaced by `replacements[shape->index]`.
const Type *type_replacing(TypeTable *table, const Type *type, Shape *const *replacements);
// Must be called once shapes have changed their kind.
void type_forget_cases(TypeTable *table);

// The parts that can be told apart at run time: one for each tag, and for each class of box.
const Types *type_cases(TypeTable *table, const Type *type);
// Whether a value of one type can equal a value of the other.
bool types_may_be_equal(TypeTable *table, const Type *left, const Type *right);

// Whether the values are all strings or all boxes, apart from null.
bool type_is_reference(const Type *type);

// Whether its values are all ints, or all floats.
static inline bool type_is_raw_number(const Type *type) {
    return type->kinds == KIND_INT || type->kinds == KIND_FLOAT;
}

// Whether code outside the program may hold one of the boxes.
bool type_is_foreign(const Type *type);
// The shape, if every value of the type has it.
Shape *type_only_shape(const Type *type);
const char *type_name(Arena *arena, const Type *type);

// Boxes of the other shapes have a built-in class, and cannot be told apart at run time.
static inline bool shape_has_own_class(const Shape *shape) {
    return shape->kind <= SHAPE_CLOSURE;
}

// Its slots are words of the box itself.
static inline bool shape_has_fields(const Shape *shape) {
    return shape->kind == SHAPE_USER || shape->kind == SHAPE_RECORD || shape->kind == SHAPE_CLOSURE;
}

// See opt/tuples.h.
static inline bool shape_is_tuple(const Shape *shape) {
    return shape->box && shape->box->is_tuple;
}

// The number of run-time tags that the kinds have. True and false share one.
static inline int count_tags(Kinds kinds) {
    return __builtin_popcount(kinds & ~KIND_BOOL) + ((kinds & KIND_BOOL) != 0);
}

// Work that is proportional to such a type's shapes must not be done at each of its uses.
static inline bool type_is_wide(const Type *type) {
    return type->shapes.count > 24;
}

static inline bool type_is_empty(const Type *type) {
    return type->kinds == 0;
}

static inline bool type_is_unknown(const Type *type) {
    return type->shapes.count > 0 && type->shapes.items[0]->kind == SHAPE_UNKNOWN;
}

static inline bool type_is_within(const Type *type, Kinds kinds) {
    return (type->kinds & ~kinds) == 0;
}
