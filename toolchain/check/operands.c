// The types by which an operation is judged. One that fails gives the unknown value, which may come
// round to it again, as in `node = node.nxet`. That must not excuse it.
#include "check/checker.h"

enum {
    MOST_JOINS = 16
};

typedef struct Loop {
    Place place;
    const SsaNode *joins[MOST_JOINS];
    size_t join_count;
} Loop;

bool is_opaque(const Type *type) {
    if (type_is_unknown(type))
        return true;
    // What a plugin may make comes with every kind.
    if (type->kinds != KIND_ANY)
        return false;
    VECTOR_EACH (shape, &type->shapes)
        if ((*shape)->kind == SHAPE_FOREIGN)
            return true;
    return false;
}

Kinds family_of(const MirOperand *literal) {
    Kinds kinds = ssa_literal_kinds(literal);
    return kinds & KIND_NUMBER ? KIND_NUMBER : kinds;
}

static bool is_stored_in(const SsaNode *value, const char *field) {
    VECTOR_EACH (user, &value->users)
        if ((*user)->opcode == SSA_FIELD_SET && string_equal((*user)->mir->name, field))
            return true;
    return false;
}

static bool is_unknown_by_feedback(Loop *loop, const SsaNode *value) {
    if (value->literal || value->index == loop->place.node->index ||
        !type_is_unknown(fact_of(loop->place.clone, value)->type))
        return true;
    if (value->opcode == SSA_FIELD_GET)
        return is_stored_in(loop->place.node, value->mir->name);
    if (value->opcode != SSA_PARAMETER || ssa_is_function_parameter(value))
        return false;
    for (size_t i = 0; i < loop->join_count; i++)
        if (loop->joins[i] == value)
            return true;
    if (loop->join_count == MOST_JOINS)
        return false;
    loop->joins[loop->join_count++] = value;
    VECTOR_EACH (predecessor, &value->block->predecessors)
        if (!is_unknown_by_feedback(loop, ssa_argument(value, *predecessor)->node))
            return false;
    return true;
}

static const Type *type_without_feedback(const Checker *checker, Place place, size_t position) {
    const TypedProgram *typed = checker->typed;
    const SsaUse *use = &place.node->operands.items[position];
    const Type *type = use_type(typed, place.clone, use);
    if (!type_is_unknown(type) || checker->is_cautious ||
        !is_unknown_by_feedback(&(Loop){.place = place}, use->node))
        return type;
    const Type *known = type_difference(typed->types, type, typed->unknown->type);
    return type_is_empty(known) ? type : known;
}

const Type *type_at(const Checker *checker, Place place, size_t position) {
    const Type *type = type_without_feedback(checker, place, position);
    bool is_operator = place.node->opcode == SSA_BINOP || place.node->opcode == SSA_COMPARE;
    if (!is_operator || (count_tags(type->kinds) <= 1 && !type_is_unknown(type)))
        return type;
    Kinds kinds = evident_kinds(checker, place, position);
    if (kinds == KIND_ANY)
        return type;
    kinds &= type_is_unknown(type) ? KIND_ANY : type->kinds;
    return kinds ? type_of_kinds(checker->typed->types, kinds) : type;
}
