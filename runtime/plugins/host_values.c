// The host functions that make and read values.
#include "runtime/plugins/host.h"
#include "runtime/values/hash.h"

#include <stdio.h>
#include <stdlib.h>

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

// Compiled code takes a box type's name in an interface to mean one class: a built-in, or a box of
// a plugin that the program uses. So comparing names is not enough: a program's own box, or one
// from a plugin loaded by path, may have the same name.
static bool is_box_named(const Runtime *runtime, Value box, const char *name) {
    uint64_t class_id = value_as_object(box)->class_id;
    if (strcmp(mir14_name_of_type(runtime, box), name) != 0)
        return false;
    if (class_id >= CLASS_FIRST_OF_PROGRAM)
        return value_is_plugin_box(box);
    for (size_t i = 0; class_id == CLASS_FOREIGN && i < runtime->program->class_count; i++) {
        const Class *class = &runtime->program->classes[i];
        if (class->kind == CLASS_KIND_PLUGIN && strcmp(class->name, name) == 0)
            return false;
    }
    return true;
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
        return value.tag == TAG_BOX && is_box_named(runtime, value, type->name);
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

mir14_kind mir14_host_kind_of(mir14_context *context, mir14_value value) {
    return mir14_kind_of_value(plugins_of(context)->runtime, value_from_c(value));
}

const char *mir14_host_type_of(mir14_context *context, mir14_value value) {
    return mir14_name_of_type(plugins_of(context)->runtime, value_from_c(value));
}

static void expect_body(Runtime *runtime, Request *request) {
    require(runtime, request->subject, (mir14_kind)request->number);
}

mir14_status mir14_host_expect(mir14_context *context, mir14_value value, mir14_kind kind) {
    if (mir14_host_kind_of(context, value) == kind)
        return MIR14_OK;
    Request request = {.subject = value_from_c(value), .number = kind};
    return serve(context, expect_body, &request, true);
}

// Strings.

static void new_string_body(Runtime *runtime, Request *request) {
    request->result = value_string(mir14_string_new(runtime, request->pointer, request->number));
}

mir14_value mir14_host_new_string(mir14_context *context, const void *bytes, size_t length) {
    if (length <= SHORT_STRING_LIMIT) // It allocates nothing, so needs no boundary.
        return value_to_c(
            value_string(mir14_string_new(plugins_of(context)->runtime, bytes, length)));
    return ask(context, new_string_body, (Request){.pointer = bytes, .number = length});
}

mir14_value mir14_host_format(mir14_context *context, const char *pattern, va_list arguments) {
    char *text;
    int length = vasprintf(&text, pattern, arguments);
    if (length < 0)
        return ask(context, out_of_memory_body, (Request){0});
    mir14_value string = mir14_host_new_string(context, text, (size_t)length);
    free(text);
    return string;
}

static void scratch_body(Runtime *runtime, Request *request) {
    void *scratch = mir14_block_resize(runtime, NULL, sizeof(StringScratch));
    request->result = (Value){TAG_SCRATCH, (uintptr_t)scratch};
}

static void pin_body(Runtime *runtime, Request *request) {
    mir14_string_pin(runtime, string_as_long(request->subject.payload));
}

mir14_bytes mir14_host_bytes_of(mir14_context *context, mir14_value string) {
    const mir14_bytes empty = {(const uint8_t *)"", 0};
    if (mir14_host_expect(context, string, MIR14_STRING) != MIR14_OK)
        return empty;
    if (!string_is_ready_for_c(string.payload) &&
        serve(context, pin_body, &(Request){.subject = value_from_c(string)}, true) != MIR14_OK)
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

mir14_string mir14_host_string_of(mir14_context *context, mir14_value string) {
    mir14_bytes bytes = mir14_host_bytes_of(context, string);
    if (!memchr(bytes.data, 0, bytes.length))
        return (mir14_string){(const char *)bytes.data, bytes.length};
    ask(context, fail_body, (Request){.name = "ValueError", .text = "the string holds a NUL byte"});
    return (mir14_string){"", 0};
}

// Arrays and maps.

size_t mir14_host_length(mir14_context *context, mir14_value value) {
    mir14_kind kind = mir14_host_kind_of(context, value);
    if (kind == MIR14_STRING)
        return string_length(value.payload);
    if (kind == MIR14_MAP)
        return value_as_map(value_from_c(value))->size;
    bool is_array = mir14_host_expect(context, value, MIR14_ARRAY) == MIR14_OK;
    Runtime *runtime = plugins_of(context)->runtime;
    return is_array ? (size_t)mir14_array_length(runtime, value_as_array(value_from_c(value))) : 0;
}

static void new_array_body(Runtime *runtime, Request *request) {
    request->result = value_box(mir14_array_new(runtime, STORAGE_TAGGED));
}

mir14_value mir14_host_new_array(mir14_context *context) {
    return ask(context, new_array_body, (Request){0});
}

static void get_item_body(Runtime *runtime, Request *request) {
    if (require(runtime, request->subject, MIR14_ARRAY))
        request->result = mir14_index_get(runtime, request->subject, request->key);
}

mir14_value mir14_host_get_item(mir14_context *context, mir14_value array, size_t index) {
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

void mir14_host_set_item(mir14_context *context, mir14_value array, size_t index,
                         mir14_value item) {
    ask(context, set_item_body,
        (Request){.subject = value_from_c(array),
                  .key = value_int((int64_t)index),
                  .item = value_from_c(item)});
}

static void push_body(Runtime *runtime, Request *request) {
    if (may_change(runtime, request, MIR14_ARRAY))
        mir14_array_push(runtime, array_finish(runtime, value_as_array(request->subject)),
                         request->item);
}

static bool push_cannot_fail(const Plugins *plugins, Value value) {
    if (plugins->frame->is_fini || plugins->frame->has_ended ||
        !value_has_class(value, CLASS_ARRAY))
        return false;
    const Array *array = value_as_array(value);
    return array_storage(array) == STORAGE_TAGGED && array->length < array->capacity &&
           !(array->header.flags & OBJECT_IN_LISTING);
}

void mir14_host_push(mir14_context *context, mir14_value array, mir14_value item) {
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

mir14_value mir14_host_new_map(mir14_context *context) {
    return ask(context, new_map_body, (Request){0});
}

static void get_entry_body(Runtime *runtime, Request *request) {
    if (require(runtime, request->subject, MIR14_MAP))
        request->result = mir14_map_get(runtime, value_as_map(request->subject), request->key);
}

mir14_value mir14_host_get_entry(mir14_context *context, mir14_value map, mir14_value key) {
    return ask(context, get_entry_body,
               (Request){.subject = value_from_c(map), .key = value_from_c(key)});
}

// C code makes many maps of one shape, such as JSON's objects or a query's rows. So a map starts
// with room for as many entries as the last one with the same first key had, and need not grow.
static uint8_t *size_hint(Plugins *plugins, uint64_t first_key) {
    return &plugins->map_size_hints[(first_key * golden_ratio >> 56) % MAP_SIZE_HINT_COUNT];
}

static void set_entry_body(Runtime *runtime, Request *request) {
    if (!may_change(runtime, request, MIR14_MAP))
        return;
    Map *map = value_as_map(request->subject);
    uint64_t first_key = map->used > 0 ? map->entries[0].key : request->key.payload;
    uint8_t *hint = size_hint(request->plugins, first_key);
    if (map->capacity == 0 && *hint > 0)
        mir14_map_resize(runtime, map, *hint);
    *hint = map->size < UINT8_MAX ? (uint8_t)(map->size + 1) : 0;
    mir14_map_set(runtime, map, request->key, request->item);
}

void mir14_host_set_entry(mir14_context *context, mir14_value map, mir14_value key,
                          mir14_value item) {
    ask(context, set_entry_body,
        (Request){
            .subject = value_from_c(map), .key = value_from_c(key), .item = value_from_c(item)});
}

bool mir14_host_has_entry(mir14_context *context, mir14_value map, mir14_value key) {
    return mir14_host_expect(context, map, MIR14_MAP) == MIR14_OK &&
           mir14_map_has(plugins_of(context)->runtime, value_as_map(value_from_c(map)),
                         value_from_c(key));
}

static void keys_body(Runtime *runtime, Request *request) {
    if (require(runtime, request->subject, MIR14_MAP))
        request->result = value_box(
            array_finish(runtime, mir14_map_keys(runtime, value_as_map(request->subject))));
}

mir14_value mir14_host_keys(mir14_context *context, mir14_value map) {
    return ask(context, keys_body, (Request){.subject = value_from_c(map)});
}
