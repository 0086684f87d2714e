// Operators by number, as the compiler, the VM and the runtime all name them.
#pragma once

typedef enum Operator {
#define OPERATOR(name, spelling, symbol) OPERATOR_##name,
#include "runtime/contract/operators.def"
#undef OPERATOR
} Operator;
