// Renaming. What could change a program's behaviour is refused. As a last check, each program is
// analysed again with the edits made, and every name in it must mean what it did.
#include "editor/answers/search.h"
#include "editor/workspace/brackets.h"
#include "mir/externs.h"
#include "support/capture.h"

#include <ctype.h>

typedef struct Rename {
    const Query *query;
    const char *old_name;
    const char *new_name;
    Search search;
    Mentions mentions;
} Rename;

#define REFUSE(query, ...) fail_at((query)->session, (Location){0}, __VA_ARGS__)

// The language or the runtime looks for these by name.
static bool is_special(const Symbol *symbol, const char *name) {
    static const char *const methods[] = {"birth",
                                          "fini",
                                          "main",
                                          "toString",
                                          "str",
                                          "equals",
                                          MIR_ADDRESS_METHOD,
                                          MIR_FUNCTION_METHOD};
    for (size_t i = 0; symbol->kind == SYMBOL_METHOD && i < COUNT_OF(methods); i++)
        if (string_equal(name, methods[i]))
            return true;
    if (symbol->kind == SYMBOL_VARIANT)
        return string_equal(name, "Ok") || string_equal(name, "Some");
    return (symbol->kind == SYMBOL_FUNCTION && string_equal(name, "main")) ||
           (symbol->kind == SYMBOL_BOX && string_equal(name, "Main"));
}

static const char *fixity_of(const Symbol *symbol) {
    if (symbol->fixity)
        return symbol->fixity;
    if (symbol->span.page->is_standard)
        return "is part of the standard library";
    if (symbol->is_implicit)
        return "has a name that the compiler gives it";
    return is_special(symbol, symbol->name) ? "has a name that the language looks for" : NULL;
}

static const Mention *require_renamable(const Query *query, const Index *index) {
    const Mention *mention = query_mention(query, index);
    if (!mention || mention->meanings.count == 0)
        REFUSE(query, "there is nothing here to rename");
    if (mention->is_guess && mention->meanings.count > 1)
        REFUSE(query, "the type of this value is not known, so '%s' may be one of several",
               mention->name);
    VECTOR_EACH (meaning, &mention->meanings)
        if (fixity_of(*meaning))
            REFUSE(query, "'%s' %s", (*meaning)->full_name, fixity_of(*meaning));
    return mention;
}

cJSON *answer_rename_range(const Query *query) {
    const Mention *mention = require_renamable(query, query_index(query));
    cJSON *result = cJSON_CreateObject();
    message_add_range(result, "range", mention->span);
    cJSON_AddStringToObject(result, "placeholder", mention->name);
    return result;
}

// Reserved words are left to the parser, which meets them in the last check.
static void check_new_name(const Rename *rename) {
    Text name = text_of(rename->new_name);
    const Symbol *symbol = rename->search.symbols.items[0];
    if (name.length == 0 || word_end(name, 0) != name.length ||
        (isdigit((unsigned char)name.bytes[0]) && symbol->kind < SYMBOL_REGISTER))
        REFUSE(rename->query, "'%s' is not a name", rename->new_name);
    if (is_special(symbol, rename->new_name))
        REFUSE(rename->query, "'%s' is a name that the language looks for", rename->new_name);
}

static void check_mention(const Rename *rename, const Mention *mention) {
    const Query *query = rename->query;
    const char *place = span_name(query->arena, mention->span);
    if (mention->spelling == SPELLING_HIDDEN || mention->span.page->is_standard)
        REFUSE(query, "the code at %s uses '%s' in a way that cannot be renamed", place,
               rename->old_name);
    VECTOR_EACH (meaning, &mention->meanings) {
        const char *fixity = fixity_of(*meaning);
        if (fixity || !search_wants(&rename->search, *meaning))
            REFUSE(query, "at %s, '%s' may also mean '%s'%s%s", place, rename->old_name,
                   (*meaning)->full_name, fixity ? ", which " : "", fixity ? fixity : "");
    }
}

