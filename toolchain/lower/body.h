// The state of lowering, private to this stage: one module, and one function within it.
#pragma once

#include "lir/build.h"
#include "mir/sites.h"
#include "opt/plan.h"
#include "support/bitset.h"

typedef struct Lowering {
    Arena *arena;
    Arena *scratch; // Emptied after each function.
    const Plan *plan;
    const TypedProgram *typed;
    LirModule *module;
    const char *library; // Its name, or NULL for an executable.
    LirSymbol *instance; // The only Runtime. NULL if there may be more: then each call passes one.
    LirSymbol **functions;    // By the clone's index.
    VECTOR(Text) literals;    // The long strings.
    Table literal_offsets;    // From the Runtime's start, like the next.
    uint64_t *static_offsets; // By the shape's index.
    uint64_t instance_size;
    Table c_strings;
    Table tables;     // Of numbers, by their contents.
    Table part_types; // The answers of field_part_types().
    Sites sites;
    bool has_debug_information;
} Lowering;

// See audit.h.
typedef uint32_t Claim;
typedef struct AuditStep AuditStep;
typedef VECTOR(AuditStep) AuditSteps;

typedef struct Audit {
    VECTOR(AuditSteps) blocks; // By LIR block.
    uint32_t temporary_count;
} Audit;

// A MIR value as LIR terms, in the representation of its type. That type may be narrower than the
// inferred one, since lowering knows which path it is writing.
typedef struct Lowered {
    const Type *type;
    LirTerm tag;          // Only if it is tagged.
    LirTerm payload;      // A bool, an f64 or a ptr if the type allows; else an i64.
    const SsaNode *owner; // If not NULL, this is that node's last use, so its count may be moved.
    Claim claim;          // If not 0, it comes with a count, which must be released or handed on.
    bool is_short;        // If it is a string, that is a short one, which has no count.
} Lowered;

typedef VECTOR(Lowered) Operands;

// See ledger.h.
typedef struct Ledger {
    size_t size;
    size_t slot;
    IndexSet members;
    size_t *entries; // By node: its position in the table, counting from one; or 0.
} Ledger;

// See variables.h.
typedef struct VariableSlot VariableSlot;

typedef struct Body {
    Lowering *lowering;
    Arena *arena; // The scratch one: not for anything that the module keeps.
    TypeTable *types;
    LirBuilder *builder;
    LirTerm runtime;
    bool returns_failure;
    LirBlock *failure_exit;

    // The rest is only for a clone.
    const Clone *clone;
    const ClonePlan *plan;
    Lowered *values;         // By node.
    VariableSlot *variables; // By register, at -O0 with -g; else NULL.

    // The order of writing.
    LirBlock **starts; // By SSA block, once something leads there.
    Bitset waiting;    // The blocks that have a start and no code yet.
    size_t first_waiting;
    const SsaNode *node;
    bool is_doomed; // These nodes are being written again, for a path that is certain to fail.
    bool accesses_in_common; // One access stands for those of several classes.
    bool is_freeing; // A box is being freed in line, so what it holds is left to the runtime.

    // Counts.
    IndexSet held; // The owned nodes that have not been released.
    Values taken;  // Those whose counts this node has taken over.
    Ledger ledger;
    size_t listing_slot; // Its number plus one, or 0. See suspension.h.
    Audit audit;
    Table cleanups;

    // Counted loops.
    const CountedLoop *loop; // The one that the node is in, if any.
    bool is_unchecked;       // This is that loop's unchecked copy.
    Table hoisted;           // What the test before it has worked out, by node.
    Table hoisted_planes;

    // Float blocks.
    bool is_speculating; // This is a block's first copy.
    Table known_floats;  // The nodes that this copy has tested.

    // By node: the number of a slot, plus one. It holds the node's box if that is in the frame, and
    // otherwise the value of a node that is written in several copies.
    size_t *node_slots;
} Body;

// Regions are LIR's alias classes: accesses in different ones never overlap. After these, each
// field and each group of arrays has regions of its own.
enum {
    REGION_COUNT = 1,
    REGION_CLASS,
    REGION_STRING,
    REGION_FREE_CELLS,
    REGION_CONSTANT, // Set before the program starts.
    REGION_MAP_VALUE,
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
    return body->lowering->plan->options.inference.specialises;
}

static inline const Fact *current_fact(const Body *body) {
    return fact_of(body->clone, body->node);
}

// Whether the test before a counted loop has checked the current node's index.
static inline bool is_known_in_range(const Body *body) {
    return body->is_unchecked && body->plan->loops.is_in_range[body->node->index];
}

static inline const SsaNode *node_at(const Body *body, size_t index) {
    return body->clone->function->nodes.items[index];
}

static inline Holding current_holding(const Body *body) {
    return body->plan->ownership[body->node->index].holding;
}

static inline const ShapeLayout *layout_of(const Lowering *lowering, const Shape *shape) {
    return shape_layout(&lowering->plan->layouts, shape);
}

// For a shape with a class of its own.
static inline const char *shape_class_name(const Shape *shape) {
    if (shape->kind == SHAPE_RECORD)
        return "MapBox";
    return shape->function ? shape->function->name : shape->box->name;
}

static inline FlatFields flat_fields(const Lowering *lowering) {
    return lowering->plan->placement.flat.fields;
}

static inline FieldLayout field_layout(const Lowering *lowering, const Variable *field) {
    return lowering->plan->layouts.fields[field->index];
}

static inline LirTerm emit(Body *body, LirOpcode opcode, LirTerm left, LirTerm right) {
    return lir_binary(body->builder, opcode, left, right);
}

// An internal function, whose first parameter is the Runtime if this is a library.
LirSymbol *declare_function(Lowering *lowering, const char *name);
// Starts the code of such a function, or of one that takes the Runtime first in any case.
Body *begin_body(Lowering *lowering, LirSymbol *function);
// The leading arguments for a call of such a function: the Runtime in a library, else none.
LirTerms begin_arguments(const Body *body);
// The parameters of the function being written, without a leading Runtime.
LirTerms own_parameters(const Body *body);

// Gives the symbol of this name, declared now if it is new.
LirSymbol *import_function(Lowering *lowering, const char *name, const LirSignature *signature);
LirSymbol *add_constant(Lowering *lowering, const char *purpose);
LirSymbol *c_string(Lowering *lowering, Text text);
