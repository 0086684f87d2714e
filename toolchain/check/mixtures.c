// Operators that succeed on a number and a string, where a literal shows that the author expected
// the other kind: `count += "1"`, `1 + arguments[0]` and `answer == 42`. Joining a number to text
// is ordinary, so `label + 1` and `count + "000"` are left alone.
#include "check/checker.h"

// An operator, of which one operand is a literal.
typedef struct Mixture {
    const Checker *checker;
    Place place;
    const MirOperand *literal;
    bool is_literal_first;
    const SsaNode *value; // The other operand,
    Kinds kinds;          // and its kinds but null.
} Mixture;

static bool spells_number(Text text) {
    return text.length > 0 && strspn(text.bytes, "0123456789") == text.length;
}

static bool is_method(const SsaNode *node, const char *name, size_t argument_count) {
    return node->opcode == SSA_METHOD && string_equal(node->mir->name, name) &&
           node->operands.count == argument_count + 1;
}

// Whether it is `items[key]`, or `items[key] ?? other`.
static bool is_element(const SsaNode *value, const SsaNode *key) {
    if (value->opcode != SSA_PARAMETER)
        return is_method(value, "get", 1) && value->operands.items[1].node == key;
    VECTOR_EACH (predecessor, &value->block->predecessors) {
        const SsaNode *choice = ssa_argument(value, *predecessor)->node;
        if (choice->opcode != SSA_PARAMETER && is_element(choice, key))
            return true;
    }
    return false;
}

// Whether the sum replaces the value, in its variable, its field or its element.
static bool is_update(const SsaNode *sum) {
    const SsaNode *value = sum->operands.items[0].node;
    VECTOR_EACH (each, &sum->users) {
        const SsaNode *user = *each;
        if (user->opcode == SSA_FIELD_SET && value->opcode == SSA_FIELD_GET &&
            string_equal(user->mir->name, value->mir->name))
            return true;
        if (is_method(user, "set", 2) && is_element(value, user->operands.items[1].node))
            return true;
    }
    const MirOperand *first = sum->mir->operands.items;
    return first->kind == MIR_OPERAND_REGISTER && sum->mir->result == first->reg;
}

// As in `total += count + "1"`.
static bool updates_number(Mixture sum) {
    VECTOR_EACH (each, &sum.place.node->users) {
        const SsaNode *user = *each;
        if (user->opcode == SSA_BINOP && user->operands.items[1].node == sum.place.node &&
            is_update(user) &&
            (type_at(sum.checker, (Place){sum.place.clone, user}, 0)->kinds & KIND_NUMBER))
            return true;
    }
    return false;
}

// Whether the sum takes the place of a parameter in a recursive call, as in `walk(depth + "1")`.
static bool is_next_argument(Mixture sum) {
    const Clone *clone = sum.place.clone;
    if (!ssa_is_function_parameter(sum.value))
        return false;
    VECTOR_EACH (call, &sum.place.node->users)
        VECTOR_EACH (target, &fact_of(clone, *call)->targets) {
            if (target->kind != TARGET_CLONE ||
                target->clone->function->mir != clone->function->mir)
                continue;
            ptrdiff_t position = operand_for(*call, target, sum.value->position);
            if (position >= 0 && (*call)->operands.items[position].node == sum.place.node)
                return true;
        }
    return false;
}

static FaultKind judge_sum(Mixture sum) {
    if (sum.is_literal_first)
        return family_of(sum.literal) == KIND_NUMBER && sum.kinds == KIND_STRING ? FAULT_MIXTURE
                                                                                 : FAULT_NONE;
    if (family_of(sum.literal) != KIND_STRING || !spells_number(sum.literal->string))
        return FAULT_NONE;
    // The text that the sum itself hands to a deeper call must not excuse it.
    if (is_next_argument(sum))
        return sum.kinds & KIND_NUMBER ? FAULT_MIXTURE : FAULT_DOUBTFUL;
    bool replaces_number =
        (sum.kinds & KIND_NUMBER) && (is_update(sum.place.node) || updates_number(sum));
    return replaces_number ? FAULT_MIXTURE : FAULT_NONE;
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
        bool is_equality = user->opcode == SSA_COMPARE && !operator_orders(user->mir->operation);
        const MirOperand *other = is_equality ? literal_of(user) : NULL;
        if (is_parameter && other && other->kind != MIR_OPERAND_NULL &&
            family_of(other) != family_of(literal))
            return true;
    }
    return is_parameter && (literal->kind == MIR_OPERAND_STRING
                                ? literal->string.length == 0
                                : literal->kind == MIR_OPERAND_INT && literal->integer == 0);
}

static FaultKind judge_comparison(Mixture comparison) {
    Kinds own = family_of(comparison.literal);
    bool is_odd = (own == KIND_NUMBER || own == KIND_STRING) &&
                  !(comparison.kinds & (own | KIND_BOX)) && !is_for_any_kind(comparison);
    return is_odd ? FAULT_MIXTURE : FAULT_NONE;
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
    Mixture mixture = {checker,       place, literal_of(node),
                       position == 1, value, type->kinds & ~KIND_NULL};
    if (mixture.kinds == 0)
        return (Fault){.kind = FAULT_DOUBTFUL};
    if (is_opaque(type))
        return (Fault){0};
    FaultKind kind = is_sum ? judge_sum(mixture) : judge_comparison(mixture);
    // Finding the token is slow, so it comes last.
    if (kind == FAULT_MIXTURE && !is_written_operator(node))
        return (Fault){0};
    return (Fault){kind, .first = position};
}
