// The declarations of a document, and of the workspace.
#include "editor/answers/query.h"
#include "editor/workspace/brackets.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    MOST_WORKSPACE_SYMBOLS = 1000,
    PROTOCOL_CONSTRUCTOR = 9
};

// The protocol's SymbolKind.
static int protocol_kind(const Symbol *symbol) {
    static const int kinds[SYMBOL_VARIABLE] = {
        [SYMBOL_PLUGIN] = 2,   [SYMBOL_BOX] = 5,       [SYMBOL_INTERFACE] = 11, [SYMBOL_ENUM] = 10,
        [SYMBOL_VARIANT] = 22, [SYMBOL_FUNCTION] = 12, [SYMBOL_METHOD] = 6,     [SYMBOL_FIELD] = 8,
        [SYMBOL_GLOBAL] = 13,  [SYMBOL_CONSTANT] = 14};
    bool is_birth = symbol->kind == SYMBOL_METHOD && string_equal(symbol->name, "birth");
    return is_birth ? PROTOCOL_CONSTRUCTOR : kinds[symbol->kind];
}

static int compare_symbols(const void *left, const void *right) {
    size_t first = (*(const Symbol *const *)left)->span.start;
    size_t second = (*(const Symbol *const *)right)->span.start;
    return (first > second) - (first < second);
}

static Symbols declarations_of(Analysis *reader, const Page *page) {
    const Index *index = index_of_declarations(reader, page);
    Symbols symbols = {0};
    VECTOR_EACH (symbol, &index->symbols)
        if (!(*symbol)->is_implicit && (*symbol)->kind > SYMBOL_ALIAS)
            VECTOR_PUSH(index->arena, &symbols, *symbol);
    if (symbols.count > 0)
        qsort((void *)symbols.items, symbols.count, sizeof(Symbol *), compare_symbols);
    return symbols;
}

// From the keywords before its name to the end of its body.
static Span extent_of(Arena *arena, const Symbol *symbol) {
    Span span = symbol->span;
    Text text = page_text(span.page);
    size_t line = line_start(text, span.start);
    span.end = end_of_item(arena, text, span.end);
    while (span.start > line && !strchr("{},;", text.bytes[span.start - 1]))
        span.start--;
    span.start += strspn(text.bytes + span.start, " \t");
    return span;
}

static void add_flat(const Query *query, cJSON *list, const Symbol *symbol, Span span) {
    cJSON *item = message_append(list);
    cJSON_AddStringToObject(item, "name", symbol->container ? symbol->name : symbol->full_name);
    cJSON_AddNumberToObject(item, "kind", protocol_kind(symbol));
    if (symbol->container)
        cJSON_AddStringToObject(item, "containerName", symbol->container->name);
    message_add_location(cJSON_AddObjectToObject(item, "location"), query->arena, query->workspace,
                         span);
}

// Adds the members of `container` from `next` on, and gives the first symbol that is left. A method
// of MIR is written outside its box.
static size_t add_nested(Arena *arena, cJSON *list, Symbols symbols, size_t next,
                         const Symbol *container) {
    size_t end = container ? extent_of(arena, container).end : SIZE_MAX;
    while (next < symbols.count && symbols.items[next]->span.start < end) {
        const Symbol *symbol = symbols.items[next++];
        cJSON *item = message_append(list);
        cJSON_AddStringToObject(item, "name", container ? symbol->name : symbol->full_name);
        cJSON_AddNumberToObject(item, "kind", protocol_kind(symbol));
        message_add_range(item, "range", extent_of(arena, symbol));
        message_add_range(item, "selectionRange", symbol->span);
        if (next < symbols.count && symbols.items[next]->container == symbol)
            next =
                add_nested(arena, cJSON_AddArrayToObject(item, "children"), symbols, next, symbol);
    }
    return next;
}

cJSON *answer_document_symbols(const Query *query) {
    Analysis *reader = query_analysis(query, NULL);
    Symbols symbols = declarations_of(reader, query_page(query, reader));
    cJSON *list = cJSON_CreateArray();
    if (query->answerer->nests_symbols)
        add_nested(query->arena, list, symbols, 0, NULL);
    else
        VECTOR_EACH (symbol, &symbols)
            add_flat(query, list, *symbol, extent_of(query->arena, *symbol));
    return list;
}

// Whether the name has the letters in that order, in either case.
static bool matches(const char *name, const char *letters) {
    for (; *name && *letters; name++)
        letters += tolower((unsigned char)*name) == tolower((unsigned char)*letters);
    return *letters == '\0';
}

cJSON *answer_workspace_symbols(const Query *query) {
    const char *wanted = message_string(query->parameters, "query");
    wanted = wanted ? wanted : "";
    FileList files = workspace_files(query->arena, query->workspace, NULL);
    cJSON *list = cJSON_CreateArray();
    size_t count = 0;
    for (size_t i = 0; i < files.sources.count && count < MOST_WORKSPACE_SYMBOLS; i++) {
        Analysis *reader = analysis_open(query->workspace, NULL);
        const Page *page = analysis_read(reader, files.sources.items[i]);
        Symbols symbols = page ? declarations_of(reader, page) : (Symbols){0};
        VECTOR_EACH (symbol, &symbols)
            if (matches(strchr(wanted, '.') ? (*symbol)->full_name : (*symbol)->name, wanted) &&
                count++ < MOST_WORKSPACE_SYMBOLS)
                add_flat(query, list, *symbol, (*symbol)->span);
        analysis_close(reader);
    }
    return list;
}
