// The slots in which a debugger finds the source's variables, at -O0 with -g.
//
// A value is usually freed at its last use, and would then show as garbage. So a slot holds a
// reference count of its own, until it is assigned again or its function returns. It does not where
// the program could tell, or where the frame may be dropped with a suspended fiber.
#pragma once

#include "lower/values.h"

// At the function's entry.
void open_variables(Body *body);
// Lowers a `describe` node.
void assign_variable(Body *body, Lowered value);
// On every way out of the function.
void close_variables(Body *body);
