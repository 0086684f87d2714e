// A plugin's descriptor, thunks and entry point. The file is C, and needs only mir14/abi.h.
#include "interface/plugin_shape.h"
#include "interface/writers.h"
#include "mir/print.h"

#include <string.h>

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static const char *take_signature(Writer *writer, const char **rest) {
    Text line = {*rest, strcspn(*rest, "\n")};
    *rest += line.length + (line.bytes[line.length] == '\n');
    return c_string_literal(writer, line);
}

static void put_thunk(Writer *writer, const FunctionShape *shape, size_t number) {
    Arena *arena = writer->arena;
    MirNames list = {0};
    size_t slot = 0;
    if (shape->takes_context)
        VECTOR_PUSH(arena, &list, "context");
    if (shape->has_receiver)
        VECTOR_PUSH(arena, &list, string_format(arena, "in[%zu].pointer", slot++));
    VECTOR_EACH (parameter, &shape->parameters)
        VECTOR_PUSH(arena, &list,
                    string_format(arena, "in[%zu].%s", slot++, parameter->passing.member));

    bool raises = shape->function->raises;
    const Passing *result = &shape->result;
    put_c(writer,
          "\nstatic mir14_status thunk%zu(mir14_context *context, const mir14_slot *in, "
          "mir14_slot *out) {\n    (void)context, (void)in, (void)out;\n",
          number);
    const char *head = raises ? "mir14_status status = " : result->type ? "result = " : "";
    if (result->type)
        put_c(writer, "    %s = {0};\n", c_declaration(writer, result->type, "result"));
    if (result->type && raises)
        VECTOR_PUSH(arena, &list, "&result");
    put_c_list(writer, string_format(arena, "    %s%s", head, shape->name), list);
    put_c(writer, ";\n");
    if (result->type)
        put_c(writer, "    out->%s = result;\n", result->member);
    put_c(writer, "    return %s;\n}\n", raises ? "status" : "MIR14_OK");
}

static void put_fini(Writer *writer, const BoxShape *box, size_t number) {
    put_c(writer, "\nstatic mir14_status fini%zu(mir14_context *context, void *state) {\n", number);
    if (box->fini_raises)
        put_c(writer, "    return %s(context, state);\n}\n", box->fini);
    else
        put_c(writer, "    (void)context;\n    %s(state);\n    return MIR14_OK;\n}\n", box->fini);
}

static void put_parameters(Writer *writer, const PluginShape *plugin, const FunctionShape *shape,
                           size_t number) {
    put_c(writer, "\nstatic const mir14_parameter parameters%zu[] = {\n", number);
    VECTOR_EACH (parameter, &shape->parameters) {
        MirType type = parameter->source->type;
        put_c(writer, "    {%s, %s},\n", c_string_literal(writer, text_of(parameter->source->name)),
              c_type_descriptor(writer, type, own_box_of(plugin, type)));
    }
    put_c(writer, "};\n");
}

static void put_function(Writer *writer, const PluginShape *plugin, size_t number,
                         const char *signature) {
    static const char *const roles[] = {"FUNCTION", "BIRTH", "METHOD", "FINI"};
    const FunctionShape *shape = &plugin->functions.items[number];
    MirType result = shape->function->result;
    size_t count = shape->parameters.count;
    put_c(writer, "    {\"%s\", %s, MIR14_ROLE_%s, %s, %s, %zu,\n", shape->short_name, signature,
          roles[shape->role], truth(shape->function->raises), truth(shape->takes_context),
          shape->box);
    put_c(writer, "     %s, %zu, %s, (void (*)(void))%s, thunk%zu},\n",
          count ? string_format(writer->arena, "parameters%zu", number) : "NULL", count,
          c_type_descriptor(writer, result, own_box_of(plugin, result)), shape->name, number);
}

static void put_tables(Writer *writer, const PluginShape *shape) {
    const char *signatures = mir_plugin_signature(writer->arena, shape->plugin);
    if (shape->boxes.count > 0) {
        put_c(writer, "\nstatic const mir14_box_descriptor boxes[] = {\n");
        for (size_t i = 0; i < shape->boxes.count; i++) {
            const MirBox *box = shape->boxes.items[i].box;
            put_c(writer, "    {\"%s\", %s, %zu, fini%zu},\n", box->name,
                  take_signature(writer, &signatures), box->own_fields.count, i);
        }
        put_c(writer, "};\n");
    }
    if (shape->functions.count > 0) {
        put_c(writer, "\nstatic const mir14_function_descriptor functions[] = {\n");
        for (size_t i = 0; i < shape->functions.count; i++)
            put_function(writer, shape, i, take_signature(writer, &signatures));
        put_c(writer, "};\n");
    }
}

static void put_entry_point(Writer *writer, const PluginShape *shape) {
    const char *name = shape->plugin->name;
    put_c(writer,
          "\n__attribute__((visibility(\"default\"))) const mir14_descriptor "
          "*mir14_plugin_%s(void);\n"
          "\nconst mir14_descriptor *mir14_plugin_%s(void) {\n"
          "    static const mir14_descriptor descriptor = {\n"
          "        MIR14_ABI_VERSION, sizeof(mir14_host), \"%s\", %s, %zu, %s, %zu,\n"
          "    };\n    return &descriptor;\n}\n",
          name, name, name, shape->boxes.count ? "boxes" : "NULL", shape->boxes.count,
          shape->functions.count ? "functions" : "NULL", shape->functions.count);
}

void write_plugin_glue(Writer *writer, const MirPlugin *plugin) {
    PluginShape shape = plugin_shape(writer, plugin);
    put_banner(writer);
    put_c(writer, "#include <mir14/abi.h>\n");
    put_prototypes(writer, &shape);
    for (size_t i = 0; i < shape.boxes.count; i++)
        put_fini(writer, &shape.boxes.items[i], i);
    for (size_t i = 0; i < shape.functions.count; i++) {
        const FunctionShape *function = &shape.functions.items[i];
        put_thunk(writer, function, i);
        if (function->parameters.count > 0)
            put_parameters(writer, &shape, function, i);
    }
    put_tables(writer, &shape);
    put_entry_point(writer, &shape);
}
