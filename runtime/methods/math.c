// The built-ins that need libm. They are apart so that other programs do not load it.
#include "runtime/contract/builtins.h"

#include <math.h>

#define FROM_LIBM(name)                                                                            \
    double mir14_float_##name(UNUSED Runtime *runtime, double number) {                            \
        return name(number);                                                                       \
    }

FROM_LIBM(sqrt)
FROM_LIBM(sin)
FROM_LIBM(cos)
FROM_LIBM(tan)
FROM_LIBM(asin)
FROM_LIBM(acos)
FROM_LIBM(atan)
FROM_LIBM(exp)
FROM_LIBM(log)
FROM_LIBM(log2)
FROM_LIBM(log10)

double mir14_int_sqrt(UNUSED Runtime *runtime, int64_t number) {
    return sqrt((double)number);
}

double mir14_float_atan2(UNUSED Runtime *runtime, double rise, double run) {
    return atan2(rise, run);
}

double mir14_float_pow(UNUSED Runtime *runtime, double base, double exponent) {
    return pow(base, exponent);
}
