// raise(value), where types show that its message may wait; see mir/messages.h.
#pragma once

#include "lower/values.h"

Lowered raise_value(Body *body, const Builtin *builtin, const Lowered *operands);
