// Operators that succeed on a number and a string, where a literal shows that the author expected
// the other kind: `count += "1"`, `1 + arguments[0]` and `answer == 42`. Joining a number to text
// is ordinary, so `label + 1` and `count + "000"` are left alone.
#include "check/checker.h"

// An operator, of which one operand is a literal.
typedef struct Mixture {
    const SsaNode *node;
    const MirOperand *literal;
    bool is_literal_first;
    const SsaNode *value; // The other operand,
    Kinds kinds;          // and its kinds but null.
} Mixture;

static Kinds family_of(const MirOperand *literal) {
    Kinds kinds = ssa_literal_kinds(literal);
    return kinds & KIND_NUMBER ? KIND_NUMBER : kinds;
}

static bool spells_number(Text text) {
    return text.length > 0 && strspn(text.bytes, "0123456789") == text.length;
}

// Whether the result replaces the value, in its variable or its field.
static bool is_update(Mixture sum) {
    VECTOR_EACH (user, &sum.node->users)
        if ((*user)->opcode == SSA_FIELD_SET && sum.value->opcode == SSA_FIELD_GET &&
            string_equal((*user)->mir->name, sum.value->mir->name))
            return true;
    return sum.node->mir->result == sum.node->mir->operands.items[0].reg;
}

static bool is_odd_sum(Mixture sum) {
    if (sum.is_literal_first)
        return family_of(sum.literal) == KIND_NUMBER && sum.kinds == KIND_STRING;
    return family_of(sum.literal) == KIND_STRING && spells_number(sum.literal->string) &&
           (sum.kinds & KIND_NUMBER) && is_update(sum);
}

static const MirOperand *literal_of(const SsaNode *operation) {
    const SsaUse *operands = operation->operands.items;
    return operands[1].node->literal ? operands[1].node->literal : operands[0].node->literal;
}

// A function for values of any kind asks for 0 or "", or for literals of several kinds.
static bool is_for_any_kind(Mixture comparison) {
    const MirOperand *literal = comparison.literal;
    bool is_parameter = ssa_is_function_parameter(comparison.value);
    VECTOR_EACH (each, &comparison.value->users) {
        const SsaNode *user = *each;
        if (user->opcode == SSA_IS && user->mir->type.kind != MIR_TYPE_NULL)
            return true;
        const MirOperand *other = user->opcode == SSA_COMPARE ? literal_of(user) : NULL;
        if (is_parameter && other && other->kind != MIR_OPERAND_NULL &&
            family_of(other) != family_of(literal))
            return true;
    }
    return is_parameter && (literal->kind == MIR_OPERAND_STRING
                                ? literal->string.length == 0
                                : literal->kind == MIR_OPERAND_INT && literal->integer == 0);
}

static bool is_odd_comparison(Mixture comparison) {
    Kinds own = family_of(comparison.literal);
    return (own == KIND_NUMBER || own == KIND_STRING) && !(comparison.kinds & (own | KIND_BOX)) &&
           !is_for_any_kind(comparison);
}

// The comparisons that a `match` makes, and the sums of a template, are not the author's.
static bool is_written_operator(const SsaNode *node) {
    Text token = text_of_token(node->mir->location);
    return token.length > 0 && strchr("+=!", token.bytes[0]);
}

Fault find_mixture(const Checker *checker, Place place) {
    const SsaNode *node = place.node;
    Operator operation = node->mir->operation;
    bool is_sum = node->opcode == SSA_BINOP && operation == OPERATOR_ADD;
    if (!is_sum && (node->opcode != SSA_COMPARE || operator_orders(operation)))
        return (Fault){0};
    size_t position = node->operands.items[1].node->literal ? 0 : 1;
    const SsaNode *value = node->operands.items[position].node;
    if (!literal_of(node) || value->literal)
        return (Fault){0};
    const Type *type = type_at(checker, place, position);
    Mixture mixture = {node, literal_of(node), position == 1, value, type->kinds & ~KIND_NULL};
    if (mixture.kinds == 0)
        return (Fault){.kind = FAULT_DOUBTFUL};
    bool is_odd = !is_opaque(type) && (is_sum ? is_odd_sum(mixture) : is_odd_comparison(mixture)) &&
                  is_written_operator(node);
    return (Fault){is_odd ? FAULT_MIXTURE : FAULT_NONE, .first = position};
}
