#include "tmd/optimize/fold.h"

#include <math.h>
#include <string.h>

Folder folder_new(Editor *editor) {
    Folder folder = {.editor = editor};
    VECTOR_EACH (value, &editor->function->values)
        VECTOR_PUSH(editor->scratch, &folder.expressions,
                    {.opcode = LIR_CALL, .type = value->type});
    return folder;
}

LirValue fold_leaf(Folder *folder, Expression leaf) {
    Editor *editor = folder->editor;
    LirValue *value = table_get(&folder->leaf_values, TABLE_KEY(leaf));
    if (value)
        return *value;
    value = ARENA_NEW(editor->scratch, LirValue);
    *value = new_value(editor, leaf.type);
    table_set(editor->scratch, &folder->leaf_values, TABLE_KEY(leaf), value);
    VECTOR_PUSH(editor->scratch, &folder->expressions, leaf);
    VECTOR_PUSH(editor->scratch, &folder->leaves.instructions,
                {leaf.opcode, *value, 1, .integer = leaf.integer, .symbol = leaf.symbol});
    return *value;
}

LirValue fold_constant(Folder *folder, LirType type, int64_t bits) {
    return fold_leaf(folder, (Expression){LIR_CONST, type, .integer = bits});
}

static int64_t bits_of(const Folder *folder, LirValue constant) {
    return expression_of(folder, constant).integer;
}

static double float_of(const Folder *folder, LirValue constant) {
    double number;
    memcpy(&number, &folder->expressions.items[constant].integer, sizeof number);
    return number;
}

// Machines differ in which NaN they make, so that is left to them.
static LirValue float_constant(Folder *folder, double number) {
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return isnan(number) ? NO_VALUE : fold_constant(folder, LIR_F64, bits);
}

static LirValue evaluate_floats(Folder *folder, LirOpcode opcode, double left, double right) {
    switch (opcode) {
    case LIR_ADD:
        return float_constant(folder, left + right);
    case LIR_SUB:
        return float_constant(folder, left - right);
    case LIR_MUL:
        return float_constant(folder, left * right);
    case LIR_DIV:
        return float_constant(folder, left / right);
    case LIR_EQ:
        return fold_constant(folder, LIR_BOOL, left == right);
    case LIR_NE:
        return fold_constant(folder, LIR_BOOL, left != right);
    case LIR_LT:
        return fold_constant(folder, LIR_BOOL, left < right);
    default:
        return fold_constant(folder, LIR_BOOL, left <= right);
    }
}

// A division that LIR leaves undefined is never reached, so any answer will do for it.
static int64_t evaluate_integers(LirOpcode opcode, int64_t left, int64_t right) {
    uint64_t bits = (uint64_t)left;
    switch (opcode) {
    case LIR_SUB:
        return (int64_t)(bits - (uint64_t)right);
    case LIR_MUL:
        return (int64_t)(bits * (uint64_t)right);
    case LIR_DIV:
        return right == 0 || right == -1 ? (int64_t)(0 - bits) : left / right;
    case LIR_REM:
        return right == 0 || right == -1 ? 0 : left % right;
    case LIR_AND:
        return left & right;
    case LIR_OR:
        return left | right;
    case LIR_XOR:
        return left ^ right;
    case LIR_SHL:
        return (int64_t)(bits << (right & 63));
    case LIR_SHR:
        return (int64_t)(bits >> (right & 63));
    case LIR_SAR:
        return left >> (right & 63);
    case LIR_EQ:
        return left == right;
    case LIR_NE:
        return left != right;
    case LIR_LT:
        return left < right;
    case LIR_LE:
        return left <= right;
    case LIR_BELOW:
        return bits < (uint64_t)right;
    default:
        return (int64_t)(bits + (uint64_t)right);
    }
}

static void swap_operands(Expression *expression) {
    LirValue first = expression->operands[0];
    expression->operands[0] = expression->operands[1];
    expression->operands[1] = first;
}

bool invert_comparison(const Folder *folder, Expression *comparison) {
    if (comparison->opcode == LIR_EQ || comparison->opcode == LIR_NE) {
        comparison->opcode = comparison->opcode == LIR_EQ ? LIR_NE : LIR_EQ;
        return true;
    }
    if ((comparison->opcode != LIR_LT && comparison->opcode != LIR_LE) ||
        value_type(folder->editor, comparison->operands[0]) == LIR_F64)
        return false;
    comparison->opcode = comparison->opcode == LIR_LT ? LIR_LE : LIR_LT;
    swap_operands(comparison);
    return true;
}

