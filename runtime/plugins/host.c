// The table of host functions, and those that deal in calls, errors, lifetimes and plugins' boxes.
#include "runtime/plugins/host.h"

#include "runtime/memory/boundary.h"
#include "runtime/memory/heap.h"
#include "runtime/plugins/waiting.h"

#include <stdio.h>
#include <stdlib.h>

// Running the program's code.

static void call_body(Runtime *runtime, Request *request) {
    if (!require_no_fini(runtime, request, "call the program"))
        return;
    if (value_is_callable(runtime, request->subject, request->number))
        request->result = closure_call(runtime, value_as_object(request->subject), request->pointer,
                                       request->number);
    else
        mir14_raise_not_callable(runtime, request->subject, request->number);
}

// Whether a call needs nothing of mir14_serve() but a boundary.
static bool is_plain_call(const Plugins *plugins, Value callee, size_t count) {
    const Frame *frame = plugins->frame;
    return frame != &plugins->root && !frame->has_ended && !frame->is_fini &&
           value_is_callable(plugins->runtime, callee, count);
}

// C may call a closure for each item of its data, so this way has its boundary in line.
static OUT_OF_LINE mir14_status call_plainly(Plugins *plugins, Object *closure,
                                             const Value *arguments, size_t count,
                                             mir14_value *result) {
    Runtime *runtime = plugins->runtime;
    Frame *frame = plugins->frame;
    Boundary boundary;
    boundary.outer = runtime->boundary;
    if (_setjmp(boundary.target)) {
        runtime->boundary = boundary.outer;
        plugins->frame = frame;
        frame->has_ended = true;
        *result = value_to_c(value_null());
        return mir14_status_of_ending(runtime->ending);
    }
    runtime->boundary = &boundary;
    Value value = closure_call(runtime, closure, arguments, count);
    bool has_failed = runtime->error != NULL;
    if (has_failed)
        mir14_stash_error(plugins, false);
    else if (value_is_counted(value))
        mir14_hold(plugins, value);
    runtime->boundary = boundary.outer;
    *result = value_to_c(has_failed ? value_null() : value);
    return has_failed ? MIR14_ERROR : MIR14_OK;
}

static OUT_OF_LINE mir14_status call_with_checks(mir14_context *context, mir14_value func,
                                                 const mir14_value *arguments, size_t count,
                                                 mir14_value *result) {
    return attempt(context, call_body,
                   (Request){.subject = value_from_c(func), .pointer = arguments, .number = count},
                   result);
}

static mir14_status call(mir14_context *context, mir14_value func, const mir14_value *arguments,
                         size_t count, mir14_value *result) {
    Plugins *plugins = plugins_of(context);
    if (!is_plain_call(plugins, value_from_c(func), count))
        return call_with_checks(context, func, arguments, count, result);
    return call_plainly(plugins, value_as_object(value_from_c(func)), (const Value *)arguments,
                        count, result ? result : &plugins->unwanted_result);
}

static void send_body(Runtime *runtime, Request *request) {
    if (!require_no_fini(runtime, request, "call a method"))
        return;
    Value *arguments = mir14_block_resize(runtime, NULL, (request->number + 1) * sizeof(Value));
    arguments[0] = request->subject;
    if (request->number > 0)
        memcpy(arguments + 1, request->pointer, request->number * sizeof(Value));
    request->result = mir14_send_by_thunk(runtime, request->name, arguments, request->number + 1);
    mir14_block_free(runtime, arguments);
}

static mir14_status send(mir14_context *context, mir14_value box, const char *method,
                         const mir14_value *arguments, size_t count, mir14_value *result) {
    Request request = {
        .subject = value_from_c(box), .name = method, .pointer = arguments, .number = count};
    return attempt(context, send_body, request, result);
}

static void show_body(Runtime *runtime, Request *request) {
    if (request->subject.tag != TAG_BOX || require_no_fini(runtime, request, "show a box"))
        request->result =
            value_string(mir14_string_append_value(runtime, EMPTY_STRING, request->subject));
}

