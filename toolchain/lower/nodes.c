#include "lower/nodes.h"

#include "lower/arrays.h"
#include "lower/boxes.h"
#include "lower/chains.h"
#include "lower/counts.h"
#include "lower/failure.h"
#include "lower/ledger.h"
#include "lower/loops.h"
#include "lower/records.h"
#include "lower/stack.h"
#include "lower/strings.h"
#include "lower/tables.h"
#include "lower/unboxed.h"
#include "lower/variables.h"

// How many nodes may be written twice, to keep a null off the fast path.
enum {
    FARTHEST_FAILURE = 8
};

static Lowered read_literal(Body *body, const MirOperand *literal, const Type *type) {
    switch (literal->kind) {
    case MIR_OPERAND_BOOL:
        return value_of(body, type->kinds, lir_bool(literal->boolean));
    case MIR_OPERAND_INT:
        return value_of(body, KIND_INT, lir_int(literal->integer));
    case MIR_OPERAND_FLOAT:
        return value_of(body, KIND_FLOAT, lir_float(literal->real));
    case MIR_OPERAND_STRING:
        return string_literal(body, literal->string);
    case MIR_OPERAND_STATIC:
        return static_box(body, type_only_shape(type));
    default:
        return value_null(body);
    }
}

// Intersects the type that the value has on this path with the type that was inferred for it.
static Lowered narrow_to(Body *body, Lowered value, const Type *inferred) {
    const Type *type = type_intersection(body->types, value.type, inferred);
    if (type_is_empty(type) || !is_reachable(body))
        return value_never(body);
    value = value_as(body, value, type);
    if (type->kinds == KIND_TRUE || type->kinds == KIND_FALSE)
        value.payload = lir_bool(type->kinds == KIND_TRUE);
    return value;
}

static Cell result_cell(Body *body, const SsaNode *node) {
    size_t *slot = &body->node_slots[node->index];
    if (*slot == 0)
        *slot = 1 + lir_add_slot(body->builder, (LirSlot){.size = VALUE_SIZE});
    return value_cell(lir_slot(body->builder, *slot - 1), 0);
}

static bool is_in_float_block(const Body *body, const SsaNode *node) {
    return node->opcode != SSA_PARAMETER && body->plan->is_float_block[node->block->index];
}

// Whether the node is written in several copies, whose values meet in a slot.
static bool has_copies(const Body *body, const SsaNode *node) {
    return is_in_float_block(body, node) || body->plan->loops.outlives_loop[node->index];
}

bool is_read_from_slot(const Body *body, const SsaNode *node) {
    if (is_in_float_block(body, node))
        return !body->is_speculating || node->block != body->node->block;
    return body->plan->loops.outlives_loop[node->index] &&
           body->plan->loops.of_block[node->block->index] != body->loop;
}

Lowered node_value(Body *body, const SsaNode *node) {
    const Type *type = fact_of(body->clone, node)->type;
    if (!is_read_from_slot(body, node))
        return body->values[node->index];
    if (plan_has_in_frame(body->plan, node))
        return (Lowered){.type = type, .payload = frame_of(body, node)};
    return cell_load(body, result_cell(body, node), type);
}

Lowered read_use(Body *body, const SsaUse *use) {
    const Type *type = use_type(body->lowering->typed, body->clone, use);
    if (use->node->literal)
        return read_literal(body, use->node->literal, type);
    const Lowered *hoisted = hoisted_value(body, use->node);
    if (body->is_speculating && table_get(&body->known_floats, TABLE_KEY(use->node)))
        type = type_within(body->types, type, KIND_FLOAT);
    Lowered value = narrow_to(body, hoisted ? *hoisted : node_value(body, use->node), type);
    return plan_has_in_frame(body->plan, use->node) ? read_from_frame(body, value) : value;
}

// Lets an operand's count be moved, if it dies here and no other operand is, or borrows from, it.
static void offer(Body *body, Operands *operands, const SsaNode *dying) {
    const SsaNode *node = body->node;
    Lowered *only = NULL;
    for (size_t i = 0; i < operands->count; i++) {
        const SsaNode *operand = node->operands.items[i].node;
        if (!operand->block)
            continue;
        if (body->plan->ownership[operand->index].lender == dying || (operand == dying && only))
            return;
        if (operand == dying)
            only = &operands->items[i];
    }
    if (only)
        only->owner = dying;
}

static Operands read_operands(Body *body) {
    Operands operands = {0};
    for (size_t i = 0; i < body->node->operands.count && is_reachable(body); i++)
        VECTOR_PUSH(body->arena, &operands, read_use(body, &body->node->operands.items[i]));
    if (is_real_use(&body->lowering->plan->heap, body->clone, body->node))
        VECTOR_EACH (use, &body->node->operands)
            if (use->node->block)
                audit_use(body, use->node);
    if (current_fact(body)->targets.count <= 1)
        VECTOR_EACH (dying, &body->plan->lifetimes.dying[body->node->index])
            offer(body, &operands, *dying);
    return operands;
}

