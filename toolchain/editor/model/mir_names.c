// The names in .mir files. Each file is parsed again, since the compiler has rewritten its code.
#include "editor/model/builder.h"
#include "editor/model/members.h"
#include "editor/workspace/brackets.h"
#include "mir/build.h"
#include "mir/parse.h"

struct MirPage {
    const Page *page;
    MirProgram *program;
    MirNameNotes notes;
};

static const char *const plugin_fixity = "is part of a plugin's interface, on which C code relies";

static const char *annotation_of(Arena *arena, MirType type) {
    if (type.kind == MIR_TYPE_ANY)
        return NULL;
    return string_format(arena, "%s%s", mir_type_name(type), type.is_optional ? "?" : "");
}

// Declarations.

static void describe_parameters(Index *index, Symbol *symbol, const MirFunction *function) {
    size_t first = function->owner_name && !mir_is_plugin_birth(function);
    for (size_t i = first; i < function->parameters.count; i++) {
        MirParameter parameter = function->parameters.items[i];
        const char *name = parameter.name;
        if (function->kind == MIR_FUNCTION_DEFINED)
            name =
                string_format(index->arena, "%%%s", function->registers.items[parameter.reg].name);
        VECTOR_PUSH(
            index->arena, &symbol->parameters,
            (SymbolParameter){name, .annotation = annotation_of(index->arena, parameter.type)});
        symbol->least_arguments += !parameter.type.is_optional;
    }
    symbol->is_variadic = function->is_variadic;
    symbol->annotation = annotation_of(index->arena, function->result);
}

Symbol *declare_mir_function(Index *index, const MirFunction *function) {
    const char *name = last_part(function->name);
    Symbol model = {
        function->is_constant  ? SYMBOL_CONSTANT
        : function->owner_name ? SYMBOL_METHOD
                               : SYMBOL_FUNCTION,
        name,
        function->name,
        function->location,
        span_of_name(index, function->location, function->plugin ? name : function->name),
        .keyword = function->is_constant ? "const"
                   : function->plugin    ? NULL
                                         : "func",
        .is_private = function->is_private};
    if (function->plugin) {
        model.fixity = plugin_fixity;
        model.container =
            function->owner_name ? NULL : symbol_declared_at(index, function->plugin->location);
    } else if (function->kind == MIR_FUNCTION_EXTERN) {
        model.keyword = "extern";
        model.fixity = function->symbol ? NULL : "is the name of a C function";
    } else if (function->is_exported) {
        model.fixity = EXPORT_FIXITY;
    }
    describe_parameters(index, &model, function);
    return declare(index, model);
}

static Span span_of_note(Index *index, const MirNameNote *note, const char **name) {
    *name = string_copy(index->arena, note->name.bytes, note->name.length);
    return span_of_name(index, note->location, *name);
}

static void parse_page(void *data) {
    MirPage *page = data;
    mir_parse_with_notes(page->program, page->page->source, &page->notes);
}

MirPage *declare_mir_page(Index *index, const Page *source) {
    MirPage *page = ARENA_NEW(index->arena, MirPage);
    *page = (MirPage){source, mir_program_new(index->analysis->session), {0}};
    session_try(index->analysis->session, parse_page, page);
    VECTOR_EACH (each, &page->program->plugins)
        declare(index, (Symbol){SYMBOL_PLUGIN, (*each)->name, NULL, (*each)->location,
                                span_of_name(index, (*each)->location, (*each)->name),
                                .keyword = "plugin", .fixity = plugin_fixity});
    VECTOR_EACH (each, &page->program->boxes) {
        const MirBox *box = *each;
        declare(index,
                (Symbol){SYMBOL_BOX, box->name, box->name, box->location,
                         span_of_name(index, box->location, box->name),
                         box->plugin ? symbol_declared_at(index, box->plugin->location) : NULL,
                         box->is_static ? "static box" : "box", box->plugin ? plugin_fixity : NULL,
                         .is_private = box->is_private});
    }
    VECTOR_EACH (note, &page->notes) {
        if (note->role != MIR_NAME_FIELD)
            continue;
        Symbol field = {SYMBOL_FIELD, .location = note->location,
                        .container = symbol_declared_at(index, note->box->location)};
        field.span = span_of_note(index, note, &field.name);
        declare(index, field);
    }
    VECTOR_EACH (function, &page->program->functions)
        declare_mir_function(index, *function);
    return page;
}

// As mir_resolve() has it, the file's own comes first. The library's comes last.
static int nearness(const Symbol *symbol, const Page *page) {
    if (symbol->span.page == page)
        return 3;
    return symbol->is_private ? 0 : symbol->span.page->is_standard ? 1 : 2;
}

