#include "interface/plugin_shape.h"

#include <string.h>

static ptrdiff_t number_of(const PluginShape *shape, const MirBox *box) {
    if (!box || box->plugin != shape->plugin)
        return -1;
    return (const BoxShape *)table_get(&shape->box_shapes, text_of(box->name)) - shape->boxes.items;
}

ptrdiff_t own_box_of(const PluginShape *shape, MirType type) {
    return type.kind == MIR_TYPE_NAMED ? number_of(shape, type.box) : -1;
}

static Passing state_passing(Writer *writer, const BoxShape *box) {
    return (Passing){string_format(writer->arena, "%s *", box->state), "pointer"};
}

static Passing parameter_passing(Writer *writer, const PluginShape *shape, MirType type) {
    ptrdiff_t box = own_box_of(shape, type);
    if (box >= 0)
        return state_passing(writer, &shape->boxes.items[box]);
    if (type.kind == MIR_TYPE_STRING)
        return (Passing){"mir14_string", "string"};
    if (type.kind == MIR_TYPE_BYTES)
        return (Passing){"mir14_bytes", "bytes"};
    MirType required = {.kind = type.kind};
    if (type.is_optional && c_is_scalar(required))
        return (Passing){
            string_format(writer->arena, "const %s *", c_scalar_or_value(required).type),
            "pointer"};
    return c_scalar_or_value(type);
}

static Role role_of(const MirFunction *function) {
    if (!function->owner)
        return ROLE_FUNCTION;
    if (mir_is_plugin_birth(function))
        return ROLE_BIRTH;
    return string_equal(function->method_name, "fini") ? ROLE_FINI : ROLE_METHOD;
}

static void check_special_method(Writer *writer, const FunctionShape *shape) {
    const MirFunction *function = shape->function;
    const ParameterShape *parameters = shape->parameters.items;
    if (shape->role == ROLE_FINI &&
        (!function->raises || shape->parameters.count > 0 || shape->result.type))
        fail_at(writer->session, function->location,
                "every box has a fini; list it only as 'fini() raises', if it can fail");
    if (shape->role == ROLE_METHOD && string_equal(shape->short_name, "method_missing") &&
        (shape->parameters.count != 2 || parameters[0].source->type.kind != MIR_TYPE_STRING ||
         parameters[1].source->type.kind != MIR_TYPE_ARRAY))
        fail_at(writer->session, function->location,
                "method_missing takes (name: string, arguments: ArrayBox)");
}

// C has no overloading, so a box's several births are told apart by their number of parameters.
static const char *function_name(Writer *writer, const PluginShape *plugin,
                                 const FunctionShape *shape) {
    const MirFunction *function = shape->function;
    if (shape->role == ROLE_FUNCTION)
        return claim_name(writer, shape->short_name, function->location);
    if (shape->role == ROLE_FINI)
        return plugin->boxes.items[shape->box].fini;
    const char *name =
        string_format(writer->arena, "%s_%s", function->owner->name, shape->short_name);
    if (shape->role == ROLE_BIRTH) {
        size_t births = 0;
        VECTOR_EACH (method, &function->owner->methods)
            births += mir_is_plugin_birth(*method);
        if (births > 1)
            name = string_format(writer->arena, "%s%zu", name, shape->parameters.count);
    }
    return claim_name(writer, name, function->location);
}

static FunctionShape function_shape(Writer *writer, const PluginShape *plugin,
                                    const MirFunction *function) {
    FunctionShape shape = {.function = function, .role = role_of(function)};
    const char *dot = strrchr(function->name, '.');
    shape.short_name = function->owner ? function->method_name : dot ? dot + 1 : function->name;
    shape.box = function->owner ? (size_t)number_of(plugin, function->owner) : 0;
    shape.has_receiver = shape.role == ROLE_METHOD || shape.role == ROLE_FINI;
    MirNames names = {0};
    for (size_t i = shape.has_receiver; i < function->parameters.count; i++) {
        const MirParameter *parameter = &function->parameters.items[i];
        VECTOR_PUSH(writer->arena, &names, c_parameter_name(writer, parameter->name, names));
        VECTOR_PUSH(writer->arena, &shape.parameters,
                    (ParameterShape){parameter, VECTOR_LAST(&names),
                                     parameter_passing(writer, plugin, parameter->type)});
    }
    if (shape.role == ROLE_BIRTH)
        shape.result = state_passing(writer, &plugin->boxes.items[shape.box]);
    else if (function->result.kind != MIR_TYPE_NULL)
        shape.result = c_scalar_or_value(function->result);
    check_special_method(writer, &shape);
    shape.takes_context = !mir_is_plain(function);
    shape.name = function_name(writer, plugin, &shape);
    return shape;
}

PluginShape plugin_shape(Writer *writer, const MirPlugin *plugin) {
    PluginShape shape = {.plugin = plugin};
    VECTOR_EACH (each, &plugin->boxes) {
        const MirBox *box = *each;
        const char *state = claim_name(writer, box->name, box->location);
        const char *fini =
            claim_name(writer, string_format(writer->arena, "%s_fini", box->name), box->location);
        VECTOR_PUSH(writer->arena, &shape.boxes, (BoxShape){box, state, fini, false});
    }
    VECTOR_EACH (box, &shape.boxes)
        table_set(writer->arena, &shape.box_shapes, text_of(box->box->name), box);
    VECTOR_EACH (function, &plugin->functions) {
        FunctionShape added = function_shape(writer, &shape, *function);
        if (added.role == ROLE_FINI)
            shape.boxes.items[added.box].fini_raises = true;
        VECTOR_PUSH(writer->arena, &shape.functions, added);
    }
    return shape;
}

static void put_prototype(Writer *writer, const PluginShape *plugin, const FunctionShape *shape) {
    Arena *arena = writer->arena;
    MirNames list = {0};
    if (shape->takes_context)
        VECTOR_PUSH(arena, &list, "mir14_context *context");
    if (shape->has_receiver)
        VECTOR_PUSH(arena, &list,
                    string_format(arena, "%s *self", plugin->boxes.items[shape->box].state));
    VECTOR_EACH (parameter, &shape->parameters)
        VECTOR_PUSH(arena, &list, c_declaration(writer, parameter->passing.type, parameter->name));
    const char *returned = shape->result.type ? shape->result.type : "void";
    if (shape->function->raises) {
        returned = "mir14_status";
        if (shape->result.type)
            VECTOR_PUSH(arena, &list, c_declaration(writer, shape->result.type, "*result"));
    }
    if (list.count == 0)
        VECTOR_PUSH(arena, &list, "void");
    put_c_list(writer, c_declaration(writer, returned, shape->name), list);
    put_c(writer, ";\n");
}

void put_prototypes(Writer *writer, const PluginShape *shape) {
    put_c(writer, "\n#pragma GCC visibility push(hidden)\n\n");
    VECTOR_EACH (box, &shape->boxes)
        put_c(writer, "typedef struct %s %s;\n", box->state, box->state);
    if (shape->boxes.count > 0)
        put_c(writer, "\n");
    VECTOR_EACH (function, &shape->functions)
        put_prototype(writer, shape, function);
    VECTOR_EACH (box, &shape->boxes)
        if (!box->fini_raises)
            put_c(writer, "void %s(%s *self);\n", box->fini, box->state);
    put_c(writer, "\n#pragma GCC visibility pop\n");
}