static Lowered lower_typeop(Body *body, Lowered operand) {
    const MirType *test = &body->node->mir->type;
    LirTerm passes = value_has_type(body, operand, type_passing(body->types, operand.type, test));
    if (body->node->opcode == SSA_IS)
        return value_of(body, KIND_BOOL, passes);
    LirBlock *passed = unless(body, passes);
    raise_by(body, call_to_raise_type(body, mir_type_name(*test), operand));
    body->builder->block = passed;
    return value_null(body);
}

static Lowered lower_new(Body *body, Operands *bound) {
    const Fact *fact = current_fact(body);
    Shape *shape = type_only_shape(fact->type);
    if (shape->kind == SHAPE_ARRAY)
        return new_array(body, shape);
    if (shape->kind == SHAPE_MAP) {
        return call_for(body, call_to_map_new(body), shape->type);
    }
    VECTOR_EACH (argument, bound)
        *argument = take(body, *argument);
    Lowered box = new_box(body, shape, plan_has_in_frame(body->plan, body->node), bound->items);
    begin_record(body, box);
    return box;
}

static Lowered lower_catch(Body *body) {
    return call_for(body, call_to_error_catch(body), current_fact(body)->type);
}

static Lowered lower_operation(Body *body, Operands *operands) {
    const MirInstruction *mir = body->node->mir;
    const Lowered *values = operands->items;
    const Lowered *hoisted = hoisted_value(body, body->node);
    if (hoisted)
        return current_holding(body) == HOLDS_OWNED ? take(body, *hoisted) : *hoisted;
    switch (body->node->opcode) {
    case SSA_UNARY:
        return lower_unary(body, mir->operation, values[0]);
    case SSA_BINOP:
        return lower_binop(body, mir->operation, values[0], values[1]);
    case SSA_COMPARE:
        return lower_compare(body, mir->operation, values[0], values[1]);
    case SSA_IS:
    case SSA_AS:
        return lower_typeop(body, values[0]);
    case SSA_CAST:
        return lower_cast(body, ssa_type_kinds(&mir->type), values[0]);
    case SSA_ENTRY:
        return lower_entry(body, values[0]);
    case SSA_ALLOC:
    case SSA_BIND:
        return lower_new(body, operands);
    case SSA_CATCH:
        return lower_catch(body);
    case SSA_DESCRIBE:
        assign_variable(body, values[0]);
        return value_null(body);
    case SSA_KEEP:
        return value_null(body);
    default:
        return lower_dispatch(body, operands);
    }
}

void finish_node(Body *body, Lowered value) {
    const Fact *fact = current_fact(body);
    value = narrow_to(body, value, fact->type);
    if (!is_reachable(body)) {
        body->taken.count = 0;
        return;
    }
    value.owner = NULL;
    if (current_holding(body) != HOLDS_BORROWED)
        value = handed_on(body, value);
    body->values[body->node->index] = value;
    if (plan_has_in_frame(body->plan, body->node) && (value.type->kinds & KIND_BOX))
        body->values[body->node->index].payload = frame_of(body, body->node);
    else if (!plan_has_in_frame(body->plan, body->node) && has_copies(body, body->node))
        cell_store(body, result_cell(body, body->node), value_as(body, value, fact->type));
    if (current_holding(body) == HOLDS_OWNED) {
        body->held = index_set_with(body->arena, body->held, body->node->index);
        audit_hold(body, body->node);
    }
    enter_in_ledger(body, body->node);
    release_dying(body);
}

void lower_node(Body *body, const SsaNode *node) {
    body->node = node;
    if (node->opcode != SSA_KEEP)
        body->builder->location = mir_origin(node->mir);
    check_stack(body);
    Operands operands = read_operands(body);
    if (!is_reachable(body))
        return;
    if (node == ssa_terminator(node->block))
        lower_terminator(body, &operands);
    else if (!lower_chain(body, &operands))
        finish_node(body, lower_operation(body, &operands));
}

static bool fails_on_null(const SsaNode *user, const SsaNode *value) {
    for (size_t i = 0; i < user->operands.count; i++)
        if (user->operands.items[i].node == value && !(ssa_accepted_kinds(user, i) & KIND_NULL))
            return true;
    return false;
}

static const SsaNode *find_null_failure(const Body *body) {
    const SsaNode *value = body->node;
    uint32_t last = ssa_terminator(value->block)->index;
    for (uint32_t i = value->index + 1; i <= last && i <= value->index + FARTHEST_FAILURE; i++) {
        const SsaNode *node = body->clone->function->nodes.items[i];
        if (fails_on_null(node, value))
            return node;
        if (fact_of(body->clone, node)->targets.count > 1)
            break;
    }
    return NULL;
}

void follow_null(Body *body) {
    const SsaNode *failure =
        is_optimised(body) && !body->is_doomed ? find_null_failure(body) : NULL;
    if (!failure || !is_reachable(body))
        return;
    IndexSet held = body->held;
    const SsaNode *node = body->node;
    Location location = body->builder->location;
    body->is_doomed = true;
    finish_node(body, value_null(body));
    for (uint32_t i = node->index + 1; i <= failure->index && is_reachable(body); i++)
        lower_node(body, body->clone->function->nodes.items[i]);
    lir_unreachable(body->builder);
    body->is_doomed = false;
    body->builder->location = location;
    body->node = node;
    body->held = held;
}