// A box if the count is NO_ARGUMENTS, and else a function.
static Symbol *look_up(const Index *index, const MirPage *page, const char *name, size_t count) {
    Symbols namesakes = symbols_named(index, last_part(name));
    Symbol *best = NULL;
    int best_score = 1;
    VECTOR_EACH (each, &namesakes) {
        Symbol *symbol = *each;
        bool is_function = symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_CONSTANT;
        int score = 2 * nearness(symbol, page->page) + symbol_takes(symbol, count);
        if ((count == NO_ARGUMENTS ? symbol_is_box(symbol) : is_function) &&
            string_equal(symbol->full_name, name) && score > best_score) {
            best = symbol;
            best_score = score;
        }
    }
    return best;
}

static Symbol *mention_box(Index *index, const MirPage *page, Location at, const char *name) {
    Symbol *box = look_up(index, page, name, NO_ARGUMENTS);
    mention(index, span_of_name(index, at, name), name, box);
    return box;
}

static void extend_lineage(Index *index, Symbol *box, Symbol *ancestor) {
    if (!ancestor)
        return;
    VECTOR_EACH (known, &box->lineage)
        if (*known == ancestor)
            return;
    VECTOR_PUSH(index->arena, &box->lineage, ancestor);
}

static void inherit(Index *index, Location box) {
    const MirProgram *program = index->analysis->checked.loaded.program;
    Symbol *symbol = symbol_declared_at(index, box);
    for (size_t i = 0; program && symbol && i < program->boxes.count; i++) {
        const MirBox *resolved = program->boxes.items[i];
        if (resolved->location.line != box.line ||
            symbol_declared_at(index, resolved->location) != symbol)
            continue;
        VECTOR_EACH (ancestor, &resolved->lineage)
            extend_lineage(index, symbol, symbol_declared_at(index, (*ancestor)->location));
    }
}

static void link_method(Index *index, const MirPage *page, const MirFunction *method,
                        Symbol *symbol) {
    symbol->container = mention_box(index, page, method->location, method->owner_name);
    if (symbol->container)
        VECTOR_PUSH(index->arena, &symbol->container->members, symbol);
}

void link_mir_page(Index *index, const MirPage *page) {
    VECTOR_EACH (box, &page->program->boxes)
        if ((*box)->parent_names.count > 0)
            inherit(index, (*box)->location);
    VECTOR_EACH (each, &page->program->functions) {
        const MirFunction *function = *each;
        Symbol *symbol = symbol_declared_at(index, function->location);
        if (symbol && function->owner_name)
            link_method(index, page, function, symbol);
        else if (symbol)
            join_families(symbol, look_up(index, page, function->name, 0));
    }
}

// Uses.

static void index_type(Index *index, const MirPage *page, Location line, MirType type) {
    if (type.kind == MIR_TYPE_NAMED && type.column > 0)
        mention_box(index, page, mir_at_column(line, type.column), type.name);
}

static void index_statics(Index *index, const MirPage *page, Location line, MirOperands operands) {
    VECTOR_EACH (operand, &operands)
        if (operand->kind == MIR_OPERAND_STATIC)
            mention_box(index, page, mir_at_column(line, operand->column), operand->name);
}

static void index_builtin_call(Index *index, const MirFunction *function,
                               const MirInstruction *call, Mention *callee) {
    add_meaning(index, callee, builtin_function(index, call->name));
    const MirOperand *operands = call->operands.items;
    if (call->operands.count == 0 || operands[0].kind != MIR_OPERAND_REGISTER)
        return;
    bool is_named = call->operands.count > 1 && operands[1].kind == MIR_OPERAND_STRING;
    note_reflection(index, callee->span, call->name,
                    type_of_register(index->inferred, function->location, operands[0].reg),
                    is_named ? operands[1].string.bytes : NULL);
}

static void index_call(Index *index, const MirPage *page, const MirFunction *function,
                       const MirInstruction *call) {
    Location at = mir_at_column(call->location, call->name_column);
    const char *name = last_part(call->name);
    size_t count = call->operands.count;
    Mention *callee = mention(index, span_of_name(index, at, call->name), name,
                              look_up(index, page, call->name, count));
    if (callee && name != call->name) {
        const char *prefix = string_copy(index->arena, call->name, (size_t)(name - call->name) - 1);
        const Symbol *box = mention_box(index, page, at, prefix);
        if (box && callee->meanings.count == 0) {
            add_meaning(index, callee, member_of_box(box, name, count - (count > 0)));
            callee->argument_shift = -1;
        }
    } else if (callee && callee->meanings.count == 0) {
        index_builtin_call(index, function, call, callee);
    }
}

