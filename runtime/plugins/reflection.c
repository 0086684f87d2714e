// load_plugin(path), and the box that it gives. That box belongs to a plugin of the runtime's own,
// whose functions are all thunks.
#include "runtime/plugins/state.h"

static Runtime *runtime_of(mir14_context *context) {
    return ((Plugin *)context)->plugins->runtime;
}

static mir14_status finish(mir14_context *context, Value result, mir14_slot *slot) {
    Plugins *plugins = ((Plugin *)context)->plugins;
    slot->value = value_to_c(mir14_hold(plugins, result));
    if (!plugins->runtime->error)
        return MIR14_OK;
    mir14_stash_error(plugins, false);
    return MIR14_ERROR;
}

static Value string_of(Runtime *runtime, const char *text) {
    return value_string(mir14_string_new(runtime, text, strlen(text)));
}

static const BoxType *box_named(Runtime *runtime, const Plugin *plugin, const char *name) {
    for (size_t i = 0; i < plugin->descriptor->box_count; i++)
        if (strcmp(plugin->descriptor->boxes[i].name, name) == 0)
            return &plugin->boxes[i];
    mir14_raise(runtime, "TypeError", "the plugin '%s' has no box '%s'", plugin->descriptor->name,
                name);
    return NULL;
}

static Value names_of(Runtime *runtime, const Plugin *plugin, const BoxType *box, mir14_role role) {
    Array *names = mir14_array_new(runtime, STORAGE_TAGGED);
    for (size_t i = 0; i < plugin->descriptor->function_count; i++) {
        const Callee *callee = &plugin->callees[i];
        if (callee->box == box && callee->descriptor->role == role)
            mir14_array_adopt(runtime, names, string_of(runtime, callee->descriptor->name));
    }
    return value_box(names);
}

static mir14_status name(mir14_context *context, const mir14_slot *in, mir14_slot *out) {
    const Plugin *plugin = in[0].pointer;
    return finish(context, string_of(runtime_of(context), plugin->descriptor->name), out);
}

static mir14_status boxes(mir14_context *context, const mir14_slot *in, mir14_slot *out) {
    Runtime *runtime = runtime_of(context);
    const mir14_descriptor *descriptor = ((const Plugin *)in[0].pointer)->descriptor;
    Array *names = mir14_array_new(runtime, STORAGE_TAGGED);
    for (size_t i = 0; i < descriptor->box_count; i++)
        mir14_array_adopt(runtime, names, string_of(runtime, descriptor->boxes[i].name));
    return finish(context, value_box(names), out);
}

static mir14_status functions(mir14_context *context, const mir14_slot *in, mir14_slot *out) {
    return finish(context, names_of(runtime_of(context), in[0].pointer, NULL, MIR14_ROLE_FUNCTION),
                  out);
}

static mir14_status methods(mir14_context *context, const mir14_slot *in, mir14_slot *out) {
    Runtime *runtime = runtime_of(context);
    const BoxType *box = box_named(runtime, in[0].pointer, in[1].string.chars);
    return finish(context,
                  box ? names_of(runtime, box->plugin, box, MIR14_ROLE_METHOD) : value_null(), out);
}

static mir14_status signatures(mir14_context *context, const mir14_slot *in, mir14_slot *out) {
    Runtime *runtime = runtime_of(context);
    const mir14_descriptor *descriptor = ((const Plugin *)in[0].pointer)->descriptor;
    Array *lines = mir14_array_new(runtime, STORAGE_TAGGED);
    for (size_t i = 0; i < descriptor->function_count; i++)
        mir14_array_adopt(runtime, lines, string_of(runtime, descriptor->functions[i].signature));
    return finish(context, value_box(lines), out);
}

typedef struct Spread {
    Value *values; // The first slot is left empty, for a receiver.
    size_t count;
} Spread;

// Copies the arguments out of their array, since a callback may change it during the call.
static Spread spread(mir14_context *context, mir14_value arguments) {
    Plugins *plugins = ((Plugin *)context)->plugins;
    Array *array = value_as_array(value_from_c(arguments));
    Spread copy = {.count = array ? array_finish(plugins->runtime, array)->length : 0};
    copy.values = mir14_zeroed_block(plugins->runtime, copy.count + 1, sizeof(Value));
    mir14_hold(plugins, (Value){TAG_SCRATCH, (uintptr_t)copy.values});
    for (size_t i = 0; i < copy.count; i++)
        copy.values[i + 1] = mir14_hold(plugins, value_retain(array_at(array, i)));
    return copy;
}

