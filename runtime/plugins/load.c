// Loading plugins, and holding each against the interface that the program was compiled with.
#include "runtime/plugins/state.h"

#include <dlfcn.h>

typedef const mir14_descriptor *(*EntryPoint)(void);

void *mir14_zeroed_block(Runtime *runtime, size_t count, size_t size) {
    size_t bytes = count ? count * size : 1;
    return memset(mir14_block_resize(runtime, NULL, bytes), 0, bytes);
}

// The plugins' memory is in blocks, which are freed with the heap.
static void unload(Runtime *runtime) {
    Plugins *plugins = runtime->plugins;
    plugins->frame = &plugins->root;
    for (Plugin *plugin = plugins->newest; plugin; plugin = plugin->older)
        if (plugin->destroy_data)
            plugin->destroy_data(plugin->data);
    // After an ending, the heap may be in the middle of a change.
    if (runtime->ending != ENDING_NONE || plugins->root.has_ended)
        return;
    while (plugins->kept && !plugins->root.has_ended)
        mir14_host_functions.drop(&plugins->kept->handle);
    mir14_release_temporaries(plugins, 0);
    if (plugins->root.error)
        object_release(runtime, plugins->root.error);
}

static bool call_text_method(PluginBox *box, Value *text) {
    const BoxType *type = box->descriptor;
    Value receiver = value_box(box);
    if (type->text_method)
        *text = mir14_invoke(type->text_method, mir14_dispatch_by_thunk, &receiver, 1);
    return type->text_method != NULL;
}

Plugins *mir14_plugins_of(Runtime *runtime) {
    static const PluginHooks hooks = {call_text_method, unload};
    if (!runtime->plugins) {
        Plugins *plugins = mir14_zeroed_block(runtime, 1, sizeof(Plugins));
        plugins->runtime = runtime;
        plugins->frame = &plugins->root;
        runtime->plugins = plugins;
        runtime->plugin_hooks = &hooks;
    }
    return runtime->plugins;
}

static void describe_callee(Plugin *plugin, size_t index) {
    const mir14_function_descriptor *function = &plugin->descriptor->functions[index];
    Callee *callee = &plugin->callees[index];
    *callee = (Callee){.descriptor = function, .plugin = plugin};
    callee->gives_payload =
        function->result.code == MIR14_TYPE_NULL || is_passed_as_payload(&function->result);
    callee->required = function->parameter_count;
    while (callee->required > 0 && function->parameters[callee->required - 1].type.is_optional)
        callee->required--;
    if (function->role == MIR14_ROLE_FUNCTION)
        return;
    BoxType *box = &plugin->boxes[function->box];
    callee->box = box;
    callee->has_receiver = function->role != MIR14_ROLE_BIRTH;
    if (strcmp(function->name, "method_missing") == 0)
        box->method_missing = callee;
    bool is_text_method = strcmp(function->name, "toString") == 0 ||
                          (strcmp(function->name, "str") == 0 && !box->text_method);
    if (is_text_method && callee->required == 0)
        box->text_method = callee;
}

Plugin *mir14_adopt_plugin(Runtime *runtime, const mir14_descriptor *descriptor) {
    Plugins *plugins = mir14_plugins_of(runtime);
    for (Plugin *known = plugins->newest; known; known = known->older)
        if (known->descriptor == descriptor)
            return known;
    Plugin *plugin = mir14_zeroed_block(runtime, 1, sizeof(Plugin));
    *plugin =
        (Plugin){.context = {&mir14_host_functions},
                 .plugins = plugins,
                 .descriptor = descriptor,
                 .boxes = mir14_zeroed_block(runtime, descriptor->box_count, sizeof(BoxType)),
                 .callees = mir14_zeroed_block(runtime, descriptor->function_count, sizeof(Callee)),
                 .older = plugins->newest};
    for (size_t i = 0; i < descriptor->box_count; i++)
        plugin->boxes[i] = (BoxType){
            .descriptor = &descriptor->boxes[i], .plugin = plugin, .class_id = CLASS_FOREIGN};
    for (size_t i = 0; i < descriptor->function_count; i++)
        describe_callee(plugin, i);
    plugins->newest = plugin;
    return plugin;
}

static Plugin *enter_plugin(Runtime *runtime, EntryPoint entry, const char *path) {
    const mir14_descriptor *descriptor = entry();
    if (descriptor->abi_version != MIR14_ABI_VERSION) {
        mir14_raise(runtime, "PluginError",
                    "%s was built for plugin ABI %u, and this runtime has %d; rebuild it", path,
                    descriptor->abi_version, MIR14_ABI_VERSION);
        return NULL;
    }
    if (descriptor->host_size > sizeof(mir14_host)) {
        mir14_raise(runtime, "PluginError", "%s was built with a newer Mir14 than this program",
                    path);
        return NULL;
    }
    return mir14_adopt_plugin(runtime, descriptor);
}

