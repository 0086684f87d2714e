// The machinery of inference, private to it. Types only grow. A node is looked at again whenever
// an operand or a variable that it read has grown, so the result is the least that is consistent.
#pragma once

#include "infer/infer.h"
#include "infer/splitting.h"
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
    Types deferred;               // Written while its type was wide, and not yet added to that.
} Dependents;

typedef struct NodeState {
    bool is_queued;
    bool is_costly;   // It deals with many shapes, so it waits until the others have settled.
    Variable *inflow; // Gathers the arguments of a join, once its type is wide.
} NodeState;

typedef struct CloneState {
    const Clone *creator; // The caller that first needed this clone.
    Text outline;         // The kinds of its arguments, and the functions of closures among them.
    NodeState *nodes;
} CloneState;

// The SSA of the functions that have been reached. All runs of inference share it.
typedef struct Functions {
    Births births;
    SsaFunction **built; // By the MIR function's index.
} Functions;

typedef struct FiberFlow {
    bool has_suspend; // Otherwise no call needs to be followed.
    Table passages;   // By clone.
    Table edges;
} FiberFlow;

typedef struct Inference {
    Arena *arena;
    InferOptions options;
    TypedProgram *typed; // The result so far.
    TypeTable *types;

    Functions *functions;
    Splits splits;
    uint32_t *split_counts; // By box: how many shapes it has.
    Types *same_box;        // By box: room for receivers_sort().
    size_t visit_count;
    int64_t spare_nodes; // For clones beyond a function's own budget.
    Table families;      // The clones of each SSA function.
    Table receivers;     // The answers of receivers_sort().
    Table dispatchers;
    Table summaries; // See flow_summary().
    FiberFlow fibers;
    Types united; // Room for dispatch_on_receiver().
    VECTOR(CloneState) clone_states;
    VECTOR(Dependents) dependents; // By variable.

    Sites queue;
    Sites postponed; // Costly nodes, which wait until the queue is empty.
    Sites stuck;     // When exploring: those that gave no value on a visit.
    VECTOR(Variable *) grown;
    VECTOR(Variable *) behind; // Those with deferred writes.
    bool has_new_code;         // Since those were last made.
    Site current;
    Variable shown; // What the runtime may turn into text.
    bool hears_from_outside;
    bool has_nullable_statics; // The search for those that are always assigned has given up.
    bool explores_the_rest;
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

// Code that no run reaches must not spoil what is known of the code that runs.
static inline const Type *admitted(Inference *inference, const Type *old, const Type *added) {
    if (!inference->explores_the_rest || !type_is_unknown(added) || type_is_within(old, KIND_NULL))
        return added;
    return type_difference(inference->types, added, inference->typed->unknown->type);
}

// solve.c

// Runs inference to its fixed point. Gives false if that takes more than so many visits of nodes.
bool solve_types(Inference *inference, size_t most_visits);
// Its steps: adding the entry points, and settling with or without the nulls of static fields.
void solve_start(Inference *inference);
bool solve_with_statics(Inference *inference, size_t most_visits);
void solve_settle(Inference *inference);
// Goes on past a node as if it had given the type, or down both sides of a branch.
void solve_force(Inference *inference, Site site, const Type *type);

// explore.c: the unknown value.

// Whether an operand that decides the node's result is unknown.
bool explore_meets_unknown(const SsaNode *node, const Types *operands);
// The result of such a node, given what the known values make of it.
const Type *explore_result(Inference *inference, const SsaNode *node, const Type *of_known);

// flow.c: variables and shapes.

Inference *flow_new(Arena *arena, const MirProgram *program, InferOptions options,
                    Functions *functions, Splits splits);
void flow_start(Inference *inference);
void flow_queue(Inference *inference, Clone *clone, const SsaNode *node);
// Passes on what variables have gained, to their readers and supersets.
void flow_propagate(Inference *inference);
// Makes the deferred writes. Gathering them keeps a wide type from being copied for each new shape.
void flow_catch_up(Inference *inference);

Variable *flow_new_variables(Inference *inference, size_t count);
void flow_start_variable(Inference *inference, Variable *variable);
// Makes the current node a reader.
const Type *flow_read(Inference *inference, Variable *variable);
void flow_write(Inference *inference, Variable *variable, const Type *type);
void flow_include(Inference *inference, Variable *subset, Variable *superset);
// These two do the same for one slot of every shape of a type.
const Type *flow_read_slot(Inference *inference, const Type *holders, size_t slot);
void flow_write_slot(Inference *inference, const Type *holders, size_t slot, const Type *type);
// A variable that stands for one place in every shape of a wide type, so that each access need not
// visit them all. `is_new` tells the caller to connect it with those places.
typedef struct SummaryKey {
    const Type *holders;
    bool is_written;
    size_t slot;
    Text name; // Of a map's key, instead of the slot.
} SummaryKey;

Variable *flow_summary(Inference *inference, SummaryKey key, bool *is_new);

Shape *flow_new_shape(Inference *inference, ShapeKind kind, size_t slot_count);
Shape *flow_box_shape(Inference *inference, const MirBox *box);
// The shape of what the current node makes.
Shape *flow_made_shape(Inference *inference, ShapeKind kind, size_t slot_count);
Shape *flow_made_box(Inference *inference, const MirBox *box);
Shape *flow_weak_shape(Inference *inference, Shape *target);

// The current node may turn the value into text, or hand it to unseen code.
void flow_show(Inference *inference, const Type *type);
void flow_hand_out(Inference *inference, const Type *type);
// Everything that unseen code can hand to the program.
Variable *flow_foreign(Inference *inference);
// The clone by which the runtime calls one overload of a closure. A new one is shared by all the
// function's closures, unless it is wanted `alone`. The caller fills its parameters.
Clone *flow_closure_entry(Inference *inference, Shape *closure, const MirFunction *function,
                          bool alone);

// clones.c: specialisation of functions.

const SsaFunction *clones_function(Inference *inference, const MirFunction *function);
// Gives the clone for these arguments, and adds them to its parameters.
Clone *clones_call(Inference *inference, const SsaFunction *function, const Type *const *arguments);
// Gives the one clone that is entered from the runtime. The caller fills its parameters.
Clone *clones_entry(Inference *inference, const MirFunction *function);
// Gives a clone for one more way in from the runtime, or that one if the budget is used up.
Clone *clones_own_entry(Inference *inference, const MirFunction *function);
// Lists the clones that the entry points still reach once types have settled, and numbers them.
void clones_keep_live(Inference *inference);

// map_keys.c: a type for each constant key of a map.

// The shape of the map that the current node allocates.
Shape *map_keys_allocate(Inference *inference);
// Follows a built-in method of maps at the current node.
// For a `get` of a constant key, gives the type of the result; else NULL.
const Type *map_keys_follow(Inference *inference, const Type *maps, const Builtin *method,
                            const Type *const *arguments);

// fibers.c: what passes through fibers.

void fibers_start(Inference *inference);
// NULL stands for apply().
void fibers_follow_call(Inference *inference, const Clone *caller, const Clone *callee);
// Gives the type of the result if that has to do with fibers; else NULL.
const Type *fibers_follow_builtin(Inference *inference, const Builtin *builtin,
                                  const Type *receiver, const Type *const *arguments);
// Once types have settled, finds the clones that may suspend, and what fibers may hold.
void fibers_finish(Inference *inference);

// jobs.c

// The current node has workers call these closures.
void jobs_start(Inference *inference, const Type *jobs);

// statics.c

// Adds null to the fields of static boxes that may be read before they are assigned, in the code
// that has been reached so far; or to all of them. Says whether any type grew.
bool statics_add_nulls(Inference *inference, bool to_all);

// receivers.c

typedef struct Receivers {
    Types cases;            // Each is handled in place. Those that must fail may be left out.
    const Type *dispatched; // The rest, for which `dispatcher` is called; or NULL.
    const SsaFunction *dispatcher;
} Receivers;

// For the current node.
Receivers receivers_sort(Inference *inference, const Type *type);

// dispatch.c: finds the current node's targets, and gives the type of its result.

const Type *dispatch_call(Inference *inference, const Types *operands);
const Type *dispatch_on_receiver(Inference *inference, const Types *operands);
