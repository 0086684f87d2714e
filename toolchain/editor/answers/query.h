// One request, and what its handlers share. A handler gives the result, or NULL for null. It may
// refuse with fail_at() in the query's session, and the editor then shows the message.
#pragma once

#include "editor/answers/queries.h"
#include "editor/protocol/messages.h"

typedef struct Query {
    Answerer *answerer;
    const Workspace *workspace;
    Session *session; // Ends with the query.
    Arena *arena;
    const cJSON *parameters;
    const char *path; // Of its document, if it has one.
    Position position;
} Query;

// queries.c

// Of the document's program. It is kept for the next query.
Index *query_index(const Query *query);
// The name at the position, or NULL.
const Mention *query_mention(const Query *query, const Index *index);
// The next three last as long as the query. `patches` are as in an Analysis.
Analysis *query_analysis(const Query *query, const Table *patches);
Index *query_patched_index(const Query *query, Text text);
// The document alone, not even parsed. Fails if it cannot be read.
const Page *query_page(const Query *query, Analysis *reader);

// The handlers.

cJSON *answer_hover(const Query *query);
cJSON *answer_definition(const Query *query);
cJSON *answer_highlights(const Query *query);
cJSON *answer_references(const Query *query);
cJSON *answer_rename_range(const Query *query);
cJSON *answer_rename(const Query *query);
cJSON *answer_completion(const Query *query);
cJSON *answer_signature(const Query *query);
cJSON *answer_document_symbols(const Query *query);
cJSON *answer_workspace_symbols(const Query *query);
cJSON *answer_formatting(const Query *query);
cJSON *answer_fixes(const Query *query);