// A module stays loaded, as its library may have started threads or registered handlers.
Plugin *mir14_open_plugin(Runtime *runtime, const char *name, const char *path) {
    // Naming dlopen() itself would make the linker warn about every static executable.
    void *(*open_module)(const char *, int) =
        (void *(*)(const char *, int))dlsym(RTLD_DEFAULT, "dlopen");
    if (!open_module) {
        mir14_raise(runtime, "PluginError", "a static executable cannot load %s", path);
        return NULL;
    }
    void *module = open_module(path, RTLD_NOW | RTLD_LOCAL);
    if (!module) {
        mir14_raise(runtime, "PluginError", "cannot load the plugin '%s': %s", name, dlerror());
        return NULL;
    }
    StringScratch scratch;
    StringWord symbol = mir14_string_format(runtime, "mir14_plugin_%s", name);
    EntryPoint entry = (EntryPoint)dlsym(module, string_c_view(runtime, symbol, &scratch).bytes);
    string_release(runtime, symbol);
    if (!entry) {
        mir14_raise(runtime, "PluginError", "%s is not the plugin '%s': it has no mir14_plugin_%s",
                    path, name, name);
        return NULL;
    }
    return enter_plugin(runtime, entry, path);
}

static bool is_line(const char *signature, StringView line) {
    return strncmp(signature, line.bytes, line.length) == 0 && signature[line.length] == '\0';
}

static BoxType *find_box(const Plugin *plugin, StringView line) {
    for (size_t i = 0; i < plugin->descriptor->box_count; i++)
        if (is_line(plugin->descriptor->boxes[i].signature, line))
            return &plugin->boxes[i];
    return NULL;
}

// The search starts at `guess`, which is right unless the plugin has gained members.
static Callee *find_function(const Plugin *plugin, StringView line, size_t guess) {
    size_t count = plugin->descriptor->function_count;
    for (size_t i = 0; i < count; i++) {
        Callee *callee = &plugin->callees[(guess + i) % count];
        if (is_line(callee->descriptor->signature, line))
            return callee;
    }
    return NULL;
}

// For a message: the plugin's own declaration of the name that `line` declares.
static const char *namesake(const mir14_descriptor *descriptor, StringView line) {
    size_t length = strcspn(line.bytes, "(\n") + 1;
    for (size_t i = 0; i < descriptor->function_count; i++)
        if (strncmp(descriptor->functions[i].signature, line.bytes, length) == 0)
            return descriptor->functions[i].signature;
    return NULL;
}

static void raise_mismatch(Runtime *runtime, const Plugin *plugin, const char *path,
                           StringView line) {
    const char *other = namesake(plugin->descriptor, line);
    mir14_raise(runtime, "PluginError",
                "%s does not match the interface of '%s': the program needs '%.*s'%s%s%s", path,
                plugin->descriptor->name, (int)line.length, line.bytes,
                other ? ", and it has '" : ", which it lacks", other ? other : "",
                other ? "'" : "");
}

static StringView take_line(const char **rest) {
    StringView line = {*rest, strcspn(*rest, "\n")};
    *rest += line.length + (line.bytes[line.length] == '\n');
    return line;
}

// The plugin may have more than the program knows of, and in any order.
static void bind_import(Runtime *runtime, const PluginImport *import, Plugin *plugin,
                        const char *path) {
    uint64_t class_id = import->first_class;
    uint64_t number = import->first_function;
    for (const char *rest = import->signature; *rest;) {
        StringView line = take_line(&rest);
        bool is_box = strncmp(line.bytes, "box ", 4) == 0;
        BoxType *box = is_box ? find_box(plugin, line) : NULL;
        Callee *callee =
            is_box ? NULL : find_function(plugin, line, number - import->first_function);
        if (box) {
            box->class_id = class_id++;
        } else if (callee) {
            plugin->plugins->numbered[number] = callee;
            runtime->plugin_functions[number++] = (void *)callee->descriptor->address;
        } else {
            raise_mismatch(runtime, plugin, path, line);
            return;
        }
    }
}

static void load_import(Runtime *runtime, const PluginImport *import) {
    EntryPoint linked = (EntryPoint)import->linked_entry;
    Value found = linked ? value_null() : mir14_find_plugin(runtime, import->name);
    if (runtime->error)
        return;
    StringScratch scratch;
    const char *path =
        linked ? "the linked plugin" : string_c_view(runtime, found.payload, &scratch).bytes;
    Plugin *plugin = linked ? enter_plugin(runtime, linked, path)
                            : mir14_open_plugin(runtime, import->name, path);
    if (plugin)
        bind_import(runtime, import, plugin, path);
    value_release(runtime, found);
}

void mir14_load_plugins(Runtime *runtime) {
    const Program *program = runtime->program;
    size_t lines = 0;
    for (size_t i = 0; i < program->plugin_count; i++)
        for (const char *rest = program->plugins[i].signature; *rest; take_line(&rest))
            lines++;
    mir14_plugins_of(runtime)->numbered = mir14_zeroed_block(runtime, lines, sizeof(Callee *));
    runtime->plugin_functions = mir14_zeroed_block(runtime, lines, sizeof(void *));
    for (size_t i = 0; i < program->plugin_count && !runtime->error; i++)
        load_import(runtime, &program->plugins[i]);
}