static mir14_status show(mir14_context *context, mir14_value value, mir14_value *text) {
    return attempt(context, show_body, (Request){.subject = value_from_c(value)}, text);
}

// Errors.

static mir14_status fail_out_of_memory(mir14_context *context) {
    return attempt(context, out_of_memory_body, (Request){0}, NULL);
}

static mir14_status fail(mir14_context *context, const char *kind, const char *pattern,
                         va_list arguments) {
    char *text;
    if (vasprintf(&text, pattern, arguments) < 0)
        return fail_out_of_memory(context);
    mir14_status status = attempt(context, fail_body, (Request){.name = kind, .text = text}, NULL);
    free(text);
    return status;
}

static void retain_body(Runtime *runtime, Request *request) {
    (void)runtime;
    request->result = value_retain(request->subject);
}

static const char *failure_text(mir14_context *context, bool wants_kind) {
    const ErrorBox *error = (const ErrorBox *)plugins_of(context)->frame->error;
    if (!error)
        return "";
    Request request = {.subject = wants_kind ? error->kind : error->message};
    return (const char *)mir14_host_bytes_of(context, ask(context, retain_body, request)).data;
}

static const char *failure_kind(mir14_context *context) {
    return failure_text(context, true);
}

static const char *failure_message(mir14_context *context) {
    return failure_text(context, false);
}

// Scopes, which release temporaries early, and handles, which keep values beyond a call.

static size_t open_scope(mir14_context *context) {
    return plugins_of(context)->temporary_count;
}

static void close_scope_body(Runtime *runtime, Request *request) {
    (void)runtime;
    if (request->number >= request->plugins->frame->scope)
        mir14_release_temporaries(request->plugins, request->number);
}

static void close_scope(mir14_context *context, size_t scope) {
    ask(context, close_scope_body, (Request){.number = scope});
}

static void keep_body(Runtime *runtime, Request *request) {
    Plugins *plugins = request->plugins;
    Kept *kept = mir14_block_resize(runtime, NULL, sizeof(Kept));
    *kept = (Kept){{&mir14_host_functions},
                   plugins,
                   value_retain(request->subject),
                   plugins->kept,
                   &plugins->kept};
    if (kept->next)
        kept->next->link = &kept->next;
    plugins->kept = kept;
}

static mir14_kept *keep(mir14_context *context, mir14_value value) {
    Request request = {.subject = value_from_c(value)};
    bool is_kept = serve(context, keep_body, &request, true) == MIR14_OK;
    return is_kept ? &request.plugins->kept->handle : NULL;
}

static mir14_value kept_value(mir14_context *context, const mir14_kept *kept) {
    Value value = kept ? ((const Kept *)kept)->value : value_null();
    return ask(context, retain_body, (Request){.subject = value});
}

static void drop_body(Runtime *runtime, void *data) {
    Kept kept = *(Kept *)data;
    *kept.link = kept.next;
    if (kept.next)
        kept.next->link = kept.link;
    mir14_block_free(runtime, data);
    value_release(runtime, kept.value);
}

static void drop(mir14_kept *kept) {
    mir14_serve(((Kept *)kept)->plugins, drop_body, kept, true);
}

// A plugin's own boxes.

static mir14_value self(mir14_context *context) {
    return value_to_c(plugins_of(context)->frame->self);
}

static mir14_value argument(mir14_context *context, size_t index) {
    const Frame *frame = plugins_of(context)->frame;
    return value_to_c(index < frame->count ? frame->arguments[index] : value_null());
}

static const BoxType *box_type(mir14_context *context, size_t box) {
    return &((Plugin *)context)->boxes[box];
}

static void new_box_body(Runtime *runtime, Request *request) {
    (void)runtime;
    request->result = (Value){TAG_PINNED_BOX, (uintptr_t)mir14_new_unborn_box(request->pointer)};
}

