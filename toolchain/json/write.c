#include "json/write.h"

#include "support/utf8.h"
#include "json/writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void fail_memory(Writer *writer) {
    fail_at(writer->session, (Location){0}, "out of memory");
}

cJSON *put(Writer *writer, cJSON *parent, const char *key, cJSON *item) {
    if (!(key ? cJSON_AddItemToObjectCS(parent, key, item) : cJSON_AddItemToArray(parent, item)))
        fail_memory(writer);
    return item;
}

cJSON *put_object(Writer *writer, cJSON *parent, const char *key) {
    return put(writer, parent, key, cJSON_CreateObject());
}

cJSON *put_array(Writer *writer, cJSON *parent, const char *key) {
    return put(writer, parent, key, cJSON_CreateArray());
}

// As raw text, since cJSON's numbers are doubles.
cJSON *put_integer(Writer *writer, cJSON *parent, const char *key, int64_t value) {
    return put(writer, parent, key,
               cJSON_CreateRaw(string_format(writer->arena, "%" PRId64, value)));
}

// Whether cJSON can make a valid string of it: UTF-8 without NUL.
static bool fits_a_string(Text text) {
    while (text.length > 0) {
        size_t length = utf8_character_length(text);
        if (length == 0 || text.bytes[0] == '\0')
            return false;
        text = (Text){text.bytes + length, text.length - length};
    }
    return true;
}

cJSON *put_text(Writer *writer, cJSON *parent, const char *key, Text text) {
    if (fits_a_string(text))
        return put(
            writer, parent, key,
            cJSON_CreateStringReference(string_copy(writer->arena, text.bytes, text.length)));
    char *digits = ARENA_ARRAY(writer->arena, char, (2 * text.length) + 1);
    for (size_t i = 0; i < text.length; i++)
        snprintf(digits + (2 * i), sizeof "ff", "%02x", (unsigned char)text.bytes[i]);
    return put_name(writer, put_object(writer, parent, key), "hex", digits);
}

cJSON *put_name(Writer *writer, cJSON *parent, const char *key, const char *name) {
    return put_text(writer, parent, key, text_of(name));
}

void put_flag(Writer *writer, cJSON *parent, const char *key, bool is_set) {
    if (is_set)
        put(writer, parent, key, cJSON_CreateTrue());
}

// Tells apart the sources that share a path, as the scopes of one .mir file do.
static int64_t scope_of(Writer *writer, const Source *source) {
    int64_t *scope = table_get(&writer->scopes, TABLE_KEY(source));
    if (scope)
        return *scope;
    const int64_t *latest = table_get(&writer->latest_scopes, text_of(source->path));
    scope = ARENA_NEW(writer->arena, int64_t);
    *scope = latest ? *latest + 1 : 0;
    table_set(writer->arena, &writer->scopes, TABLE_KEY(source), scope);
    table_set(writer->arena, &writer->latest_scopes, text_of(source->path), scope);
    return *scope;
}

void put_loc(Writer *writer, cJSON *parent, Location location) {
    if (!location.source)
        return;
    cJSON *loc = put_object(writer, parent, "loc");
    put_name(writer, loc, "file", location.source->path);
    put_integer(writer, loc, "line", location.line);
    put_integer(writer, loc, "column", location.column);
    if (scope_of(writer, location.source) > 0)
        put_integer(writer, loc, "scope", scope_of(writer, location.source));
}

// A box is always a handle, so that its name cannot be taken for a plain type's.
void put_type(Writer *writer, cJSON *parent, const char *key, MirType type) {
    bool is_box = type.kind >= MIR_TYPE_NAMED && type.kind <= MIR_TYPE_ERROR;
    if (!is_box && !type.is_optional && !type.signature) {
        put_name(writer, parent, key, mir_type_name(type));
        return;
    }
    cJSON *object = put_object(writer, parent, key);
    put_name(writer, object, "kind", is_box ? "handle" : mir_type_name(type));
    if (is_box)
        put_name(writer, object, "box_type", mir_type_name(type));
    put_flag(writer, object, "optional", type.is_optional);
    if (!type.signature)
        return;
    cJSON *parameters = put_array(writer, object, "params");
    VECTOR_EACH (parameter, &type.signature->parameters)
        put_type(writer, parameters, NULL, parameter->type);
    put_type(writer, object, "returns", type.signature->result);
}

// The reader drops one /N, so a name that may end in its own gets another.
void put_function_name(Writer *writer, cJSON *parent, const char *name,
                       const MirFunction *function) {
    if (function && (function->owner_name || strchr(name, '/'))) {
        bool has_receiver = function->owner_name && !mir_is_plugin_birth(function);
        name =
            string_format(writer->arena, "%s/%zu", name, function->parameters.count - has_receiver);
    }
    put_name(writer, parent, "name", name);
}

