// The type of each node, given those of its operands, by sparse propagation from the roots. Code
// is reached only by edges that its types allow, so dead code widens nothing.
#include "infer/flow.h"

// Each null that is added to a static field may make code reachable that reads another too early.
// After so many rounds of that, all static fields are taken to be nullable.
enum {
    MOST_STATIC_ROUNDS = 6
};

static void reach(Inference *inference, Clone *clone, const SsaNode *node) {
    Fact *fact = growing_fact(clone, node);
    if (fact->is_reached)
        return;
    fact->is_reached = true;
    inference->has_new_code = true;
    flow_queue(inference, clone, node);
}

static void reach_successor(Inference *inference, size_t position) {
    const SsaBlock *successor = inference->current.node->block->successors.items[position];
    reach(inference, inference->current.clone, successor->nodes.items[0]);
}

static void widen(Inference *inference, Clone *clone, const SsaNode *node, const Type *type) {
    Fact *fact = growing_fact(clone, node);
    type = type_union(inference->types, fact->type, admitted(inference, fact->type, type));
    if (type == fact->type)
        return;
    fact->type = type;
    VECTOR_EACH (user, &node->users)
        flow_queue(inference, clone, *user);
}

// The truth values that a condition may have.
static Kinds truth_of(const Type *condition) {
    bool is_open = (condition->kinds & (KIND_NUMBER | KIND_STRING)) || type_is_unknown(condition);
    return is_open ? KIND_BOOL : condition->kinds & KIND_BOOL;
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

static Kinds infer_concatenation(Inference *inference, const Type *text, const Type *other) {
    if (!(text->kinds & KIND_STRING) || other->kinds == KIND_NULL)
        return 0;
    flow_show(inference, other);
    return KIND_STRING;
}

static Kinds infer_binop(Inference *inference, Operator operation, const Type *left,
                         const Type *right) {
    Kinds kinds = left->kinds & right->kinds & KIND_INT;
    if (operator_takes_floats(operation) && (left->kinds & KIND_NUMBER) &&
        (right->kinds & KIND_NUMBER))
        kinds |= (left->kinds | right->kinds) & KIND_FLOAT;
    if (operation == OPERATOR_ADD) {
        kinds |= infer_concatenation(inference, left, right);
        kinds |= infer_concatenation(inference, right, left);
    }
    return kinds;
}

static Kinds infer_compare(Inference *inference, Operator operation, const Type *left,
                           const Type *right) {
    if (!operator_orders(operation)) {
        bool must_be_equal = (left->kinds | right->kinds) == KIND_NULL;
        Kinds equal = bool_kinds(types_may_be_equal(inference->types, left, right), !must_be_equal);
        return operation == OPERATOR_EQ ? equal : negation(equal);
    }
    bool are_numbers = (left->kinds & KIND_NUMBER) && (right->kinds & KIND_NUMBER);
    return are_numbers || (left->kinds & right->kinds & KIND_STRING) ? KIND_BOOL : 0;
}

static Kinds infer_typeop(Inference *inference, const SsaNode *node, const Type *operand) {
    const Type *passing = type_passing(inference->types, operand, &node->mir->type);
    if (node->opcode == SSA_AS)
        return type_is_empty(passing) ? 0 : KIND_NULL;
    return bool_kinds(!type_is_empty(passing), passing != operand);
}

static Kinds infer_entry(const MirOperands *table) {
    Kinds kinds = 0;
    VECTOR_EACH (literal, table)
        kinds |= ssa_literal_kinds(literal);
    return kinds;
}

static const Type *infer_alloc(Inference *inference, const SsaNode *node) {
    if (node->mir->type.kind == MIR_TYPE_ARRAY && !node->mir->type.box)
        return flow_made_shape(inference, SHAPE_ARRAY, 1)->type;
    if (node->mir->type.kind == MIR_TYPE_MAP)
        return map_keys_allocate(inference)->type;
    Shape *shape = flow_made_box(inference, node->mir->type.box);
    bool is_filled_first = shape->box->holds_variables || shape_is_tuple(shape);
    for (size_t i = 0; i < shape->slot_count; i++)
        if (!(node->never_null & field_bit(i)) && !is_filled_first)
            flow_write(inference, &shape->slots[i], of_kinds(inference, KIND_NULL));
    return shape->type;
}

static const Type *infer_bind(Inference *inference, const SsaNode *node, const Types *operands) {
    Shape *closure = flow_made_shape(inference, SHAPE_CLOSURE, operands->count);
    closure->function = node->mir->function;
    for (size_t i = 0; i < operands->count; i++)
        flow_write(inference, &closure->slots[i], operands->items[i]);
    return closure->type;
}

static Kinds infer_operator(Inference *inference, const SsaNode *node,
                            const Type *const *operands) {
    switch (node->opcode) {
    case SSA_UNARY:
        return infer_unary(node->mir->operation, operands[0]);
    case SSA_BINOP:
        return infer_binop(inference, node->mir->operation, operands[0], operands[1]);
    case SSA_COMPARE:
        return infer_compare(inference, node->mir->operation, operands[0], operands[1]);
    case SSA_IS:
    case SSA_AS:
        return infer_typeop(inference, node, operands[0]);
    case SSA_ENTRY:
        return infer_entry(node->mir->table);
    case SSA_CAST:
        if (node->mir->type.kind == MIR_TYPE_STRING)
            flow_show(inference, operands[0]);
        return ssa_type_kinds(&node->mir->type);
    default:
        return KIND_NULL;
    }
}

static const Type *infer_value(Inference *inference, const SsaNode *node, const Types *operands) {
    switch (node->opcode) {
    case SSA_ALLOC:
        return infer_alloc(inference, node);
    case SSA_BIND:
        return infer_bind(inference, node, operands);
    case SSA_CATCH:
        return inference->typed->error->type;
    case SSA_CALL:
        return dispatch_call(inference, operands);
    case SSA_INDEX_GET:
    case SSA_INDEX_SET:
    case SSA_CALL_CLOSURE:
    case SSA_METHOD:
    case SSA_FIELD_GET:
    case SSA_FIELD_SET:
        return dispatch_on_receiver(inference, operands);
    default:
        return of_kinds(inference, infer_operator(inference, node, operands->items));
    }
}

// A wide join takes its arguments through a variable, which adds new shapes in batches.
static void pass_to_join(Inference *inference, Site join, const Type *argument) {
    Fact *fact = growing_fact(join.clone, join.node);
    NodeState *state = node_state(inference, join);
    fact->is_reached = true;
    if (!state->inflow && type_is_wide(fact->type)) {
        state->inflow = flow_new_variables(inference, 1);
        flow_write(inference, state->inflow, fact->type);
        flow_queue(inference, join.clone, join.node);
    }
    if (state->inflow)
        flow_write(inference, state->inflow, argument);
    else
        widen(inference, join.clone, join.node, argument);
}

static void note_stuck(Inference *inference) {
    if (inference->typed->unknown)
        VECTOR_PUSH(inference->arena, &inference->stuck, inference->current);
}

static void follow_terminator(Inference *inference, Clone *clone, const SsaNode *node,
                              const Types *operands) {
    if (node->opcode == SSA_RETURN) {
        flow_write(inference, &clone->result, operands->items[0]);
        return;
    }
    Kinds truth = node->opcode == SSA_BRANCH ? truth_of(operands->items[0]) : KIND_TRUE;
    VECTOR_EACH (parameter, &node->block->successors.items[0]->parameters)
        pass_to_join(inference, (Site){clone, *parameter}, operands->items[(*parameter)->position]);
    if (truth & KIND_TRUE)
        reach_successor(inference, 0);
    if (truth & KIND_FALSE)
        reach_successor(inference, 1);
    if (!truth)
        note_stuck(inference);
}

// Gives false while some operand has no possible value yet.
static bool gather_operands(Inference *inference, Site site, Types *operands) {
    operands->count = 0;
    VECTOR_EACH (use, &site.node->operands) {
        const MirOperand *literal = use->node->literal;
        if (literal && literal->kind == MIR_OPERAND_STATIC)
            flow_box_shape(inference, literal->box);
        VECTOR_PUSH(inference->arena, operands, use_type(inference->typed, site.clone, use));
        if (type_is_empty(VECTOR_LAST(operands)))
            return false;
    }
    return true;
}

// A type may gain its shapes one at a time, and revisiting each node for each would be quadratic.
// So a node that deals with a wide type waits, unless the code after it is waiting for its first
// value.
static bool is_costly(Site site, const Types *operands) {
    const Type *type = fact_of(site.clone, site.node)->type;
    bool is_wide = type_is_wide(type);
    VECTOR_EACH (operand, operands)
        is_wide |= type_is_wide(*operand);
    return is_wide && (!type_is_empty(type) || site.node == ssa_terminator(site.node->block));
}

static void update(Inference *inference, Site site, Types *operands) {
    Clone *clone = site.clone;
    const SsaNode *node = site.node;
    const Fact *fact = fact_of(clone, node);
    const NodeState *state = node_state(inference, site);
    if (node->opcode == SSA_PARAMETER) {
        Variable *source = state->inflow ? state->inflow : &clone->parameters[node->position];
        widen(inference, clone, node, flow_read(inference, source));
        return;
    }
    if (node == ssa_terminator(node->block)) {
        follow_terminator(inference, clone, node, operands);
        return;
    }
    if (ssa_landing(node))
        reach_successor(inference, 1);
    bool meets_unknown = explore_meets_unknown(node, operands);
    const Type *type = infer_value(inference, node, operands);
    widen(inference, clone, node, meets_unknown ? explore_result(inference, node, type) : type);
    if (type_is_empty(fact->type))
        note_stuck(inference);
    else
        reach(inference, clone, clone->function->nodes.items[node->index + 1]);
}

static void visit(Inference *inference, Site site, Types *operands) {
    NodeState *state = node_state(inference, site);
    inference->current = site;
    inference->visit_count++;
    state->is_queued = false;
    if (!gather_operands(inference, site, operands))
        return;
    update(inference, site, operands);
    state->is_costly = is_costly(site, operands);
    flow_propagate(inference);
}

static void add_static_births(Inference *inference) {
    VECTOR_EACH (box, &inference->typed->program->boxes) {
        const MirFunction *birth = (*box)->is_static ? mir_find_method(*box, "birth", 0) : NULL;
        if (!birth)
            continue;
        const Type *receiver = flow_box_shape(inference, *box)->type;
        VECTOR_PUSH(inference->arena, &inference->typed->static_births,
                    (StaticBirth){*box, clones_call(inference, clones_function(inference, birth),
                                                    &receiver)});
    }
}

static void add_main(Inference *inference) {
    inference->typed->arguments = flow_new_shape(inference, SHAPE_ARRAY, 1);
    flow_write(inference, inference->typed->arguments->slots, of_kinds(inference, KIND_STRING));
    const SsaFunction *function = clones_function(inference, inference->typed->program->main);
    inference->typed->main = clones_call(inference, function, &inference->typed->arguments->type);
}

static void add_export(Inference *inference, const MirFunction *function) {
    Clone *entry = clones_entry(inference, function);
    for (size_t i = 0; i < function->parameters.count; i++) {
        Kinds kinds = ssa_type_kinds(&function->parameters.items[i].type);
        if (kinds & KIND_BOX)
            flow_include(inference, flow_foreign(inference), &entry->parameters[i]);
        else
            flow_write(inference, &entry->parameters[i], of_kinds(inference, kinds));
    }
    flow_include(inference, &entry->result, &inference->typed->foreign);
    VECTOR_PUSH(inference->arena, &inference->typed->exports, entry);
}

static void add_roots(Inference *inference) {
    add_static_births(inference);
    if (!inference->options.is_library) {
        add_main(inference);
        return;
    }
    VECTOR_EACH (function, &inference->typed->program->functions)
        if ((*function)->is_exported)
            add_export(inference, *function);
}

// Postponed nodes are taken newest first. That carries a new shape straight to new code that may be
// waiting for it, and leaves the older code to be updated once, at the end.
// Gives false if that takes more visits than are allowed.
static bool settle(Inference *inference, size_t most_visits) {
    flow_propagate(inference);
    Types operands = {0};
    Sites round = {0};
    while (inference->visit_count <= most_visits) {
        if (inference->queue.count > 0) {
            Sites emptied = {round.items, 0, round.capacity};
            round = inference->queue;
            inference->queue = emptied;
            VECTOR_EACH (site, &round)
                visit(inference, *site, &operands);
        } else if (inference->behind.count > 0 &&
                   (inference->has_new_code || inference->postponed.count == 0)) {
            inference->has_new_code = false;
            flow_catch_up(inference);
        } else if (inference->postponed.count > 0) {
            visit(inference, VECTOR_POP(&inference->postponed), &operands);
        } else {
            return true;
        }
    }
    return false;
}

void solve_settle(Inference *inference) {
    settle(inference, SIZE_MAX);
}

void solve_force(Inference *inference, Site site, const Type *type) {
    if (site.node->opcode == SSA_BRANCH) {
        VECTOR_EACH (successor, &site.node->block->successors)
            reach(inference, site.clone, (*successor)->nodes.items[0]);
        return;
    }
    widen(inference, site.clone, site.node, type);
    reach(inference, site.clone, site.clone->function->nodes.items[site.node->index + 1]);
}

void solve_start(Inference *inference) {
    flow_start(inference);
    fibers_start(inference);
    add_roots(inference);
}

bool solve_with_statics(Inference *inference, size_t most_visits) {
    size_t round = 0;
    do {
        if (!settle(inference, most_visits))
            return false;
    } while (statics_add_nulls(inference, ++round > MOST_STATIC_ROUNDS));
    return true;
}

bool solve_types(Inference *inference, size_t most_visits) {
    solve_start(inference);
    if (!solve_with_statics(inference, most_visits))
        return false;
    clones_keep_live(inference);
    fibers_finish(inference);
    return true;
}
