// The life of a call into C: its temporaries, its waiting error, and the fini of a plugin's box.
#include "runtime/plugins/state.h"

#include "runtime/io/streams.h"

Value mir14_hold(Plugins *plugins, Value value) {
    if (!value_is_counted(value))
        return value;
    if (plugins->temporary_count == plugins->temporary_capacity) {
        size_t capacity = 2 * plugins->temporary_capacity + 16;
        plugins->temporaries =
            mir14_block_resize(plugins->runtime, plugins->temporaries, capacity * sizeof(Value));
        plugins->temporary_capacity = capacity;
    }
    plugins->temporaries[plugins->temporary_count++] = value;
    return value;
}

// A release may run a fini, which has temporaries of its own.
void mir14_release_temporaries(Plugins *plugins, size_t scope) {
    while (plugins->temporary_count > scope) {
        Value value = plugins->temporaries[--plugins->temporary_count];
        if (value.tag == TAG_SCRATCH)
            mir14_block_free(plugins->runtime, value_as_object(value));
        else
            value_release(plugins->runtime, value);
    }
}

void mir14_stash_error(Plugins *plugins, bool is_fault) {
    Frame *frame = plugins->frame;
    Object *unwanted = mir14_error_catch(plugins->runtime);
    if (!frame->is_fault) {
        Object *error = unwanted;
        mir14_settle_error(plugins->runtime, value_box(error));
        unwanted = frame->error;
        frame->error = error;
        frame->is_fault = is_fault;
    }
    if (unwanted)
        object_release(plugins->runtime, unwanted);
}

mir14_status mir14_status_of_ending(Ending ending) {
    if (ending == ENDING_STACK)
        return MIR14_STACK_EXHAUSTED;
    return ending == ENDING_MEMORY ? MIR14_OUT_OF_MEMORY : MIR14_EXITED;
}

typedef struct Service {
    void (*body)(Runtime *, void *);
    void *data;
    bool is_fault;
    bool has_failed;
} Service;

static void run_service(Runtime *runtime, void *data) {
    Service *service = data;
    service->body(runtime, service->data);
    service->has_failed = runtime->error != NULL;
    if (service->has_failed)
        mir14_stash_error(runtime->plugins, service->is_fault);
}

mir14_status mir14_serve(Plugins *plugins, void (*body)(Runtime *, void *), void *data,
                         bool is_fault) {
    Frame *frame = plugins->frame;
    Service service = {body, data, is_fault, false};
    bool is_from_host = frame == &plugins->root && plugins->guard_host_call;
    if (frame->has_ended || !(is_from_host ? plugins->guard_host_call : mir14_guard)(
                                plugins->runtime, run_service, &service)) {
        plugins->frame = frame;
        frame->has_ended = true;
        return mir14_status_of_ending(plugins->runtime->ending);
    }
    return service.has_failed ? MIR14_ERROR : MIR14_OK;
}

// Prints the error of a finaliser that ran implicitly, since no handler can catch it.
static void report_failed_fini(Runtime *runtime, const BoxType *type, const Object *error) {
    const ErrorBox *box = (const ErrorBox *)error;
    StringScratch kind;
    StringScratch message;
    const char *parts[] = {
        type->descriptor->name,
        ".fini: ",
        box ? string_c_view(runtime, box->kind.payload, &kind).bytes : "PluginError",
        ": ",
        box ? string_c_view(runtime, box->message.payload, &message).bytes : "it failed",
        "\n"};
    (void)mir14_stream_flush(runtime, stdout);
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        (void)mir14_stream_write(runtime, stderr, parts[i], strlen(parts[i]), false);
    runtime->has_failed_fini = true;
}

void mir14_finalise_state(const BoxType *type, PluginBox *box, void *state) {
    Plugins *plugins = type->plugin->plugins;
    Runtime *runtime = plugins->runtime;
    Object *pending = runtime->error;
    runtime->error = NULL;
    Frame frame;
    frame_enter(plugins, &frame, box ? value_box(box) : value_null(), NULL, 0);
    frame.is_fini = true;
    bool has_failed = type->descriptor->fini(&type->plugin->context, state) != MIR14_OK;
    has_failed |= frame.is_fault;
    plugins->frame = frame.outer;
    if (has_failed && frame.error && box && box == plugins->finishing) {
        plugins->fini_error = frame.error;
        frame.error = NULL;
    } else if (has_failed) {
        report_failed_fini(runtime, type, frame.error);
    }
    if (frame.error)
        object_release(runtime, frame.error);
    mir14_release_temporaries(plugins, frame.scope);
    runtime->error = pending;
}

static void finalise_box(Runtime *runtime, PluginBox *box, void *state) {
    // A finaliser that drops the next box of a chain recurses. This box waits for mir14_stop().
    if ((uintptr_t)__builtin_frame_address(0) < runtime->stack_limit) {
        mir14_give_state(box, state);
        mir14_stack_exhausted(runtime);
    }
    mir14_finalise_state(box->descriptor, box, state);
}

void mir14_give_state(PluginBox *box, void *state) {
    box->state = state;
    box->finaliser = finalise_box;
}

// Whether C code further up the stack, or in another task, may have a pointer to the box's state.
static bool is_in_use(const Plugins *plugins, const PluginBox *box) {
    for (const Frame *frame = plugins->frame; frame; frame = frame->outer) {
        if (frame->self.payload == (uintptr_t)box)
            return true;
        for (size_t i = 0; i < frame->count; i++)
            if (frame->arguments[i].tag == TAG_BOX && frame->arguments[i].payload == (uintptr_t)box)
                return true;
    }
    for (size_t i = 0; i < plugins->temporary_count; i++)
        if (plugins->temporaries[i].tag == TAG_PINNED_BOX &&
            plugins->temporaries[i].payload == (uintptr_t)box)
            return true;
    return box->waiting_uses > 0;
}

void mir14_finish_box(Plugins *plugins, PluginBox *box) {
    Runtime *runtime = plugins->runtime;
    if (is_in_use(plugins, box)) {
        mir14_raise(runtime, "StateError", "%s.fini: a plugin's function is still using the box",
                    box->name);
        return;
    }
    plugins->finishing = box;
    mir14_foreign_finish(runtime, box);
    plugins->finishing = NULL;
    if (plugins->fini_error)
        mir14_error_throw(runtime, plugins->fini_error);
    plugins->fini_error = NULL;
}
