// Ints and floats by their exact values. Nothing here needs libm.
#pragma once

#include "runtime/memory/object.h"

typedef enum Ordering {
    ORDERING_LESS = -1,
    ORDERING_EQUAL,
    ORDERING_GREATER,
    ORDERING_NONE, // One is NaN.
} Ordering;

// Whether the float's whole part is in the range of an int. False for NaN.
static inline bool float_fits_int(double number) {
    return number >= -0x1p63 && number < 0x1p63;
}

static inline Ordering compare_ints(int64_t left, int64_t right) {
    return (Ordering)((left > right) - (left < right));
}

static inline Ordering compare_floats(double left, double right) {
    if (__builtin_isunordered(left, right)) {
        return ORDERING_NONE;
    }
    return (Ordering)((left > right) - (left < right));
}

// Converting the int could round it, so the float's whole part is converted instead.
static inline Ordering compare_int_with_float(int64_t left, double right) {
    if (!float_fits_int(right)) {
        return compare_floats(0, right);
    }
    int64_t whole = (int64_t)right;
    return left != whole ? compare_ints(left, whole) : compare_floats((double)whole, right);
}

static inline Ordering compare_numbers(Value left, Value right) {
    if (left.tag == TAG_INT) {
        return right.tag == TAG_INT
                   ? compare_ints(value_as_int(left), value_as_int(right))
                   : compare_int_with_float(value_as_int(left), value_as_float(right));
    }
    if (right.tag == TAG_FLOAT) {
        return compare_floats(value_as_float(left), value_as_float(right));
    }
    Ordering reversed = compare_int_with_float(value_as_int(right), value_as_float(left));
    return reversed == ORDERING_NONE ? reversed : (Ordering)-reversed;
}

// Raises a ValueError and returns false unless the radix is from 2 to 36.
bool mir14_check_radix(Runtime *runtime, int64_t radix);
