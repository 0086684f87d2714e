#include "editor/model/scope.h"

#include "editor/model/builder.h"
#include "editor/model/members.h"
#include "editor/workspace/brackets.h"
#include "nyash/resolve/names.h"

static void add_all(Index *index, Symbols *symbols, Symbols added) {
    VECTOR_EACH (symbol, &added)
        VECTOR_PUSH(index->arena, symbols, *symbol);
}

static bool is_top_level(const Symbol *symbol) {
    if (!symbol->span.page || symbol->kind == SYMBOL_FILE || symbol_is_local(symbol))
        return false;
    return string_equal(symbol->name, symbol->full_name);
}

static bool is_visible(const Index *index, const Symbol *symbol, const Page *page) {
    if (symbol->span.page == page)
        return true;
    const File *file = ny_file_of(index->analysis->checked.loaded.nyash, symbol->span.page->source);
    return !symbol->is_private && symbol->kind != SYMBOL_ALIAS && !file->is_hidden;
}

// Of the MIR function around the word.
static Symbols locals_of_kind(Index *index, Span word, SymbolKind kind) {
    Text text = page_text(word.page);
    size_t start = 0;
    VECTOR_EACH (symbol, &index->symbols) {
        Span span = (*symbol)->span;
        if (span.page == word.page && span.start <= word.start && span.start > start &&
            ((*symbol)->kind == SYMBOL_FUNCTION || (*symbol)->kind == SYMBOL_METHOD))
            start = span.start;
    }
    size_t end = end_of_item(index->arena, text, start);
    Symbols symbols = {0};
    VECTOR_EACH (symbol, &index->symbols) {
        Span span = (*symbol)->span;
        if ((*symbol)->kind == kind && span.page == word.page && span.start > start &&
            span.start < end)
            VECTOR_PUSH(index->arena, &symbols, *symbol);
    }
    return symbols;
}

static Symbols nyash_locals(Index *index, const Mention *mention) {
    Symbols symbols = {0};
    for (const Variable *variable = mention->node->scope; variable; variable = variable->outer)
        if (symbol_of_entity(index, variable))
            VECTOR_PUSH(index->arena, &symbols, symbol_of_entity(index, variable));
    for (size_t i = 0; mention->box && i < mention->box->lineage.count; i++)
        VECTOR_EACH (member, &mention->box->lineage.items[i]->members)
            if ((*member)->kind == SYMBOL_METHOD)
                VECTOR_PUSH(index->arena, &symbols, *member);
    return symbols;
}

Symbols symbols_in_scope(Index *index, Span word, const Mention *mention) {
    Symbols symbols = {0};
    if (word.page->language == LANGUAGE_MIR) {
        if (word.start > 0 && page_text(word.page).bytes[word.start - 1] == '%')
            return locals_of_kind(index, word, SYMBOL_REGISTER);
        symbols = locals_of_kind(index, word, SYMBOL_LABEL);
    } else if (mention && mention->node) {
        symbols = nyash_locals(index, mention);
    }
    for (int is_standard = 0; is_standard <= 1; is_standard++)
        VECTOR_EACH (symbol, &index->symbols)
            if (is_top_level(*symbol) && (*symbol)->span.page->is_standard == is_standard &&
                is_visible(index, *symbol, word.page))
                VECTOR_PUSH(index->arena, &symbols, *symbol);
    add_all(index, &symbols, builtin_symbols(index, BUILTIN_NONE, NULL));
    return symbols;
}

static bool is_static_box(const Symbol *symbol) {
    return symbol->kind == SYMBOL_BOX && string_equal(symbol->keyword, "static box");
}

// An alias also stands for the file's static boxes, and for its plugin.
static Symbols symbols_of_file(Index *index, const Page *page) {
    Symbols symbols = {0};
    VECTOR_EACH (each, &index->symbols) {
        Symbol *symbol = *each;
        if (symbol->span.page != page || !is_top_level(symbol) || symbol->is_private ||
            symbol->kind == SYMBOL_ALIAS)
            continue;
        if (symbol->kind == SYMBOL_PLUGIN || (is_static_box(symbol) && symbol->name[0] != '_'))
            add_all(index, &symbols, symbol->members);
        if (symbol->kind != SYMBOL_PLUGIN)
            VECTOR_PUSH(index->arena, &symbols, symbol);
    }
    return symbols;
}

Symbols symbols_under(Index *index, const Symbol *qualifier) {
    if (qualifier->file)
        qualifier = qualifier->file;
    if (qualifier->kind == SYMBOL_FILE)
        return symbols_of_file(index, qualifier->span.page);
    if (qualifier->kind == SYMBOL_PLUGIN)
        return qualifier->members;
    Symbols symbols = {0};
    for (size_t i = 0; qualifier->kind != SYMBOL_VARIANT && i < qualifier->lineage.count; i++)
        VECTOR_EACH (member, &qualifier->lineage.items[i]->members)
            if ((*member)->kind != SYMBOL_FIELD || (*member)->keyword || is_static_box(qualifier))
                VECTOR_PUSH(index->arena, &symbols, *member);
    return symbols;
}