static mir14_value new_box(mir14_context *context, size_t box, void *state) {
    const BoxType *type = box_type(context, box);
    if (!state)
        return ask(context, out_of_memory_body, (Request){0});
    Value made = value_from_c(ask(context, new_box_body, (Request){.pointer = type}));
    if (made.tag == TAG_NULL) {
        mir14_finalise_state(type, NULL, state);
        return value_to_c(made);
    }
    mir14_give_state(value_as_plugin_box(made), state);
    return (mir14_value){TAG_BOX, made.payload};
}

static void *state_of(mir14_context *context, size_t box, mir14_value value) {
    Value subject = value_from_c(value);
    if (!value_has_box_type(subject, box_type(context, box)) ||
        !value_as_plugin_box(subject)->state)
        return NULL;
    ask(context, retain_body, (Request){.subject = {TAG_PINNED_BOX, value.payload}});
    return value_as_plugin_box(subject)->state;
}

static Value *field_of(Runtime *runtime, const Request *request) {
    const BoxType *type = request->pointer;
    if (value_has_box_type(request->subject, type))
        return &value_as_plugin_box(request->subject)->held[request->number];
    mir14_raise_type(runtime, type->descriptor->name, request->subject);
    return NULL;
}

static void get_field_body(Runtime *runtime, Request *request) {
    const Value *field = field_of(runtime, request);
    if (field)
        request->result = value_retain(*field);
}

static mir14_value get_field(mir14_context *context, size_t box, mir14_value holder, size_t field) {
    return ask(context, get_field_body,
               (Request){.subject = value_from_c(holder),
                         .pointer = box_type(context, box),
                         .number = field});
}

static void set_field_body(Runtime *runtime, Request *request) {
    Value *field = field_of(runtime, request);
    if (!field)
        return;
    Value old = *field;
    *field = value_retain(request->item);
    value_release(runtime, old);
}

static void set_field(mir14_context *context, size_t box, mir14_value holder, size_t field,
                      mir14_value value) {
    ask(context, set_field_body,
        (Request){.subject = value_from_c(holder),
                  .item = value_from_c(value),
                  .pointer = box_type(context, box),
                  .number = field});
}

static void *get_data(mir14_context *context) {
    return ((Plugin *)context)->data;
}

static void set_data(mir14_context *context, void *data, void (*destroy)(void *data)) {
    Plugin *plugin = (Plugin *)context;
    if (plugin->destroy_data && plugin->data != data)
        plugin->destroy_data(plugin->data);
    plugin->data = data;
    plugin->destroy_data = destroy;
}

const mir14_host mir14_host_functions = {
    .kind_of = mir14_host_kind_of,
    .type_of = mir14_host_type_of,
    .expect = mir14_host_expect,
    .new_string = mir14_host_new_string,
    .format = mir14_host_format,
    .bytes_of = mir14_host_bytes_of,
    .string_of = mir14_host_string_of,
    .length = mir14_host_length,
    .new_array = mir14_host_new_array,
    .get_item = mir14_host_get_item,
    .set_item = mir14_host_set_item,
    .push = mir14_host_push,
    .new_map = mir14_host_new_map,
    .get_entry = mir14_host_get_entry,
    .set_entry = mir14_host_set_entry,
    .has_entry = mir14_host_has_entry,
    .keys = mir14_host_keys,
    .call = call,
    .send = send,
    .show = show,
    .fail = fail,
    .fail_out_of_memory = fail_out_of_memory,
    .failure_kind = failure_kind,
    .failure_message = failure_message,
    .open_scope = open_scope,
    .close_scope = close_scope,
    .keep = keep,
    .kept_value = kept_value,
    .drop = drop,
    .self = self,
    .argument = argument,
    .new_box = new_box,
    .state_of = state_of,
    .get_field = get_field,
    .set_field = set_field,
    .get_data = get_data,
    .set_data = set_data,
    .wait_any = mir14_host_wait_any,
    .forget_descriptor = mir14_host_forget_descriptor,
    .run_in_pool = mir14_host_run_in_pool,
    .set_scheduler = mir14_host_set_scheduler,
    .report_failure = mir14_host_report_failure,
    .has_tasks = mir14_host_has_tasks,
};
