#include "support/output.h"

#include "support/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static _Noreturn void fail_to_write(Session *session, const char *path) {
    if (string_equal(path, "-"))
        fail_at(session, (Location){0}, "cannot write to standard output: %s", strerror(errno));
    fail_at(session, (Location){0}, "cannot write '%s': %s", path, strerror(errno));
}

static bool same_file(const struct stat *left, const struct stat *right) {
    return left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

static void refuse_input(Session *session, const char *path, const struct stat *existing) {
    VECTOR_EACH (source, &session->sources) {
        struct stat input;
        if (stat((*source)->path, &input) == 0 && same_file(&input, existing))
            fail_at(session, (Location){0}, "the output '%s' would overwrite the input '%s'", path,
                    (*source)->path);
    }
}

static void abandon(void *resource) {
    Output *output = resource;
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
}

// The temporary file is beside its destination, because only there is renaming atomic.
static FILE *open_temporary(Session *session, Output *output, mode_t mode) {
    char resolved[PATH_MAX];
    const char *destination = realpath(output->path, resolved) ? resolved : output->path;
    output->destination = string_copy(session->arena, destination, strlen(destination));
    int folder_length = (int)(basename(destination) - destination);
    int descriptor = -1;
    for (unsigned attempt = 0; descriptor < 0; attempt++) {
        output->temporary = string_format(session->arena, "%.*s.mir14-%d-%u", folder_length,
                                          destination, (int)getpid(), attempt);
        descriptor = open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor < 0 && errno != EEXIST)
            return NULL;
    }
    temporary_register(session, output->temporary);
    return fdopen(descriptor, "wb");
}

static FILE *open_stream(Session *session, Output *output, mode_t mode) {
    struct stat existing;
    if (string_equal(output->path, "-"))
        return stdout;
    if (stat(output->path, &existing) != 0)
        return errno == ENOENT ? open_temporary(session, output, mode) : NULL;
    if (!S_ISREG(existing.st_mode))
        return fopen(output->path, "wbe");
    refuse_input(session, output->path, &existing);
    struct stat standard;
    if (fstat(STDOUT_FILENO, &standard) == 0 && same_file(&standard, &existing))
        return stdout; // As /dev/stdout is, when it has been redirected to a file.
    return open_temporary(session, output, mode);
}

static Output *open_with_mode(Session *session, const char *path, mode_t mode) {
    Output *output = ARENA_NEW(session->arena, Output);
    output->path = path;
    output->stream = open_stream(session, output, mode);
    if (!output->stream)
        fail_to_write(session, path);
    session_defer(session, abandon, output);
    return output;
}

Output *output_open(Session *session, const char *path) {
    return open_with_mode(session, path, 0666);
}

Output *output_open_executable(Session *session, const char *path) {
    return open_with_mode(session, path, 0777);
}

void output_commit(Session *session, Output *output) {
    FILE *stream = output->stream;
    if (fflush(stream) != 0 || ferror(stream))
        fail_to_write(session, output->path);
    output->stream = NULL;
    if (stream != stdout && fclose(stream) != 0)
        fail_to_write(session, output->path);
    if (output->temporary && rename(output->temporary, output->destination) != 0)
        fail_to_write(session, output->path);
}

void output_append_file(Session *session, Output *output, const char *path) {
    FILE *input = fopen(path, "rbe");
    if (!input)
        fail_at(session, (Location){0}, "cannot read '%s': %s", path, strerror(errno));
    char buffer[BUFSIZ];
    while (!feof(input) && !ferror(input))
        fwrite(buffer, 1, fread(buffer, 1, sizeof buffer, input), output->stream);
    int error = ferror(input) ? errno : 0;
    fclose(input);
    if (error != 0)
        fail_at(session, (Location){0}, "cannot read '%s': %s", path, strerror(error));
}

void output_protect(Session *session, const char *input) {
    Source *source = ARENA_NEW(session->arena, Source);
    source->path = input;
    VECTOR_PUSH(session->arena, &session->sources, source);
}

const char *scratch_folder_within(Session *session, const char *parent) {
    char resolved[PATH_MAX];
    char *folder = realpath(parent, resolved)
                       ? mkdtemp(string_format(session->arena, "%s/mir14-XXXXXX", resolved))
                       : NULL;
    if (!folder)
        fail_at(session, (Location){0}, "cannot make a folder in '%s': %s", parent,
                strerror(errno));
    temporary_register(session, folder);
    return folder;
}

const char *scratch_folder(Session *session) {
    const char *parent = getenv("TMPDIR");
    return scratch_folder_within(session, parent && *parent ? parent : P_tmpdir);
}
