#include "json/reader.h"

#include <stdlib.h>
#include <string.h>

enum {
    LITERAL_VERSION = 1,
    ARITY_DIGIT_LIMIT = 4
};

typedef struct Declared {
    const Json *json;
    const char *name; // As in the file.
    MirFunction *function;
} Declared;

typedef VECTOR(Declared) Declarations;

size_t split_arity(const char *name, int *arity) {
    const char *slash = strrchr(name, '/');
    size_t digit_count = slash ? strspn(slash + 1, "0123456789") : 0;
    bool has_arity = digit_count > 0 && digit_count <= ARITY_DIGIT_LIMIT && !slash[1 + digit_count];
    *arity = has_arity ? (int)strtol(slash + 1, NULL, 10) : -1;
    return has_arity ? (size_t)(slash - name) : strlen(name);
}

static Location location_of(Reader *reader, const Json *declaration) {
    Location location = read_loc(reader, declaration);
    return location.source ? location : declaration->location;
}

static MirBox *add_box(Reader *reader, const char *name, Location location) {
    MirBox *box = mir_add_box(reader->program, name, location);
    table_set(reader->arena, &reader->boxes, text_of(name), box);
    VECTOR_PUSH(reader->arena, &reader->box_list, box);
    return box;
}

MirBox *find_or_add_box(Reader *reader, const char *name, Location location) {
    MirBox *box = table_get(&reader->boxes, text_of(name));
    if (!box) {
        box = add_box(reader, name, location);
        box->is_private = true;
    }
    return box;
}

static void read_plugins(Reader *reader, const Json *root, Table *plugins) {
    const Json *list = json_list(reader->session, root, "plugins");
    for (const Json *json = list->items; json != list->items + list->count; json++) {
        MirPlugin *plugin = ARENA_NEW(reader->arena, MirPlugin);
        plugin->name = read_name(reader, REQUIRED(reader, json, "name"));
        require_c_name(reader, json, plugin->name);
        plugin->location = location_of(reader, json);
        table_set(reader->arena, plugins, text_of(plugin->name), plugin);
        VECTOR_PUSH(reader->arena, &reader->program->plugins, plugin);
    }
}

static MirPlugin *plugin_of(Reader *reader, const Json *declaration, const Table *plugins) {
    const Json *name = OPTIONAL(reader, declaration, "plugin");
    MirPlugin *plugin = name ? table_get(plugins, text_of(read_name(reader, name))) : NULL;
    if (name && !plugin)
        fail_at(reader->session, name->location, "this plugin is not in \"plugins\"");
    return plugin;
}

static void add_plugin_box(Reader *reader, const Json *json, MirBox *box) {
    if (box->is_static || box->parent_names.count > 0)
        fail_at(reader->session, json->location, "a plugin's box is not static and has no parents");
    require_c_name(reader, json, box->name);
    VECTOR_EACH (field, &box->own_fields)
        require_c_name(reader, json, *field);
    VECTOR_PUSH(reader->arena, &box->plugin->boxes, box);
}

static void read_box(Reader *reader, const Json *json, const Table *plugins) {
    MirBox *box = add_box(reader, read_name(reader, REQUIRED(reader, json, "name")),
                          location_of(reader, json));
    box->is_static = read_flag(reader, json, "static");
    box->is_private = read_flag(reader, json, "private");
    box->plugin = plugin_of(reader, json, plugins);
    const Json *parents = json_list(reader->session, json, "parents");
    for (size_t i = 0; i < parents->count; i++)
        VECTOR_PUSH(reader->arena, &box->parent_names, read_name(reader, &parents->items[i]));
    const Json *fields = json_list(reader->session, json, "fields");
    for (size_t i = 0; i < fields->count; i++)
        declare_field(reader, box, read_name(reader, &fields->items[i]));
    fields = json_list(reader->session, json, "field_decls");
    for (size_t i = 0; i < fields->count; i++)
        declare_field(reader, box, read_name(reader, REQUIRED(reader, &fields->items[i], "name")));
    if (box->plugin)
        add_plugin_box(reader, json, box);
}

