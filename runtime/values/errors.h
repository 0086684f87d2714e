// Error boxes, and raising them from C.
#pragma once

#include "runtime/memory/cells.h"

// Leaves a new error pending, in place of any other. The message is made as by printf.
__attribute__((cold, format(printf, 3, 4))) void mir14_raise(Runtime *runtime, const char *kind,
                                                             const char *format, ...);
// Makes an error box pending, such as one from mir14_error_catch(). Consumes it.
void mir14_error_throw(Runtime *runtime, Object *error);
// `file:line: Kind: message`, without the place if it has none.
StringWord mir14_error_describe(Runtime *runtime, const Object *error);
// Prints the pending error and its call stack on standard error.
__attribute__((cold)) void mir14_error_report(Runtime *runtime);
