#include "editor/server/server.h"

#include "editor/answers/diagnostics.h"
#include "editor/answers/queries.h"
#include "editor/protocol/messages.h"
#include "editor/server/worker.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

typedef struct Server {
    Channel editor;
    Workspace workspace;
    Answerer answerer;
    Worker answering;  // Answers requests, and keeps what it has learnt until something changes.
    Worker checking;   // Checks one document, while requests go on being answered.
    Document *checked; // That document.
    bool watches_files;
    bool is_initialised;
    bool is_shut_down;
    bool has_exited;
} Server;

static const char capabilities[] =
    "{\"serverInfo\": {\"name\": \"mirls\", \"version\": \"" MIR14_VERSION "\"},"
    " \"capabilities\": {"
    "  \"textDocumentSync\": {\"openClose\": true, \"change\": 2, \"save\": {}},"
    "  \"hoverProvider\": true,"
    "  \"definitionProvider\": true,"
    "  \"referencesProvider\": true,"
    "  \"documentHighlightProvider\": true,"
    "  \"renameProvider\": {\"prepareProvider\": true},"
    "  \"completionProvider\": {\"triggerCharacters\": [\".\", \":\"]},"
    "  \"signatureHelpProvider\": {\"triggerCharacters\": [\"(\", \",\"]},"
    "  \"codeActionProvider\": {\"codeActionKinds\": [\"quickfix\"]},"
    "  \"documentSymbolProvider\": true,"
    "  \"workspaceSymbolProvider\": true,"
    "  \"documentFormattingProvider\": true,"
    "  \"workspace\": {\"workspaceFolders\": {\"supported\": true, \"changeNotifications\": true}}"
    "}}";

static const char watch_request[] =
    "{\"jsonrpc\": \"2.0\", \"id\": \"watch\", \"method\": \"client/registerCapability\","
    " \"params\": {\"registrations\": [{"
    "  \"id\": \"watch\", \"method\": \"workspace/didChangeWatchedFiles\","
    "  \"registerOptions\": {\"watchers\": ["
    "   {\"globPattern\": \"**/*.{hako,nyash,mir}\"},"
    "   {\"globPattern\": \"**/{hako.toml,nyash.toml," TARGETS_FILE "}\"}"
    "]}}]}}";

static void send_and_free(Server *server, cJSON *message) {
    channel_send(&server->editor, message);
    cJSON_Delete(message);
}

// Changes.

static void stop_workers(Server *server) {
    worker_stop(&server->answering);
    worker_stop(&server->checking);
}

static void note_edit(Server *server, const char *path) {
    stop_workers(server);
    VECTOR_EACH (document, &server->workspace.documents)
        if (report_file((*document)->report, path))
            (*document)->is_checked = false;
}

// Any file may now be another, or be part of another program.
static void note_files_changed(Server *server, const cJSON *parameters) {
    (void)parameters;
    stop_workers(server);
    VECTOR_EACH (document, &server->workspace.documents) {
        (*document)->is_checked = false;
        (*document)->knows_program = false;
    }
}

static Document *document_of(Server *server, const cJSON *parameters) {
    const char *uri = message_string(parameters, "textDocument.uri");
    Arena arena = {0};
    Document *document =
        uri ? workspace_find(&server->workspace, workspace_path(&arena, uri)) : NULL;
    arena_free(&arena);
    VECTOR_EACH (other, &server->workspace.documents) // Its path may have come to lead elsewhere.
        if (uri && string_equal((*other)->uri, uri))
            return *other;
    return document;
}

static void read_version(Document *document, const cJSON *parameters) {
    const cJSON *version = message_get(parameters, "textDocument.version");
    if (cJSON_IsNumber(version))
        document->version = version->valueint;
}

static void close_document(Server *server, const cJSON *parameters) {
    Document *document = document_of(server, parameters);
    if (!document)
        return;
    note_edit(server, document->path);
    report_withdraw(&server->editor, &server->workspace, document);
}