static void index_boxcall(Index *index, const MirPage *page, const MirInstruction *call) {
    const MirOperand *receiver = call->operands.items;
    const Symbol *box = receiver->kind == MIR_OPERAND_STATIC
                            ? look_up(index, page, receiver->name, NO_ARGUMENTS)
                            : NULL;
    const Type *type = type_of_receiver(index->inferred, call->location, call->name);
    Span span = span_of_name(index, mir_at_column(call->location, call->name_column), call->name);
    resolve_member(index, mention(index, span, call->name, NULL),
                   box ? receivers_of_box(index, box) : receivers_of(index->arena, type),
                   call->form == MIR_BOXCALL_METHOD ? call->operands.count - 1 : NO_ARGUMENTS);
}

static void index_instruction(Index *index, const MirPage *page, const MirFunction *function,
                              const MirInstruction *instruction) {
    Location at = instruction->location;
    index_type(index, page, at, instruction->type);
    index_statics(index, page, at, instruction->operands);
    for (size_t i = 0; i < mir_edge_count(instruction); i++)
        index_statics(index, page, at, instruction->edges[i].arguments);
    if (!instruction->name)
        return;
    if (instruction->opcode == MIR_BOXCALL)
        index_boxcall(index, page, instruction);
    else if (instruction->form == MIR_CALL_NEW || instruction->form == MIR_CALL_ALLOC)
        mention_box(index, page, mir_at_column(at, instruction->name_column), instruction->name);
    else
        index_call(index, page, function, instruction);
}

static void index_function(Index *index, const MirPage *page, const MirFunction *function) {
    VECTOR_EACH (parameter, &function->parameters)
        index_type(index, page, function->location, parameter->type);
    index_type(index, page, function->location, function->result);
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            index_instruction(index, page, function, instruction);
}

// The registers and labels of one function. A register is declared where it first stands.
typedef struct Locals {
    const MirFunction *function;
    Table registers;
    Table labels;
} Locals;

static Locals locals_of(Index *index, const MirFunction *function) {
    Locals locals = {.function = function};
    VECTOR_EACH (each, &function->blocks) {
        const MirBlock *block = *each;
        Span span = span_of_name(index, block->location, block->label);
        if (span.page)
            table_set(index->arena, &locals.labels, text_of(block->label),
                      declare(index, (Symbol){SYMBOL_LABEL, block->label, NULL, block->location,
                                              span, .keyword = "block"}));
    }
    return locals;
}

static void index_register(Index *index, Locals *locals, const MirNameNote *note) {
    const char *name = NULL;
    Span span = span_of_note(index, note, &name);
    Symbol *symbol = table_get(&locals->registers, note->name);
    if (!symbol) {
        MirRegister reg = (MirRegister)locals->registers.count; // The parser numbers them so too.
        symbol = declare(
            index,
            (Symbol){SYMBOL_REGISTER, name, string_format(index->arena, "%%%s", name),
                     note->location, span,
                     .type = type_of_register(index->inferred, note->function->location, reg)});
        table_set(index->arena, &locals->registers, note->name, symbol);
    }
    mention(index, span, name, symbol);
}

static void index_notes(Index *index, const MirPage *page) {
    Locals locals = {0};
    VECTOR_EACH (note, &page->notes) {
        const char *name = NULL;
        Span span = span_of_note(index, note, &name);
        if (note->function && note->function != locals.function)
            locals = locals_of(index, note->function);
        if (note->role == MIR_NAME_REGISTER)
            index_register(index, &locals, note);
        else if (note->role == MIR_NAME_LABEL)
            mention(index, span, name, table_get(&locals.labels, note->name));
        else if (note->role == MIR_NAME_PARENT)
            mention_box(index, page, note->location, name);
    }
}

// Of the files that were read, the one beside the importer, or else the first that is named so.
static const Source *imported_source(const Index *index, const Page *importer, const char *path) {
    const char *folder = parent_folder(index->arena, importer->path);
    const Page *beside = page_at_path(index->analysis, canonical_path(index->arena, folder, path));
    VECTOR_EACH (page, &index->analysis->pages) {
        const char *found = strstr((*page)->source->path, path);
        if (beside ? *page == beside : found && string_equal(found, path))
            return (*page)->source;
    }
    return NULL;
}

static void index_imports(Index *index, const MirPage *page) {
    VECTOR_EACH (import, &page->program->imports) {
        const Source *source = imported_source(index, page->page, import->path);
        Span span = span_at(index->analysis, import->location);
        span.end = end_of_item(index->arena, page_text(page->page), span.start);
        mention(index, span, import->path, symbol_of_file(index, source));
    }
}

void index_mir_page(Index *index, const MirPage *page) {
    index_imports(index, page);
    index_notes(index, page);
    VECTOR_EACH (function, &page->program->functions)
        index_function(index, page, *function);
}
