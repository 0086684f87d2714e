#include "runner/engine.h"

#include "runner/scratch.h"

#include <string.h>

bool engine_is_cross(const char *engine) {
    return strstr(engine, "-linux-") != NULL;
}

Command job_command(Arena *arena, const Job *job, const char *tool) {
    Command command = {.folder = job->folder};
    words_add(arena, &command.words, path_join(arena, job->tools, tool), NULL);
    words_add_all(arena, &command.words, job->flags);
    words_add(arena, &command.words, job->source, NULL);
    return command;
}

// Adds the engine's flags to `compile`, and its emulator to `run`.
static void choose_target(Session *session, const char *engine, Words *compile, Words *run) {
    Arena *arena = session->arena;
    if (strncmp(engine, "tmd", strlen("tmd")) == 0) {
        words_add(arena, compile, "--backend=tmd", NULL);
        engine = engine[strlen("tmd")] == '-' ? engine + strlen("tmd-") : "O2";
    }
    if (engine_is_cross(engine)) {
        words_add(arena, compile, string_format(arena, "--target=%s", engine), "--static", NULL);
        words_add(arena, run, string_format(arena, "qemu-%.*s", (int)strcspn(engine, "-"), engine),
                  NULL);
    } else if (string_equal(engine, "sanitized")) {
        words_add(arena, compile, "--sanitize=address", NULL);
    } else if (string_equal(engine, "debug")) {
        words_add(arena, compile, "-g", "-O0", NULL);
    } else if (engine[0] == 'O') {
        words_add(arena, compile, string_format(arena, "-%s", engine), NULL);
    } else {
        fail_usage(session, "unknown engine '%s'", engine);
    }
}

Command engine_prepare(Session *session, const char *engine, const Job *job, const char *binary,
                       Outcome *build) {
    Arena *arena = session->arena;
    Command run = {.folder = job->folder};
    *build = (Outcome){0};
    if (string_equal(engine, "vm")) {
        run = job_command(arena, job, "mirvm");
        words_add(arena, &run.words, "--", NULL);
    } else if (string_equal(engine, "json")) {
        Job written = *job;
        written.source = string_format(arena, "%s.json", binary);
        Command write = job_command(arena, job, "mirc");
        words_add(arena, &write.words, "--emit=json", "-o", written.source, NULL);
        *build = command_run(session, write);
        run = job_command(arena, &written, "mirvm");
        words_add(arena, &run.words, "--", NULL);
    } else if (string_equal(engine, "jit")) {
        run = job_command(arena, job, "mirc");
        words_add(arena, &run.words, "--run", "--", NULL);
    } else {
        Command compile = job_command(arena, job, "mirc");
        choose_target(session, engine, &compile.words, &run.words);
        words_add(arena, &compile.words, "-o", binary, NULL);
        words_add(arena, &run.words, binary, NULL);
        *build = command_run(session, compile);
    }
    words_add_all(arena, &run.words, job->arguments);
    run.input = job->input;
    run.cpu_seconds = job->cpu_seconds;
    return run;
}

Outcome engine_run(Session *session, const char *engine, const Job *job) {
    Outcome build;
    Command run = engine_prepare(session, engine, job, "./built-program", &build);
    return build.status != 0 ? build : command_run(session, run);
}
