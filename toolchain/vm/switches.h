// A long row of tests of one value, such as a `match`, becomes one look-up in a table.
#pragma once

#include "vm/machine.h"

// Turns one operation of each such row into a CODE_SWITCH. The others stay as they are.
void vm_make_switches(Vm *vm, Operation *row, size_t count);

// The operation that the tests would lead to.
Operation *vm_switch(const Vm *vm, const Switch *table, Value subject);