static Value call_named(mir14_context *context, const Plugin *plugin, const BoxType *box,
                        const char *function, mir14_value array) {
    Spread arguments = spread(context, array);
    Callee *callee = mir14_find_callee(plugin, box, function, arguments.count);
    if (callee)
        return mir14_invoke(callee, mir14_dispatch_by_thunk, arguments.values + 1, arguments.count);
    mir14_raise(runtime_of(context), "TypeError", "there is no %s.%s that takes %zu argument%s",
                box ? box->descriptor->name : plugin->descriptor->name, function, arguments.count,
                arguments.count == 1 ? "" : "s");
    return value_null();
}

static mir14_status call(mir14_context *context, const mir14_slot *in, mir14_slot *out) {
    return finish(context,
                  call_named(context, in[0].pointer, NULL, in[1].string.chars, in[2].value), out);
}

static mir14_status create(mir14_context *context, const mir14_slot *in, mir14_slot *out) {
    const BoxType *box = box_named(runtime_of(context), in[0].pointer, in[1].string.chars);
    return finish(context,
                  box ? call_named(context, box->plugin, box, "birth", in[2].value) : value_null(),
                  out);
}

static mir14_status send(mir14_context *context, const mir14_slot *in, mir14_slot *out) {
    Spread arguments = spread(context, in[3].value);
    arguments.values[0] = value_from_c(in[1].value);
    // No state of the box is held here, so the method may be its fini.
    ((Plugin *)context)->plugins->frame->count = 0;
    return finish(context,
                  mir14_send_by_thunk(runtime_of(context), in[2].string.chars, arguments.values,
                                      arguments.count + 1),
                  out);
}

static mir14_status fini(mir14_context *context, void *state) {
    (void)context;
    (void)state;
    return MIR14_OK;
}

// Each method's parameters are a slice of this array.
static const mir14_parameter parameters[] = {
    {"box", {MIR14_TYPE_BOX, false, 0, "box"}},
    {"name", {MIR14_TYPE_STRING, false, 0, "string"}},
    {"arguments", {MIR14_TYPE_ARRAY, true, 0, "ArrayBox"}},
};

#define METHOD(method, first, count)                                                               \
    {.name = #method,                                                                              \
     .role = MIR14_ROLE_METHOD,                                                                    \
     .raises = true,                                                                               \
     .takes_context = true,                                                                        \
     .parameters = parameters + (first),                                                           \
     .parameter_count = (count),                                                                   \
     .result = {MIR14_TYPE_ANY, false, 0, "any"},                                                  \
     .thunk = (method)}

static const mir14_function_descriptor method_table[] = {
    METHOD(name, 0, 0),       METHOD(boxes, 0, 0), METHOD(functions, 0, 0), METHOD(methods, 1, 1),
    METHOD(signatures, 0, 0), METHOD(call, 1, 2),  METHOD(create, 1, 2),    METHOD(send, 0, 3),
};

static const mir14_descriptor reflection = {
    .name = "reflection",
    .boxes = &(const mir14_box_descriptor){.name = "Plugin", .fini = fini},
    .box_count = 1,
    .functions = method_table,
    .function_count = sizeof method_table / sizeof method_table[0],
};

// The plugin's name is its file's, up to the first dot.
static Plugin *open_path(Runtime *runtime, const char *path) {
    const char *slash = strrchr(path, '/');
    const char *file = slash ? slash + 1 : path;
    StringWord plugin_name = mir14_string_new(runtime, file, strcspn(file, "."));
    // dlopen() would search the system's folders for a path without a slash.
    StringWord exact = mir14_string_format(runtime, "%s%s", slash ? "" : "./", path);
    StringScratch scratch[2];
    Plugin *plugin =
        mir14_open_plugin(runtime, string_c_view(runtime, plugin_name, &scratch[0]).bytes,
                          string_c_view(runtime, exact, &scratch[1]).bytes);
    string_release(runtime, plugin_name);
    string_release(runtime, exact);
    return plugin;
}

Value mir14_load_plugin(Runtime *runtime, StringWord path) {
    StringScratch scratch;
    const char *text = mir14_to_cstring(runtime, value_string(path), scratch.bytes);
    if (!text)
        return value_null();
    bool is_name = !strpbrk(text, "/.");
    Value found = is_name ? mir14_find_plugin(runtime, text) : value_retain(value_string(path));
    if (runtime->error)
        return value_null();
    Plugin *plugin = open_path(runtime, string_c_view(runtime, found.payload, &scratch).bytes);
    value_release(runtime, found);
    if (!plugin)
        return value_null();
    PluginBox *box = mir14_new_unborn_box(mir14_adopt_plugin(runtime, &reflection)->boxes);
    mir14_give_state(box, plugin);
    return value_box(box);
}
