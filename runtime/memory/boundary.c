// The ways out that no handler can catch, such as running out of memory. Each is a longjmp to the
// innermost boundary, which is a place where C code entered the runtime.
#include "runtime/memory/boundary.h"

#include "runtime/memory/object.h"

#include <stdio.h>
#include <stdlib.h>

bool mir14_guard(Runtime *runtime, void (*body)(Runtime *, void *), void *context) {
    Boundary boundary;
    boundary.outer = runtime->boundary;
    if (_setjmp(boundary.target)) {
        runtime->boundary = boundary.outer;
        return false;
    }
    runtime->boundary = &boundary;
    body(runtime, context);
    runtime->boundary = boundary.outer;
    return true;
}

void mir14_leave(Runtime *runtime, Ending ending) {
    runtime->ending = ending;
    if (runtime->boundary) {
        _longjmp(runtime->boundary->target, 1);
    }
    (void)fprintf(stderr, "error: %s\n", mir14_ending_message(ending));
    exit(EXIT_FAILURE);
}

void mir14_exit_uncaught(Runtime *runtime) {
    mir14_leave(runtime, ENDING_UNCAUGHT);
}

void mir14_stack_exhausted(Runtime *runtime) {
    mir14_leave(runtime, ENDING_STACK);
}

void mir14_recursion_too_deep(Runtime *runtime, const char *function) {
    (void)snprintf(runtime->ending_details, sizeof runtime->ending_details, "%s in '%.128s'",
                   mir14_ending_message(ENDING_STACK), function);
    mir14_stack_exhausted(runtime);
}

const char *mir14_ending_details(const Runtime *runtime) {
    bool has_details = runtime->ending == ENDING_STACK && runtime->ending_details[0];
    return has_details ? runtime->ending_details : mir14_ending_message(runtime->ending);
}

const char *mir14_ending_message(Ending ending) {
    static const char *const messages[] = {
        [ENDING_NONE] = "the program is running",
        [ENDING_EXIT] = "the program has exited",
        [ENDING_UNCAUGHT] = "an error was not caught",
        [ENDING_STACK] = "out of stack: the recursion is too deep",
        [ENDING_MEMORY] = "out of memory",
        [ENDING_OUTPUT] = "cannot write to standard output",
    };
    return messages[ending];
}
