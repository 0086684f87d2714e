// checked_add(), checked_sub() and checked_mul() in line, since a language whose integers do not
// wrap uses them for all its arithmetic.
#pragma once

#include "lower/values.h"

Lowered checked_add(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered checked_sub(Body *body, const Builtin *builtin, const Lowered *operands);
Lowered checked_mul(Body *body, const Builtin *builtin, const Lowered *operands);
