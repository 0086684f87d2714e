// The names of boxes: after `new` and `from`, in patterns, and in annotations.
#include "editor/model/members.h"
#include "editor/model/nyash_paths.h"
#include "editor/workspace/brackets.h"

Symbol *symbol_of_box(const Index *index, const Box *box) {
    return box ? symbol_declared_at(index, box->location) : NULL;
}

Symbol *symbol_of_function(const Index *index, const Function *function, size_t argument_count) {
    const Function *overload = function ? ny_choose_overload(function, argument_count) : NULL;
    return function ? symbol_declared_at(index, (overload ? overload : function)->location) : NULL;
}

static Symbol *find_plugin(const Index *index, const char *name) {
    Symbols namesakes = symbols_named(index, name);
    VECTOR_EACH (symbol, &namesakes)
        if ((*symbol)->kind == SYMBOL_PLUGIN)
            return *symbol;
    return NULL;
}

// An alias may stand for a box too, but it is the alias that is named.
Symbol *find_qualifier(Index *index, const char *path, Location at) {
    Nyash *nyash = index->analysis->checked.loaded.nyash;
    const File *file = ny_file_of(nyash, at.source);
    const Import *own = table_get(&file->aliases, text_of(path));
    const Box *box = ny_find_box(nyash, path, NULL, at);
    if (box && string_equal(box->name, last_part(path)) &&
        (!own || !own->alias || box->file == file))
        return symbol_of_box(index, box);
    Symbol *plugin = own && own->alias ? NULL : find_plugin(index, path);
    return plugin ? plugin : symbol_of_entity(index, ny_find_alias(nyash, path, at));
}

Mention *mention_path(Index *index, const char *path, Location at) {
    Nyash *nyash = index->analysis->checked.loaded.nyash;
    const Box *outer = NULL;
    for (const char *part = path;; part += strspn(part, ".:")) {
        const char *name = string_copy(index->arena, part, strcspn(part, ".:"));
        part += strlen(name);
        const char *prefix = string_copy(index->arena, path, (size_t)(part - path));
        const Box *variant = outer ? table_get(&outer->variants_by_name, text_of(name)) : NULL;
        Mention *last =
            mention(index, span_of_name(index, at, prefix), name,
                    variant ? symbol_of_box(index, variant) : find_qualifier(index, prefix, at));
        if (*part == '\0')
            return last;
        outer = ny_find_box(nyash, prefix, NULL, at);
    }
}

// The words that the syntax tree has dropped.

typedef struct Leftover {
    Index *index;
    Span span;
    Location location;
    size_t depth; // Of brackets.
    Symbol *box;  // The last one that was declared before it, or NULL.
} Leftover;

static const char *path_starting(Arena *arena, Text text, size_t start) {
    size_t end = word_end(text, start);
    while (text.bytes[end] == '.' && word_end(text, end + 1) > end + 1)
        end = word_end(text, end + 1);
    return string_copy(arena, text.bytes + start, end - start);
}

// A field may be declared twice, as by `init { a }` and then `a: Integer`.
static Symbol *redeclared_field(const Leftover *word, const char *name, char before) {
    bool starts_member = word->depth > 0 && before != ':' && before != '<' && before != '>';
    Symbol *field =
        word->box && starts_member ? member_of_box(word->box, name, NO_ARGUMENTS) : NULL;
    if (!field || field->kind != SYMBOL_FIELD)
        return NULL;
    Text text = page_text(word->span.page);
    const char *after = text.bytes + word->span.end + strspn(text.bytes + word->span.end, " \t");
    bool is_in_box =
        word->span.start < end_of_item(word->index->arena, text, word->box->span.start);
    return is_in_box && word->depth <= 2 && strchr(":=,;}/#\r\n", *after) ? field : NULL;
}

static void index_leftover(void *data) {
    const Leftover *word = data;
    Index *index = word->index;
    Text text = page_text(word->span.page);
    size_t previous = space_start(text, word->span.start);
    char before = text.bytes[previous - (previous > 0)];
    const char *path = path_starting(index->arena, text, word->span.start);
    Symbol *field = redeclared_field(word, path, before);
    if (field)
        mention(index, word->span, field->name, field);
    const char *first = string_copy(index->arena, path, word->span.end - word->span.start);
    if (field || before == '.' || !find_qualifier(index, first, word->location))
        return;
    const Mention *type = mention_path(index, path, word->location);
    Symbol *named = type && type->meanings.count > 0 ? type->meanings.items[0] : NULL;
    if (named && named->kind == SYMBOL_INTERFACE && word->depth == 0 && word->box &&
        !memchr(text.bytes + word->box->span.end, '{', word->span.start - word->box->span.end))
        VECTOR_PUSH(index->arena, &word->box->lineage, named);
}

void index_nyash_types(Index *index, const File *file) {
    const Page *page = page_of(index->analysis, file->source);
    Leftover word = {.index = index};
    Scan scan = {index->arena, page_text(page), 0, {0}};
    size_t line = 0;
    while (scan.offset < scan.text.length) {
        size_t start = scan.offset;
        if (scan_next(&scan) != PIECE_WORD)
            continue;
        word.span = (Span){page, start, scan.offset};
        word.depth = scan.open.count;
        const Mention *known = mention_of_span(index, word.span);
        if (known && known->is_declaration && word.depth == 0)
            word.box = symbol_is_box(known->meanings.items[0]) ? known->meanings.items[0] : NULL;
        if (known)
            continue;
        const Indices *starts = &page->lines.compiler_starts;
        while (line + 1 < starts->count && starts->items[line + 1] <= start)
            line++;
        word.location = (Location){file->source, (uint32_t)line + 1,
                                   (uint32_t)(start - starts->items[line]) + 1};
        session_try(index->analysis->session, index_leftover, &word);
    }
}
