// Running a library's exports for a C host. Every way in is a boundary, so that whatever happens
// comes back as a status.
#include "runtime/plugins/state.h"
#include "runtime/system/guest.h"
#include "runtime/system/workers.h"

#include <mir14/embed.h>

#include <stdio.h>
#include <stdlib.h>

struct mir14_compiled_library {
    const Program *program;
    const Entry *exports;
};

typedef struct Instance {
    Plugin host; // Its context is what the host has.
    const mir14_compiled_library *library;
    Runtime *runtime;
    mir14_status ending; // MIR14_OK until the instance is unfit for use.
    const char *error;
    char *error_buffer;
} Instance;

static void describe_error(Runtime *runtime, Instance *instance, Object *error) {
    StringScratch scratch;
    StringWord text = mir14_error_describe(runtime, error);
    StringView view = string_c_view(runtime, text, &scratch);
    instance->error_buffer = mir14_block_resize(runtime, instance->error_buffer, view.length + 1);
    instance->error = memcpy(instance->error_buffer, view.bytes, view.length + 1);
    string_release(runtime, text);
    object_release(runtime, error);
}

static mir14_status end(Instance *instance) {
    Runtime *runtime = instance->runtime;
    instance->ending = mir14_status_of_ending(runtime->ending);
    instance->error = runtime->ending == ENDING_EXIT ? "the program called exit()"
                                                     : mir14_ending_details(runtime);
    return instance->ending;
}

static void start(Runtime *runtime, void *data) {
    Instance *instance = data;
    mir14_start(runtime, instance->library->program);
    instance->host.plugins = mir14_plugins_of(runtime);
    instance->host.plugins->guard_host_call = mir14_guest_call;
    if (runtime->error) {
        describe_error(runtime, instance, mir14_error_catch(runtime));
        instance->ending = MIR14_ERROR;
    }
}

mir14_status mir14_embed_create(const mir14_compiled_library *library, mir14_context **context) {
    Instance *instance = calloc(1, sizeof(Instance));
    Runtime *runtime = calloc(1, library->program->instance_size);
    if (!instance || !runtime) {
        free(instance);
        free(runtime);
        *context = NULL;
        return MIR14_OUT_OF_MEMORY;
    }
    *instance = (Instance){.host = {.context = {&mir14_host_functions}},
                           .library = library,
                           .runtime = runtime,
                           .error = ""};
    *context = &instance->host.context;
    mir14_guest_begin(runtime);
    return mir14_guest_call(runtime, start, instance) ? instance->ending : end(instance);
}

static void stop(Runtime *runtime, void *has_run) {
    *(bool *)has_run = true;
    finish_workers(runtime);
    uint64_t leaked = mir14_stop(runtime);
    leave_workers(runtime, 0);
    if (leaked > 0)
        fprintf(stderr, "mir14: %llu boxes leaked\n", (unsigned long long)leaked);
}

void mir14_embed_destroy(mir14_context *context) {
    Instance *instance = (Instance *)context;
    if (!instance)
        return;
    bool has_run = false;
    mir14_guest_call(instance->runtime, stop, &has_run);
    // There was no memory for a stack, so the host's must do.
    if (!has_run)
        mir14_guard(instance->runtime, stop, &has_run);
    mir14_guest_end(instance->runtime);
    free(instance->runtime);
    free(instance);
}

const char *mir14_embed_error(const mir14_context *context) {
    return context ? ((const Instance *)context)->error : mir14_ending_message(ENDING_MEMORY);
}

int mir14_embed_exit_status(const mir14_context *context) {
    return (int)((const Instance *)context)->runtime->exit_status;
}

typedef struct Call {
    Instance *instance;
    const mir14_export *callee;
    mir14_slot *slots;
    size_t scope; // The temporaries from here on end with the call.
    bool has_failed;
} Call;

static Value argument_from(Runtime *runtime, const mir14_type *type, const mir14_slot *slot) {
    switch (type->code) {
    case MIR14_TYPE_BOOL:
        return value_bool(slot->boolean);
    case MIR14_TYPE_INT:
        return value_int(slot->integer);
    case MIR14_TYPE_FLOAT:
        return value_float(slot->real);
    case MIR14_TYPE_STRING:
        return mir14_hold(runtime->plugins, mir14_from_cstring(runtime, slot->string.chars));
    default:
        return value_from_c(slot->value);
    }
}

