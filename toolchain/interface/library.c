// A library's header, and the glue that defines its functions over mir14/embed.h.
#include "interface/writers.h"
#include "mir/exports.h"

typedef struct Export {
    const MirFunction *function;
    const char *name;
    MirNames parameter_names;
} Export;

typedef VECTOR(Export) Exports;

// What every library has. In the C, @ is its name.
typedef struct Service {
    const char *name;
    const char *comment;
    const char *prototype;
    const char *body;
} Service;

static const Service services[] = {
    {"create",
     "Makes an instance, which one thread may use at a time, and runs the births of its static\n"
     "// boxes. Even after a failure, it can be asked for its error and must be destroyed.",
     "mir14_status @_create(@_instance **instance)",
     "mir14_context *context;\n"
     "    mir14_status status = mir14_embed_create(mir14_library, &context);\n"
     "    *instance = (@_instance *)context;\n"
     "    return status;"},
    {"destroy", "Frees all that the instance holds. Does nothing for NULL.",
     "void @_destroy(@_instance *instance)", "mir14_embed_destroy((mir14_context *)instance);"},
    {"error", "Why the last call failed, as \"file:line: Kind: message\"; \"\" if it did not.",
     "const char *@_error(const @_instance *instance)",
     "return mir14_embed_error((const mir14_context *)instance);"},
    {"exit_status", "After MIR14_EXITED, what the program gave to exit().",
     "int @_exit_status(const @_instance *instance)",
     "return mir14_embed_exit_status((const mir14_context *)instance);"},
    {"context",
     "For the functions of mir14/value.h. What they give, and an export's result, stays good\n"
     "// until the next call of an export returns.",
     "mir14_context *@_context(@_instance *instance)", "return (mir14_context *)instance;"},
};

static void put_with_name(Writer *writer, const char *text) {
    for (; *text; text++)
        if (*text == '@')
            put_c(writer, "%s", writer->prefix);
        else
            put_c(writer, "%c", *text);
}

static const char *source_name(const MirFunction *function, size_t index) {
    const MirRegisterInfo *info = &function->registers.items[function->parameters.items[index].reg];
    return info->variable ? info->variable : info->name;
}

static Exports find_exports(Writer *writer, const MirProgram *program) {
    claim_name(writer, "instance", (Location){0});
    for (size_t i = 0; i < COUNT_OF(services); i++)
        claim_name(writer, services[i].name, (Location){0});
    Exports exports = {0};
    VECTOR_EACH (each, &program->functions) {
        const MirFunction *function = *each;
        if (!function->is_exported)
            continue;
        Export export = {function, claim_name(writer, function->name, function->location), {0}};
        for (size_t i = 0; i < function->parameters.count; i++)
            VECTOR_PUSH(writer->arena, &export.parameter_names,
                        c_parameter_name(writer, source_name(function, i), export.parameter_names));
        VECTOR_PUSH(writer->arena, &exports, export);
    }
    if (exports.count == 0)
        fail_at(writer->session, (Location){0}, "the library '%s' has no `export` function",
                writer->prefix);
    return exports;
}

static Passing parameter_passing(MirType type) {
    return type.kind == MIR_TYPE_STRING ? (Passing){"const char *", "string.chars"}
                                        : c_scalar_or_value(type);
}

static Passing result_passing(MirType type) {
    if (type.kind == MIR_TYPE_NULL)
        return (Passing){0};
    return type.kind == MIR_TYPE_STRING ? (Passing){"mir14_string", "string"}
                                        : c_scalar_or_value(type);
}

// The function itself tells a program's boxes apart, as it alone knows their ancestors.
static const char *export_type(Writer *writer, MirType type) {
    if (type.kind == MIR_TYPE_NAMED)
        type.kind = MIR_TYPE_BOX;
    return c_type_descriptor(writer, type, -1);
}

