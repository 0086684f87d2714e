#include "support/process.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void command_add(Session *session, Command *command, const char *argument) {
    VECTOR_PUSH(session->arena, &command->arguments, argument);
}

static bool needs_quotes(const char *word) {
    for (const char *next = word; *next; next++) {
        if (!isalnum((unsigned char)*next) && !strchr("%+,-./:=@_", *next))
            return true;
    }
    return *word == '\0';
}

static void print_quoted(const char *word, FILE *stream) {
    fputc('\'', stream);
    for (; *word; word++) {
        if (*word == '\'')
            fputs("'\\'", stream);
        fputc(*word, stream);
    }
    fputc('\'', stream);
}

void command_print(const Command *command, FILE *stream) {
    for (size_t i = 0; i < command->arguments.count; i++) {
        const char *word = command->arguments.items[i];
        if (needs_quotes(word))
            print_quoted(word, stream);
        else
            fputs(word, stream);
        fputc(i + 1 < command->arguments.count ? ' ' : '\n', stream);
    }
}

static void redirect(posix_spawn_file_actions_t *actions, const Command *command) {
    const int writing = O_WRONLY | O_CREAT | O_TRUNC;
    if (command->input)
        posix_spawn_file_actions_addopen(actions, STDIN_FILENO, command->input, O_RDONLY, 0);
    if (command->output)
        posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, command->output, writing, 0666);
    if (command->errors && command->errors == command->output)
        posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
    else if (command->errors)
        posix_spawn_file_actions_addopen(actions, STDERR_FILENO, command->errors, writing, 0666);
    if (command->folder)
        posix_spawn_file_actions_addchdir_np(actions, command->folder);
}

pid_t process_start(Session *session, const Command *command) {
    char **arguments = ARENA_ARRAY(session->arena, char *, command->arguments.count + 1);
    for (size_t i = 0; i < command->arguments.count; i++)
        arguments[i] = (char *)command->arguments.items[i];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, command);
    fflush(NULL);
    pid_t process;
    int error = posix_spawnp(&process, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        fail_at(session, (Location){0}, "cannot run '%s': %s", arguments[0], strerror(error));
    return process;
}

int process_wait(Session *session, pid_t process) {
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(process, &status, 0)) < 0)
        fail_at(session, (Location){0}, "cannot wait for a program: %s", strerror(errno));
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

int process_run(Session *session, const Command *command) {
    return process_wait(session, process_start(session, command));
}

const char *process_find(Session *session, const char *name) {
    if (strchr(name, '/'))
        return access(name, X_OK) == 0 ? name : NULL;
    const char *folders = getenv("PATH");
    for (const char *next = folders ? folders : "/bin:/usr/bin"; *next;) {
        int length = (int)strcspn(next, ":");
        const char *path = string_format(session->arena, "%.*s/%s", length, next, name);
        if (length > 0 && access(path, X_OK) == 0)
            return path;
        next += length + (next[length] == ':');
    }
    return NULL;
}
