// The type of each node, given those of its operands, by sparse propagation from the roots. Code
// is reached only by edges that its types allow, so dead code widens nothing.
#include "infer/flow.h"

// A type may gain its shapes one at a time. Beyond so many, a node does not follow every step.
enum {
    MOST_FOLLOWED_SHAPES = 24
};

static void reach(World *world, Clone *clone, const SsaNode *node) {
    Fact *fact = fact_of(clone, node);
    if (fact->is_reached)
        return;
    fact->is_reached = true;
    flow_queue(world, clone, node);
}

static void reach_successor(World *world, size_t position) {
    const SsaBlock *successor = world->current.node->block->successors.items[position];
    reach(world, world->current.clone, successor->nodes.items[0]);
}

static void widen(World *world, Clone *clone, const SsaNode *node, const Type *type) {
    Fact *fact = fact_of(clone, node);
    type = type_union(&world->types, fact->type, type);
    if (type == fact->type)
        return;
    fact->type = type;
    VECTOR_EACH (user, &node->users)
        flow_queue(world, clone, *user);
}

// The truth values that a condition may have.
static Kinds truth_of(const Type *condition) {
    return condition->kinds & (KIND_NUMBER | KIND_STRING) ? KIND_BOOL
                                                          : condition->kinds & KIND_BOOL;
}

static Kinds bool_kinds(bool may_be_true, bool may_be_false) {
    return (may_be_true ? KIND_TRUE : 0) | (may_be_false ? KIND_FALSE : 0);
}

static Kinds negation(Kinds truth) {
    return bool_kinds(truth & KIND_FALSE, truth & KIND_TRUE);
}

static Kinds infer_unary(Operator operation, const Type *operand) {
    if (operation == OPERATOR_NOT)
        return negation(truth_of(operand));
    return operand->kinds & (operation == OPERATOR_NEG ? KIND_NUMBER : KIND_INT);
}

static Kinds infer_concatenation(World *world, const Type *text, const Type *other) {
    if (!(text->kinds & KIND_STRING) || other->kinds == KIND_NULL)
        return 0;
    flow_show(world, other);
    return KIND_STRING;
}

static Kinds infer_binop(World *world, Operator operation, const Type *left, const Type *right) {
    Kinds kinds = left->kinds & right->kinds & KIND_INT;
    if (operator_takes_floats(operation) && (left->kinds & KIND_NUMBER) &&
        (right->kinds & KIND_NUMBER))
        kinds |= (left->kinds | right->kinds) & KIND_FLOAT;
    if (operation == OPERATOR_ADD) {
        kinds |= infer_concatenation(world, left, right);
        kinds |= infer_concatenation(world, right, left);
    }
    return kinds;
}

static Kinds infer_compare(World *world, Operator operation, const Type *left, const Type *right) {
    if (!operator_orders(operation)) {
        bool must_be_equal = (left->kinds | right->kinds) == KIND_NULL;
        Kinds equal = bool_kinds(types_may_be_equal(&world->types, left, right), !must_be_equal);
        return operation == OPERATOR_EQ ? equal : negation(equal);
    }
    bool are_numbers = (left->kinds & KIND_NUMBER) && (right->kinds & KIND_NUMBER);
    return are_numbers || (left->kinds & right->kinds & KIND_STRING) ? KIND_BOOL : 0;
}

static Kinds infer_typeop(World *world, const SsaNode *node, const Type *operand) {
    const Type *passing = type_passing(&world->types, operand, &node->mir->type);
    if (node->opcode == SSA_AS)
        return type_is_empty(passing) ? 0 : KIND_NULL;
    return bool_kinds(!type_is_empty(passing), passing != operand);
}

static const Type *infer_alloc(World *world, const SsaNode *node) {
    if (node->mir->type.kind == MIR_TYPE_ARRAY)
        return flow_made_shape(world, SHAPE_ARRAY, 1)->type;
    if (node->mir->type.kind == MIR_TYPE_MAP)
        return flow_made_shape(world, SHAPE_MAP, 2)->type;
    Shape *shape = flow_box_shape(world, node->mir->type.box);
    for (size_t i = 0; i < shape->slot_count; i++)
        if (!(node->never_null & field_bit(i)))
            flow_write(world, &shape->slots[i], of_kinds(world, KIND_NULL));
    return shape->type;
}

static const Type *infer_bind(World *world, const SsaNode *node, const Types *operands) {
    Shape *closure = flow_made_shape(world, SHAPE_CLOSURE, operands->count);
    closure->function = node->mir->function;
    for (size_t i = 0; i < operands->count; i++)
        flow_write(world, &closure->slots[i], operands->items[i]);
    return closure->type;
}

static Kinds infer_operator(World *world, const SsaNode *node, const Type *const *operands) {
    switch (node->opcode) {
    case SSA_UNARY:
        return infer_unary(node->mir->operation, operands[0]);
    case SSA_BINOP:
        return infer_binop(world, node->mir->operation, operands[0], operands[1]);
    case SSA_COMPARE:
        return infer_compare(world, node->mir->operation, operands[0], operands[1]);
    case SSA_IS:
    case SSA_AS:
        return infer_typeop(world, node, operands[0]);
    case SSA_CAST:
        if (node->mir->type.kind == MIR_TYPE_STRING)
            flow_show(world, operands[0]);
        return ssa_type_kinds(&node->mir->type);
    default:
        return KIND_NULL;
    }
}

