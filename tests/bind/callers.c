// The C half of convention.hako.
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define MIXED_TYPES                                                                                \
    int8_t, float, uint8_t, double, int16_t, float, uint16_t, double, int32_t, float, uint32_t,    \
        double, int64_t, float, bool, double, void *, float, double, int8_t, float, uint32_t

double call_mixed(double (*callback)(MIXED_TYPES)) {
    return callback(-1, 1.5F, 254, 2.5, -3, 3.5F, 65532, 4.5, -5, 5.5F, 4294967290U, 6.5, -7, 7.5F,
                    true, 8.5, NULL, 9.5F, 10.5, -11, 11.5F, 4294967284U);
}

// More floats than there are registers for, while integer registers are still free.
#define FLOAT_TYPES double, double, double, double, double, double, double, double, float, double

double call_floats(float (*callback)(FLOAT_TYPES, int32_t)) {
    return callback(1, 2, 3, 4, 5, 6, 7, 8, 9.5F, 10.5, -11) * 2;
}

bool check_results(int8_t (*narrow)(void), uint32_t (*large)(void), bool (*truth)(void)) {
    return narrow() == -2 && large() == 4294967295U && truth();
}

// `kinds` has a letter for each extra argument.
const char *describe(float first, double second, const char *kinds, ...) {
    static char text[400];
    char *end = text + sprintf(text, "%g %g", first, second);
    va_list extras;
    va_start(extras, kinds);
    for (; *kinds; kinds++) {
        if (*kinds == 'f')
            end += sprintf(end, " %g", va_arg(extras, double));
        else
            end += sprintf(end, " %lld", va_arg(extras, long long));
    }
    va_end(extras);
    return text;
}