static void open_document(Server *server, const cJSON *parameters) {
    const char *uri = message_string(parameters, "textDocument.uri");
    const char *text = message_string(parameters, "textDocument.text");
    const char *language = message_string(parameters, "textDocument.languageId");
    if (!uri || !text) {
        fputs("mirls: a document was opened without its URI or its text\n", stderr);
        return;
    }
    close_document(server, parameters);
    Document *document =
        workspace_open(&server->workspace, uri, language ? language : "", text_of(text));
    read_version(document, parameters);
    note_edit(server, document->path);
}

static bool apply_change(Workspace *workspace, Document *document, const cJSON *change) {
    const char *text = message_string(change, "text");
    Position start = {0};
    Position end = {.line = UINT32_MAX};
    bool has_range = message_get(change, "range") && !cJSON_IsNull(message_get(change, "range"));
    if (!text || (has_range && (!message_position(change, "range.start", &start) ||
                                !message_position(change, "range.end", &end))))
        return false;
    Arena arena = {0};
    Lines lines = lines_of(&arena, document->text);
    size_t first = lines_offset(&lines, start);
    size_t last = lines_offset(&lines, end);
    arena_free(&arena);
    if (first <= last)
        workspace_edit(workspace, document, first, last, text_of(text));
    return first <= last;
}

static void change_document(Server *server, const cJSON *parameters) {
    Document *document = document_of(server, parameters);
    const cJSON *changes = message_get(parameters, "contentChanges");
    if (!document || !changes)
        return;
    for (const cJSON *change = changes->child; change; change = change->next)
        if (!apply_change(&server->workspace, document, change))
            fprintf(stderr, "mirls: a malformed change to %s is ignored\n", document->uri);
    read_version(document, parameters);
    note_edit(server, document->path);
}

static void visit_folders(Workspace *workspace, const cJSON *folders,
                          void (*visit)(Workspace *workspace, const char *uri)) {
    for (const cJSON *folder = folders ? folders->child : NULL; folder; folder = folder->next)
        if (message_string(folder, "uri"))
            visit(workspace, message_string(folder, "uri"));
}

static void change_folders(Server *server, const cJSON *parameters) {
    Workspace *workspace = &server->workspace;
    visit_folders(workspace, message_get(parameters, "event.removed"), workspace_remove_root);
    visit_folders(workspace, message_get(parameters, "event.added"), workspace_add_root);
    note_files_changed(server, parameters);
}

// The start and the end.

static cJSON *initialise(Server *server, const cJSON *parameters) {
    Workspace *workspace = &server->workspace;
    visit_folders(workspace, message_get(parameters, "workspaceFolders"), workspace_add_root);
    if (workspace->roots.count == 0 && message_string(parameters, "rootUri"))
        workspace_add_root(workspace, message_string(parameters, "rootUri"));
    const cJSON *offered = message_get(parameters, "capabilities");
    server->watches_files =
        message_flag(offered, "workspace.didChangeWatchedFiles.dynamicRegistration");
    server->answerer.nests_symbols =
        message_flag(offered, "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport");
    server->is_initialised = true;
    return cJSON_Parse(capabilities);
}

static void watch_files(Server *server, const cJSON *parameters) {
    (void)parameters;
    if (server->watches_files)
        send_and_free(server, cJSON_Parse(watch_request));
}

static void handle_notification(Server *server, const char *method, const cJSON *parameters) {
    static const struct {
        const char *method;
        void (*handle)(Server *server, const cJSON *parameters);
    } handlers[] = {
        {"initialized", watch_files},
        {"textDocument/didOpen", open_document},
        {"textDocument/didChange", change_document},
        {"textDocument/didSave", note_files_changed},
        {"textDocument/didClose", close_document},
        {"workspace/didChangeWatchedFiles", note_files_changed},
        {"workspace/didChangeWorkspaceFolders", change_folders},
    };
    server->has_exited = string_equal(method, "exit");
    for (size_t i = 0; i < COUNT_OF(handlers) && server->is_initialised; i++)
        if (string_equal(method, handlers[i].method))
            handlers[i].handle(server, parameters);
}

// Requests.

