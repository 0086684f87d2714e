#include "editor/answers/diagnostics.h"
#include "editor/answers/query.h"
#include "editor/workspace/programs.h"

typedef enum Subject {
    ABOUT_WORKSPACE,
    ABOUT_DOCUMENT,
    ABOUT_POSITION,
} Subject;

typedef struct Handler {
    const char *method;
    Subject subject;
    cJSON *(*answer)(const Query *query);
} Handler;

static const Handler handlers[] = {
    {"textDocument/hover", ABOUT_POSITION, answer_hover},
    {"textDocument/definition", ABOUT_POSITION, answer_definition},
    {"textDocument/documentHighlight", ABOUT_POSITION, answer_highlights},
    {"textDocument/references", ABOUT_POSITION, answer_references},
    {"textDocument/prepareRename", ABOUT_POSITION, answer_rename_range},
    {"textDocument/rename", ABOUT_POSITION, answer_rename},
    {"textDocument/completion", ABOUT_POSITION, answer_completion},
    {"textDocument/signatureHelp", ABOUT_POSITION, answer_signature},
    {"textDocument/documentSymbol", ABOUT_DOCUMENT, answer_document_symbols},
    {"textDocument/formatting", ABOUT_DOCUMENT, answer_formatting},
    {"textDocument/codeAction", ABOUT_DOCUMENT, answer_fixes},
    {"workspace/symbol", ABOUT_WORKSPACE, answer_workspace_symbols},
};

static void close_analysis(void *analysis) {
    analysis_close(analysis);
}

Analysis *query_analysis(const Query *query, const Table *patches) {
    Analysis *analysis = analysis_open(query->workspace, patches);
    session_defer(query->session, close_analysis, analysis);
    return analysis;
}

const Page *query_page(const Query *query, Analysis *reader) {
    const Page *page = analysis_read(reader, query->path);
    if (!page)
        fail_at(query->session, (Location){0}, "%s",
                VECTOR_LAST(&reader->session->errors)->message);
    if (page->language == LANGUAGE_OTHER)
        fail_at(query->session, (Location){0}, "'%s' is neither Nyash nor MIR", query->path);
    return page;
}

static Index *index_in(Session *session, const Query *query, const Table *patches) {
    const Document *document = workspace_find(query->workspace, query->path);
    Analysis *analysis =
        analyse_file(session, query->workspace, query->path,
                     document ? known_program_name(document) : NULL, patches, DEPTH_PROBES);
    session_defer(session, close_analysis, analysis);
    return index_of_program(analysis);
}

Index *query_patched_index(const Query *query, Text text) {
    Table *patches = ARENA_NEW(query->arena, Table);
    table_set(query->arena, patches, text_of(query->path),
              arena_copy(query->arena, &text, 1, sizeof text));
    return index_in(query->session, query, patches);
}

Index *query_index(const Query *query) {
    Answerer *answerer = query->answerer;
    if (answerer->index && string_equal(answerer->path, query->path) &&
        !analysis_is_stale(answerer->index->analysis))
        return answerer->index;
    if (answerer->session)
        session_close(answerer->session);
    answerer->session = session_open("mirls");
    answerer->path = string_format(answerer->session->arena, "%s", query->path);
    answerer->index = index_in(answerer->session, query, NULL);
    return answerer->index;
}

const Mention *query_mention(const Query *query, const Index *index) {
    const Page *page = page_at_path(index->analysis, query->path);
    return page ? mention_at(index, page, lines_offset(&page->lines, query->position)) : NULL;
}

typedef struct Attempt {
    const Handler *handler;
    const Query *query;
    cJSON *result;
} Attempt;

static void attempt(void *data) {
    Attempt *attempt = data;
    attempt->result = attempt->handler->answer(attempt->query);
}

static cJSON *respond(const Handler *handler, Query *query, const cJSON *id) {
    const char *uri = message_string(query->parameters, "textDocument.uri");
    if (handler->subject >= ABOUT_DOCUMENT && !uri)
        return message_error(id, ERROR_INVALID_PARAMETERS, "the request names no document");
    if (handler->subject == ABOUT_POSITION &&
        !message_position(query->parameters, "position", &query->position))
        return message_error(id, ERROR_INVALID_PARAMETERS, "the request has no valid position");
    query->path = uri ? workspace_path(query->arena, uri) : NULL;
    Attempt made = {handler, query, NULL};
    if (session_try(query->session, attempt, &made))
        return message_response(id, made.result);
    return message_error(id, ERROR_REQUEST_FAILED, VECTOR_LAST(&query->session->errors)->message);
}

cJSON *answer_query(void *context, const cJSON *request) {
    Answerer *answerer = context;
    const cJSON *id = message_get(request, "id");
    for (const Handler *handler = handlers; handler < handlers + COUNT_OF(handlers); handler++) {
        if (!string_equal(handler->method, message_string(request, "method")))
            continue;
        Session *session = session_open("mirls");
        Query query = {answerer, answerer->workspace, session, session->arena,
                       .parameters = message_get(request, "params")};
        cJSON *response = respond(handler, &query, id);
        session_close(session);
        return response;
    }
    return message_error(id, ERROR_UNKNOWN_METHOD, "mirls does not know this method");
}