static void put_export_head(Writer *writer, const Export *export) {
    MirNames names = export->parameter_names;
    Arena *arena = writer->arena;
    const MirFunction *function = export->function;
    MirNames list = {0};
    VECTOR_PUSH(arena, &list, string_format(arena, "%s_instance *instance", writer->prefix));
    for (size_t i = 0; i < names.count; i++) {
        Passing passing = parameter_passing(function->parameters.items[i].type);
        VECTOR_PUSH(arena, &list, c_declaration(writer, passing.type, names.items[i]));
    }
    Passing result = result_passing(function->result);
    if (result.type)
        VECTOR_PUSH(arena, &list, c_declaration(writer, result.type, "*result"));
    put_c_list(writer, c_declaration(writer, "mir14_status", export->name), list);
}

static void put_declarations(Writer *writer, Exports exports) {
    put_with_name(writer, "\ntypedef struct @_instance @_instance;\n");
    put_c(writer, "\n#pragma GCC visibility push(default)\n");
    for (size_t i = 0; i < COUNT_OF(services); i++) {
        put_c(writer, "\n// %s\n", services[i].comment);
        put_with_name(writer, services[i].prototype);
        put_c(writer, ";\n");
    }
    put_c(writer, "\n// The exports. `result` may be NULL, and is written only on success. After a "
                  "status other\n// than MIR14_OK or MIR14_ERROR, the instance is fit only to be "
                  "destroyed.\n");
    VECTOR_EACH (export, &exports) {
        put_export_head(writer, export);
        put_c(writer, ";\n");
    }
    put_c(writer, "\n#pragma GCC visibility pop\n");
}

void write_library_header(Writer *writer, const MirProgram *program) {
    Exports exports = find_exports(writer, program);
    put_header_start(writer, "LIBRARY_H", "mir14/value.h");
    put_declarations(writer, exports);
    put_header_end(writer);
}

// Its own names start with mir14_, which no parameter's does.
static void put_export_body(Writer *writer, const Export *export, size_t number) {
    const MirFunction *function = export->function;
    size_t count = function->parameters.count;
    if (count > 0) {
        put_c(writer, "    static const mir14_parameter mir14_parameters[] = {\n");
        for (size_t i = 0; i < count; i++)
            put_c(writer, "        {%s, %s},\n",
                  c_string_literal(writer, text_of(source_name(function, i))),
                  export_type(writer, function->parameters.items[i].type));
        put_c(writer, "    };\n");
    }
    put_c(writer,
          "    static const mir14_export mir14_callee = {\n        \"%s\", %zu, %s, %zu, %s,\n    "
          "};\n",
          function->name, number, count ? "mir14_parameters" : "NULL", count,
          export_type(writer, function->result));
    put_c(writer, "    mir14_slot mir14_slots[%zu];\n", count + 1);
    for (size_t i = 0; i < count; i++)
        put_c(writer, "    mir14_slots[%zu].%s = %s;\n", i + 1,
              parameter_passing(function->parameters.items[i].type).member,
              export->parameter_names.items[i]);
    put_c(writer,
          "    mir14_status mir14_outcome =\n"
          "        mir14_embed_call((mir14_context *)instance, &mir14_callee, mir14_slots);\n");
    Passing result = result_passing(function->result);
    if (result.type)
        put_c(writer,
              "    if (mir14_outcome == MIR14_OK && result)\n"
              "        *result = mir14_slots[0].%s;\n",
              result.member);
    put_c(writer, "    return mir14_outcome;\n");
}

void write_library_glue(Writer *writer, const MirProgram *program) {
    Exports exports = find_exports(writer, program);
    put_banner(writer);
    put_c(writer, "#include <mir14/embed.h>\n");
    put_declarations(writer, exports);
    const char *symbol = mir_library_symbol(program, writer->prefix);
    put_c(writer,
          "\nextern const mir14_compiled_library %s\n    __attribute__((visibility(\"hidden\")));\n"
          "static const mir14_compiled_library *const mir14_library = &%s;\n",
          symbol, symbol);
    for (size_t i = 0; i < COUNT_OF(services); i++)
        put_with_name(writer, string_format(writer->arena, "\n%s {\n    %s\n}\n",
                                            services[i].prototype, services[i].body));
    for (size_t i = 0; i < exports.count; i++) {
        const Export *export = &exports.items[i];
        put_c(writer, "\n");
        put_export_head(writer, export);
        put_c(writer, " {\n");
        put_export_body(writer, export, i);
        put_c(writer, "}\n");
    }
}