static const Type *infer_value(World *world, const SsaNode *node, const Types *operands) {
    switch (node->opcode) {
    case SSA_ALLOC:
        return infer_alloc(world, node);
    case SSA_BIND:
        return infer_bind(world, node, operands);
    case SSA_CATCH:
        return world->error->type;
    case SSA_CALL:
        return dispatch_call(world, operands);
    case SSA_INDEX_GET:
    case SSA_INDEX_SET:
    case SSA_CALL_CLOSURE:
    case SSA_METHOD:
    case SSA_FIELD_GET:
    case SSA_FIELD_SET:
        return dispatch_on_receiver(world, operands);
    default:
        return of_kinds(world, infer_operator(world, node, operands->items));
    }
}

static void follow_terminator(World *world, Clone *clone, const SsaNode *node,
                              const Types *operands) {
    if (node->opcode == SSA_RETURN) {
        flow_write(world, &clone->result, operands->items[0]);
        return;
    }
    Kinds truth = node->opcode == SSA_BRANCH ? truth_of(operands->items[0]) : KIND_TRUE;
    VECTOR_EACH (parameter, &node->block->successors.items[0]->parameters) {
        fact_of(clone, *parameter)->is_reached = true;
        widen(world, clone, *parameter, operands->items[(*parameter)->position]);
    }
    if (truth & KIND_TRUE)
        reach_successor(world, 0);
    if (truth & KIND_FALSE)
        reach_successor(world, 1);
}

// Fails while an operand can have no value.
static bool gather_operands(World *world, Site site, Types *operands) {
    operands->count = 0;
    VECTOR_EACH (use, &site.node->operands) {
        VECTOR_PUSH(world->arena, operands, opt_use_type(world, site.clone, use));
        if (type_is_empty(VECTOR_LAST(operands)))
            return false;
    }
    return true;
}

static bool is_costly(const Fact *fact, const Types *operands) {
    size_t shape_count = fact->type->shapes.count;
    VECTOR_EACH (operand, operands)
        shape_count += (*operand)->shapes.count;
    return shape_count > MOST_FOLLOWED_SHAPES;
}

static void visit(World *world, Site site, Types *operands) {
    Clone *clone = site.clone;
    const SsaNode *node = site.node;
    world->current = site;
    Fact *fact = fact_of(clone, node);
    fact->is_queued = false;
    if (!gather_operands(world, site, operands))
        return;
    fact->is_costly = is_costly(fact, operands);
    if (node->opcode == SSA_PARAMETER) {
        widen(world, clone, node, flow_read(world, &clone->parameters[node->position]));
        return;
    }
    if (node == ssa_terminator(node->block)) {
        follow_terminator(world, clone, node, operands);
        return;
    }
    if (ssa_landing(node))
        reach_successor(world, 1);
    widen(world, clone, node, infer_value(world, node, operands));
    if (!type_is_empty(fact->type))
        reach(world, clone, clone->function->nodes.items[node->index + 1]);
}

static void add_static_births(World *world) {
    VECTOR_EACH (box, &world->program->boxes) {
        const MirFunction *birth = (*box)->is_static ? mir_find_method(*box, "birth", 0) : NULL;
        if (!birth)
            continue;
        const Type *receiver = flow_box_shape(world, *box)->type;
        VECTOR_PUSH(
            world->arena, &world->static_births,
            (StaticBirth){*box, clones_call(world, clones_function(world, birth), &receiver)});
    }
}

static void add_main(World *world) {
    world->arguments = flow_new_shape(world, SHAPE_ARRAY, 1);
    flow_write(world, world->arguments->slots, of_kinds(world, KIND_STRING));
    const SsaFunction *function = clones_function(world, world->program->main);
    world->main = clones_call(world, function, &world->arguments->type);
}

static void add_export(World *world, const MirFunction *function) {
    Clone *entry = clones_entry(world, function);
    for (size_t i = 0; i < function->parameters.count; i++) {
        Kinds kinds = ssa_type_kinds(&function->parameters.items[i].type);
        if (kinds & KIND_BOX)
            flow_include(world, flow_foreign(world), &entry->parameters[i]);
        else
            flow_write(world, &entry->parameters[i], of_kinds(world, kinds));
    }
    flow_include(world, &entry->result, &world->foreign);
    VECTOR_PUSH(world->arena, &world->exports, entry);
}

static void add_roots(World *world) {
    add_static_births(world);
    if (!world->options.is_library) {
        add_main(world);
        return;
    }
    VECTOR_EACH (function, &world->program->functions)
        if ((*function)->is_exported)
            add_export(world, *function);
}

void opt_infer(World *world) {
    flow_start(world);
    add_roots(world);
    flow_propagate(world);
    Types operands = {0};
    Sites round = {0};
    while (world->queue.count + world->postponed.count > 0) {
        Sites *next = world->queue.count > 0 ? &world->queue : &world->postponed;
        Sites emptied = {round.items, 0, round.capacity};
        round = *next;
        *next = emptied;
        VECTOR_EACH (site, &round) {
            visit(world, *site, &operands);
            flow_propagate(world);
        }
    }
}