static LirValue rewrite(Folder *folder, Expression *expression, LirOpcode opcode, LirValue left,
                        int64_t right) {
    LirType type = opcode == LIR_OFFSET ? LIR_I64 : value_type(folder->editor, left);
    *expression = (Expression){opcode, expression->type,
                               .operands = {left, fold_constant(folder, type, right)}};
    return fold_operation(folder, expression);
}

// A comparison with a constant, of what is one of two constants as `condition` says.
static LirValue fold_choice(Folder *folder, Expression *test, LirValue condition, int64_t if_true,
                            int64_t if_false) {
    int64_t right = bits_of(folder, test->operands[1]);
    bool when_true = evaluate_integers(test->opcode, if_true, right);
    if (when_true == evaluate_integers(test->opcode, if_false, right))
        return fold_constant(folder, LIR_BOOL, when_true);
    return when_true ? condition : rewrite(folder, test, LIR_XOR, condition, 1);
}

static LirValue fold_test(Folder *folder, Expression *test, int64_t right) {
    Expression left = expression_of(folder, test->operands[0]);
    LirValue inner = left.operands[0];
    bool is_equality = test->opcode == LIR_EQ || test->opcode == LIR_NE;
    if (value_type(folder->editor, test->operands[0]) == LIR_BOOL)
        return fold_choice(folder, test, test->operands[0], 1, 0);
    if (left.opcode == LIR_CONVERT && value_type(folder->editor, inner) == LIR_BOOL)
        return fold_choice(folder, test, inner, 1, 0);
    if (left.opcode == LIR_SELECT && is_constant(folder, left.operands[1]) &&
        is_constant(folder, left.operands[2]))
        return fold_choice(folder, test, inner, bits_of(folder, left.operands[1]),
                           bits_of(folder, left.operands[2]));
    if (is_equality && left.opcode == LIR_BITS && value_type(folder->editor, inner) != LIR_F64)
        return rewrite(folder, test, test->opcode, inner, right);
    if (right == 0 && (left.opcode == LIR_SLOT ||
                       (left.opcode == LIR_ADDRESS && left.symbol->linkage != LIR_OPTIONAL)))
        return fold_constant(folder, LIR_BOOL, test->opcode == LIR_NE);
    return NO_VALUE;
}

static LirValue fold_with_constant(Folder *folder, Expression *expression, int64_t right) {
    LirValue left = expression->operands[0];
    Expression inner = expression_of(folder, left);
    LirOpcode opcode = expression->opcode;
    int64_t ones = expression->type == LIR_BOOL ? 1 : -1;
    switch (opcode) {
    case LIR_SUB:
        return rewrite(folder, expression, LIR_ADD, left, evaluate_integers(opcode, 0, right));
    case LIR_MUL:
        if (right > 0 && (right & (right - 1)) == 0)
            return rewrite(folder, expression, LIR_SHL, left, __builtin_ctzll((uint64_t)right));
        return right == 0 ? expression->operands[1] : NO_VALUE;
    case LIR_DIV:
        return right == 1 ? left : NO_VALUE;
    case LIR_REM:
        return right == 1 ? fold_constant(folder, LIR_I64, 0) : NO_VALUE;
    case LIR_AND:
    case LIR_OR:
        if (right != 0 && right != ones)
            return NO_VALUE;
        return (right == 0) == (opcode == LIR_OR) ? left : expression->operands[1];
    case LIR_ADD:
    case LIR_XOR:
    case LIR_OFFSET:
        if (right == 0)
            return left;
        if (inner.opcode == opcode && is_constant(folder, inner.operands[1]))
            return rewrite(folder, expression, opcode, inner.operands[0],
                           evaluate_integers(opcode, bits_of(folder, inner.operands[1]), right));
        // Only `xor` can take a comparison, and with 1 it is the opposite one.
        if (invert_comparison(folder, &inner))
            *expression = inner;
        return NO_VALUE;
    case LIR_SHL:
    case LIR_SHR:
    case LIR_SAR:
        return right == 0 ? left : NO_VALUE;
    default:
        return fold_test(folder, expression, right);
    }
}

