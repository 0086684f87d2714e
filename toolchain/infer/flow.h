// The machinery of inference, private to it. Types only grow. A node is looked at again whenever
// an operand or a variable that it read has grown, so the result is the least that is consistent.
#pragma once

#include "infer/infer.h"
#include "ssa/births.h"

// A node in one clone.
typedef struct Site {
    Clone *clone;
    const SsaNode *node;
} Site;

typedef VECTOR(Site) Sites;

// What must be updated when a variable's type grows.
typedef struct Dependents {
    Sites readers;
    VECTOR(Variable *) supersets; // The variables that hold whatever this one does.
} Dependents;

typedef struct NodeState {
    bool is_queued;
    bool
        is_costly; // It deals with many shapes, so it is visited only when the others have settled.
} NodeState;

typedef struct CloneState {
    const Clone *creator; // The caller that first needed this clone.
    Text outline;         // The kinds of its arguments.
    NodeState *nodes;
} CloneState;

typedef struct Inference {
    Arena *arena;
    InferOptions options;
    TypedProgram *typed; // The result so far.
    TypeTable *types;

    Births births;
    SsaFunction **functions; // By the MIR function's index.
    Table families;          // The clones of each SSA function.
    VECTOR(CloneState) clone_states;
    VECTOR(Dependents) dependents; // By variable.

    Sites queue;
    Sites postponed; // Costly nodes, which wait until the queue is empty.
    VECTOR(Variable *) grown;
    Site current;
    Variable shown; // What the runtime may turn into text.
    bool hears_from_outside;
} Inference;

static inline Fact *growing_fact(Clone *clone, const SsaNode *node) {
    return &clone->facts[node->index];
}

static inline NodeState *node_state(const Inference *inference, Site site) {
    return &inference->clone_states.items[site.clone->index].nodes[site.node->index];
}

static inline const Type *of_kinds(Inference *inference, Kinds kinds) {
    return type_of_kinds(inference->types, kinds);
}

// flow.c: variables and shapes.

void flow_start(Inference *inference);
void flow_queue(Inference *inference, Clone *clone, const SsaNode *node);
// Passes on what variables have gained, to their readers and supersets.
void flow_propagate(Inference *inference);

Variable *flow_new_variables(Inference *inference, size_t count);
void flow_start_variable(Inference *inference, Variable *variable);
// Makes the current node a reader.
const Type *flow_read(Inference *inference, Variable *variable);
void flow_write(Inference *inference, Variable *variable, const Type *type);
void flow_include(Inference *inference, Variable *subset, Variable *superset);
// These two do the same for one slot of every shape of a type.
const Type *flow_read_slot(Inference *inference, const Type *holders, size_t slot);
void flow_write_slot(Inference *inference, const Type *holders, size_t slot, const Type *type);

Shape *flow_new_shape(Inference *inference, ShapeKind kind, size_t slot_count);
Shape *flow_box_shape(Inference *inference, const MirBox *box);
// The shape of what the current node makes.
Shape *flow_made_shape(Inference *inference, ShapeKind kind, size_t slot_count);
Shape *flow_weak_shape(Inference *inference, Shape *target);

// The current node may turn the value into text, or hand it to unseen code.
void flow_show(Inference *inference, const Type *type);
void flow_hand_out(Inference *inference, const Type *type);
// Everything that unseen code can hand to the program.
Variable *flow_foreign(Inference *inference);

// clones.c: specialisation of functions.

const SsaFunction *clones_function(Inference *inference, const MirFunction *function);
// Gives the clone for these arguments, and adds them to its parameters.
Clone *clones_call(Inference *inference, const SsaFunction *function, const Type *const *arguments);
// Gives the one clone that is entered from the runtime. The caller fills its parameters.
Clone *clones_entry(Inference *inference, const MirFunction *function);
// Lists the clones that the entry points still reach once types have settled, and numbers them.
void clones_keep_live(Inference *inference);

// dispatch.c: finds the current node's targets, and gives the type of its result.

const Type *dispatch_call(Inference *inference, const Types *operands);
const Type *dispatch_on_receiver(Inference *inference, const Types *operands);
