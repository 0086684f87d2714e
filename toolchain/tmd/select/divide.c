#include "tmd/select/divide.h"

static const Tree *with_constant(Reducer *reducer, TmdOperation operation, const Tree *left,
                                 int64_t right) {
    return operation_tree(reducer, operation, left, leaf_tree(reducer, TMD_CONST_I64, right));
}

// Adds what makes a shift of `bits` round towards zero.
static const Tree *bias(Reducer *reducer, const Tree *dividend, int bits) {
    const Tree *signs = bits > 1 ? with_constant(reducer, TMD_SAR_I64, dividend, 63) : dividend;
    return operation_tree(reducer, TMD_ADD_I64,
                          with_constant(reducer, TMD_SHR_I64, signs, 64 - bits), dividend);
}

static const Tree *multiply_by_reciprocal(Reducer *reducer, const Tree *dividend,
                                          uint64_t divisor) {
    // The least shift at which rounding the reciprocal up cannot reach the next quotient.
    int shift = 0;
    unsigned __int128 scale = (unsigned __int128)1 << 64;
    while (divisor - scale % divisor > scale >> 63) {
        shift++;
        scale *= 2;
    }
    int64_t reciprocal = (int64_t)(uint64_t)(scale / divisor + 1);
    const Tree *product = with_constant(reducer, TMD_MULHIGH_I64, dividend, reciprocal);
    if (reciprocal < 0)
        product = operation_tree(reducer, TMD_ADD_I64, product, dividend);
    if (shift > 0)
        product = with_constant(reducer, TMD_SAR_I64, product, shift);
    return operation_tree(reducer, TMD_SUB_I64, product,
                          with_constant(reducer, TMD_SAR_I64, dividend, 63));
}

const Tree *divide_by_constant(Reducer *reducer, TmdOperation operation, const Tree *dividend,
                               int64_t divisor) {
    if (divisor == INT64_MIN || (divisor > -2 && divisor < 2))
        return NULL;
    int64_t size = divisor < 0 ? -divisor : divisor;
    int bits = __builtin_ctzll((uint64_t)size);
    bool is_power = size >> bits == 1;
    if (!is_power && reducer->function->machine->rules[TMD_MULHIGH_I64].count == 0)
        return NULL;

    dividend = value_tree(reducer, reduce_to_value(reducer, dividend));
    const Tree *scaled = is_power ? bias(reducer, dividend, bits)
                                  : multiply_by_reciprocal(reducer, dividend, (uint64_t)size);
    if (operation == TMD_REM_I64) {
        const Tree *multiple = is_power ? with_constant(reducer, TMD_AND_I64, scaled, -size)
                                        : with_constant(reducer, TMD_MUL_I64, scaled, size);
        return operation_tree(reducer, TMD_SUB_I64, dividend, multiple);
    }
    const Tree *quotient = is_power ? with_constant(reducer, TMD_SAR_I64, scaled, bits) : scaled;
    if (divisor > 0)
        return quotient;
    return operation_tree(reducer, TMD_SUB_I64, leaf_tree(reducer, TMD_CONST_I64, 0), quotient);
}
