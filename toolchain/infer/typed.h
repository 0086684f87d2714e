// The result of type inference: the clones that can run, and the type of every node and variable.
// A type holds every value that its node can have in any run. Nothing changes these afterwards.
#pragma once

#include "infer/type.h"

// A place outside registers, whose type is that of everything ever stored there: a field, the
// elements of an array, a clone's parameter or its result.
struct Variable {
    const Type *type;
    uint32_t index;
    const MirInstruction *first_writers[KIND_COUNT]; // By kind, for explanations.
};

typedef enum CallTargetKind {
    TARGET_CLONE,
    TARGET_BUILTIN,
    TARGET_READ,  // Of a field.
    TARGET_WRITE, // Of a field, with the node's last operand.
    TARGET_EXTERN,
    TARGET_PLUGIN,
    TARGET_SEND, // By name, to whatever plugin the receiver belongs to.
} CallTargetKind;

// What a call or an access does for some of its receivers. It fails for those that have no target.
typedef struct CallTarget {
    CallTargetKind kind;
    const Type *receiver; // NULL if the node has none.
    union {
        Clone *clone;
        const Builtin *builtin;
        Variable *field;
        const MirFunction *function;
    };
} CallTarget;

// A node with more classes of receiver than this calls a shared dispatcher: see receivers.c.
enum {
    MOST_CLASSES_IN_PLACE = 12
};

// What is known of a node in one clone.
typedef struct Fact {
    const Type *type; // Empty if the node always fails, or never runs.
    bool is_reached;
    bool calls_out; // It calls the runtime or C, which may call back into the program.
    Shape *made;    // The shape of the box that it allocates.
    VECTOR(CallTarget) targets;
} Fact;

// A function, specialised for certain types of arguments.
struct Clone {
    const SsaFunction *function;
    uint32_t index; // In the program's `clones`.
    Variable *parameters;
    Variable result;
    Fact *facts;      // By node.
    bool may_suspend; // It, or something that it calls, calls suspend().
};

typedef VECTOR(Clone *) Clones;
typedef VECTOR(const SsaNode *) Values;

typedef struct StaticBirth {
    const MirBox *box;
    Clone *clone;
} StaticBirth;

typedef struct TypedProgram {
    Arena *arena;
    const MirProgram *program;
    TypeTable *types; // Asking for a type may add it to this table, which changes no answer.
    Shapes shapes;
    Shape **box_shapes; // By the box's index.
    Shape *error;
    Shape *unknown;   // NULL unless the types come from explore.h.
    Shape *arguments; // The array that main takes.
    Variable foreign; // What code outside the program may hold, and so may hand to it.
    uint32_t variable_count;
    Clones clones;
    bool has_tasks;
    bool has_workers;
    bool apply_may_suspend;

    // The clones that the runtime calls.
    Clone *main;
    VECTOR(StaticBirth) static_births; // In order of declaration.
    Clones exports;
    Clones callbacks;
} TypedProgram;

static inline const Fact *fact_of(const Clone *clone, const SsaNode *node) {
    return &clone->facts[node->index];
}

static inline bool block_is_reached(const Clone *clone, const SsaBlock *block) {
    return fact_of(clone, block->nodes.items[0])->is_reached;
}

// The node's target if it has exactly one; else NULL.
static inline const CallTarget *only_target(const Clone *clone, const SsaNode *node) {
    const Fact *fact = fact_of(clone, node);
    return fact->targets.count == 1 ? fact->targets.items : NULL;
}

// The type of a value at one use, narrowed by the tests that dominate the use.
const Type *use_type(const TypedProgram *typed, const Clone *clone, const SsaUse *use);
const Type *operand_type(const TypedProgram *typed, const Clone *clone, const SsaNode *node,
                         size_t position);
// The type of the argument for one of a built-in's parameters, which do not count its receiver.
const Type *builtin_argument_type(const TypedProgram *typed, const Clone *clone,
                                  const SsaNode *node, const Builtin *builtin, size_t position);
// The union of one slot's types over the shapes of `holders`.
const Type *slot_type(const TypedProgram *typed, const Type *holders, size_t slot);
// Makes `variable` hold whatever `other` does too.
void variable_absorb(TypeTable *types, Variable *variable, const Variable *other);
// The position of a constant key among those of a map or a record, or -1.
ptrdiff_t find_map_key(const Shape *shape, Text name);
// Who calls whom, by the clones' indices. One more node, the last, stands for the runtime, which
// calls every callback and, on a host's behalf, every export.
Graph graph_of_calls(const TypedProgram *typed);
// The kinds of a built-in's result or parameter if it is never a box; else none.
Kinds builtin_kinds(BuiltinKind kind);
// Whose built-in methods one case of a type has: BUILTIN_ANY for only those of every value.
BuiltinKind builtin_receiver(const Type *receiver);
// Of a user box or a record.
const char *field_name(Arena *arena, const Shape *shape, const Variable *field);
// Unique in the program.
const char *clone_name(Arena *arena, const Clone *clone);

static inline bool builtin_is(const Builtin *builtin, const char *symbol) {
    return string_equal(builtin->symbol, symbol);
}

static inline bool target_is_builtin(const CallTarget *target, const char *symbol) {
    return target->kind == TARGET_BUILTIN && builtin_is(target->builtin, symbol);
}

// Whether the target's clone takes a closure's bound arguments, in place of the closure.
static inline bool target_opens_closure(const SsaNode *node, const CallTarget *target) {
    return node->opcode == SSA_CALL_CLOSURE && !target->clone->function->mir->is_dispatcher;
}

static inline bool target_is_field(const CallTarget *target) {
    return target->kind == TARGET_READ || target->kind == TARGET_WRITE;
}

// The record in which a built-in may write any slot, or NULL.
static inline const Shape *record_changed_by(const CallTarget *target) {
    if (target->kind != TARGET_BUILTIN || target->builtin->effect != EFFECT_CHANGES)
        return NULL;
    const Shape *shape = type_only_shape(target->receiver);
    return shape && shape->kind == SHAPE_RECORD ? shape : NULL;
}

// A record's field for the hash table of its other keys, or NULL if it can have no others.
static inline const Variable *record_overflow(const Shape *record) {
    return record->slot_count > record->keys.count ? &record->slots[record->keys.count] : NULL;
}
