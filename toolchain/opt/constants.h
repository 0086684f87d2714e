// Finds the fields that only ever hold one number, such as `global LIMIT = 1000` or a setting in a
// static box. A read of one becomes that number, so that `n % LIMIT` needs no division.
#pragma once

#include "infer/typed.h"

// An expression of literals, arithmetic that cannot fail, and reads of other constant fields.
typedef struct Constant {
    const Clone *clone;
    const SsaNode *node; // NULL for a field that is no constant.
} Constant;

// Gives them by variable. There are none unless `is_enabled`.
const Constant *find_constant_fields(const TypedProgram *typed, bool is_enabled);