static const Diagnostic *first_error(const Analysis *analysis) {
    VECTOR_EACH (diagnostic, &analysis->checked.diagnostics)
        if ((*diagnostic)->severity == SEVERITY_ERROR && !(*diagnostic)->warning_name)
            return *diagnostic;
    return NULL;
}

static const char *error_text(Arena *arena, Analysis *analysis, const Diagnostic *error) {
    Span span = span_at(analysis, error->range.start);
    return span.page ? string_format(arena, "%s: %s", span_name(arena, span), error->message)
                     : error->message;
}

// Code that has an error may have been passed over, with mentions in it.
static void check_programs(const Rename *rename) {
    VECTOR_EACH (index, &rename->search.indexes) {
        const Diagnostic *error = first_error((*index)->analysis);
        if (error)
            REFUSE(rename->query, "put the errors right first; %s",
                   error_text(rename->query->arena, (*index)->analysis, error));
    }
}

// The edits.

static const char *replacement(const Rename *rename, const Mention *mention) {
    Arena *arena = rename->query->arena;
    if (mention->spelling == SPELLING_SHORT_FIELD)
        return string_format(arena, "%s: %s", rename->new_name, rename->old_name);
    if (mention->spelling == SPELLING_SHORT_VARIABLE)
        return string_format(arena, "%s: %s", rename->old_name, rename->new_name);
    return rename->new_name;
}

// Gives the position of the first mention in the next file.
static size_t patch_file(const Rename *rename, size_t next, Table *patches) {
    const Page *page = rename->mentions.items[next]->span.page;
    Capture capture;
    FILE *stream = capture_begin(&capture);
    size_t done = 0;
    for (; next < rename->mentions.count; next++) {
        const Mention *mention = rename->mentions.items[next];
        if (!string_equal(mention->span.page->path, page->path))
            break;
        fwrite(page_text(page).bytes + done, 1, mention->span.start - done, stream);
        fputs(replacement(rename, mention), stream);
        done = mention->span.end;
    }
    fwrite(page_text(page).bytes + done, 1, page_text(page).length - done, stream);
    Text *text = ARENA_NEW(rename->query->arena, Text);
    *text = capture_end(&capture, rename->query->arena);
    table_set(rename->query->arena, patches, text_of(page->path), text);
    return next;
}

// The last check.

// Depends on neither the names nor the columns of the program's own symbols. A guess stands for
// more when a name becomes a common one, but nothing that inference has seen runs there.
static uint64_t fingerprint(const Mention *mention) {
    uint64_t sum = 0;
    VECTOR_EACH (each, &mention->meanings) {
        const Symbol *symbol = *each;
        sum += symbol->serial ? text_hash(TABLE_KEY(symbol->serial))
                              : text_hash(text_of(symbol->name));
    }
    return mention->is_guess ? 0 : sum;
}

// Which of the program's own functions each line calls. This comes from the compiler's output, and
// so does not rest on the index being right.
static uint64_t fingerprint_of_calls(Analysis *analysis) {
    uint64_t sum = 0;
    VECTOR_EACH (function, &analysis->checked.loaded.program->functions)
        VECTOR_EACH (block, &(*function)->blocks)
            VECTOR_EACH (call, &(*block)->instructions) {
                const Page *page =
                    call->function ? page_of(analysis, call->function->location.source) : NULL;
                if (!page || page->is_standard)
                    continue;
                uint32_t lines[] = {call->location.line, call->function->location.line};
                sum += text_hash(TABLE_KEY(lines));
            }
    return sum;
}

// A new name may make the compiler read more of std/.
static Mentions own_mentions(Arena *arena, const Index *index) {
    Mentions mentions = {0};
    VECTOR_EACH (mention, &index->mentions)
        if (!(*mention)->span.page->is_standard || (*mention)->spelling == SPELLING_HIDDEN)
            VECTOR_PUSH(arena, &mentions, *mention);
    return mentions;
}

