#include "support/process.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FEED_SIZE = 1024 * 1024
};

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

// The tool's environment, with LC_ALL=C.
static char **untranslated_environment(Arena *arena) {
    VECTOR(char *) variables = {0};
    VECTOR_PUSH(arena, &variables, "LC_ALL=C");
    for (char **variable = environ; *variable; variable++) {
        if (strncmp(*variable, "LC_ALL=", strlen("LC_ALL=")) != 0)
            VECTOR_PUSH(arena, &variables, *variable);
    }
    VECTOR_PUSH(arena, &variables, NULL);
    return variables.items;
}

// Gives 0 or an errno value.
static int spawn(Session *session, const Command *command, int input, pid_t *process) {
    char **arguments = ARENA_ARRAY(session->arena, char *, command->arguments.count + 1);
    for (size_t i = 0; i < command->arguments.count; i++)
        arguments[i] = (char *)command->arguments.items[i];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (input >= 0)
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    redirect(&actions, command);
    fflush(NULL);
    // Where the tool's parent left SIGCHLD ignored, the program's status would be discarded.
    signal(SIGCHLD, SIG_DFL);
    char **environment = command->is_parsed ? untranslated_environment(session->arena) : environ;
    int error = posix_spawnp(process, arguments[0], &actions, NULL, arguments, environment);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static _Noreturn void fail_to_run(Session *session, const Command *command, int error) {
    fail_at(session, (Location){0}, "cannot run '%s': %s", command->arguments.items[0],
            strerror(error));
}

pid_t process_start(Session *session, const Command *command) {
    pid_t process;
    int error = spawn(session, command, -1, &process);
    if (error != 0)
        fail_to_run(session, command, error);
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

static bool close_feed(Feed *feed) {
    bool is_whole = !ferror(feed->stream);
    is_whole &= fclose(feed->stream) == 0;
    feed->stream = NULL;
    sigaction(SIGPIPE, &feed->on_broken_pipe, NULL);
    return is_whole;
}

static void abandon_feed(void *resource) {
    Feed *feed = resource;
    if (!feed->stream)
        return;
    close_feed(feed);
    TEMP_FAILURE_RETRY(waitpid(feed->process, NULL, 0));
}

Feed *feed_start(Session *session, const Command *command) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        fail_to_run(session, command, errno);
    // The roomier the pipe, the less the two wait for each other. Any size works.
    fcntl(ends[1], F_SETPIPE_SZ, FEED_SIZE);
    Feed *feed = ARENA_NEW(session->arena, Feed);
    feed->program = command->arguments.items[0];
    feed->stream = fdopen(ends[1], "wb");
    if (!feed->stream)
        out_of_memory();
    int error = spawn(session, command, ends[0], &feed->process);
    close(ends[0]);
    if (error != 0) {
        fclose(feed->stream);
        fail_to_run(session, command, error);
    }
    // A program that stops reading explains itself by its status.
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = SIG_IGN}, &feed->on_broken_pipe);
    session_defer(session, abandon_feed, feed);
    return feed;
}

int feed_finish(Session *session, Feed *feed) {
    bool is_whole = close_feed(feed);
    int status = process_wait(session, feed->process);
    if (status == 0 && !is_whole)
        fail_at(session, (Location){0}, "'%s' ended before it had read its input", feed->program);
    return status;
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
