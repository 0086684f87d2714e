#include "runner/command.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    DEFAULT_CPU_SECONDS = 120,
    LONGEST_WAIT_SECONDS = 900,
    LARGEST_FILE = 1 << 28,
    STREAM_COUNT = 3,
    EXIT_NOT_STARTED = 127
};

void words_add(Arena *arena, Words *words, ...) {
    va_list arguments;
    va_start(arguments, words);
    for (const char *word; (word = va_arg(arguments, const char *));)
        VECTOR_PUSH(arena, words, word);
    va_end(arguments);
}

void words_add_all(Arena *arena, Words *words, Words more) {
    VECTOR_EACH (word, &more)
        VECTOR_PUSH(arena, words, *word);
}

Words words_split(Arena *arena, const char *text, const char *separators) {
    Words words = {0};
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        VECTOR_PUSH(arena, &words, string_copy(arena, text, length));
        text += length;
    }
    return words;
}

Text lines_join(Arena *arena, Words lines) {
    size_t length = 0;
    VECTOR_EACH (line, &lines)
        length += strlen(*line) + 1;
    char *bytes = ARENA_ARRAY(arena, char, length + 1);
    char *end = bytes;
    VECTOR_EACH (line, &lines)
        end = stpcpy(stpcpy(end, *line), "\n");
    return (Text){bytes, length};
}

static int open_stream(Session *session, Text content) {
    int stream = memfd_create("stream", MFD_CLOEXEC);
    if (stream < 0 || pwrite(stream, content.bytes, content.length, 0) != (ssize_t)content.length)
        fail_at(session, (Location){0}, "cannot make a stream: %s", strerror(errno));
    return stream;
}

static Text close_stream(Session *session, int stream) {
    off_t length = lseek(stream, 0, SEEK_END);
    char *bytes = ARENA_ARRAY(session->arena, char, (size_t)length + 1);
    if (pread(stream, bytes, (size_t)length, 0) != length)
        fail_at(session, (Location){0}, "cannot read a stream: %s", strerror(errno));
    close(stream);
    return (Text){bytes, (size_t)length};
}

static _Noreturn void become(Command command, char *const *words, const int *streams) {
    for (int i = 0; i < STREAM_COUNT; i++)
        dup2(streams[i], i);
    rlim_t seconds = command.cpu_seconds > 0 ? command.cpu_seconds : DEFAULT_CPU_SECONDS;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGEST_FILE, LARGEST_FILE});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    alarm(LONGEST_WAIT_SECONDS);
    if (!command.folder || chdir(command.folder) == 0)
        execvp(words[0], words);
    perror(words[0]);
    _exit(EXIT_NOT_STARTED);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + ((double)time.tv_nsec / 1e9);
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + ((double)time.tv_usec / 1e6);
}

Outcome command_run(Session *session, Command command) {
    char **words = ARENA_ARRAY(session->arena, char *, command.words.count + 1);
    for (size_t i = 0; i < command.words.count; i++)
        words[i] = (char *)command.words.items[i];
    int streams[STREAM_COUNT];
    for (int i = 0; i < STREAM_COUNT; i++)
        streams[i] = open_stream(session, i == STDIN_FILENO ? command.input : text_of(""));

    double start = now();
    pid_t child = fork();
    if (child == 0)
        become(command, words, streams);
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
        fail_at(session, (Location){0}, "cannot run '%s': %s", words[0], strerror(errno));

    Outcome outcome = {.seconds = now() - start, .peak_kilobytes = usage.ru_maxrss};
    outcome.cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    outcome.output = close_stream(session, streams[STDOUT_FILENO]);
    outcome.errors = close_stream(session, streams[STDERR_FILENO]);
    close(streams[STDIN_FILENO]);
    return outcome;
}

const char *outcome_ending(Arena *arena, Outcome outcome) {
    if (outcome.status < 0)
        return string_format(arena, "killed by %s", strsignal(-outcome.status));
    return string_format(arena, "exit %d", outcome.status);
}

bool outcome_is_unsound(Outcome outcome) {
    return strstr(outcome.errors.bytes, "Sanitizer") ||
           strstr(outcome.errors.bytes, ": runtime error: ");
}

Text take_line(Text *rest) {
    const char *newline = rest->length > 0 ? memchr(rest->bytes, '\n', rest->length) : NULL;
    Text line = {rest->bytes, newline ? (size_t)(newline - rest->bytes) : rest->length};
    size_t taken = line.length + (newline != NULL);
    *rest = (Text){rest->bytes + taken, rest->length - taken};
    return line;
}

static const char *show_line(Arena *arena, Text rest) {
    if (rest.length == 0)
        return "the end of the output";
    size_t available = rest.length;
    Text line = take_line(&rest);
    return string_format(arena, "'%.*s'%s", (int)line.length, line.bytes,
                         line.length == available ? " without a newline" : "");
}

const char *first_difference(Arena *arena, Text wanted, Text got) {
    if (text_equal(wanted, got))
        return NULL;
    size_t start = 0;
    size_t line = 1;
    for (size_t i = 0; i < wanted.length && i < got.length && wanted.bytes[i] == got.bytes[i]; i++)
        if (got.bytes[i] == '\n') {
            start = i + 1;
            line++;
        }
    return string_format(arena, "line %zu is %s, not %s", line,
                         show_line(arena, (Text){got.bytes + start, got.length - start}),
                         show_line(arena, (Text){wanted.bytes + start, wanted.length - start}));
}
