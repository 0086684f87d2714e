// The table of functions that C code calls. Whatever can allocate or fail is a Request, which is
// served behind a boundary; so most come as a body, and an entry that only packs its arguments.
#include "plugin_state.h"

#include <stdio.h>
#include <stdlib.h>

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

typedef void (*Body)(Runtime *, Request *);

static Plugins *plugins_of(mir14_context *context) {
    return ((Plugin *)context)->plugins;
}

static void run_request(Runtime *runtime, void *data) {
    Request *request = data;
    request->body(runtime, request);
    mir14_hold(request->plugins, request->result);
}

static mir14_status serve(mir14_context *context, Body body, Request *request, bool is_fault) {
    request->plugins = plugins_of(context);
    request->body = body;
    mir14_status status = mir14_serve(request->plugins, run_request, request, is_fault);
    if (status != MIR14_OK)
        request->result = value_null();
    return status;
}

// For the functions that have no status.
static mir14_value ask(mir14_context *context, Body body, Request request) {
    serve(context, body, &request, true);
    return value_to_c(request.result);
}

static mir14_status attempt(mir14_context *context, Body body, Request request,
                            mir14_value *result) {
    mir14_status status = serve(context, body, &request, false);
    if (result)
        *result = value_to_c(request.result);
    return status;
}

// Kinds.

static const char *const kind_names[] = {"null",     "bool",   "int",  "float", "string",
                                         "ArrayBox", "MapBox", "func", "box"};

mir14_kind mir14_kind_of_value(const Runtime *runtime, Value value) {
    if (value.tag != TAG_BOX)
        return (mir14_kind)value.tag;
    if (value_has_class(value, CLASS_ARRAY))
        return MIR14_ARRAY;
    if (value_has_class(value, CLASS_MAP))
        return MIR14_MAP;
    return value_is_closure(runtime, value) ? MIR14_FUNC : MIR14_BOX;
}

bool mir14_fits(const Runtime *runtime, const mir14_type *type, Value value) {
    if (type->code == MIR14_TYPE_ANY || (value.tag == TAG_NULL && type->is_optional))
        return true;
    switch (type->code) {
    case MIR14_TYPE_FLOAT:
        return value_is_number(value);
    case MIR14_TYPE_BYTES:
        return value.tag == TAG_STRING;
    case MIR14_TYPE_BOX:
        return value.tag == TAG_BOX;
    case MIR14_TYPE_NAMED_BOX:
        return value.tag == TAG_BOX && strcmp(mir14_name_of_type(runtime, value), type->name) == 0;
    default: // The first codes are the kinds.
        return (int)mir14_kind_of_value(runtime, value) == (int)type->code;
    }
}

static bool require(Runtime *runtime, Value value, mir14_kind kind) {
    if (mir14_kind_of_value(runtime, value) == kind ||
        (kind == MIR14_FLOAT && value.tag == TAG_INT))
        return true;
    mir14_raise_type(runtime, kind_names[kind], value);
    return false;
}

// Compiled code relies on a release changing nothing that it can see.
static bool require_no_fini(Runtime *runtime, const Request *request, const char *action) {
    if (request->plugins->frame->is_fini)
        mir14_raise(runtime, "StateError", "a fini cannot %s", action);
    return !runtime->error;
}

static mir14_kind kind_of(mir14_context *context, mir14_value value) {
    return mir14_kind_of_value(plugins_of(context)->runtime, value_from_c(value));
}

static const char *type_of(mir14_context *context, mir14_value value) {
    return mir14_name_of_type(plugins_of(context)->runtime, value_from_c(value));
}

static void expect_body(Runtime *runtime, Request *request) {
    require(runtime, request->subject, (mir14_kind)request->number);
}

static mir14_status expect(mir14_context *context, mir14_value value, mir14_kind kind) {
    if (kind_of(context, value) == kind)
        return MIR14_OK;
    Request request = {.subject = value_from_c(value), .number = kind};
    return serve(context, expect_body, &request, true);
}

// Strings.

static void new_string_body(Runtime *runtime, Request *request) {
    request->result = value_string(mir14_string_new(runtime, request->pointer, request->number));
}

