// A function in SSA form with join arguments. It has no types: every clone of the function shares
// it, and keeps its own facts in arrays indexed by node.
//
// Blocks are in reverse postorder. Only a jump carries arguments, and the successors of a branch
// or check have no other predecessor, so every edge has a place for code.
#pragma once

#include "mir/program.h"
#include "support/graph.h"

typedef struct SsaBlock SsaBlock;
typedef struct SsaFunction SsaFunction;
typedef struct SsaNode SsaNode;

typedef enum SsaOpcode {
#define OPCODE(name, spelling) SSA_##name,
#include "ssa/opcodes.def"
#undef OPCODE
} SsaOpcode;

// A set of kinds of value.
typedef unsigned Kinds;
enum {
    KIND_NULL = 1 << 0,
    KIND_FALSE = 1 << 1,
    KIND_TRUE = 1 << 2,
    KIND_INT = 1 << 3,
    KIND_FLOAT = 1 << 4,
    KIND_STRING = 1 << 5,
    KIND_BOX = 1 << 6,
    KIND_BOOL = KIND_FALSE | KIND_TRUE,
    KIND_NUMBER = KIND_INT | KIND_FLOAT,
    KIND_TRUTHFUL = KIND_BOOL | KIND_NUMBER | KIND_STRING, // What may be a condition.
    KIND_COUNTED = KIND_STRING | KIND_BOX,
    KIND_COUNT = 7,
    KIND_ANY = (1 << KIND_COUNT) - 1,
};

// A list of the `is` tests that a box has failed, latest first.
typedef struct FailedTest {
    const MirType *type;
    const struct FailedTest *earlier;
    size_t count; // With the earlier ones.
} FailedTest;

// What the tests and operations on the way to a use have proved of a value.
typedef struct Proof {
    Kinds excluded;
    const MirType *box_type; // If not NULL, a box here has passed `is` with this type.
    const FailedTest *failed;
} Proof;

typedef struct SsaUse {
    SsaNode *node;
    Proof proof;
    MirRegister reg; // Stands for `node` until registers are renamed.
} SsaUse;

typedef VECTOR(SsaNode *) SsaNodes;

// One bit for each of a box's first 64 fields.
typedef uint64_t FieldMask;

struct SsaNode {
    SsaOpcode opcode;
    uint32_t index;    // In the function's `nodes`.
    uint32_t position; // Among its block's parameters, or a literal's entries: see literals.h.
    MirRegister reg;   // The register that it assigned, if any.
    SsaBlock *block;
    VECTOR(SsaUse) operands;
    SsaNodes users;
    const MirInstruction *mir; // NULL for a parameter.
    const MirOperand *literal;

    // Found by ssa_follow_births() and ssa_find_literals().
    FieldMask never_null; // Of an alloc: the fields that are assigned before anything reads them.
    bool initialises;     // Of a store: its field or key is still unassigned, in an unshared box.
    SsaFunction *callee;  // Of a call on such a box: the copy of the method that knows this.
};

struct SsaBlock {
    uint32_t index;
    const char *label;
    SsaNodes parameters;
    SsaNodes nodes;
    VECTOR(SsaBlock *) successors;
    VECTOR(SsaBlock *) predecessors;
    bool in_loop;
};

struct SsaFunction {
    const MirFunction *mir;
    VECTOR(SsaBlock *) blocks;
    SsaNodes nodes; // Block by block: its parameters, then its nodes.
    Graph graph;    // Of the blocks.
    Dominance dominance;
    SsaBlock **preorder; // The blocks, each directly before those that it dominates.
    bool has_handler;
};

const char *ssa_opcode_name(SsaOpcode opcode);
Kinds ssa_literal_kinds(const MirOperand *literal);
// The kinds among which are the values that have the type.
Kinds ssa_type_kinds(const MirType *type);
// The node fails if this operand is of another kind.
Kinds ssa_accepted_kinds(const SsaNode *node, size_t position);

Location ssa_location(const SsaFunction *function, const SsaNode *node);
// The argument that one of its block's predecessors gives to a parameter.
const SsaUse *ssa_argument(const SsaNode *parameter, const SsaBlock *predecessor);
// The block where a failure of the node lands, or NULL if it leaves the function.
SsaBlock *ssa_landing(const SsaNode *node);
// Whether the node has given its value on every way into a join.
bool ssa_is_available(const SsaFunction *function, const SsaNode *node, const SsaBlock *join);

static inline SsaNode *ssa_terminator(const SsaBlock *block) {
    return VECTOR_LAST(&block->nodes);
}

// The index of the block's first parameter, or of its first node if it has none.
static inline uint32_t ssa_first_index(const SsaBlock *block) {
    return block->nodes.items[0]->index - (uint32_t)block->parameters.count;
}

static inline bool ssa_dominates(const SsaFunction *function, const SsaBlock *above,
                                 const SsaBlock *below) {
    return dominates(&function->dominance, above->index, below->index);
}

static inline bool ssa_is_function_parameter(const SsaNode *node) {
    return node->opcode == SSA_PARAMETER && node->block->index == 0;
}

// Whether what the node does depends on the class of its first operand.
static inline bool ssa_has_receiver(const SsaNode *node) {
    return node->opcode == SSA_INDEX_GET || node->opcode == SSA_INDEX_SET ||
           node->opcode == SSA_CALL_CLOSURE || node->opcode == SSA_METHOD ||
           node->opcode == SSA_FIELD_GET || node->opcode == SSA_FIELD_SET;
}

static inline bool ssa_makes_container(const SsaNode *node) {
    return node->opcode == SSA_ALLOC &&
           (node->mir->type.kind == MIR_TYPE_ARRAY || node->mir->type.kind == MIR_TYPE_MAP);
}

// Whether the node is the first store into a field or a key of this new box.
static inline bool ssa_initialises(const SsaNode *store, const SsaNode *box) {
    return store->initialises && store->operands.items[0].node == box;
}

static inline bool operator_takes_floats(Operator operation) {
    return operation <= OPERATOR_MOD;
}

static inline bool operator_orders(Operator operation) {
    return operation >= OPERATOR_LT && operation <= OPERATOR_GE;
}

static inline FieldMask field_bit(size_t field) {
    return field < 64 ? (FieldMask)1 << field : 0;
}
