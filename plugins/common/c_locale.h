// The C locale, for numbers and messages that must not depend on the locale that a host has chosen.
#pragma once

#include <locale.h>
#include <string.h>

// For this name the C library gives a constant, which cannot fail and needs no freeing.
static inline locale_t c_locale(void) {
    return newlocale(LC_ALL_MASK, "C", NULL);
}

static inline const char *describe_errno(int error) {
    return strerror_l(error, c_locale());
}
