// The calls on the running stack, by which a task can tell where it waits without being unwound.
// They are gathered in an error, since that is what keeps and shows a call stack.
#include "runtime/values/values.h"

// `call_table` is NULL on the VM.
static StringWord show_calls(Runtime *runtime, const int32_t *call_table) {
    mir14_raise_kind(runtime, EMPTY_STRING, EMPTY_STRING);
    if (call_table)
        mir14_error_trace_callers(runtime, call_table);
    else
        runtime->value_stack->trace(runtime->value_stack, runtime);
    Object *error = mir14_error_catch(runtime);
    StringWord text = mir14_error_stack(runtime, error);
    object_release(runtime, error);
    return text;
}

StringWord mir14_call_stack(Runtime *runtime) {
    return show_calls(runtime, NULL);
}

StringWord mir14_compiled_call_stack(Runtime *runtime, const int32_t *call_table) {
    return show_calls(runtime, call_table);
}
