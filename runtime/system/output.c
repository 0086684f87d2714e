// The built-ins that write to standard output and standard error.
#include "runtime/io/streams.h"
#include "runtime/values/values.h"

#include <errno.h>

// Ends the program, since carrying on would lose output in silence and might never end.
static _Noreturn void fail_output(Runtime *runtime) {
    runtime->output_errno = errno;
    mir14_leave(runtime, ENDING_OUTPUT);
}

static void flush_stream(Runtime *runtime) {
    if (!mir14_stream_flush(runtime, stdout))
        fail_output(runtime);
}

void mir14_flush(Runtime *runtime) {
    if (runtime->worker_hooks && !runtime->worker_hooks->release_lines(runtime))
        fail_output(runtime);
    flush_stream(runtime);
}

static void write_value(Runtime *runtime, FILE *stream, Value value, bool ends_line) {
    StringWord text = mir14_to_string(runtime, value);
    if (runtime->error)
        return;
    // The two streams stay in order when they lead to the same place.
    if (stream != stdout)
        flush_stream(runtime);
    StringScratch scratch;
    StringView view = string_view(text, &scratch);
    const WorkerHooks *workers = runtime->worker_hooks;
    bool is_written = (workers ? workers->write : mir14_stream_write)(runtime, stream, view.bytes,
                                                                      view.length, ends_line);
    if (!is_written && stream == stdout)
        fail_output(runtime);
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