static cJSON *ask_worker(Server *server, const cJSON *request) {
    Worker *worker = &server->answering;
    bool is_fresh = !worker->process;
    cJSON *response = worker_ask(worker, answer_query, &server->answerer, request)
                          ? channel_receive(&worker->channel)
                          : NULL;
    if (response)
        return response;
    const char *reason = worker_stop(worker);
    if (!is_fresh) // It may have been ended from outside while it was idle.
        return ask_worker(server, request);
    Arena arena = {0};
    response = message_error(message_get(request, "id"), ERROR_INTERNAL,
                             string_format(&arena, "the analysis failed (%s)", reason));
    arena_free(&arena);
    return response;
}

static cJSON *handle_request(Server *server, const char *method, const cJSON *request) {
    const cJSON *id = message_get(request, "id");
    bool is_start = string_equal(method, "initialize");
    if (!server->is_initialised)
        return is_start ? message_response(id, initialise(server, message_get(request, "params")))
                        : message_error(id, ERROR_NOT_INITIALISED, "'initialize' must come first");
    if (is_start || server->is_shut_down)
        return message_error(id, ERROR_INVALID_REQUEST, "it is too late for this request");
    if (!string_equal(method, "shutdown"))
        return ask_worker(server, request);
    server->is_shut_down = true;
    stop_workers(server);
    return message_response(id, NULL);
}

static void handle_message(Server *server, const cJSON *message) {
    const char *method = message_string(message, "method");
    const cJSON *id = message_get(message, "id");
    bool has_id = cJSON_IsNumber(id) || cJSON_IsString(id);
    if (!message)
        send_and_free(server, message_error(NULL, ERROR_NOT_JSON, "the message is not JSON"));
    else if (method && has_id)
        send_and_free(server, handle_request(server, method, message));
    else if (method && !id)
        handle_notification(server, method, message_get(message, "params"));
    else if (!message_get(message, "result") && !message_get(message, "error"))
        send_and_free(server, message_error(has_id ? id : NULL, ERROR_INVALID_REQUEST,
                                            "the message is no request"));
}

// Checking.

static cJSON *answer_check(void *context, const cJSON *request) {
    (void)request;
    const Server *server = context;
    return report_make(&server->workspace, server->checked);
}

static void finish_check(Server *server, cJSON *report) {
    if (!report)
        report = report_of_failure(server->checked, worker_stop(&server->checking));
    report_publish(&server->editor, &server->workspace, server->checked, report);
    worker_stop(&server->checking);
}

// The document that changed last goes first.
static void start_check(Server *server) {
    for (size_t i = server->workspace.documents.count; i-- > 0 && !server->checking.process;) {
        server->checked = server->workspace.documents.items[i];
        if (!server->checked->is_checked &&
            !worker_ask(&server->checking, answer_check, server, &(cJSON){.type = cJSON_NULL}))
            finish_check(server, NULL);
    }
}

// A check starts only when the editor has nothing more to say, so a burst of edits costs one.
static void wait_for_input(Server *server) {
    struct pollfd waits[] = {{server->editor.input, POLLIN, 0}, {-1, POLLIN, 0}};
    if (!server->checking.process && !server->is_shut_down && poll(waits, 1, 0) == 0)
        start_check(server);
    if (server->checking.process)
        waits[1].fd = server->checking.channel.input;
    poll(waits, COUNT_OF(waits), -1);
    if (waits[1].revents)
        finish_check(server, channel_receive(&server->checking.channel));
    if (waits[0].revents)
        server->has_exited = !channel_fill(&server->editor);
}

int serve_editor(const char *build_folder) {
    signal(SIGPIPE, SIG_IGN);
    Server server = {.editor = {.input = STDIN_FILENO, .output = STDOUT_FILENO},
                     .workspace.build_folder = build_folder,
                     .answerer.workspace = &server.workspace};
    while (!server.has_exited) {
        cJSON *message = NULL;
        if (channel_take(&server.editor, &message))
            handle_message(&server, message);
        else
            wait_for_input(&server);
        cJSON_Delete(message);
    }
    stop_workers(&server);
    while (server.workspace.documents.count > 0) {
        Document *document = VECTOR_LAST(&server.workspace.documents);
        cJSON_Delete(document->report);
        workspace_close(&server.workspace, document);
    }
    workspace_free(&server.workspace);
    channel_free(&server.editor);
    return server.is_shut_down ? 0 : 1;
}
