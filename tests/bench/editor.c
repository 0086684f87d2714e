// How soon mirls gives fresh diagnostics, beside clangd, and whether its memory grows with edits.
#include "bench/bench.h"
#include "editor/protocol/channel.h"
#include "editor/protocol/messages.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PROGRAM_LINES = 10000,
    TIMED_EDITS = 21,
    LASTING_EDITS = 10000,
    EDITS_PER_HOVER = 10
};

typedef struct Client {
    Bench *bench;
    pid_t server;
    Channel channel;
    const char *uri;
    uint32_t line_count;
    int version;
} Client;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// A message with the id 0 is a notification.
static void send_message(Client *client, int id, const char *method, cJSON *parameters) {
    cJSON *message = message_notification(method, parameters);
    if (id != 0)
        cJSON_AddNumberToObject(message, "id", id);
    channel_send(&client->channel, message);
    cJSON_Delete(message);
}

static cJSON *receive(Client *client) {
    cJSON *message = channel_receive(&client->channel);
    if (!message)
        fail_at(client->bench->session, (Location){0}, "the language server has ended");
    return message;
}

static void ask(Client *client, const char *method, const char *parameters) {
    send_message(client, 1, method, cJSON_Parse(parameters));
    for (bool is_answered = false; !is_answered;) {
        cJSON *message = receive(client);
        is_answered = !message_get(message, "method");
        cJSON_Delete(message);
    }
}

// Waits for those of the latest version, which must have an error exactly if one is expected.
static void await_diagnostics(Client *client, bool expects_error) {
    for (bool is_fresh = false; !is_fresh;) {
        cJSON *message = receive(client);
        const cJSON *version = message_get(message, "params.version");
        is_fresh = version && version->valueint == client->version;
        const cJSON *list = message_get(message, "params.diagnostics");
        bool has_error = false;
        for (const cJSON *item = list ? list->child : NULL; item; item = item->next)
            has_error |= message_get(item, "severity")->valueint == 1;
        cJSON_Delete(message);
        if (is_fresh && has_error != expects_error)
            fail_at(client->bench->session, (Location){0}, "wrong diagnostics for %s", client->uri);
    }
}

