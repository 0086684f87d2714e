// What may be typed at a place. The editor filters and ranks the items by what is there already.
#include "editor/answers/repair.h"
#include "editor/model/describe.h"
#include "editor/model/members.h"
#include "editor/model/scope.h"
#include "support/installation.h"

#include <ctype.h>

enum {
    MOST_DESCRIBED_ITEMS = 500, // Beyond these, only names are given.
    PROTOCOL_MODULE = 9,
    PROTOCOL_KEYWORD = 14
};

typedef struct Completion {
    Index *index;
    cJSON *items;
    Table listed;
    Span word; // What an item replaces.
} Completion;

static cJSON *add_item(Completion *completion, const char *label, int kind) {
    Arena *arena = completion->index->arena;
    if (table_get(&completion->listed, text_of(label)))
        return NULL;
    table_set(arena, &completion->listed, text_of(label), label);
    cJSON *item = message_append(completion->items);
    cJSON_AddStringToObject(item, "label", label);
    cJSON_AddNumberToObject(item, "kind", kind);
    cJSON_AddStringToObject(item, "sortText",
                            string_format(arena, "%06zu", completion->listed.count));
    return item;
}

static bool is_offered(const Completion *completion, const Symbol *symbol) {
    Text name = text_of(symbol->name);
    bool is_foreign = symbol->is_implicit || !symbol->span.page || symbol->span.page->is_standard;
    bool is_being_typed =
        symbol->span.page == completion->word.page && symbol->span.start == completion->word.start;
    return word_end(name, 0) == name.length && name.length > 0 && !is_being_typed &&
           !(name.bytes[0] == '_' && is_foreign) && !string_equal(symbol->name, "birth");
}

static void add_symbols(Completion *completion, Symbols symbols) {
    // The protocol's CompletionItemKind.
    static const int protocol_kinds[] = {
        [SYMBOL_FILE] = 17,    [SYMBOL_ALIAS] = 9,     [SYMBOL_PLUGIN] = 9,
        [SYMBOL_BOX] = 7,      [SYMBOL_INTERFACE] = 8, [SYMBOL_ENUM] = 13,
        [SYMBOL_VARIANT] = 20, [SYMBOL_FUNCTION] = 3,  [SYMBOL_METHOD] = 2,
        [SYMBOL_FIELD] = 5,    [SYMBOL_GLOBAL] = 6,    [SYMBOL_CONSTANT] = 21,
        [SYMBOL_VARIABLE] = 6, [SYMBOL_PARAMETER] = 6, [SYMBOL_REGISTER] = 6,
        [SYMBOL_LABEL] = 18};
    VECTOR_EACH (each, &symbols) {
        const Symbol *symbol = *each;
        cJSON *item = is_offered(completion, symbol)
                          ? add_item(completion, symbol->name, protocol_kinds[symbol->kind])
                          : NULL;
        if (!item || completion->listed.count > MOST_DESCRIBED_ITEMS)
            continue;
        cJSON_AddStringToObject(item, "detail",
                                symbol_declaration(completion->index, symbol, NULL, NULL));
        message_add_documentation(item, symbol_comment(completion->index->arena, symbol));
    }
}

static void add_keywords(Completion *completion, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        add_item(completion, words[i], PROTOCOL_KEYWORD);
}

static void add_names(Completion *completion, const Mention *word) {
    static const char *const nyash[] = {
        "await", "box",   "break", "catch", "cleanup",  "const",  "continue", "else",  "enum",
        "false", "fini",  "fn",    "for",   "function", "global", "if",       "in",    "local",
        "loop",  "match", "me",    "new",   "null",     "return", "static",   "throw", "true",
        "try",   "using", "weak",  "while", "Option",   "Result"};
    static const char *const mir[] = {
#define OPCODE(name, spelling) spelling,
#include "mir/opcodes.def"
#undef OPCODE
        "box", "export", "extern", "func", "new", "plugin", "private", "static", "use"};
    add_symbols(completion, symbols_in_scope(completion->index, completion->word, word));
    if (completion->word.page->language == LANGUAGE_MIR)
        add_keywords(completion, mir, COUNT_OF(mir));
    else
        add_keywords(completion, nyash, COUNT_OF(nyash));
}

static void add_members(Completion *completion, const Mention *word, size_t separator) {
    Index *index = completion->index;
    const Page *page = completion->word.page;
    size_t end = space_start(page_text(page), separator);
    const Mention *before = end > 0 ? mention_at(index, page, end - 1) : NULL;
    Symbols qualified = before && before->span.end == end && before->meanings.count > 0
                            ? symbols_under(index, before->meanings.items[0])
                            : (Symbols){0};
    add_symbols(completion, qualified);
    for (size_t i = 0; word && qualified.count == 0 && i < word->receivers.count; i++)
        add_symbols(completion, members_of(index, word->receivers.items[i]));
}

static bool follows_std_import(Text text, size_t word) {
    size_t line = line_start(text, word);
    int length = 0;
    sscanf(text.bytes + line, " using std.%n", &length);
    return length > 0 && line + (size_t)length == word;
}

static cJSON *list_standard_modules(const Query *query) {
    FileList files = {0};
    file_list_add_folder(query->arena, &files,
                         installed_file(query->session, INSTALLED_SOURCES, "std"), false);
    cJSON *items = cJSON_CreateArray();
    VECTOR_EACH (path, &files.sources) {
        cJSON *item = message_append(items);
        cJSON_AddStringToObject(item, "label", file_stem(query->arena, *path));
        cJSON_AddNumberToObject(item, "kind", PROTOCOL_MODULE);
    }
    return items;
}

// The offset of the `.`, `?.` or `::` before the word, or else SIZE_MAX.
static size_t find_separator(Text text, size_t word) {
    const char *before = text.bytes + word;
    if (word >= 2 && (strncmp(before - 2, "::", 2) == 0 || strncmp(before - 2, "?.", 2) == 0))
        return word - 2;
    return word >= 2 && before[-1] == '.' && before[-2] != '.' ? word - 1 : SIZE_MAX;
}

// The fillers are code that any program accepts, so that inference goes on after them.
static const char *choose_filler(Text text, Span word, bool is_member) {
    if (word.end > word.start)
        return "";
    if (!is_member)
        return word.page->language == LANGUAGE_MIR ? "null" : "str";
    const char *next = text.bytes + word.end + strspn(text.bytes + word.end, " ");
    return *next == '(' || *next == '=' ? "toString" : "toString()";
}

cJSON *answer_completion(const Query *query) {
    const Page *page = query_page(query, query_analysis(query, NULL));
    Text text = page_text(page);
    size_t offset = lines_offset(&page->lines, query->position);
    Span word = {page, word_start(text, offset), word_end(text, offset)};
    size_t separator = find_separator(text, word.start);
    bool follows_colon = separator == SIZE_MAX && offset > 0 && text.bytes[offset - 1] == ':';
    if (!scan_up_to(&(Scan){query->arena, text, 0, {0}}, offset) || follows_colon ||
        (isdigit((unsigned char)text.bytes[word.start]) && word.start < offset))
        return cJSON_CreateArray();
    if (follows_std_import(text, word.start))
        return list_standard_modules(query);
    Index *index =
        index_repaired(query, page, word.end, choose_filler(text, word, separator != SIZE_MAX));
    word.page = page_at_path(index->analysis, query->path);
    Completion completion = {index, cJSON_CreateArray(), .word = word};
    const Mention *mention = mention_at(index, word.page, word.start);
    if (separator != SIZE_MAX)
        add_members(&completion, mention, separator);
    else
        add_names(&completion, mention);
    return completion.items;
}
