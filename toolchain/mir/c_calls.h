// Turns the boxes that a program passes to C into ordinary MIR, so that no engine has to look into
// one, and type inference sees what runs.
//
// A call of an extern that takes any pointer gets a second operand for each argument, its *proxy*,
// and these follow all of the arguments. An engine looks at a proxy only if the argument is a box:
//
//   an int      the address that the box stands for
//   a closure   one that calls the argument, and takes values of the kinds that C passes
//   null        the box does not fit, which is a TypeError
//
// The argument itself stays an operand, so what owns the address lives until the call returns.
#pragma once

#include "mir/program.h"

// A step of mir_prepare(). Also sets the program's `has_callbacks`.
void mir_add_proxies(MirProgram *program);

// Of a prepared call of an extern: the operands that are not proxies.
size_t mir_c_argument_count(const MirInstruction *call);