// Such a member would replace or override the renamed one, or the other way round.
static void check_namesakes(const Rename *rename, const Index *index) {
    VECTOR_EACH (box, &index->symbols) {
        const Symbol *renamed = NULL;
        const Symbol *other = NULL;
        VECTOR_EACH (ancestor, &(*box)->lineage)
            VECTOR_EACH (member, &(*ancestor)->members) {
                if (string_equal((*member)->name, rename->new_name))
                    other = *member;
                else if (string_equal((*member)->name, rename->old_name) &&
                         search_wants(&rename->search, *member))
                    renamed = *member;
            }
        if (renamed && other)
            REFUSE(rename->query, "there is already a '%s', at %s", other->full_name,
                   span_name(rename->query->arena, other->span));
    }
}

static void check_meanings(const Rename *rename, const Index *index, const Table *patches) {
    const Query *query = rename->query;
    Analysis *analysis = query_analysis(query, patches);
    analysis_run(analysis, index->analysis->program, DEPTH_PROBES);
    const Diagnostic *error = first_error(analysis);
    if (error)
        REFUSE(query, "the name '%s' would be an error; %s", rename->new_name,
               error_text(query->arena, analysis, error));
    Mentions before = own_mentions(query->arena, index);
    Mentions after = own_mentions(query->arena, index_of_program(analysis));
    for (size_t i = 0; i < before.count || i < after.count; i++)
        if (i >= before.count || i >= after.count ||
            fingerprint(before.items[i]) != fingerprint(after.items[i]))
            REFUSE(query, "the name '%s' would change what the code at %s means", rename->new_name,
                   span_name(query->arena, (i < after.count ? after : before).items[i]->span));
    if (fingerprint_of_calls(analysis) != fingerprint_of_calls(index->analysis))
        REFUSE(query, "the name '%s' would change which functions are called", rename->new_name);
}

static void check_edits(const Rename *rename) {
    Table *patches = ARENA_NEW(rename->query->arena, Table);
    for (size_t next = 0; next < rename->mentions.count;)
        next = patch_file(rename, next, patches);
    VECTOR_EACH (index, &rename->search.indexes) {
        check_namesakes(rename, *index);
        check_meanings(rename, *index, patches);
    }
}

static cJSON *list_edits(const Rename *rename) {
    const Query *query = rename->query;
    cJSON *result = cJSON_CreateObject();
    cJSON *changes = cJSON_AddObjectToObject(result, "changes");
    cJSON *edits = NULL;
    VECTOR_EACH (mention, &rename->mentions) {
        const char *uri =
            workspace_uri(query->arena, query->workspace, (*mention)->span.page->path);
        if (!edits || !string_equal(edits->string, uri))
            edits = cJSON_AddArrayToObject(changes, uri);
        message_add_edit(edits, (*mention)->span, replacement(rename, *mention));
    }
    return result;
}

cJSON *answer_rename(const Query *query) {
    const char *new_name = message_string(query->parameters, "newName");
    if (!new_name)
        REFUSE(query, "the request has no new name");
    Index *index = query_index(query);
    const Mention *start = require_renamable(query, index);
    if (start->meanings.items[0]->kind == SYMBOL_REGISTER)
        new_name += *new_name == '%';
    Rename rename = {
        query, start->name, new_name, search_from(query, index, start, REACH_RENAMED), {0}};
    check_new_name(&rename);
    check_programs(&rename);
    rename.mentions = search_mentions(&rename.search);
    VECTOR_EACH (mention, &rename.mentions)
        check_mention(&rename, *mention);
    VECTOR_EACH (symbol, &rename.search.symbols)
        if (fixity_of(*symbol))
            REFUSE(query, "'%s' would have to be renamed too, but it %s", (*symbol)->full_name,
                   fixity_of(*symbol));
    if (!string_equal(rename.old_name, new_name))
        check_edits(&rename);
    return list_edits(&rename);
}
