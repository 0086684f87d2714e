// Everything that the optimiser knows about a whole program. Each member says which pass finds
// it; opt_optimise() runs them in order.
#pragma once

#include "infer/type.h"
#include "ssa/births.h"

typedef struct Site {
    Clone *clone;
    const SsaNode *node;
} Site;

typedef VECTOR(Site) Sites;
typedef VECTOR(Clone *) Clones;

// A place outside registers, whose type is that of everything ever put there: a field, the
// elements of an array, a clone's parameter or its result.
struct Variable {
    const Type *type;
    uint32_t index;
    Sites readers;                // To look at again when the type grows.
    VECTOR(Variable *) supersets; // Those that hold whatever this one does.
    const MirInstruction *first_writers[KIND_COUNT];

    // Of a field, by opt_study_heap().
    bool is_overwritten;
    uint32_t offset;     // 0 if it can only be null.
    uint32_t tag_offset; // 0 unless it is tagged.
};

typedef enum CallTargetKind {
    TARGET_CLONE,
    TARGET_BUILTIN,
    TARGET_FIELD,
    TARGET_EXTERN,
    TARGET_PLUGIN,
    TARGET_SEND, // By name, to whatever plugin the receiver belongs to.
} CallTargetKind;

// What a call or an access does for some of its receivers. For the others it fails.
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

// A set of variables that may also hold others, by chance of hashing.
typedef struct Places {
    uint64_t bits[8];
} Places;

typedef enum Holding {
    HOLDS_NO_COUNT, // The value is never a string or a box.
    HOLDS_BORROWED,
    HOLDS_OWNED,
    HOLDS_IN_FRAME, // The box itself is in the frame, and owns its fields.
} Holding;

typedef VECTOR(const SsaNode *) Values;

// What is known of a node in one clone.
typedef struct Fact {
    // By opt_infer(). A node that always fails, or never runs, has the empty type.
    const Type *type;
    bool is_reached;
    bool is_queued;
    bool is_costly; // It deals with many shapes.
    bool calls_out; // It may call back through the runtime.
    Shape *made;    // The closure, array or map that it makes.
    VECTOR(CallTarget) targets;

    // By opt_place_in_frames().
    bool escapes;

    // By opt_defer_heads(): the first add of a chain leaves out its left side, for the last one.
    bool defers_head;
    const SsaNode *deferred_head;

    // By opt_find_borrows().
    Holding holding;
    const SsaNode *lender; // The owned value that must outlive this borrowed one, if any.

    // By opt_find_lifetimes(): the owned values that are not needed after this node.
    Values dying;

    // By opt_find_counted_loops().
    bool is_in_range;   // In the unchecked copy of its loop.
    bool outlives_loop; // So both copies leave its value in one place.
} Fact;

typedef struct LoopAccess {
    const SsaNode *node;
    int slope; // How its index follows the counter: 1, -1 or 0.
} LoopAccess;

// An innermost loop whose counter goes by a fixed step towards a fixed bound.
typedef struct CountedLoop {
    const SsaBlock *header;
    VECTOR(const SsaBlock *) blocks; // In order.
    const SsaNode *counter;
    const SsaNode *bound;
    const SsaNode *step;
    bool rises;
    bool reaches_bound;
    VECTOR(LoopAccess) accesses; // To fixed arrays.
    Values never_null;           // Fixed values that fail the loop if they are null.
} CountedLoop;

// A function as compiled for certain types of arguments.
struct Clone {
    const SsaFunction *function;
    const Clone *creator;
    Text outline; // The kinds of its arguments.
    Variable *parameters;
    Variable result;
    Fact *facts;

    // By opt_study_calls().
    bool is_live;
    uint32_t index;
    Clones callers;       // Once for each call.
    bool returns_failure; // Otherwise nothing can catch its errors, and they end the program.
    bool is_recursive;
    bool runs_in_loop;
    Places changes; // What it, or what it calls, may change in boxes that are already made.

    bool returns_fields; // By opt_place_in_frames(): its result is a box, taken apart.
    Values *live_in;     // By opt_find_lifetimes(): the owned values on entry to each block.
    const CountedLoop **counted_loops; // By opt_find_counted_loops(): each block's, if any.
};

typedef struct StaticBirth {
    const MirBox *box;
    Clone *clone;
} StaticBirth;

typedef struct OptOptions {
    bool specialises; // Without it a function has one clone, and each box and load is counted.
    bool unchecks_loops;
    bool is_debugged; // Variables are described, and every error gathers a call stack.
    bool is_library;  // The roots are the exports.
} OptOptions;

typedef struct World {
    Arena *arena;
    MirProgram *program;
    OptOptions options;
    TypeTable types;
    Births births;
    Shapes shapes;
    Shape **box_shapes; // By the box's index.
    Shape *error;
    Shape *arguments; // The array that main takes.

    // The state of inference.
    SsaFunction **functions; // By the MIR function's index.
    Table families;
    uint32_t variable_count;
    Sites queue;
    Sites postponed; // Costly nodes, which wait until the queue is empty.
    VECTOR(Variable *) grown;
    Site current;
    Variable shown;
    Variable foreign; // What unseen code may hold, and so may hand to the program.
    bool hears_from_outside;

    // The roots.
    Clone *main;
    VECTOR(StaticBirth) static_births; // In order of declaration.
    Clones exports;
    Clones callbacks;

    Clones live; // By opt_study_calls(): callees before callers, where they can be.
    Places callback_changes;
    bool may_make_cycles; // By opt_study_heap().
} World;

static inline Fact *fact_of(const Clone *clone, const SsaNode *node) {
    return &clone->facts[node->index];
}

// A function's parameters are its first nodes.
static inline const Fact *parameter_fact(const Clone *clone, size_t position) {
    return &clone->facts[position];
}

static inline bool needs_release(const Fact *fact) {
    return fact->holding == HOLDS_OWNED || fact->holding == HOLDS_IN_FRAME;
}

static inline bool block_is_reached(const Clone *clone, const SsaBlock *block) {
    return fact_of(clone, block->nodes.items[0])->is_reached;
}

const Type *opt_use_type(World *world, const Clone *clone, const SsaUse *use);
const Type *opt_operand_type(World *world, const Clone *clone, const SsaNode *node,
                             size_t position);
// The union of one slot over the shapes of a type. Only for after inference.
const Type *opt_slot_type(World *world, const Type *holders, size_t slot);
Shape *opt_storage_leader(Shape *array);
// Whether the node needs its operands alive. A describe never does, nor a keep that cannot matter.
bool opt_is_real_use(const Clone *clone, const SsaNode *node);
// The next node of the block that is a real use, or its terminator.
const SsaNode *opt_next_node(const Clone *clone, const SsaNode *node);
bool opt_type_is_watched(const Type *type);
bool opt_type_is_foreign(const Type *type);
const char *opt_clone_name(const World *world, const Clone *clone);
// The values of a built-in's result or parameter, if they are never boxes; else none.
Kinds opt_builtin_kinds(BuiltinKind kind);

static inline bool builtin_is(const Builtin *builtin, const char *symbol) {
    return string_equal(builtin->symbol, symbol);
}

static inline bool target_is_builtin(const CallTarget *target, const char *symbol) {
    return target->kind == TARGET_BUILTIN && builtin_is(target->builtin, symbol);
}
