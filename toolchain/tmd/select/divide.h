// Signed division by a constant, as shifts or as a multiplication by its scaled reciprocal
// (Granlund and Montgomery, 1994).
#pragma once

#include "tmd/select/reduce.h"

// A quotient or remainder without a division, or NULL if this machine or divisor needs one.
const Tree *divide_by_constant(Reducer *reducer, TmdOperation operation, const Tree *dividend,
                               int64_t divisor);
