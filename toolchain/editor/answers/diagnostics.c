#include "editor/answers/diagnostics.h"

#include "editor/protocol/messages.h"
#include "editor/workspace/programs.h"

enum {
    PROTOCOL_ERROR = 1,
    PROTOCOL_WARNING = 2
};

static cJSON *new_report(const char *program, const Document *document) {
    cJSON *report = cJSON_CreateObject();
    cJSON_AddStringToObject(report, "program", program);
    cJSON_AddArrayToObject(cJSON_AddObjectToObject(report, "files"), document->path);
    return report;
}

cJSON *report_file(const cJSON *report, const char *path) {
    return cJSON_GetObjectItemCaseSensitive(message_get(report, "files"), path);
}

const char *known_program_name(const Document *document) {
    return document->knows_program ? message_string(document->report, "program") : NULL;
}

static cJSON *add_item(cJSON *list, Span span, Severity severity, const char *message) {
    cJSON *item = message_append(list);
    message_add_range(item, "range", span);
    cJSON_AddNumberToObject(item, "severity",
                            severity == SEVERITY_ERROR ? PROTOCOL_ERROR : PROTOCOL_WARNING);
    cJSON_AddStringToObject(item, "source", "mirls");
    cJSON_AddStringToObject(item, "message", message);
    return item;
}

static Span span_of_range(Analysis *analysis, SourceRange range) {
    Span span = span_at(analysis, range.start);
    span.end = span_at(analysis, range.end).end;
    return span;
}

static void add_notes(Analysis *analysis, cJSON *item, const Diagnostic *diagnostic) {
    cJSON *notes = cJSON_AddArrayToObject(item, "relatedInformation");
    VECTOR_EACH (note, &diagnostic->notes) {
        Span span = span_of_range(analysis, note->range);
        if (!span.page)
            continue;
        cJSON *related = message_append(notes);
        message_add_location(cJSON_AddObjectToObject(related, "location"), analysis->session->arena,
                             analysis->workspace, span);
        cJSON_AddStringToObject(related, "message", note->message);
    }
}

static void add_fixes(Analysis *analysis, cJSON *item, const Diagnostic *diagnostic) {
    cJSON *fixes = cJSON_AddArrayToObject(item, "data");
    VECTOR_EACH (fix, &diagnostic->fixes) {
        Span span = span_of_range(analysis, fix->range);
        if (span.page && span.page == page_of(analysis, diagnostic->range.start.source))
            message_add_edit(fixes, span, fix->replacement);
    }
}

// One that is about no file of the program, as after a `loc`, shows at the top of the document.
static void add_diagnostic(Analysis *analysis, cJSON *report, const Document *document,
                           const Diagnostic *diagnostic) {
    Span span = span_of_range(analysis, diagnostic->range);
    Location at = diagnostic->range.start;
    const char *message = diagnostic->message;
    if (!span.page && at.source)
        message = string_format(analysis->session->arena, "%s:%u:%u: %s", at.source->path, at.line,
                                at.column, message);
    cJSON *list = report_file(report, span.page ? span.page->path : document->path);
    cJSON *item = add_item(list, span, diagnostic->severity, message);
    if (diagnostic->warning_name)
        cJSON_AddStringToObject(item, "code", diagnostic->warning_name);
    add_notes(analysis, item, diagnostic);
    add_fixes(analysis, item, diagnostic);
}

cJSON *report_make(const Workspace *workspace, const Document *document) {
    Session *session = session_open("mirls");
    Analysis *analysis = analyse_file(session, workspace, document->path,
                                      known_program_name(document), NULL, DEPTH_CHECK);
    cJSON *report = new_report(analysis->program->name, document);
    VECTOR_EACH (page, &analysis->pages)
        if (!string_equal((*page)->path, document->path))
            cJSON_AddArrayToObject(message_get(report, "files"), (*page)->path);
    VECTOR_EACH (error, &session->errors)
        add_diagnostic(analysis, report, document, *error);
    VECTOR_EACH (diagnostic, &analysis->checked.diagnostics)
        add_diagnostic(analysis, report, document, *diagnostic);
    return report; // The worker's end frees the rest, after the editor has its answer.
}

cJSON *report_of_failure(const Document *document, const char *reason) {
    Arena arena = {0};
    const char *program = known_program_name(document);
    cJSON *report = new_report(program ? program : document->path, document);
    add_item(report_file(report, document->path), (Span){0}, SEVERITY_WARNING,
             string_format(&arena, "mirls could not check this file (%s)", reason));
    arena_free(&arena);
    return report;
}

// Publishing.

static bool has_items(const cJSON *list) {
    return list && list->child;
}

static void publish(const Channel *editor, const Workspace *workspace, const char *path,
                    const char *uri) {
    const Document *document = workspace_find(workspace, path);
    const cJSON *list = document ? report_file(document->report, path) : NULL;
    VECTOR_EACH (other, &workspace->documents)
        if (!document && !has_items(list))
            list = report_file((*other)->report, path);
    Arena arena = {0};
    cJSON *parameters = cJSON_CreateObject();
    cJSON_AddStringToObject(parameters, "uri", uri ? uri : workspace_uri(&arena, workspace, path));
    if (document)
        cJSON_AddNumberToObject(parameters, "version", document->version);
    cJSON_AddItemToObject(parameters, "diagnostics",
                          cJSON_CreateArrayReference(list ? list->child : NULL));
    cJSON *message = message_notification("textDocument/publishDiagnostics", parameters);
    channel_send(editor, message);
    cJSON_Delete(message);
    arena_free(&arena);
}

// For the files that are not open, and have diagnostics in `report` but none in `done`.
static void publish_closed(const Channel *editor, const Workspace *workspace, const cJSON *report,
                           const cJSON *done) {
    const cJSON *list = NULL;
    const cJSON *files = message_get(report, "files");
    cJSON_ArrayForEach(list, files) {
        if (has_items(list) && !has_items(report_file(done, list->string)) &&
            !workspace_find(workspace, list->string))
            publish(editor, workspace, list->string, NULL);
    }
}

static bool serves(const cJSON *report, const Document *document) {
    const char *program = known_program_name(document);
    return !document->is_checked && program && report_file(report, document->path) &&
           string_equal(program, message_string(report, "program"));
}

void report_publish(const Channel *editor, Workspace *workspace, Document *document,
                    cJSON *report) {
    cJSON *outdated = cJSON_CreateArray();
    VECTOR_EACH (each, &workspace->documents) {
        Document *served = *each;
        if (served != document && !serves(report, served))
            continue;
        cJSON_AddItemToArray(outdated, served->report);
        served->report = cJSON_Duplicate(report, true);
        served->is_checked = true;
        served->knows_program = true;
        publish(editor, workspace, served->path, NULL);
    }
    publish_closed(editor, workspace, report, NULL);
    for (const cJSON *old = outdated->child; old; old = old->next)
        publish_closed(editor, workspace, old, report);
    cJSON_Delete(outdated);
    cJSON_Delete(report);
}

void report_withdraw(const Channel *editor, Workspace *workspace, Document *document) {
    Arena arena = {0};
    const char *path = string_format(&arena, "%s", document->path);
    const char *uri = string_format(&arena, "%s", document->uri);
    cJSON *report = document->report;
    workspace_close(workspace, document);
    cJSON_DeleteItemFromObjectCaseSensitive(message_get(report, "files"), path);
    publish(editor, workspace, path, uri);
    publish_closed(editor, workspace, report, NULL);
    cJSON_Delete(report);
    arena_free(&arena);
}
