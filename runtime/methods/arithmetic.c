// The binops on numbers, for the VM. Compiled code does these in line. They have a file of their
// own because a mention of fmod() would make every program load libm.
#include "runtime/memory/object.h"

#include <math.h>

static Value divide_ints(Runtime *runtime, uint64_t operation, int64_t left, int64_t right) {
    if (right == 0) {
        return mir14_binary(runtime, operation, value_int(left), value_int(right));
    }
    if (right == -1) {
        return (Value){TAG_INT, operation == OPERATOR_DIV ? 0 - (uint64_t)left : 0};
    }
    return value_int(operation == OPERATOR_DIV ? left / right : left % right);
}

static Value combine_ints(Runtime *runtime, uint64_t operation, uint64_t left, uint64_t right) {
    switch (operation) {
    case OPERATOR_ADD:
        return (Value){TAG_INT, left + right};
    case OPERATOR_SUB:
        return (Value){TAG_INT, left - right};
    case OPERATOR_MUL:
        return (Value){TAG_INT, left * right};
    case OPERATOR_AND:
        return (Value){TAG_INT, left & right};
    case OPERATOR_OR:
        return (Value){TAG_INT, left | right};
    case OPERATOR_XOR:
        return (Value){TAG_INT, left ^ right};
    case OPERATOR_SHL:
        return (Value){TAG_INT, left << right % 64};
    case OPERATOR_SHR:
        return value_int((int64_t)left >> right % 64);
    default:
        return divide_ints(runtime, operation, (int64_t)left, (int64_t)right);
    }
}

static Value combine_floats(Runtime *runtime, uint64_t operation, Value left, Value right) {
    double first = value_to_float(left);
    double second = value_to_float(right);
    switch (operation) {
    case OPERATOR_ADD:
        return value_float(first + second);
    case OPERATOR_SUB:
        return value_float(first - second);
    case OPERATOR_MUL:
        return value_float(first * second);
    case OPERATOR_DIV:
        return value_float(first / second);
    case OPERATOR_MOD:
        return value_float(fmod(first, second));
    default:
        return mir14_binary(runtime, operation, left, right);
    }
}

Value mir14_calculate(Runtime *runtime, uint64_t operation, Value left, Value right) {
    if (left.tag == TAG_INT && right.tag == TAG_INT) {
        return combine_ints(runtime, operation, left.payload, right.payload);
    }
    if (value_is_number(left) && value_is_number(right)) {
        return combine_floats(runtime, operation, left, right);
    }
    return mir14_binary(runtime, operation, left, right);
}