static mir14_value new_string(mir14_context *context, const void *bytes, size_t length) {
    if (length <= SHORT_STRING_LIMIT) // It allocates nothing, so needs no boundary.
        return value_to_c(
            value_string(mir14_string_new(plugins_of(context)->runtime, bytes, length)));
    return ask(context, new_string_body, (Request){.pointer = bytes, .number = length});
}

static void out_of_memory_body(Runtime *runtime, Request *request) {
    (void)request;
    mir14_leave(runtime, ENDING_MEMORY);
}

static mir14_status fail_out_of_memory(mir14_context *context) {
    return attempt(context, out_of_memory_body, (Request){0}, NULL);
}

static mir14_value format(mir14_context *context, const char *pattern, va_list arguments) {
    char *text;
    int length = vasprintf(&text, pattern, arguments);
    if (length < 0)
        return ask(context, out_of_memory_body, (Request){0});
    mir14_value string = new_string(context, text, (size_t)length);
    free(text);
    return string;
}

static void scratch_body(Runtime *runtime, Request *request) {
    void *scratch = mir14_block_resize(runtime, NULL, sizeof(StringScratch));
    request->result = (Value){TAG_SCRATCH, (uintptr_t)scratch};
}

static mir14_bytes bytes_of(mir14_context *context, mir14_value string) {
    const mir14_bytes empty = {(const uint8_t *)"", 0};
    if (expect(context, string, MIR14_STRING) != MIR14_OK)
        return empty;
    StringScratch *scratch = NULL;
    if (string_is_short(string.payload)) {
        scratch = (StringScratch *)(uintptr_t)ask(context, scratch_body, (Request){0}).payload;
        if (!scratch)
            return empty;
    }
    StringView view = string_view(string.payload, scratch);
    return (mir14_bytes){(const uint8_t *)view.bytes, view.length};
}

static void fail_body(Runtime *runtime, Request *request) {
    mir14_raise(runtime, request->name, "%s", request->text);
}

static mir14_string string_of(mir14_context *context, mir14_value string) {
    mir14_bytes bytes = bytes_of(context, string);
    if (!memchr(bytes.data, 0, bytes.length))
        return (mir14_string){(const char *)bytes.data, bytes.length};
    ask(context, fail_body, (Request){.name = "ValueError", .text = "the string holds a NUL byte"});
    return (mir14_string){"", 0};
}

// Arrays and maps.

static size_t length(mir14_context *context, mir14_value value) {
    mir14_kind kind = kind_of(context, value);
    if (kind == MIR14_STRING)
        return string_length(value.payload);
    if (kind == MIR14_MAP)
        return value_as_map(value_from_c(value))->size;
    bool is_array = expect(context, value, MIR14_ARRAY) == MIR14_OK;
    return is_array ? value_as_array(value_from_c(value))->length : 0;
}

static void new_array_body(Runtime *runtime, Request *request) {
    request->result = value_box(mir14_array_new(runtime, STORAGE_TAGGED));
}

static mir14_value new_array(mir14_context *context) {
    return ask(context, new_array_body, (Request){0});
}

static void get_item_body(Runtime *runtime, Request *request) {
    if (require(runtime, request->subject, MIR14_ARRAY))
        request->result = mir14_index_get(runtime, request->subject, request->key);
}

static mir14_value get_item(mir14_context *context, mir14_value array, size_t index) {
    return ask(context, get_item_body,
               (Request){.subject = value_from_c(array), .key = value_int((int64_t)index)});
}

static bool may_change(Runtime *runtime, const Request *request, mir14_kind kind) {
    return require(runtime, request->subject, kind) &&
           require_no_fini(runtime, request, "change an array or a map");
}

static void set_item_body(Runtime *runtime, Request *request) {
    if (may_change(runtime, request, MIR14_ARRAY))
        mir14_index_set(runtime, (Value[]){request->subject, request->key, request->item});
}

static void set_item(mir14_context *context, mir14_value array, size_t index, mir14_value item) {
    ask(context, set_item_body,
        (Request){.subject = value_from_c(array),
                  .key = value_int((int64_t)index),
                  .item = value_from_c(item)});
}