static void put_names(Writer *writer, cJSON *parent, const char *key, MirNames names) {
    cJSON *array = put_array(writer, parent, key);
    VECTOR_EACH (name, &names)
        put_name(writer, array, NULL, *name);
}

static void put_box(Writer *writer, cJSON *boxes, const MirBox *box) {
    cJSON *object = put_object(writer, boxes, NULL);
    put_name(writer, object, "name", box->name);
    put_names(writer, object, "fields", box->own_fields);
    if (box->parent_names.count > 0)
        put_names(writer, object, "parents", box->parent_names);
    put_flag(writer, object, "static", box->is_static);
    put_flag(writer, object, "private", box->is_private);
    if (box->plugin)
        put_name(writer, object, "plugin", box->plugin->name);
    put_loc(writer, object, box->location);
}

static void put_parameters(Writer *writer, cJSON *parent, const MirFunction *function) {
    cJSON *array = put_array(writer, parent, "params");
    bool has_body = function->kind == MIR_FUNCTION_DEFINED;
    VECTOR_EACH (parameter, &function->parameters) {
        if (has_body && parameter->type.kind == MIR_TYPE_ANY) {
            put_integer(writer, array, NULL, parameter->reg);
            continue;
        }
        cJSON *object = put_object(writer, array, NULL);
        if (has_body)
            put_integer(writer, object, "id", parameter->reg);
        const char *name =
            has_body ? function->registers.items[parameter->reg].name : parameter->name;
        if (name)
            put_name(writer, object, "name", name);
        put_type(writer, object, "annotation", parameter->type);
    }
}

static void put_variables(Writer *writer, cJSON *parent, const MirFunction *function) {
    cJSON *variables = NULL;
    for (size_t reg = 0; reg < function->registers.count; reg++) {
        const char *name = function->registers.items[reg].variable;
        if (!name)
            continue;
        variables = variables ? variables : put_object(writer, parent, "variables");
        put_name(writer, variables, string_format(writer->arena, "%zu", reg), name);
    }
}

static void put_function(Writer *writer, cJSON *functions, const MirFunction *function) {
    cJSON *object = put_object(writer, functions, NULL);
    put_function_name(writer, object, function->name, function);
    if (function->owner_name)
        put_name(writer, object, "box", function->owner_name);
    if (function->plugin)
        put_name(writer, object, "plugin", function->plugin->name);
    put_flag(writer, object, "extern", function->kind == MIR_FUNCTION_EXTERN);
    put_flag(writer, object, "variadic", function->is_variadic);
    if (function->symbol)
        put_name(writer, object, "symbol", function->symbol);
    put_flag(writer, object, "private", function->is_private);
    put_flag(writer, object, "export", function->is_exported);
    put_flag(writer, object, "raises", function->raises);
    put_parameters(writer, object, function);
    if (function->result.kind != MIR_TYPE_ANY || function->kind != MIR_FUNCTION_DEFINED)
        put_type(writer, object, "returns", function->result);
    put_loc(writer, object, function->location);
    put_variables(writer, object, function);
    if (function->kind == MIR_FUNCTION_DEFINED)
        put_blocks(writer, object, function);
}

static void put_plugins(Writer *writer, cJSON *root, const MirProgram *program) {
    cJSON *plugins = put_array(writer, root, "plugins");
    VECTOR_EACH (plugin, &program->plugins) {
        cJSON *object = put_object(writer, plugins, NULL);
        put_name(writer, object, "name", (*plugin)->name);
        put_loc(writer, object, (*plugin)->location);
    }
}

static void delete_tree(void *tree) {
    cJSON_Delete(tree);
}

void json_write_mir(FILE *stream, const MirProgram *program) {
    Writer writer = {.session = program->session, .arena = program->session->arena};
    cJSON *root = cJSON_CreateObject();
    session_defer(program->session, delete_tree, root);
    put_name(&writer, root, "schema_version", "1.0");
    put_integer(&writer, root, "mir14", 1);
    if (program->plugins.count > 0)
        put_plugins(&writer, root, program);
    cJSON *boxes = put_array(&writer, root, "user_box_decls");
    VECTOR_EACH (box, &program->boxes)
        put_box(&writer, boxes, *box);
    cJSON *functions = put_array(&writer, root, "functions");
    VECTOR_EACH (function, &program->functions)
        put_function(&writer, functions, *function);

    char *text = cJSON_Print(root);
    if (!text)
        fail_memory(&writer);
    fprintf(stream, "%s\n", text);
    cJSON_free(text);
}