static Client start_server(Bench *bench, const char *program) {
    int requests[2];
    int answers[2];
    if (pipe2(requests, O_CLOEXEC) != 0 || pipe2(answers, O_CLOEXEC) != 0)
        fail_at(bench->session, (Location){0}, "cannot make a pipe");
    Client client = {bench, .channel = {.input = answers[0], .output = requests[1]}};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, requests[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, answers[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int error = posix_spawn(&client.server, program, &actions, NULL,
                            (char *[]){(char *)program, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(requests[0]);
    close(answers[1]);
    if (error != 0)
        fail_at(bench->session, (Location){0}, "cannot run %s: %s", program, strerror(error));
    ask(&client, "initialize", "{\"capabilities\": {}}");
    send_message(&client, 0, "initialized", cJSON_CreateObject());
    return client;
}

// Gives the processor time that the server and its children have taken.
static double stop_server(Client *client) {
    ask(client, "shutdown", "null");
    send_message(client, 0, "exit", NULL);
    close(client->channel.output);
    struct rusage usage;
    wait4(client->server, NULL, 0, &usage);
    close(client->channel.input);
    channel_free(&client->channel);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static uint32_t count_lines(Bench *bench, const char *path) {
    Outcome counted = run_checked(bench, COMMAND(bench, "wc", "-l", path));
    return (uint32_t)strtoul(counted.output.bytes, NULL, 10);
}

static void open_document(Client *client, const char *path, const char *language) {
    client->uri = uri_of_path(client->bench->arena, path);
    client->line_count = count_lines(client->bench, path);
    cJSON *parameters = cJSON_CreateObject();
    cJSON *document = cJSON_AddObjectToObject(parameters, "textDocument");
    cJSON_AddStringToObject(document, "uri", client->uri);
    cJSON_AddStringToObject(document, "languageId", language);
    cJSON_AddNumberToObject(document, "version", client->version);
    cJSON_AddStringToObject(document, "text",
                            session_read(client->bench->session, path, (Location){0})->text.bytes);
    send_message(client, 0, "textDocument/didOpen", parameters);
    await_diagnostics(client, false);
}

// Replaces the line after the program. "wantDiagnostics" keeps clangd from waiting for more edits.
static void edit(Client *client, const char *line, bool is_wrong) {
    const char *change = string_format(
        client->bench->arena,
        "{\"textDocument\": {\"uri\": \"%s\", \"version\": %d}, \"wantDiagnostics\": true,"
        " \"contentChanges\": [{\"text\": \"%s\\n\", \"range\": {"
        "  \"start\": {\"line\": %u, \"character\": 0}, \"end\": {\"line\": %u, \"character\": "
        "0}}}]}",
        client->uri, client->version + 1, line, client->line_count,
        client->line_count + (client->version > 0));
    client->version++;
    send_message(client, 0, "textDocument/didChange", cJSON_Parse(change));
    await_diagnostics(client, is_wrong);
}

// Every other version has an error.
static void edit_function(Client *client, const char *keyword, const char *ending) {
    bool is_wrong = client->version % 2 == 1;
    edit(client,
         string_format(client->bench->arena, "%s added%d() { return %s%s }", keyword,
                       client->version, is_wrong ? "unknown" : "1", ending),
         is_wrong);
}

static const char *program_of_size(Bench *bench, const char *template) {
    uint32_t fixed = count_lines(bench, expand_template(bench, template, 0));
    uint32_t each = count_lines(bench, expand_template(bench, template, 1)) - fixed;
    return expand_template(bench, template, (PROGRAM_LINES - fixed + each - 1) / each);
}

static int compare_seconds(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static void print_times(Client *client, const char *name, double opening, double *edits) {
    qsort(edits, TIMED_EDITS, sizeof *edits, compare_seconds);
    printf("| %s | %u | %.0f ms | %.0f ms | %.0f ms |\n", name, client->line_count, opening * 1e3,
           edits[TIMED_EDITS / 2] * 1e3, stop_server(client) * 1e3 / (TIMED_EDITS + 1));
}

void measure_editor_delay(Bench *bench) {
    const struct {
        const char *name;
        const char *server;
        const char *path;
        const char *language;
        const char *keyword;
        const char *ending;
    } sides[] = {
        {"clangd", CLANGD, program_of_size(bench, "large/mixed.c"), "c", "int", ";"},
        {"mirls", tool_path(bench, "mirls"), program_of_size(bench, "large/mixed.hako"), "nyash",
         "function", ""},
    };
    Client clients[COUNT_OF(sides)];
    double opening[COUNT_OF(sides)];
    double edits[COUNT_OF(sides)][TIMED_EDITS];
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        clients[i] = start_server(bench, sides[i].server);
        double start = seconds_now();
        open_document(&clients[i], sides[i].path, sides[i].language);
        opening[i] = seconds_now() - start;
    }
    for (size_t round = 0; round < TIMED_EDITS; round++)
        for (size_t i = 0; i < COUNT_OF(sides); i++) {
            double start = seconds_now();
            edit_function(&clients[i], sides[i].keyword, sides[i].ending);
            edits[i][round] = seconds_now() - start;
        }
    printf("| Server | Lines | After opening | After an edit, median | Processor time, mean |\n"
           "|---|--:|--:|--:|--:|\n");
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        print_times(&clients[i], sides[i].name, opening[i], edits[i]);
}

static long resident_kilobytes(Client *client) {
    const char *path = string_format(client->bench->arena, "/proc/%d/status", client->server);
    const char *status = session_read(client->bench->session, path, (Location){0})->text.bytes;
    return strtol(strstr(status, "VmRSS:") + strlen("VmRSS:"), NULL, 10);
}

// The workers end with each edit, so only the server itself could grow.
void measure_editor_memory(Bench *bench) {
    Client client = start_server(bench, tool_path(bench, "mirls"));
    open_document(&client, expand_template(bench, "large/mixed.hako", 1), "nyash");
    const char *hover = string_format(
        bench->arena,
        "{\"textDocument\": {\"uri\": \"%s\"}, \"position\": {\"line\": 0, \"character\": 5}}",
        client.uri);
    printf("| Edits | Resident memory of mirls |\n|--:|--:|\n");
    for (int next = 10; client.version < LASTING_EDITS;) {
        edit_function(&client, "function", "");
        if (client.version % EDITS_PER_HOVER == 0)
            ask(&client, "textDocument/hover", hover);
        if (client.version == next) {
            printf("| %d | %ld KB |\n", next, resident_kilobytes(&client));
            next *= 10;
        }
    }
    stop_server(&client);
}