static Value run_export(Runtime *runtime, const Call *call) {
    const mir14_export *callee = call->callee;
    Value arguments[callee->parameter_count + 1];
    for (size_t i = 0; i < callee->parameter_count; i++) {
        const mir14_parameter *parameter = &callee->parameters[i];
        arguments[i] = argument_from(runtime, &parameter->type, &call->slots[i + 1]);
        if (!mir14_fits(runtime, &parameter->type, arguments[i])) {
            mir14_raise(runtime, "TypeError", "%s: parameter '%s' must be %s, not %s", callee->name,
                        parameter->name, parameter->type.name,
                        mir14_name_of_type(runtime, arguments[i]));
            return value_null();
        }
    }
    return call->instance->library->exports[callee->number](runtime, NULL, arguments);
}

static void give_string(Runtime *runtime, Value string, mir14_slot *slot) {
    void *scratch = mir14_block_resize(runtime, NULL, sizeof(StringScratch));
    mir14_hold(runtime->plugins, (Value){TAG_SCRATCH, (uintptr_t)scratch});
    slot->string =
        (mir14_string){mir14_to_cstring(runtime, string, scratch), string_length(string.payload)};
}

static void give_result(Runtime *runtime, const mir14_type *type, Value result, mir14_slot *slot) {
    if (type->code == MIR14_TYPE_BOOL)
        slot->boolean = result.payload;
    else if (type->code == MIR14_TYPE_INT)
        slot->integer = value_as_int(result);
    else if (type->code == MIR14_TYPE_FLOAT)
        slot->real = value_to_float(result);
    else if (type->code == MIR14_TYPE_STRING)
        give_string(runtime, result, slot);
    else
        slot->value = value_to_c(result);
}

// A misuse of mir14/value.h may have left the arguments incomplete, so it fails the next call.
static void raise_fault(Runtime *runtime, Frame *host) {
    if (host->is_fault)
        mir14_error_throw(runtime, host->error);
    else if (host->error)
        object_release(runtime, host->error);
    host->error = NULL;
    host->is_fault = false;
}

static void run_call(Runtime *runtime, void *data) {
    Call *call = data;
    Plugins *plugins = runtime->plugins;
    Frame *host = plugins->frame;
    raise_fault(runtime, host);
    // Any release may run a fini, and compiled code counts on a release changing nothing.
    if (host->is_fini)
        mir14_raise(runtime, "StateError", "a fini cannot call the program");
    // This one serves a host that the export calls back, through an extern.
    Frame inner;
    frame_enter(plugins, &inner, value_null(), NULL, 0);
    Value result = runtime->error ? value_null() : run_export(runtime, call);
    plugins->frame = host;
    if (inner.has_ended)
        mir14_leave(runtime, runtime->ending);
    if (inner.error)
        object_release(runtime, inner.error);
    mir14_release_temporaries(plugins, call->scope);
    mir14_hold(plugins, result);
    if (!runtime->error)
        give_result(runtime, &call->callee->result, result, call->slots);
    call->instance->error = "";
    call->has_failed = runtime->error != NULL;
    if (call->has_failed)
        describe_error(runtime, call->instance, mir14_error_catch(runtime));
}

mir14_status mir14_embed_call(mir14_context *context, const mir14_export *callee,
                              mir14_slot *slots) {
    Instance *instance = (Instance *)context;
    if (!instance)
        return MIR14_OUT_OF_MEMORY;
    if (instance->ending != MIR14_OK)
        return instance->ending;
    Plugins *plugins = instance->host.plugins;
    Frame *host = plugins->frame;
    bool is_outermost = host == &plugins->root;
    Call call = {instance, callee, slots, is_outermost ? 0 : plugins->temporary_count, false};
    bool has_returned = !host->has_ended && mir14_guest_call(instance->runtime, run_call, &call);
    // An ending within a plugin's fini returns here as if nothing had happened.
    if (has_returned && instance->runtime->ending == ENDING_NONE)
        return call.has_failed ? MIR14_ERROR : MIR14_OK;
    plugins->frame = host;
    host->has_ended = true;
    return end(instance);
}
