#include "mir/print.h"

#include "mir/externs.h"
#include "mir/spelling.h"
#include "support/capture.h"

#include <string.h>

typedef struct Printer {
    FILE *stream;
    Arena *arena;
    bool has_started;
    // In a program of several files, each file that has private names is printed as a `scope`.
    const Source *first_file;
    bool has_several_files;
    Table scopes; // Source -> its number, which is 0 until the file's first declaration.
    uint32_t scope_count;
    uint32_t current_scope;
} Printer;

static void note_declaration(Printer *printer, const Source *file, bool is_private) {
    if (!printer->first_file)
        printer->first_file = file;
    printer->has_several_files |= file != printer->first_file;
    if (is_private && !table_get(&printer->scopes, TABLE_KEY(file)))
        table_set(printer->arena, &printer->scopes, TABLE_KEY(file),
                  ARENA_NEW(printer->arena, uint32_t));
}

static void begin_declaration(Printer *printer, const Source *file) {
    if (printer->has_started)
        fputc('\n', printer->stream);
    printer->has_started = true;
    uint32_t *number = table_get(&printer->scopes, TABLE_KEY(file));
    if (number && *number == 0)
        *number = ++printer->scope_count;
    uint32_t scope = number ? *number : 0;
    if (printer->has_several_files && scope != printer->current_scope)
        fprintf(printer->stream, "scope %u\n", scope);
    printer->current_scope = scope;
}

static void print_names(FILE *stream, const MirNames *names) {
    VECTOR_EACH (name, names) {
        fputs(name > names->items ? ", " : "", stream);
        mir_print_name(stream, *name);
    }
}

static void print_box(FILE *stream, const MirBox *box) {
    fprintf(stream, "%s%sbox ", box->is_private ? "private " : "", box->is_static ? "static " : "");
    mir_print_name(stream, box->name);
    fputs(box->parent_names.count > 0 ? " from " : "", stream);
    print_names(stream, &box->parent_names);
    fputs(" { ", stream);
    print_names(stream, &box->own_fields);
    fputs(box->own_fields.count > 0 ? " }\n" : "}\n", stream);
}

// The rest of a plugin function's line, after its name.
static void print_signature(FILE *stream, const MirFunction *function, bool with_names) {
    bool is_birth = mir_is_plugin_birth(function);
    size_t first = function->owner_name && !is_birth ? 1 : 0;
    fputc('(', stream);
    for (size_t i = first; i < function->parameters.count; i++) {
        fputs(i > first ? ", " : "", stream);
        if (with_names)
            fprintf(stream, "%s: ", function->parameters.items[i].name);
        mir_print_type(stream, function->parameters.items[i].type);
    }
    fputc(')', stream);
    if (function->result.kind != MIR_TYPE_NULL && !is_birth) {
        fputs(": ", stream);
        mir_print_type(stream, function->result);
    }
    fputs(function->raises ? " raises\n" : "\n", stream);
}

static void print_plugin_box(FILE *stream, const MirBox *box) {
    fprintf(stream, "  box %s {\n", box->name);
    VECTOR_EACH (field, &box->own_fields)
        fprintf(stream, "    %s\n", *field);
    VECTOR_EACH (method, &box->methods) {
        fprintf(stream, "    %s", (*method)->method_name);
        print_signature(stream, *method, true);
    }
    fputs("  }\n", stream);
}

// Boxes and functions keep their order, which gives them their numbers.
static void print_plugin(FILE *stream, const MirPlugin *plugin) {
    fprintf(stream, "plugin %s {\n", plugin->name);
    size_t printed = 0;
    VECTOR_EACH (each, &plugin->functions) {
        const MirFunction *function = *each;
        if (!function->owner) {
            fprintf(stream, "  func %s", function->name + strlen(plugin->name) + 1);
            print_signature(stream, function, true);
            continue;
        }
        while (printed == 0 || plugin->boxes.items[printed - 1] != function->owner)
            print_plugin_box(stream, plugin->boxes.items[printed++]);
    }
    while (printed < plugin->boxes.count)
        print_plugin_box(stream, plugin->boxes.items[printed++]);
    fputs("}\n", stream);
}

const char *mir_plugin_signature(Arena *arena, const MirPlugin *plugin) {
    Capture capture;
    FILE *stream = capture_begin(&capture);
    VECTOR_EACH (box, &plugin->boxes)
        print_box(stream, *box);
    VECTOR_EACH (function, &plugin->functions) {
        fputs((*function)->name, stream);
        print_signature(stream, *function, false);
    }
    return capture_end(&capture, arena).bytes;
}

static bool is_same_place(Location left, Location right) {
    if (!left.source || !right.source)
        return left.source == right.source;
    return left.line == right.line && left.column == right.column &&
           string_equal(left.source->path, right.source->path);
}

static void print_origin(FILE *stream, Location origin) {
    fputs("  loc", stream);
    if (origin.source) {
        fputc(' ', stream);
        mir_print_string(stream, text_of(origin.source->path));
        fprintf(stream, " %u:%u", origin.line, origin.column);
    }
    fputc('\n', stream);
}

static void print_extern(FILE *stream, Arena *arena, const MirFunction *function) {
    fputs(function->is_private ? "private extern " : "extern ", stream);
    mir_print_name(stream, function->name);
    fputs(mir_c_signature_text(arena, function), stream);
    if (function->symbol)
        fprintf(stream, " as %s", function->symbol);
    fputc('\n', stream);
}

static void print_constant(FILE *stream, const MirFunction *constant) {
    fputs("const ", stream);
    mir_print_name(stream, constant->name);
    fputs(" = ", stream);
    mir_print_operand(stream, constant, mir_constant_value(constant));
    fputc('\n', stream);
}

static void print_function(FILE *stream, const MirFunction *function) {
    mir_print_heading(stream, function);
    fputs(" {\n", stream);
    Location origin = {0};
    VECTOR_EACH (block, &function->blocks) {
        mir_print_label(stream, function, *block);
        fputc('\n', stream);
        VECTOR_EACH (instruction, &(*block)->instructions) {
            if (!is_same_place(origin, instruction->origin))
                print_origin(stream, instruction->origin);
            origin = instruction->origin;
            fputs("  ", stream);
            mir_print_instruction(stream, function, instruction);
            fputc('\n', stream);
        }
    }
    fputs("}\n", stream);
}

void mir_print(FILE *stream, const MirProgram *program) {
    Printer printer = {.stream = stream, .arena = program->session->arena};
    VECTOR_EACH (box, &program->boxes)
        note_declaration(&printer, (*box)->location.source, (*box)->is_private);
    VECTOR_EACH (function, &program->functions)
        note_declaration(&printer, (*function)->location.source, (*function)->is_private);

    VECTOR_EACH (plugin, &program->plugins) {
        begin_declaration(&printer, (*plugin)->location.source);
        print_plugin(stream, *plugin);
    }
    VECTOR_EACH (box, &program->boxes) {
        if ((*box)->plugin)
            continue;
        begin_declaration(&printer, (*box)->location.source);
        print_box(stream, *box);
    }
    VECTOR_EACH (function, &program->functions) {
        if ((*function)->plugin)
            continue;
        begin_declaration(&printer, (*function)->location.source);
        if ((*function)->kind == MIR_FUNCTION_EXTERN)
            print_extern(stream, printer.arena, *function);
        else if ((*function)->is_constant)
            print_constant(stream, *function);
        else
            print_function(stream, *function);
    }
}
