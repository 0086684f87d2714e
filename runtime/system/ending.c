// The ways out that no handler can catch.
#include "runtime/system/ending.h"

#include "runtime/values/values.h"

#include <errno.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

struct Boundary {
    jmp_buf target;
    Boundary *outer;
};

bool mir14_guard(Runtime *runtime, void (*body)(UNUSED Runtime *runtime, void *), void *context) {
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
    exit((int)mir14_ending_report(runtime));
}

void mir14_exit(Runtime *runtime, int64_t status) {
    runtime->exit_status = status & 0xff;
    mir14_leave(runtime, ENDING_EXIT);
}

void mir14_exit_uncaught(Runtime *runtime) {
    mir14_leave(runtime, ENDING_UNCAUGHT);
}

void mir14_stack_exhausted(Runtime *runtime) {
    mir14_leave(runtime, ENDING_STACK);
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

int64_t mir14_ending_report(Runtime *runtime) {
    Ending ending = runtime->ending;
    bool is_orderly = ending == ENDING_NONE || ending == ENDING_EXIT;
    // C code may have met the failure, and left only the stream's flag behind.
    errno = EIO;
    if ((fflush(stdout) != 0 || ferror(stdout)) && is_orderly) {
        runtime->output_errno = errno;
        ending = ENDING_OUTPUT;
    } else if (is_orderly) {
        return runtime->exit_status ? runtime->exit_status : runtime->has_failed_fini;
    }
    if (ending == ENDING_UNCAUGHT) {
        mir14_error_report(runtime);
    } else if (ending == ENDING_OUTPUT) {
        (void)fprintf(stderr, "error: %s: %s\n", mir14_ending_message(ending),
                      strerror(runtime->output_errno));
    } else {
        (void)fprintf(stderr, "error: %s\n", mir14_ending_message(ending));
    }
    runtime->ending = ending;
    return 1;
}
