#include "mir/externs.h"
#include "mir/lexer.h"
#include "json/reader.h"

#include <string.h>

void require_c_name(Reader *reader, const Json *declaration, const char *name) {
    if (!mir_is_word(text_of(name)))
        fail_at(reader->session, declaration->location, "'%s' cannot be a name in C", name);
}

// A callback's type holds its own signature.
static MirType read_parameter_type(Reader *reader, const Json *json) {
    MirType type = read_annotation(reader, json);
    if (json->kind != JSON_OBJECT || type.kind != MIR_TYPE_FUNC ||
        reader->body.function->kind != MIR_FUNCTION_EXTERN)
        return type;
    MirFunction *callback = ARENA_NEW(reader->arena, MirFunction);
    const Json *returns = OPTIONAL(reader, json, "returns");
    callback->result =
        returns ? read_annotation(reader, returns) : (MirType){.kind = MIR_TYPE_NULL};
    const Json *parameters = json_list(reader->session, json, "params");
    for (size_t i = 0; i < parameters->count; i++) {
        MirParameter parameter = {.type = read_annotation(reader, &parameters->items[i])};
        VECTOR_PUSH(reader->arena, &callback->parameters, parameter);
    }
    type.signature = callback;
    return type;
}

static void read_parameter(Reader *reader, MirFunction *function, const Json *json) {
    MirParameter parameter = {.reg = MIR_NO_REGISTER};
    const Json *id = json;
    if (json && json->kind == JSON_OBJECT) {
        const Json *name = OPTIONAL(reader, json, "name");
        const Json *annotation = OPTIONAL(reader, json, "annotation");
        id = OPTIONAL(reader, json, "id");
        parameter.name = name ? read_name(reader, name) : NULL;
        parameter.type = annotation ? read_parameter_type(reader, annotation) : parameter.type;
    }
    if (function->kind == MIR_FUNCTION_DEFINED) {
        int64_t position = (int64_t)function->parameters.count;
        Slot *slot = slot_numbered(reader, id ? read_number(reader, id) : position);
        slot->assignment_count++;
        if (position == 0 && function->owner_name)
            slot->receiver_of = table_get(&reader->boxes, text_of(function->owner_name));
        parameter.reg = slot->reg;
    } else if (!parameter.name) {
        parameter.name = string_format(reader->arena, "p%zu", function->parameters.count);
    }
    VECTOR_PUSH(reader->arena, &function->parameters, parameter);
}

static bool suits(const MirFunction *function, MirType type, bool is_result) {
    bool is_c_type = type.kind >= MIR_TYPE_I8;
    bool is_absent = type.kind == MIR_TYPE_NULL;
    if (function->kind == MIR_FUNCTION_DEFINED)
        return type.kind < MIR_TYPE_BYTES && !type.is_optional;
    if (function->kind == MIR_FUNCTION_PLUGIN)
        return !is_c_type && (is_result || !is_absent);
    bool is_shared = type.kind == MIR_TYPE_BOOL || type.kind == MIR_TYPE_BYTES || type.signature;
    return (is_c_type || is_shared || (is_result && is_absent)) && !type.is_optional;
}

static void check_type(Reader *reader, const Json *json, MirType type, bool is_result) {
    static const char *const kinds[] = {[MIR_FUNCTION_DEFINED] = "a function",
                                        [MIR_FUNCTION_EXTERN] = "an extern",
                                        [MIR_FUNCTION_PLUGIN] = "a plugin"};
    const MirFunction *function = reader->body.function;
    if (!suits(function, type, is_result))
        fail_at(reader->session, json->location, "%s cannot %s the type '%s%s'",
                kinds[function->kind], is_result ? "return" : "take", mir_type_name(type),
                type.is_optional ? "?" : "");
}

static void check_plugin_function(Reader *reader, const Json *declaration) {
    const MirFunction *function = reader->body.function;
    VECTOR_EACH (parameter, &function->parameters)
        require_c_name(reader, declaration, parameter->name);
    if (!function->owner_name) {
        const char *prefix = string_format(reader->arena, "%s.", function->plugin->name);
        if (strncmp(function->name, prefix, strlen(prefix)) != 0)
            fail_at(reader->session, declaration->location, "this name must start with '%s'",
                    prefix);
        require_c_name(reader, declaration, function->name + strlen(prefix));
        return;
    }
    require_c_name(reader, declaration, function->method_name);
    bool is_birth = mir_is_plugin_birth(function);
    MirType own = is_birth ? function->result : (MirType){0};
    if (!is_birth && function->parameters.count > 0)
        own = function->parameters.items[0].type;
    if (own.kind != MIR_TYPE_NAMED || own.is_optional ||
        !string_equal(own.name, function->owner_name))
        fail_at(reader->session, declaration->location, "the %s of '%s' must have the type '%s'",
                is_birth ? "result" : "first parameter", function->name, function->owner_name);
}

// What the grammar of .mir rules out, and the verifier therefore does not look for.
static void check_signature(Reader *reader, const Json *declaration) {
    const MirFunction *function = reader->body.function;
    check_type(reader, declaration, function->result, true);
    VECTOR_EACH (parameter, &function->parameters)
        check_type(reader, declaration, parameter->type, false);
    if (function->is_private && (function->owner_name || function->plugin || function->is_exported))
        fail_at(reader->session, declaration->location, "'%s' cannot be private", function->name);
    if (function->is_exported && function->kind != MIR_FUNCTION_DEFINED)
        fail_at(reader->session, declaration->location, "'%s' cannot be exported", function->name);
    if (function->kind == MIR_FUNCTION_EXTERN)
        require_c_name(reader, declaration, mir_symbol_of(function));
    if (function->kind == MIR_FUNCTION_PLUGIN)
        check_plugin_function(reader, declaration);
}

void read_signature(Reader *reader, const Json *declaration, const char *name) {
    MirFunction *function = reader->body.function;
    const Json *returns = OPTIONAL(reader, declaration, "returns");
    if (returns)
        function->result = read_annotation(reader, returns);
    else if (function->kind != MIR_FUNCTION_DEFINED)
        function->result.kind = MIR_TYPE_NULL;

    const Json *parameters = json_list(reader->session, declaration, "params");
    int arity = 0;
    if (!OPTIONAL(reader, declaration, "params"))
        split_arity(name, &arity);
    for (size_t i = 0; i < parameters->count; i++)
        read_parameter(reader, function, &parameters->items[i]);
    for (int i = 0; i < arity; i++)
        read_parameter(reader, function, NULL);
    check_signature(reader, declaration);
}
