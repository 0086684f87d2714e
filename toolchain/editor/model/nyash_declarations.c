// The symbols that a Nyash file declares outside its functions. These need only its syntax tree.
#include "editor/model/builder.h"
#include "editor/workspace/brackets.h"
#include "nyash/resolve/names.h"

// As it is written, after the `=`.
static const char *default_text(Index *index, const Parameter *parameter) {
    Span span = span_at(index->analysis, parameter->location);
    if (!parameter->initial || !span.page)
        return NULL;
    Text text = page_text(span.page);
    size_t start = span.start + strcspn(text.bytes + span.start, "=");
    start += strspn(text.bytes + start, "= \t\r\n");
    return string_copy(index->arena, text.bytes + start,
                       end_of_item(index->arena, text, start) - start);
}

static void declare_function(Index *index, const Function *function, Symbol *box) {
    Symbol model = {box ? SYMBOL_METHOD : SYMBOL_FUNCTION,
                    last_part(function->name),
                    box ? NULL : function->name,
                    function->location,
                    span_of_name(index, function->location, function->name),
                    box,
                    box ? NULL : "function",
                    function->is_exported ? EXPORT_FIXITY : NULL,
                    .annotation = function->result_type};
    if (box && box->kind == SYMBOL_VARIANT && string_equal(function->name, "birth"))
        model.full_name = box->full_name;
    VECTOR_EACH (parameter, &function->parameters) {
        VECTOR_PUSH(index->arena, &model.parameters,
                    (SymbolParameter){parameter->name, parameter->type,
                                      .initial = default_text(index, parameter)});
        model.least_arguments += !parameter->initial;
    }
    declare(index, model);
}

// A name with a colon is the compiler's own.
static bool is_written(const Function *function) {
    return !function->full && !strchr(function->name, ':') && (function->body || !function->mir);
}

static void declare_members(Index *index, const Box *box, Symbol *symbol) {
    VECTOR_EACH (each, &box->fields) {
        const Field *field = *each;
        if (!strchr(field->name, ':'))
            declare(index, (Symbol){SYMBOL_FIELD, field->name, NULL, field->location,
                                    span_of_name(index, field->location, field->name), symbol,
                                    .keyword = field->is_constant ? "const"
                                               : field->is_static ? "static"
                                                                  : NULL});
    }
    VECTOR_EACH (method, &box->methods)
        if (is_written(*method))
            declare_function(index, *method, symbol);
}

static void declare_box(Index *index, const Box *box) {
    static const struct {
        SymbolKind kind;
        const char *keyword;
    } kinds[] = {[BOX_ORDINARY] = {SYMBOL_BOX, "box"},
                 [BOX_STATIC] = {SYMBOL_BOX, "static box"},
                 [BOX_INTERFACE] = {SYMBOL_INTERFACE, "interface"},
                 [BOX_ENUM] = {SYMBOL_ENUM, "enum"},
                 [BOX_GLOBAL] = {SYMBOL_GLOBAL, "global"}};
    Symbol model = {kinds[box->kind].kind, box->name, box->name, box->location,
                    .keyword = kinds[box->kind].keyword};
    if (box->kind == BOX_GLOBAL) {
        model.name = model.full_name = box->fields.items[0]->name;
        if (box->fields.items[0]->is_constant) {
            model.kind = SYMBOL_CONSTANT;
            model.keyword = "const";
        }
    } else if (box->enumeration) {
        model = (Symbol){SYMBOL_VARIANT, box->variant, box->name, box->location,
                         .container = symbol_declared_at(index, box->enumeration->location)};
    }
    model.span = span_of_name(index, box->location, model.name);
    Symbol *symbol = declare(index, model);
    if (box->kind != BOX_GLOBAL)
        declare_members(index, box, symbol);
}

static void declare_alias(Index *index, const Import *import) {
    Span target = span_at(index->analysis, import->location);
    if (!target.page || target.page->language != LANGUAGE_NYASH)
        return;
    Text text = page_text(target.page);
    target.end = target.start + strlen(import->target) +
                 (strchr("\"'", text.bytes[target.start]) ? strlen("\"\"") : 0);
    Symbol *file = import->file ? symbol_of_file(index, import->file->source) : NULL;
    mention(index, target, import->target, file);
    tie_entity(index, import, file);
    Location after = import->location;
    after.column += (uint32_t)(target.end - target.start) + strlen(" as");
    SourceRange range;
    if (import->alias && range_of_word(after, import->alias, &range))
        tie_entity(index, import,
                   declare(index, (Symbol){SYMBOL_ALIAS, import->alias, NULL, range.start,
                                           span_of_name(index, range.start, import->alias),
                                           .keyword = string_format(index->arena, "using \"%s\" as",
                                                                    import->target),
                                           .file = file}));
}

void declare_nyash_file(Index *index, const File *file) {
    VECTOR_EACH (import, &file->imports)
        declare_alias(index, import);
    VECTOR_EACH (box, &file->boxes)
        declare_box(index, *box);
    VECTOR_EACH (function, &file->functions)
        if (is_written(*function))
            declare_function(index, *function, NULL);
    VECTOR_EACH (function, &file->externs)
        declare_mir_function(index, *function);
}

void link_nyash_file(Index *index, const File *file) {
    VECTOR_EACH (box, &file->boxes) {
        Symbol *symbol = symbol_declared_at(index, (*box)->location);
        for (size_t i = 1; symbol && i < (*box)->lineage.count; i++) {
            Symbol *ancestor = symbol_declared_at(index, (*box)->lineage.items[i]->location);
            if (ancestor)
                VECTOR_PUSH(index->arena, &symbol->lineage, ancestor);
        }
    }
    VECTOR_EACH (function, &file->functions)
        if ((*function)->first_overload)
            join_families(symbol_declared_at(index, (*function)->first_overload->location),
                          symbol_declared_at(index, (*function)->location));
}
