// Puts off making the message of raise(value) until something reads it, where the program cannot
// tell. That needs two things.
//
// Making text must have no effect: no toString() writes or prints, and no plugin or weak reference
// takes part. Then each raise(value) becomes std_raise_unshown(value).
//
// And the value must not change before the message is read. A handler that only asks for value(),
// or that reads the message or raises the error again before it changes anything, is left alone.
// Any other starts with std_settle_error(error), which makes the message if it is still missing.
#pragma once

#include "mir/program.h"

// For a prepared program, which it leaves so.
void mir_defer_messages(MirProgram *program);