static void push_body(Runtime *runtime, Request *request) {
    if (may_change(runtime, request, MIR14_ARRAY))
        mir14_array_push(runtime, value_as_array(request->subject), request->item);
}

static bool push_cannot_fail(const Plugins *plugins, Value value) {
    if (plugins->frame->is_fini || plugins->frame->has_ended ||
        !value_has_class(value, CLASS_ARRAY))
        return false;
    const Array *array = value_as_array(value);
    return array_storage(array) == STORAGE_TAGGED && array->length < array->capacity;
}

static void push(mir14_context *context, mir14_value array, mir14_value item) {
    Plugins *plugins = plugins_of(context);
    Value subject = value_from_c(array);
    if (push_cannot_fail(plugins, subject))
        mir14_array_push(plugins->runtime, value_as_array(subject), value_from_c(item));
    else
        ask(context, push_body, (Request){.subject = subject, .item = value_from_c(item)});
}

static void new_map_body(Runtime *runtime, Request *request) {
    request->result = value_box(mir14_map_new(runtime));
}

static mir14_value new_map(mir14_context *context) {
    return ask(context, new_map_body, (Request){0});
}

static void get_entry_body(Runtime *runtime, Request *request) {
    if (require(runtime, request->subject, MIR14_MAP))
        request->result = mir14_map_get(runtime, value_as_map(request->subject), request->key);
}

static mir14_value get_entry(mir14_context *context, mir14_value map, mir14_value key) {
    return ask(context, get_entry_body,
               (Request){.subject = value_from_c(map), .key = value_from_c(key)});
}

static void set_entry_body(Runtime *runtime, Request *request) {
    if (may_change(runtime, request, MIR14_MAP))
        mir14_map_set(runtime, value_as_map(request->subject), request->key, request->item);
}

static void set_entry(mir14_context *context, mir14_value map, mir14_value key, mir14_value item) {
    ask(context, set_entry_body,
        (Request){
            .subject = value_from_c(map), .key = value_from_c(key), .item = value_from_c(item)});
}

static bool has_entry(mir14_context *context, mir14_value map, mir14_value key) {
    return expect(context, map, MIR14_MAP) == MIR14_OK &&
           mir14_map_has(plugins_of(context)->runtime, value_as_map(value_from_c(map)),
                         value_from_c(key));
}

static void keys_body(Runtime *runtime, Request *request) {
    if (require(runtime, request->subject, MIR14_MAP))
        request->result = value_box(mir14_map_keys(runtime, value_as_map(request->subject)));
}

static mir14_value keys(mir14_context *context, mir14_value map) {
    return ask(context, keys_body, (Request){.subject = value_from_c(map)});
}

// Running the program's code.

static void call_body(Runtime *runtime, Request *request) {
    if (!require_no_fini(runtime, request, "call the program"))
        return;
    Object *closure = value_as_object(request->subject);
    if (value_is_closure(runtime, request->subject) &&
        runtime_class(runtime, closure->class_id)->arity == request->number)
        request->result =
            runtime_class(runtime, closure->class_id)->entry(runtime, closure, request->pointer);
    else
        mir14_raise_not_callable(runtime, request->subject, request->number);
}

static mir14_status call(mir14_context *context, mir14_value func, const mir14_value *arguments,
                         size_t count, mir14_value *result) {
    return attempt(context, call_body,
                   (Request){.subject = value_from_c(func), .pointer = arguments, .number = count},
                   result);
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
    return (const char *)bytes_of(context, ask(context, retain_body, request)).data;
}

static const char *failure_kind(mir14_context *context) {
    return failure_text(context, true);
}

static const char *failure_message(mir14_context *context) {
    return failure_text(context, false);
}

// Shorter and longer lives.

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
    kind_of,    type_of,     expect,    new_string,         format,       bytes_of,
    string_of,  length,      new_array, get_item,           set_item,     push,
    new_map,    get_entry,   set_entry, has_entry,          keys,         call,
    send,       show,        fail,      fail_out_of_memory, failure_kind, failure_message,
    open_scope, close_scope, keep,      kept_value,         drop,         self,
    argument,   new_box,     state_of,  get_field,          set_field,    get_data,
    set_data,
};
