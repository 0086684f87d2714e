// Helpers for the host functions, which plugins call through mir14_host. One that can allocate or
// fail must run under a boundary, so that no longjmp crosses the plugin's C code. It is written in
// two parts: an entry that packs its arguments into a Request, and a body that does the work.
#pragma once

#include "runtime/plugins/state.h"

typedef struct Request {
    Plugins *plugins;
    Value subject;
    Value key;
    Value item;
    size_t number;
    const char *name;
    const char *text;
    const void *pointer;
    void (*body)(Runtime *, struct Request *);
    Value result;
} Request;

typedef void (*RequestHandler)(Runtime *, Request *);

static inline Plugins *plugins_of(mir14_context *context) {
    return ((Plugin *)context)->plugins;
}

static inline void run_request(Runtime *runtime, void *data) {
    Request *request = data;
    request->body(runtime, request);
    mir14_hold(request->plugins, request->result);
}

static inline mir14_status serve(mir14_context *context, RequestHandler body, Request *request,
                                 bool is_fault) {
    request->plugins = plugins_of(context);
    request->body = body;
    mir14_status status = mir14_serve(request->plugins, run_request, request, is_fault);
    if (status != MIR14_OK)
        request->result = value_null();
    return status;
}

// For a host function that returns no status: its error is raised when the plugin's call returns.
static inline mir14_value ask(mir14_context *context, RequestHandler body, Request request) {
    serve(context, body, &request, true);
    return value_to_c(request.result);
}

static inline mir14_status attempt(mir14_context *context, RequestHandler body, Request request,
                                   mir14_value *result) {
    mir14_status status = serve(context, body, &request, false);
    if (result)
        *result = value_to_c(request.result);
    return status;
}

// Compiled code assumes that releasing a value changes nothing that the program can see, so a
// finaliser may not change values or run the program's code.
static inline bool require_no_fini(Runtime *runtime, const Request *request, const char *action) {
    if (request->plugins->frame->is_fini)
        mir14_raise(runtime, "StateError", "a fini cannot %s", action);
    return !runtime->error;
}

static inline void out_of_memory_body(Runtime *runtime, Request *request) {
    (void)request;
    mir14_leave(runtime, ENDING_MEMORY);
}

static inline void fail_body(Runtime *runtime, Request *request) {
    mir14_raise(runtime, request->name, "%s", request->text);
}

// The entries of host_values.c.

mir14_kind mir14_host_kind_of(mir14_context *context, mir14_value value);
const char *mir14_host_type_of(mir14_context *context, mir14_value value);
mir14_status mir14_host_expect(mir14_context *context, mir14_value value, mir14_kind kind);
mir14_value mir14_host_new_string(mir14_context *context, const void *bytes, size_t length);
mir14_value mir14_host_format(mir14_context *context, const char *pattern, va_list arguments);
mir14_bytes mir14_host_bytes_of(mir14_context *context, mir14_value string);
mir14_string mir14_host_string_of(mir14_context *context, mir14_value string);
size_t mir14_host_length(mir14_context *context, mir14_value value);
mir14_value mir14_host_new_array(mir14_context *context);
mir14_value mir14_host_get_item(mir14_context *context, mir14_value array, size_t index);
void mir14_host_set_item(mir14_context *context, mir14_value array, size_t index, mir14_value item);
void mir14_host_push(mir14_context *context, mir14_value array, mir14_value item);
mir14_value mir14_host_new_map(mir14_context *context);
mir14_value mir14_host_get_entry(mir14_context *context, mir14_value map, mir14_value key);
void mir14_host_set_entry(mir14_context *context, mir14_value map, mir14_value key,
                          mir14_value item);
bool mir14_host_has_entry(mir14_context *context, mir14_value map, mir14_value key);
mir14_value mir14_host_keys(mir14_context *context, mir14_value map);
