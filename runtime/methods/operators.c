// The meaning of unary, binop, compare and cast, apart from what is in arithmetic.c.
#include "runtime/values/number.h"
#include "runtime/values/values.h"

static const char *const operator_symbols[] = {
#define OPERATOR(name, spelling, symbol) symbol,
#include "runtime/contract/operators.def"
#undef OPERATOR
};

static Value raise_operands(Runtime *runtime, uint64_t operation, Value left, Value right) {
    mir14_raise(runtime, "TypeError", "cannot apply '%s' to %s and %s", operator_symbols[operation],
                mir14_name_of_type(runtime, left), mir14_name_of_type(runtime, right));
    return value_null();
}

uint64_t mir14_truth(Runtime *runtime, Value condition) {
    switch (condition.tag) {
    case TAG_BOOL:
    case TAG_INT:
        return condition.payload != 0;
    case TAG_FLOAT:
        return value_as_float(condition) != 0;
    case TAG_STRING:
        return condition.payload != EMPTY_STRING;
    default:
        mir14_raise(runtime, "TypeError", "cannot use %s as a condition",
                    mir14_name_of_type(runtime, condition));
        return false;
    }
}

Value mir14_unary(Runtime *runtime, uint64_t operation, Value operand) {
    if (operation == OPERATOR_NOT) {
        bool truth = mir14_truth(runtime, operand);
        return runtime->error ? value_null() : value_bool(!truth);
    }
    if (operand.tag == TAG_INT) {
        return (Value){TAG_INT, operation == OPERATOR_NEG ? 0 - operand.payload : ~operand.payload};
    }
    if (operand.tag == TAG_FLOAT && operation == OPERATOR_NEG) {
        return value_float(-value_as_float(operand));
    }
    mir14_raise(runtime, "TypeError", "cannot apply '%s' to %s", operator_symbols[operation],
                mir14_name_of_type(runtime, operand));
    return value_null();
}

static Value concatenate(Runtime *runtime, Value left, Value right) {
    StringWord text = mir14_to_string(runtime, left);
    if (runtime->error) {
        return value_null();
    }
    text = mir14_string_append_value(runtime, text, right);
    if (runtime->error) {
        string_release(runtime, text);
        return value_null();
    }
    return value_string(text);
}

Value mir14_binary(Runtime *runtime, uint64_t operation, Value left, Value right) {
    if (left.tag == TAG_INT && right.tag == TAG_INT) {
        mir14_raise(runtime, "DivisionByZero", "division by zero");
        return value_null();
    }
    if (operation != OPERATOR_ADD || left.tag == TAG_NULL || right.tag == TAG_NULL) {
        return raise_operands(runtime, operation, left, right);
    }
    if (left.tag == TAG_STRING && right.tag == TAG_STRING) {
        return value_string(mir14_string_join(runtime, left.payload, right.payload));
    }
    if (left.tag == TAG_STRING || right.tag == TAG_STRING) {
        return concatenate(runtime, left, right);
    }
    return raise_operands(runtime, operation, left, right);
}

uint64_t mir14_equal(Value left, Value right) {
    if (value_is_number(left) && value_is_number(right)) {
        return compare_numbers(left, right) == ORDERING_EQUAL;
    }
    if (left.tag != right.tag) {
        return false;
    }
    return left.tag == TAG_STRING ? mir14_string_equal(left.payload, right.payload)
                                  : left.payload == right.payload;
}

static bool satisfies(Ordering ordering, uint64_t operation) {
    switch (ordering) {
    case ORDERING_LESS:
        return operation == OPERATOR_LT || operation == OPERATOR_LE;
    case ORDERING_EQUAL:
        return operation == OPERATOR_LE || operation == OPERATOR_GE;
    case ORDERING_GREATER:
        return operation == OPERATOR_GT || operation == OPERATOR_GE;
    default:
        return false;
    }
}

uint64_t mir14_order_numbers(uint64_t operation, Value left, Value right) {
    return satisfies(compare_numbers(left, right), operation);
}

uint64_t mir14_order(Runtime *runtime, uint64_t operation, Value left, Value right) {
    if (operation == OPERATOR_EQ || operation == OPERATOR_NE) {
        return mir14_equal(left, right) == (operation == OPERATOR_EQ);
    }
    if (value_is_number(left) && value_is_number(right)) {
        return mir14_order_numbers(operation, left, right);
    }
    if (left.tag == TAG_STRING && right.tag == TAG_STRING) {
        return satisfies((Ordering)mir14_string_compare(left.payload, right.payload), operation);
    }
    raise_operands(runtime, operation, left, right);
    return false;
}

static Value cast_text(Runtime *runtime, uint64_t tag, StringWord string) {
    enum {
        QUOTE_LIMIT = 60
    };
    Value number = tag == TAG_INT ? mir14_string_to_int(runtime, string)
                                  : mir14_string_to_float(runtime, string);
    if (number.tag == TAG_NULL) {
        StringScratch scratch;
        const char *text = string_view(string, &scratch).bytes;
        bool is_cut = string_length(string) > strnlen(text, QUOTE_LIMIT);
        mir14_raise(runtime, "ValueError", "cannot convert \"%.*s%s\" to %s", QUOTE_LIMIT, text,
                    is_cut ? "..." : "", tag == TAG_INT ? "int" : "float");
    }
    return number;
}

static Value cast_to_number(Runtime *runtime, uint64_t tag, Value value) {
    switch (value.tag) {
    case TAG_BOOL:
    case TAG_INT:
        return tag == TAG_INT ? value_int(value_as_int(value))
                              : value_float((double)value_as_int(value));
    case TAG_FLOAT:
        return tag == TAG_INT ? value_int(mir14_float_to_int(runtime, value_as_float(value)))
                              : value;
    case TAG_STRING:
        return cast_text(runtime, tag, value.payload);
    default:
        mir14_raise(runtime, "TypeError", "cannot convert %s to %s",
                    mir14_name_of_type(runtime, value), tag == TAG_INT ? "int" : "float");
        return value_null();
    }
}

Value mir14_cast(Runtime *runtime, uint64_t tag, Value value) {
    Value result;
    if (tag == TAG_BOOL) {
        result = value_bool(mir14_truth(runtime, value));
    } else if (tag == TAG_STRING) {
        result = value_string(mir14_to_string(runtime, value));
    } else {
        result = cast_to_number(runtime, tag, value);
    }
    return runtime->error ? value_null() : result;
}
