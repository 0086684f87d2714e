// The methods of ints and floats that need no libm, and checked arithmetic.
#include "runtime/values/number.h"
#include "runtime/values/values.h"

#include <inttypes.h>
#include <math.h>

static int64_t raise_overflow(Runtime *runtime, int64_t left, char symbol, int64_t right) {
    mir14_raise(runtime, "OverflowError", "%" PRId64 " %c %" PRId64 " does not fit in an int", left,
                symbol, right);
    return 0;
}

int64_t mir14_checked_add(Runtime *runtime, int64_t left, int64_t right) {
    int64_t sum;
    return __builtin_add_overflow(left, right, &sum) ? raise_overflow(runtime, left, '+', right)
                                                     : sum;
}

int64_t mir14_checked_sub(Runtime *runtime, int64_t left, int64_t right) {
    int64_t difference;
    return __builtin_sub_overflow(left, right, &difference)
               ? raise_overflow(runtime, left, '-', right)
               : difference;
}

int64_t mir14_checked_mul(Runtime *runtime, int64_t left, int64_t right) {
    int64_t product;
    return __builtin_mul_overflow(left, right, &product) ? raise_overflow(runtime, left, '*', right)
                                                         : product;
}

int64_t mir14_bool_to_int(UNUSED Runtime *runtime, uint64_t truth) {
    return (int64_t)truth;
}

int64_t mir14_int_itself(UNUSED Runtime *runtime, int64_t number) {
    return number;
}

double mir14_int_to_float(UNUSED Runtime *runtime, int64_t number) {
    return (double)number;
}

int64_t mir14_int_add(UNUSED Runtime *runtime, int64_t left, int64_t right) {
    return (int64_t)((uint64_t)left + (uint64_t)right);
}

int64_t mir14_int_multiply(UNUSED Runtime *runtime, int64_t left, int64_t right) {
    return (int64_t)((uint64_t)left * (uint64_t)right);
}

uint64_t mir14_int_is_even(UNUSED Runtime *runtime, int64_t number) {
    return number % 2 == 0;
}

uint64_t mir14_int_is_odd(UNUSED Runtime *runtime, int64_t number) {
    return number % 2 != 0;
}

uint64_t mir14_int_is_nan(UNUSED Runtime *runtime, UNUSED int64_t value) {
    return false;
}

uint64_t mir14_int_is_finite(UNUSED Runtime *runtime, UNUSED int64_t value) {
    return true;
}

int64_t mir14_int_abs(UNUSED Runtime *runtime, int64_t number) {
    return number < 0 ? (int64_t)(0 - (uint64_t)number) : number;
}

int64_t mir14_float_to_int(Runtime *runtime, double number) {
    if (float_fits_int(number)) {
        return (int64_t)number;
    }
    StringWord text = mir14_string_from_float(runtime, number);
    StringScratch scratch;
    mir14_raise(runtime, "ValueError", "%s does not fit in an int",
                string_view(text, &scratch).bytes);
    string_release(runtime, text);
    return 0;
}

// Returns the fraction that truncation drops, which is exact, or zero after an error.
static double fraction_of(double number, int64_t whole) {
    return float_fits_int(number) ? number - (double)whole : 0;
}

int64_t mir14_float_floor(Runtime *runtime, double number) {
    int64_t whole = mir14_float_to_int(runtime, number);
    return whole - (fraction_of(number, whole) < 0);
}

int64_t mir14_float_ceil(Runtime *runtime, double number) {
    int64_t whole = mir14_float_to_int(runtime, number);
    return whole + (fraction_of(number, whole) > 0);
}

int64_t mir14_float_round(Runtime *runtime, double number) {
    int64_t whole = mir14_float_to_int(runtime, number);
    double fraction = fraction_of(number, whole);
    return whole + (fraction >= 0.5) - (fraction <= -0.5);
}

double mir14_float_itself(UNUSED Runtime *runtime, double number) {
    return number;
}

uint64_t mir14_float_is_nan(UNUSED Runtime *runtime, double number) {
    return isnan(number) != 0;
}

uint64_t mir14_float_is_finite(UNUSED Runtime *runtime, double number) {
    return isfinite(number) != 0;
}

double mir14_float_abs(UNUSED Runtime *runtime, double number) {
    return fabs(number);
}
