// The code of a clone, block by block and node by node.
#pragma once

#include "lower/runtime_calls.h"

// control.c
void declare_clone(Lowering *lowering, const Clone *clone);
void lower_clone(Lowering *lowering, const Clone *clone);
// Where a block's code starts. From now on the block will be lowered.
LirBlock *start_of(Body *body, const SsaBlock *block);
// Ends the present way on an edge that carries no arguments.
void continue_in(Body *body, const SsaBlock *block);
void lower_terminator(Body *body, const Operands *operands);

// nodes.c
// Writes a node, with the releases that follow it.
void lower_node(Body *body, const SsaNode *node);
// Records a node's value, and releases what is no longer needed.
void finish_node(Body *body, Lowered value);
Lowered read_use(Body *body, const SsaUse *use);
Lowered node_value(Body *body, const SsaNode *node);
// Whether the node's value may have come from another copy of its loop or block than this one.
bool is_read_from_slot(const Body *body, const SsaNode *node);
// For a path on which the current node gives null. If a node soon after is certain to fail on that,
// duplicates the nodes up to it here, so that the other paths never merge with a null.
void follow_null(Body *body);

// arithmetic.c
// The runtime's version of a binop or an ordering, for any operands.
RuntimeCall operator_call(Body *body, Operator operation, Lowered left, Lowered right);
Lowered lower_unary(Body *body, Operator operation, Lowered operand);
Lowered lower_binop(Body *body, Operator operation, Lowered left, Lowered right);
Lowered lower_cast(Body *body, Kinds kinds, Lowered operand);
// The int part of an f64, or where it has none the block that this gives in `out_of_range`.
Lowered truncate_float(Body *body, LirTerm number, LirBlock **out_of_range);

// comparison.c
Lowered lower_compare(Body *body, Operator operation, Lowered left, Lowered right);
LirTerm lower_truth(Body *body, Lowered condition);

// calls.c: any node that has targets.
Lowered lower_dispatch(Body *body, const Operands *operands);
// Passes each argument borrowed, or with a count if the callee consumes it. The result is owned,
// unless the current node borrows it.
Lowered call_clone(Body *body, const Clone *callee, const Operands *arguments, bool into_frame);
// The closure's bound arguments, borrowed from it.
Operands bound_arguments(Body *body, LirTerm closure, const Shape *shape);

// builtins.c: a method's receiver is the first operand.
Lowered lower_builtin(Body *body, const Builtin *builtin, const Operands *operands);
// The call of the runtime's function, for operands that have been checked.
Lowered call_builtin(Body *body, const Builtin *builtin, const Lowered *operands);
// The same, where it is certain to fail.
Lowered fail_in_builtin(Body *body, const Builtin *builtin, const Lowered *operands);

// foreign.c
Lowered lower_plugin_call(Body *body, const MirFunction *function, const Operands *operands);
Lowered lower_send(Body *body, const Operands *operands);
