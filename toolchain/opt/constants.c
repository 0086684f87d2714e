#include "opt/constants.h"

// An expression is written out again at each read, so it must be small.
enum {
    DEEPEST_EXPRESSION = 4
};

typedef struct Stores {
    Constant value;
    bool differ;
} Stores;

static bool are_same_literal(const SsaNode *left, const SsaNode *right) {
    return left->literal && right->literal && mir_same_literal(*left->literal, *right->literal);
}

static void note_target(Stores *all, const Clone *clone, const SsaNode *node,
                        const CallTarget *target) {
    const Shape *record = record_changed_by(target);
    for (size_t i = 0; record && i < record->slot_count; i++)
        all[record->slots[i].index].differ = true;
    if (target->kind != TARGET_WRITE)
        return;
    Stores *stores = &all[target->field->index];
    const SsaNode *value = VECTOR_LAST(&node->operands).node;
    stores->differ |= stores->value.node && !are_same_literal(stores->value.node, value);
    stores->value = (Constant){clone, value};
}

static bool cannot_fail(const SsaNode *binop) {
    const MirOperand *divisor = binop->operands.items[1].node->literal;
    bool divides = binop->mir->operation == OPERATOR_DIV || binop->mir->operation == OPERATOR_MOD;
    return !divides || (divisor && (divisor->kind == MIR_OPERAND_FLOAT || divisor->integer != 0));
}

static bool is_constant_field(const Stores *all, const Variable *field, int depth);

static bool is_constant(const Stores *all, Constant value, int depth) {
    const SsaNode *node = value.node;
    if (node->literal)
        return ssa_literal_kinds(node->literal) & KIND_NUMBER;
    if (depth == DEEPEST_EXPRESSION || !type_is_raw_number(fact_of(value.clone, node)->type))
        return false;
    const CallTarget *target = only_target(value.clone, node);
    if (target && target->kind == TARGET_READ)
        return is_constant_field(all, target->field, depth + 1);
    if (node->opcode != SSA_UNARY && !(node->opcode == SSA_BINOP && cannot_fail(node)))
        return false;
    VECTOR_EACH (use, &node->operands)
        if (!is_constant(all, (Constant){value.clone, use->node}, depth + 1))
            return false;
    return true;
}

// A field whose type lacks null is never read before it has been stored to.
static bool is_constant_field(const Stores *all, const Variable *field, int depth) {
    const Stores *stores = &all[field->index];
    return type_is_raw_number(field->type) && stores->value.node && !stores->differ &&
           is_constant(all, stores->value, depth);
}

const Constant *find_constant_fields(const TypedProgram *typed, bool is_enabled) {
    Constant *constants = ARENA_ARRAY(typed->arena, Constant, typed->variable_count);
    if (!is_enabled)
        return constants;
    Stores *all = ARENA_ARRAY(typed->arena, Stores, typed->variable_count);
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            VECTOR_EACH (target, &fact_of(*clone, *node)->targets)
                note_target(all, *clone, *node, target);
    VECTOR_EACH (shape, &typed->shapes) {
        for (size_t i = 0; i < (*shape)->slot_count; i++) {
            const Variable *field = &(*shape)->slots[i];
            if (is_constant_field(all, field, 0))
                constants[field->index] = all[field->index].value;
        }
    }
    return constants;
}
