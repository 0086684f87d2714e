#include "editor/answers/search.h"

#include "editor/workspace/programs.h"

#include <stdlib.h>

static Text key_of_symbol(Arena *arena, const Symbol *symbol) {
    Span span = symbol->span;
    return text_of(string_format(arena, "%s %d %zu %s", symbol->full_name, (int)symbol->kind,
                                 span.start, span.page ? span.page->path : ""));
}

bool search_wants(const Search *search, const Symbol *symbol) {
    return table_get(&search->wanted, key_of_symbol(search->query->arena, symbol)) != NULL;
}

static void want(Search *search, Symbol *symbol) {
    Arena *arena = search->query->arena;
    if (search_wants(search, symbol))
        return;
    table_set(arena, &search->wanted, key_of_symbol(arena, symbol), symbol);
    VECTOR_PUSH(arena, &search->symbols, symbol);
}

// The symbols all have one name, which spares most keys.
static bool is_wanted(const Search *search, const Symbol *symbol) {
    return string_equal(symbol->name, search->symbols.items[0]->name) &&
           search_wants(search, symbol);
}

static bool means_wanted(const Search *search, const Mention *mention) {
    VECTOR_EACH (meaning, &mention->meanings)
        if (is_wanted(search, *meaning))
            return true;
    return false;
}

static void spread_in(Search *search, const Index *index) {
    Symbols namesakes = symbols_named(index, search->symbols.items[0]->name);
    Table families = {0};
    VECTOR_EACH (symbol, &namesakes) {
        const Symbol *family = symbol_family(*symbol);
        if (is_wanted(search, *symbol))
            table_set(search->query->arena, &families, TABLE_KEY(family), family);
    }
    VECTOR_EACH (symbol, &namesakes) {
        const Symbol *family = symbol_family(*symbol);
        if (table_get(&families, TABLE_KEY(family)))
            want(search, *symbol);
    }
    VECTOR_EACH (each, &index->mentions) {
        const Mention *mention = *each;
        if (search->reach == REACH_RENAMED && !mention->is_guess &&
            mention->spelling != SPELLING_HIDDEN && means_wanted(search, mention))
            VECTOR_EACH (meaning, &mention->meanings)
                want(search, *meaning);
    }
}

static void add_index(Search *search, Index *index) {
    VECTOR_PUSH(search->query->arena, &search->indexes, index);
    table_set(search->query->arena, &search->programs, text_of(index->analysis->program->name),
              index);
}

static void add_programs_reading(Search *search, const char *path) {
    const Query *query = search->query;
    if (table_get(&search->files, text_of(path)))
        return;
    table_set(query->arena, &search->files, text_of(path), path);
    Programs programs = programs_reading(query->session, query->workspace, path);
    VECTOR_EACH (program, &programs) {
        if (table_get(&search->programs, text_of((*program)->name)))
            continue;
        Analysis *analysis = query_analysis(query, NULL);
        analysis_run(analysis, *program, DEPTH_PROBES);
        add_index(search, index_of_program(analysis));
    }
}

// A mention in a shared file may mean more in the other programs that read that file.
static void add_programs(Search *search) {
    for (size_t i = 0; i < search->symbols.count; i++) {
        const Symbol *symbol = search->symbols.items[i];
        if (symbol->span.page && !symbol_is_local(symbol) &&
            !(search->reach == REACH_RENAMED && symbol->span.page->is_standard))
            add_programs_reading(search, symbol->span.page->path);
    }
    if (search->reach != REACH_RENAMED || !search->symbols.items[0]->container)
        return;
    Mentions mentions = search_mentions(search);
    VECTOR_EACH (mention, &mentions)
        if (!(*mention)->span.page->is_standard)
            add_programs_reading(search, (*mention)->span.page->path);
}

Search search_from(const Query *query, Index *index, const Mention *mention, Reach reach) {
    Search search = {query, .reach = reach};
    add_index(&search, index);
    VECTOR_EACH (meaning, &mention->meanings)
        want(&search, *meaning);
    for (size_t size = 0; size < search.symbols.count + search.indexes.count;) {
        size = search.symbols.count + search.indexes.count;
        VECTOR_EACH (each, &search.indexes)
            spread_in(&search, *each);
        if (reach != REACH_PROGRAM)
            add_programs(&search);
    }
    return search;
}

static int compare_mentions(const void *left, const void *right) {
    Span first = (*(const Mention *const *)left)->span;
    Span second = (*(const Mention *const *)right)->span;
    int order = strcmp(first.page->path, second.page->path);
    return order != 0 ? order : (first.start > second.start) - (first.start < second.start);
}

static Text key_of_mention(Arena *arena, const Mention *mention) {
    return text_of(string_format(arena, "%d %zu %s", (int)mention->spelling, mention->span.start,
                                 mention->span.page->path));
}

static void gather(const Search *search, bool takes_guesses, Table *settled, Mentions *found) {
    Arena *arena = search->query->arena;
    const char *name = search->symbols.items[0]->name;
    VECTOR_EACH (index, &search->indexes)
        VECTOR_EACH (each, &(*index)->mentions) {
            Mention *mention = *each;
            bool is_found = means_wanted(search, mention);
            if (mention->is_guess != takes_guesses ||
                !(is_found || string_equal(mention->name, name)))
                continue;
            Text key = key_of_mention(arena, mention);
            const Mention *earlier = table_get(settled, key);
            if (earlier && (means_wanted(search, earlier) || earlier->is_guess != takes_guesses))
                continue;
            table_set(arena, settled, key, mention);
            if (is_found)
                VECTOR_PUSH(arena, found, mention);
        }
}

Mentions search_mentions(const Search *search) {
    Table settled = {0};
    Mentions found = {0};
    gather(search, false, &settled, &found);
    gather(search, true, &settled, &found);
    if (found.count > 0)
        qsort((void *)found.items, found.count, sizeof(Mention *), compare_mentions);
    return found;
}
