#include "infer/typed.h"

const Type *use_type(const TypedProgram *typed, const Clone *clone, const SsaUse *use) {
    const MirOperand *literal = use->node->literal;
    if (!literal)
        return type_proved(typed->types, fact_of(clone, use->node)->type, use->proof);
    // A static box has a shape only if some reachable code names it.
    const Shape *box =
        literal->kind == MIR_OPERAND_STATIC ? typed->box_shapes[literal->box->index] : NULL;
    return box ? box->type : type_of_kinds(typed->types, ssa_literal_kinds(literal));
}

const Type *operand_type(const TypedProgram *typed, const Clone *clone, const SsaNode *node,
                         size_t position) {
    return use_type(typed, clone, &node->operands.items[position]);
}

const Type *slot_type(const TypedProgram *typed, const Type *holders, size_t slot) {
    const Type *type = type_of_kinds(typed->types, 0);
    VECTOR_EACH (shape, &holders->shapes)
        type = type_union(typed->types, type, (*shape)->slots[slot].type);
    return type;
}

Kinds builtin_kinds(BuiltinKind kind) {
    switch (kind) {
    case BUILTIN_VOID:
        return KIND_NULL;
    case BUILTIN_BOOL:
        return KIND_BOOL;
    case BUILTIN_INT:
        return KIND_INT;
    case BUILTIN_FLOAT:
        return KIND_FLOAT;
    case BUILTIN_STRING:
        return KIND_STRING;
    case BUILTIN_OPTIONAL_INT:
        return KIND_INT | KIND_NULL;
    case BUILTIN_OPTIONAL_FLOAT:
        return KIND_FLOAT | KIND_NULL;
    case BUILTIN_OPTIONAL_STRING:
        return KIND_STRING | KIND_NULL;
    default:
        return 0;
    }
}

const char *clone_name(Arena *arena, const Clone *clone) {
    return string_format(arena, "%s#%u", clone->function->mir->name, clone->index);
}
