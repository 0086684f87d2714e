// Error boxes, and raising them from C.
#pragma once

#include "runtime/memory/object.h"

typedef struct TraceFrame {
    const char *function;
    const char *file;
    uint64_t line;
} TraceFrame;

enum {
    TRACE_LIMIT = 32
};

typedef struct ErrorBox {
    Object header;
    Value kind;    // A string.
    Value message; // A string.
    Value value;
    const char *file; // NULL until it is located.
    uint64_t line;
    TraceFrame *trace;    // A block with the innermost TRACE_LIMIT frames.
    uint64_t frame_count; // With those that were not kept.
} ErrorBox;

// Leaves a new error pending, in place of any other. The message is made as by printf.
__attribute__((cold, format(printf, 3, 4))) void mir14_raise(Runtime *runtime, const char *kind,
                                                             const char *format, ...);
// Makes an error box pending, such as one from mir14_error_catch(). Consumes it.
void mir14_error_throw(Runtime *runtime, Object *error);
// `file:line: Kind: message`, without the place if it has none.
StringWord mir14_error_describe(Runtime *runtime, const Object *error);
// Prints the pending error and its trace on standard error.
void mir14_error_report(Runtime *runtime);