static LirValue fold_floats(Folder *folder, Expression *expression) {
    LirValue left = expression->operands[0];
    LirValue right = expression->operands[1];
    if (!is_constant(folder, right))
        return NO_VALUE;
    double number = float_of(folder, right);
    if (is_constant(folder, left))
        return evaluate_floats(folder, expression->opcode, float_of(folder, left), number);
    // Only a power of two has an exact reciprocal.
    int exponent = 0;
    if (expression->opcode == LIR_DIV && frexp(number, &exponent) == 0.5 && isnormal(1 / number)) {
        expression->opcode = LIR_MUL;
        expression->operands[1] = float_constant(folder, 1 / number);
    }
    return NO_VALUE;
}

static LirValue fold_binary(Folder *folder, Expression *expression) {
    LirOpcode opcode = expression->opcode;
    bool commutes = opcode == LIR_ADD || opcode == LIR_MUL || opcode == LIR_EQ ||
                    opcode == LIR_NE || (opcode >= LIR_AND && opcode <= LIR_XOR);
    if (commutes && is_constant(folder, expression->operands[0]))
        swap_operands(expression);
    LirValue left = expression->operands[0];
    LirValue right = expression->operands[1];
    if (value_type(folder->editor, left) == LIR_F64)
        return fold_floats(folder, expression);
    if (is_constant(folder, left) && is_constant(folder, right))
        return fold_constant(
            folder, expression->type,
            evaluate_integers(opcode, bits_of(folder, left), bits_of(folder, right)));
    if (is_constant(folder, right))
        return fold_with_constant(folder, expression, bits_of(folder, right));
    if (left == right && (is_comparison(opcode) || opcode == LIR_SUB || opcode == LIR_XOR))
        return fold_constant(folder, expression->type, evaluate_integers(opcode, 0, 0));
    return NO_VALUE;
}

static LirValue fold_unary(Folder *folder, const Expression *expression) {
    Expression inner = expression_of(folder, expression->operands[0]);
    if (expression->opcode == LIR_BITS && inner.opcode == LIR_BITS &&
        value_type(folder->editor, inner.operands[0]) == expression->type)
        return inner.operands[0];
    if (inner.opcode != LIR_CONST)
        return NO_VALUE;
    if (expression->opcode == LIR_BITS || inner.type == LIR_BOOL)
        return fold_constant(folder, expression->type, inner.integer);
    if (expression->opcode == LIR_NEG)
        return fold_constant(folder, LIR_F64, inner.integer ^ INT64_MIN);
    return inner.type == LIR_I64 ? float_constant(folder, (double)inner.integer) : NO_VALUE;
}

LirValue fold_operation(Folder *folder, Expression *expression) {
    const LirValue *operands = expression->operands;
    switch (expression->opcode) {
    case LIR_NEG:
    case LIR_SQRT:
    case LIR_CONVERT:
    case LIR_BITS:
        return fold_unary(folder, expression);
    case LIR_SELECT:
        if (is_constant(folder, operands[0]))
            return operands[bits_of(folder, operands[0]) ? 1 : 2];
        return operands[1] == operands[2] ? operands[1] : NO_VALUE;
    default:
        return fold_binary(folder, expression);
    }
}

void fold_address(const Folder *folder, LirInstruction *access) {
    Expression address = expression_of(folder, access->operands.items[0]);
    if (address.opcode == LIR_OFFSET && is_constant(folder, address.operands[1])) {
        access->operands.items[0] = address.operands[0];
        access->integer =
            evaluate_integers(LIR_ADD, access->integer, bits_of(folder, address.operands[1]));
    }
}

LirValue fold_load(Folder *folder, const LirInstruction *load) {
    enum {
        SEARCH_LIMIT = 512 // In bytes.
    };
    Expression address = expression_of(folder, load->operands.items[0]);
    if (address.opcode != LIR_ADDRESS || address.symbol->linkage != LIR_INTERNAL ||
        load->integer > SEARCH_LIMIT)
        return NO_VALUE;
    int64_t offset = 0;
    VECTOR_EACH (datum, &address.symbol->data) {
        if (offset > load->integer)
            break;
        LirType type = datum->symbol ? LIR_PTR : datum->type;
        bool is_bytes = !datum->symbol && datum->bytes.bytes;
        if (offset == load->integer && !is_bytes && type == load->access && type <= LIR_PTR)
            return datum->symbol ? fold_leaf(folder, (Expression){LIR_ADDRESS, LIR_PTR,
                                                                  .symbol = datum->symbol})
                                 : fold_constant(folder, type, datum->integer);
        offset += is_bytes ? (int64_t)datum->bytes.length : lir_type_size(type);
    }
    return NO_VALUE;
}
