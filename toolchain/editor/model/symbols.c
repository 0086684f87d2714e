// Making and finding symbols and mentions.
#include "editor/model/builder.h"
#include "editor/workspace/brackets.h"

typedef struct SpanKey {
    const Page *page;
    size_t start;
} SpanKey;

static SpanKey key_of(Span span) {
    return (SpanKey){span.page, span.start};
}

const char *last_part(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

Span span_of_name(Index *index, Location at, const char *name) {
    Span span = span_at(index->analysis, at);
    if (!span.page || span.page->language == LANGUAGE_OTHER)
        return (Span){0};
    Text text = page_text(span.page);
    for (const char *part = name;; part += strspn(part, ".:")) {
        size_t length = strcspn(part, ".:");
        span.start = span.end + strspn(text.bytes + span.end, "\"'%");
        span.end = span.start + length;
        if (length == 0 || strncmp(text.bytes + span.start, part, length) != 0 ||
            (text.bytes[span.end] > 0 && word_end(text, span.end) != span.end))
            return (Span){0};
        part += length;
        if (*part == '\0')
            return span;
        span.end += strspn(text.bytes + span.end, "\" \t\r\n.:");
    }
}

static void list_by_name(Index *index, Symbol *symbol) {
    Symbols *namesakes = table_get(&index->by_name, text_of(symbol->name));
    if (!namesakes) {
        namesakes = ARENA_NEW(index->arena, Symbols);
        table_set(index->arena, &index->by_name, text_of(symbol->name), namesakes);
    }
    VECTOR_PUSH(index->arena, namesakes, symbol);
}

Symbol *declare(Index *index, Symbol model) {
    Arena *arena = index->arena;
    Symbol *symbol = arena_copy(arena, &model, 1, sizeof model);
    Span place = span_at(index->analysis, symbol->location);
    symbol->is_implicit |= !symbol->span.page;
    if (!symbol->span.page)
        symbol->span = place;
    if (!symbol->full_name)
        symbol->full_name = symbol->container
                                ? string_format(arena, "%s.%s", symbol->container->name, model.name)
                                : model.name;
    if (place.page && !place.page->is_standard)
        symbol->serial = ++index->own_count;
    VECTOR_PUSH(arena, &index->symbols, symbol);
    if (symbol->container)
        VECTOR_PUSH(arena, &symbol->container->members, symbol);
    if (symbol_is_box(symbol))
        VECTOR_PUSH(arena, &symbol->lineage, symbol);
    if (!symbol_is_local(symbol) && place.page)
        list_by_name(index, symbol);
    if (symbol->is_implicit)
        return symbol;
    SpanKey key = key_of(place);
    if (!symbol_is_local(symbol))
        table_set(arena, &index->declared, TABLE_KEY(key), symbol);
    mention(index, symbol->span, symbol->name, symbol)->is_declaration = true;
    return symbol;
}

Symbol *symbol_declared_at(const Index *index, Location location) {
    SpanKey key = key_of(span_at(index->analysis, location));
    return table_get(&index->declared, TABLE_KEY(key));
}

Symbols symbols_named(const Index *index, const char *name) {
    const Symbols *namesakes = table_get(&index->by_name, text_of(name));
    return namesakes ? *namesakes : (Symbols){0};
}

Symbol *symbol_of_entity(const Index *index, const void *entity) {
    return table_get(&index->by_entity, TABLE_KEY(entity));
}

void tie_entity(Index *index, const void *entity, Symbol *symbol) {
    table_set(index->arena, &index->by_entity, TABLE_KEY(entity), symbol);
}

Symbol *symbol_of_file(Index *index, const Source *source) {
    const Page *page = page_of(index->analysis, source);
    if (page && !symbol_of_entity(index, page))
        tie_entity(index, page,
                   declare(index, (Symbol){SYMBOL_FILE, page->path, .location = {source, 1, 1},
                                           .fixity = "is a file"}));
    return symbol_of_entity(index, page);
}

Symbol *symbol_family(Symbol *symbol) {
    while (symbol->kin) {
        if (symbol->kin->kin)
            symbol->kin = symbol->kin->kin;
        symbol = symbol->kin;
    }
    return symbol;
}

void join_families(Symbol *first, Symbol *second) {
    if (first && second && symbol_family(first) != symbol_family(second))
        symbol_family(second)->kin = symbol_family(first);
}

Mention *mention_apart(Index *index, Span span, const char *name, Spelling spelling) {
    if (!span.page)
        return NULL;
    Mention *added = ARENA_NEW(index->arena, Mention);
    *added = (Mention){.span = span, .name = name, .spelling = spelling};
    VECTOR_PUSH(index->arena, &index->mentions, added);
    return added;
}

Mention *mention_of_span(const Index *index, Span span) {
    SpanKey key = key_of(span);
    return table_get(&index->mentioned, TABLE_KEY(key));
}

Mention *mention(Index *index, Span span, const char *name, Symbol *meaning) {
    Mention *found = mention_of_span(index, span);
    if (!found) {
        SpanKey key = key_of(span);
        found = mention_apart(index, span, name, SPELLING_PLAIN);
        table_set(index->arena, &index->mentioned, TABLE_KEY(key), found);
    }
    add_meaning(index, found, meaning);
    return found;
}

void add_meaning(Index *index, Mention *mention, Symbol *meaning) {
    if (!mention || !meaning)
        return;
    VECTOR_EACH (known, &mention->meanings)
        if (*known == meaning)
            return;
    VECTOR_PUSH(index->arena, &mention->meanings, meaning);
}

void add_type(Index *index, Mention *mention, const Type *type) {
    if (!mention)
        return;
    mention->type = type_of_either(index->inferred, mention->type, type);
    VECTOR_EACH (meaning, &mention->meanings)
        if (symbol_is_local(*meaning))
            (*meaning)->type = type_of_either(index->inferred, (*meaning)->type, type);
}

const Mention *mention_at(const Index *index, const Page *page, size_t offset) {
    const Mention *found = NULL;
    VECTOR_EACH (each, &index->mentions) {
        Span span = (*each)->span;
        if (span.page != page || offset > span.end || (*each)->spelling == SPELLING_HIDDEN)
            continue;
        bool is_on_sigil = offset + 1 == span.start && page_text(page).bytes[offset] == '%' &&
                           page->language == LANGUAGE_MIR;
        if ((offset >= span.start || is_on_sigil) && (!found || offset < span.end))
            found = *each;
    }
    return found;
}
