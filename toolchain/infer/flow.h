// The machinery of inference, private to it. Types only grow. A node is looked at again whenever
// an operand or a variable that it read has grown, so the result is the least that is consistent.
#pragma once

#include "infer/typed.h"

static inline const Type *of_kinds(World *world, Kinds kinds) {
    return type_of_kinds(&world->types, kinds);
}

// flow.c: variables and shapes.

void flow_start(World *world);
void flow_queue(World *world, Clone *clone, const SsaNode *node);
// Passes on what variables have gained, to their readers and supersets.
void flow_propagate(World *world);

Variable *flow_new_variables(World *world, size_t count);
void flow_start_variable(World *world, Variable *variable);
// Makes the current node a reader.
const Type *flow_read(World *world, Variable *variable);
void flow_write(World *world, Variable *variable, const Type *type);
void flow_include(World *world, Variable *subset, Variable *superset);
// These two do the same for one slot of every shape of a type.
const Type *flow_read_slot(World *world, const Type *holders, size_t slot);
void flow_write_slot(World *world, const Type *holders, size_t slot, const Type *type);

Shape *flow_new_shape(World *world, ShapeKind kind, size_t slot_count);
Shape *flow_box_shape(World *world, const MirBox *box);
// The shape of what the current node makes.
Shape *flow_made_shape(World *world, ShapeKind kind, size_t slot_count);
Shape *flow_weak_shape(World *world, Shape *target);

// The current node may turn the value into text, or hand it to unseen code.
void flow_show(World *world, const Type *type);
void flow_hand_out(World *world, const Type *type);
// Everything that unseen code can hand to the program.
Variable *flow_foreign(World *world);

// clones.c

const SsaFunction *clones_function(World *world, const MirFunction *function);
// Gives the clone for these arguments, and adds them to its parameters.
Clone *clones_call(World *world, const SsaFunction *function, const Type *const *arguments);
// Gives the one clone that is entered from the runtime. The caller fills its parameters.
Clone *clones_entry(World *world, const MirFunction *function);

// dispatch.c: finds the current node's targets, and gives the type of its result.

const Type *dispatch_call(World *world, const Types *operands);
const Type *dispatch_on_receiver(World *world, const Types *operands);