static Declarations list_functions(Reader *reader, const Json *root) {
    const Json *list = REQUIRED(reader, root, "functions");
    if (list->kind != JSON_OBJECT)
        json_expect(reader->session, list, JSON_ARRAY);
    Declarations declarations = {0};
    for (const Json *json = list->items; json != list->items + list->count; json++) {
        const Json key = {.kind = JSON_STRING, .location = json->location, .text = json->key};
        const Json *name =
            json->key.bytes ? OPTIONAL(reader, json, "name") : REQUIRED(reader, json, "name");
        VECTOR_PUSH(reader->arena, &declarations,
                    (Declared){.json = json, .name = read_name(reader, name ? name : &key)});
    }
    return declarations;
}

static Declared *find_entry(const Declarations *declarations) {
    static const char *const names[] = {"Main.main/0", "Main.main/1", "Main.main", "main",
                                        "ny_main",     "main/0",      "main/1"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        VECTOR_EACH (declared, declarations)
            if (string_equal(declared->name, names[i]))
                return declared;
    return NULL;
}

// In Hakorune's files only the count tells: an instance method has one parameter more than its /N.
static const char *owner_of(Reader *reader, const Declared *declared) {
    const Json *box = OPTIONAL(reader, declared->json, "box");
    if (box || reader->is_literal)
        return box ? read_name(reader, box) : NULL;
    int arity = 0;
    const char *dot = memrchr(declared->name, '.', split_arity(declared->name, &arity));
    size_t count = json_list(reader->session, declared->json, "params")->count;
    if (!dot || arity < 0 || count != (size_t)arity + 1)
        return NULL;
    const char *owner = string_copy(reader->arena, declared->name, (size_t)(dot - declared->name));
    return find_or_add_box(reader, owner, declared->json->location)->name;
}

// A plain function keeps its /N only if it would clash: with another, or with a built-in one that
// stands for an op or a host name.
static const char *plain_name(Reader *reader, const Declared *declared, const char *stem,
                              const Table *shared_stems) {
    bool is_reserved = IS_ONE_OF(stem, "main", "print", "print_error", "raise", "exit", "weak",
                                 "keep", "environment");
    if (reader->is_literal || !(is_reserved || table_get(shared_stems, text_of(stem))))
        return stem;
    if (!is_reserved || !string_equal(stem, declared->name))
        return declared->name;
    return string_format(reader->arena, "hakorune.%s", stem);
}

static const char *stem_of(Reader *reader, const char *name) {
    int arity = 0;
    return string_copy(reader->arena, name, split_arity(name, &arity));
}

static Table find_shared_stems(Reader *reader, const Declarations *declarations) {
    Table seen = {0};
    Table shared = {0};
    VECTOR_EACH (declared, declarations) {
        Text stem = text_of(stem_of(reader, declared->name));
        table_set(reader->arena, table_get(&seen, stem) ? &shared : &seen, stem, declared);
    }
    return shared;
}

static MirFunction *declare_function(Reader *reader, const Declared *declared, bool is_entry,
                                     const Table *shared_stems) {
    const char *owner = is_entry ? NULL : owner_of(reader, declared);
    const char *name = stem_of(reader, declared->name);
    if (!owner)
        name = plain_name(reader, declared, name, shared_stems);
    else if (strncmp(name, owner, strlen(owner)) == 0 && name[strlen(owner)] == '.')
        name += strlen(owner) + 1;
    else
        fail_at(reader->session, declared->json->location, "a method of '%s' must be named '%s.%s'",
                owner, owner, name);
    MirFunction *function =
        mir_add_function(reader->program, owner, name, location_of(reader, declared->json));
    function->is_private = read_flag(reader, declared->json, "private");
    function->is_exported = read_flag(reader, declared->json, "export");
    function->raises = read_flag(reader, declared->json, "raises");
    table_set(reader->arena, &reader->functions, text_of(declared->name), function);
    return function;
}

static void read_function(Reader *reader, const Declared *declared, const Table *plugins) {
    MirFunction *function = declared->function;
    reader->body = (FunctionReader){.function = function};
    function->plugin = plugin_of(reader, declared->json, plugins);
    if (function->plugin) {
        function->kind = MIR_FUNCTION_PLUGIN;
        VECTOR_PUSH(reader->arena, &function->plugin->functions, function);
    } else if (read_flag(reader, declared->json, "extern")) {
        const Json *symbol = OPTIONAL(reader, declared->json, "symbol");
        function->kind = MIR_FUNCTION_EXTERN;
        function->is_variadic = read_flag(reader, declared->json, "variadic");
        function->symbol = symbol ? read_name(reader, symbol) : NULL;
    }
    read_signature(reader, declared->json, declared->name);
    if (function->kind == MIR_FUNCTION_DEFINED)
        read_body(reader, declared->json);
}

// Hakorune's entry may take any number of parameters, and a float from it is an exit status too.
static void add_main(Reader *reader, const MirFunction *entry) {
    MirFunction *main = mir_add_function(reader->program, NULL, "main", entry->location);
    reader->body = (FunctionReader){.function = main, .location = entry->location};
    reader->body.block = mir_add_block(reader->program, main, "entry");
    MirRegister status = new_register(reader);
    MirInstruction *call =
        named(emit(reader, MIR_CALL, status, NULL, 0), MIR_CALL_FUNCTION, entry->name);
    for (size_t i = 0; i < entry->parameters.count; i++) {
        if (i == 0)
            VECTOR_PUSH(reader->arena, &main->parameters,
                        (MirParameter){.reg = new_register(reader)});
        mir_add_operand(reader->program, call,
                        i == 0 ? mir_register(main->parameters.items[0].reg) : mir_null());
    }
    MirRegister is_float = new_register(reader);
    named(EMIT(reader, MIR_TYPEOP, is_float, mir_register(status)), MIR_TYPEOP_IS, NULL)
        ->type.kind = MIR_TYPE_FLOAT;
    MirBlock *truncate = new_block(reader);
    MirBlock *done = new_block(reader);
    emit_branch(reader, mir_register(is_float), truncate, done);
    reader->body.block = truncate;
    EMIT(reader, MIR_CAST, status, mir_register(status))->type.kind = MIR_TYPE_INT;
    emit_jump(reader, done);
    reader->body.block = done;
    EMIT(reader, MIR_RET, MIR_NO_REGISTER, mir_register(status));
}

static void read_versions(Reader *reader, const Json *root) {
    const Json *schema = OPTIONAL(reader, root, "schema_version");
    if (schema) {
        Text version = schema->text;
        bool is_known = version.length > 0 && strchr("01", version.bytes[0]) &&
                        (version.length == 1 || version.bytes[1] == '.');
        if (!is_known)
            fail_at(reader->session, schema->location, "only schema versions 0 and 1 can be read");
        reader->repeats_receivers = version.bytes[0] == '1';
    }
    const Json *literal = OPTIONAL(reader, root, "mir14");
    if (literal && json_integer(reader->session, literal) != LITERAL_VERSION)
        fail_at(reader->session, literal->location, "this file needs another version of Mir14");
    reader->is_literal = literal != NULL;
}

void json_read_mir(MirProgram *program, const Json *root, JsonLooseCalls *loose) {
    Session *session = program->session;
    Reader reader = {
        .session = session, .arena = session->arena, .program = program, .loose = loose};
    read_versions(&reader, root);
    const Json *uses = json_list(session, root, "uses");
    for (const Json *use = uses->items; use != uses->items + uses->count; use++)
        VECTOR_PUSH(session->arena, &program->imports,
                    (MirImport){read_name(&reader, use), use->location});
    Table plugins = {0};
    read_plugins(&reader, root, &plugins);
    const Json *boxes = json_list(session, root, "user_box_decls");
    for (size_t i = 0; i < boxes->count; i++)
        read_box(&reader, &boxes->items[i], &plugins);

    Declarations declarations = list_functions(&reader, root);
    const Declared *entry = reader.is_literal ? NULL : find_entry(&declarations);
    Table shared_stems = find_shared_stems(&reader, &declarations);
    VECTOR_EACH (declared, &declarations)
        declared->function = declare_function(&reader, declared, declared == entry, &shared_stems);
    VECTOR_EACH (declared, &declarations)
        read_function(&reader, declared, &plugins);
    if (entry)
        add_main(&reader, entry->function);
    complete_fields(&reader);
}
