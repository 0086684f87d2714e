// The state of lowering, private to this stage: one module, and one function within it.
#pragma once

#include "lir/build.h"
#include "infer/typed.h"
#include "support/bitset.h"

typedef struct Lowering {
    Arena *arena;
    Arena *scratch; // Emptied after each function.
    World *world;
    LirModule *module;
    LirSymbol *instance;   // The Runtime of an executable. A library's is passed to every function.
    LirSymbol **functions; // By the clone's index.
    VECTOR(Text) literals; // The long strings.
    Table literal_offsets; // From the Runtime's start, like the next.
    uint64_t *static_offsets; // By the shape's index.
    uint64_t instance_size;
    Table c_strings;
} Lowering;

// A MIR value in LIR terms. Its type may be narrower than the one that was inferred.
typedef struct Lowered {
    const Type *type;
    LirTerm tag;          // Only if it is tagged.
    LirTerm payload;      // A bool, an f64 or a ptr if the type allows; else an i64.
    const SsaNode *owner; // If not NULL, this is its last use, and its count may be taken over.
} Lowered;

typedef VECTOR(Lowered) Operands;

// See ledger.h.
typedef struct Ledger {
    size_t size;
    size_t slot;
    size_t *places; // By node, counting from one; or 0.
} Ledger;

typedef struct Body {
    Lowering *lowering;
    Arena *arena; // The scratch one: not for anything that the module keeps.
    TypeTable *types;
    LirBuilder *builder;
    LirTerm runtime;
    bool returns_failure;
    LirBlock *failure_exit;

    // The rest is only for a clone.
    Clone *clone;
    Lowered *values;        // By node.
    size_t *variable_slots; // By register, for those that are described.

    // The order of writing.
    LirBlock **starts; // By SSA block, once something leads there.
    Bitset waiting;    // The blocks that have a start and no code yet.
    size_t first_waiting;
    const SsaNode *node;
    bool is_doomed; // This is a second copy of some nodes, on the way to a certain failure.

    // Counts.
    Values held;     // The owned values that have not been released, in the order of their nodes.
    Values taken;    // Those whose counts this node has taken over.
    Values unneeded; // Room for held_but_not_needed().
    Ledger ledger;
    Table cleanups;

    // Counted loops.
    const CountedLoop *loop; // The one that the node is in, if any.
    bool is_unchecked;       // This is that loop's unchecked copy.
    Table hoisted;           // What the test before it has worked out, by node.
    size_t *result_slots;    // By node, for those that outlive a counted loop: the slot, plus one.
} Body;

// Memory that cannot overlap. Each field and each kind of array has regions of its own after these.
enum {
    REGION_COUNT = 1,
    REGION_CLASS,
    REGION_STRING,
    REGION_FREE_CELLS,
    REGION_CONSTANT, // Set before the program starts.
    REGION_FIRST_VARIABLE,
};

typedef enum RegionPart {
    PART_PAYLOAD,
    PART_TAG,
    PART_LENGTH,
    PART_PLANES,
    PART_LIMIT,
} RegionPart;

static inline LirRegion region_of(const Variable *variable, RegionPart part) {
    return REGION_FIRST_VARIABLE + PART_LIMIT * variable->index + part;
}

static inline bool is_reachable(const Body *body) {
    return body->builder->block != NULL;
}

static inline bool is_optimised(const Body *body) {
    return body->lowering->world->options.specialises;
}

static inline const Fact *current_fact(const Body *body) {
    return fact_of(body->clone, body->node);
}

static inline LirTerm emit(Body *body, LirOpcode opcode, LirTerm left, LirTerm right) {
    return lir_binary(body->builder, opcode, left, right);
}

// An internal function, whose first parameter is the Runtime if this is a library.
LirSymbol *declare_function(Lowering *lowering, const char *name);
// Starts the code of such a function, or of one that takes the Runtime first in any case.
Body *begin_body(Lowering *lowering, LirSymbol *function);
// The first arguments of a call of such a function: the Runtime, or none.
LirTerms begin_arguments(const Body *body);
// The parameters of the function being written that follow those.
LirTerms own_parameters(const Body *body);
