// Hover, definitions and references.
#include "editor/answers/search.h"
#include "editor/model/describe.h"
#include "support/capture.h"

enum {
    MOST_SHOWN_MEANINGS = 8
};

static void print_declarations(FILE *stream, const Index *index, const Mention *mention) {
    if (mention->meanings.count == 0)
        fprintf(stream, "%s: %s\n", mention->name, type_text(index->arena, mention->type));
    for (size_t i = 0; i < mention->meanings.count && i < MOST_SHOWN_MEANINGS; i++) {
        const Symbol *symbol = mention->meanings.items[i];
        bool has_own_type = !mention->is_declaration && mention->meanings.count == 1;
        fprintf(stream, "%s\n",
                symbol_declaration(index, symbol, has_own_type ? mention->type : NULL, NULL));
        VECTOR_EACH (member, &symbol->members)
            if (string_equal((*member)->name, "birth") && !(*member)->is_implicit)
                fprintf(stream, "%s\n", symbol_declaration(index, *member, NULL, NULL));
    }
    if (mention->meanings.count > MOST_SHOWN_MEANINGS)
        fputs("...\n", stream);
}

static const char *first_comment(Arena *arena, const Mention *mention) {
    VECTOR_EACH (meaning, &mention->meanings) {
        const char *comment = symbol_comment(arena, (*meaning)->file ? (*meaning)->file : *meaning);
        if (*comment)
            return comment;
    }
    return "";
}

cJSON *answer_hover(const Query *query) {
    const Index *index = query_index(query);
    const Mention *mention = query_mention(query, index);
    if (!mention || (mention->meanings.count == 0 && !type_text(query->arena, mention->type)))
        return NULL;
    Capture capture;
    FILE *stream = capture_begin(&capture);
    fprintf(stream, "```%s\n", mention->span.page->language == LANGUAGE_MIR ? "mir" : "nyash");
    print_declarations(stream, index, mention);
    const char *comment = first_comment(query->arena, mention);
    fprintf(stream, "```%s%s", *comment ? "\n\n" : "", comment);
    cJSON *hover = cJSON_CreateObject();
    message_add_markdown(hover, "contents", capture_end(&capture, query->arena).bytes);
    message_add_range(hover, "range", mention->span);
    return hover;
}

// An alias leads to its file.
cJSON *answer_definition(const Query *query) {
    const Mention *mention = query_mention(query, query_index(query));
    cJSON *locations = cJSON_CreateArray();
    for (size_t i = 0; mention && i < mention->meanings.count; i++) {
        const Symbol *symbol = mention->meanings.items[i];
        Span span = (symbol->file ? symbol->file : symbol)->span;
        if (span.page)
            message_add_location(message_append(locations), query->arena, query->workspace, span);
    }
    return locations;
}

static Mentions find_references(const Query *query, Reach reach) {
    Index *index = query_index(query);
    const Mention *mention = query_mention(query, index);
    if (!mention || mention->meanings.count == 0)
        return (Mentions){0};
    Search search = search_from(query, index, mention, reach);
    return search_mentions(&search);
}

cJSON *answer_highlights(const Query *query) {
    Mentions mentions = find_references(query, REACH_PROGRAM);
    cJSON *highlights = cJSON_CreateArray();
    VECTOR_EACH (mention, &mentions)
        if (string_equal((*mention)->span.page->path, query->path) &&
            (*mention)->spelling != SPELLING_HIDDEN)
            message_add_range(message_append(highlights), "range", (*mention)->span);
    return highlights;
}

cJSON *answer_references(const Query *query) {
    bool takes_declarations = message_flag(query->parameters, "context.includeDeclaration");
    Mentions mentions = find_references(query, REACH_WORKSPACE);
    cJSON *locations = cJSON_CreateArray();
    VECTOR_EACH (mention, &mentions)
        if (takes_declarations || !(*mention)->is_declaration)
            message_add_location(message_append(locations), query->arena, query->workspace,
                                 (*mention)->span);
    return locations;
}
