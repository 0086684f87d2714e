// Standard output and standard error. Both go through stdio, so C code interleaves with them.
#include "runtime/values/values.h"

#include <errno.h>
#include <stdio.h>

// Carrying on would lose output in silence, and might never end.
static _Noreturn void fail_output(Runtime *runtime) {
    runtime->output_errno = errno;
    mir14_leave(runtime, ENDING_OUTPUT);
}

void mir14_flush(Runtime *runtime) {
    if (fflush(stdout) != 0) {
        fail_output(runtime);
    }
}

static void write_value(Runtime *runtime, FILE *stream, Value value, bool ends_line) {
    StringWord text = mir14_to_string(runtime, value);
    if (runtime->error) {
        return;
    }
    if (stream != stdout) {
        mir14_flush(runtime);
    }
    StringScratch scratch;
    StringView view = string_view(text, &scratch);
    // One lock keeps a line whole among those of other threads.
    flockfile(stream);
    bool is_written = fwrite_unlocked(view.bytes, 1, view.length, stream) == view.length &&
                      (!ends_line || putc_unlocked('\n', stream) != EOF);
    funlockfile(stream);
    if (!is_written && stream == stdout) {
        fail_output(runtime);
    }
    string_release(runtime, text);
}

void mir14_print(Runtime *runtime, Value value) {
    write_value(runtime, stdout, value, true);
}

void mir14_print_error(Runtime *runtime, Value value) {
    write_value(runtime, stderr, value, true);
}

void mir14_write(Runtime *runtime, Value value) {
    write_value(runtime, stdout, value, false);
}

void mir14_write_error(Runtime *runtime, Value value) {
    write_value(runtime, stderr, value, false);
}
