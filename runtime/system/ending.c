// exit(), and the report of why an executable has stopped.
#include "runtime/system/ending.h"

#include "runtime/io/streams.h"
#include "runtime/values/values.h"

#include <errno.h>

void mir14_exit(Runtime *runtime, int64_t status) {
    runtime->exit_status = status & 0xff;
    mir14_leave(runtime, ENDING_EXIT);
}

int64_t mir14_ending_report(Runtime *runtime) {
    Ending ending = runtime->ending;
    bool is_orderly = ending == ENDING_NONE || ending == ENDING_EXIT;
    bool is_flushed = mir14_stream_flush(runtime, stdout);
    if ((!is_flushed || ferror(stdout)) && is_orderly) {
        // C code may have met the failure, and left only the stream's flag behind.
        runtime->output_errno = is_flushed ? EIO : errno;
        ending = ENDING_OUTPUT;
    } else if (is_orderly) {
        return runtime->exit_status ? runtime->exit_status : runtime->has_failed_fini;
    }
    if (ending == ENDING_UNCAUGHT) {
        mir14_error_report(runtime);
    } else if (ending == ENDING_OUTPUT) {
        mir14_report(runtime, "error: %s: %s\n", mir14_ending_message(ending),
                     strerrordesc_np(runtime->output_errno));
    } else {
        mir14_report(runtime, "error: %s\n", mir14_ending_details(runtime));
    }
    runtime->ending = ending;
    return 1;
}
