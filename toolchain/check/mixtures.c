// Operators that succeed on a number and a string, where a literal shows that the author expected
// the other kind: `arguments[0] + 1`, `count += "1"` and `answer == 42`.
#include "check/checker.h"

static bool spells_number(Text text) {
    return text.length > 0 && strspn(text.bytes, "0123456789") == text.length;
}

// `"0" + minutes` pads, so a string counts only on the right.
static bool is_odd_sum(const MirOperand *literal, size_t side, Kinds other) {
    if (literal->kind != MIR_OPERAND_STRING)
        return (ssa_literal_kinds(literal) & KIND_NUMBER) && other == KIND_STRING;
    return side == 1 && (other & KIND_NUMBER) && spells_number(literal->string);
}

// A function for values of any kind may well ask for 0 or "".
static bool is_odd_comparison(const MirOperand *literal, const SsaNode *value, Kinds other) {
    Kinds own = ssa_literal_kinds(literal);
    own = own & KIND_NUMBER ? KIND_NUMBER : own;
    bool is_blank = literal->kind == MIR_OPERAND_STRING
                        ? literal->string.length == 0
                        : literal->kind == MIR_OPERAND_INT && literal->integer == 0;
    if ((own != KIND_NUMBER && own != KIND_STRING) ||
        (is_blank && ssa_is_function_parameter(value)))
        return false;
    VECTOR_EACH (user, &value->users)
        if ((*user)->opcode == SSA_IS && (*user)->mir->type.kind != MIR_TYPE_NULL)
            return false;
    return !(other & (own | KIND_BOX));
}

// Whoever writes `"n" + 1 + 2` can see the result.
static bool is_constant(const SsaNode *value) {
    return value->literal ||
           (value->opcode == SSA_BINOP && value->operands.items[0].node->literal &&
            value->operands.items[1].node->literal);
}

Fault find_mixture(const Checker *checker, Place place) {
    const SsaNode *node = place.node;
    Operator operation = node->mir->operation;
    bool is_sum = node->opcode == SSA_BINOP && operation == OPERATOR_ADD;
    if (!is_sum && (node->opcode != SSA_COMPARE || operator_orders(operation)))
        return (Fault){0};
    size_t side = node->operands.items[1].node->literal != NULL;
    const MirOperand *literal = node->operands.items[side].node->literal;
    const SsaNode *value = node->operands.items[1 - side].node;
    if (!literal || is_constant(value))
        return (Fault){0};
    const Type *type = type_at(checker, place, 1 - side);
    Kinds other = type->kinds & ~KIND_NULL;
    if (other == 0)
        return (Fault){.kind = FAULT_DOUBTFUL};
    bool is_odd =
        is_sum ? is_odd_sum(literal, side, other) : is_odd_comparison(literal, value, other);
    return (Fault){is_odd && !is_opaque(type) ? FAULT_MIXTURE : FAULT_NONE, .first = 1 - side};
}

bool is_written_operator(const SsaNode *node) {
    Text token = text_of_token(node->mir->location);
    return token.length > 0 && strchr("+=!", token.bytes[0]);
}
