// The table of programs: time and peak memory on each engine, as ratios to the first.
#include "bench/bench.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct Twin {
    const char *engine;
    const char *title;
    const char *extension;
    const char *interpreter;
} Twin;

static const Twin twins[] = {
    {"c", "gcc -O2", ".c", NULL},
    {"luajit", "LuaJIT", ".lua", "luajit"},
    {"lua", "Lua 5.4", ".lua", "lua5.4"},
    {"node", "Node", ".js", "node"},
};

static const Twin *twin_of(const char *engine) {
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        if (string_equal(engine, twins[i].engine))
            return &twins[i];
    return NULL;
}

static const char *title_of(Bench *bench, const char *engine) {
    if (twin_of(engine))
        return twin_of(engine)->title;
    return string_format(bench->arena, "Mir14 %s%s", engine[0] == 'O' ? "-" : "", engine);
}

Words list_programs(Bench *bench, const char *extension) {
    struct dirent **entries = NULL;
    int count = scandir(bench->sources, &entries, NULL, alphasort);
    if (count < 0)
        fail_at(bench->session, (Location){0}, "cannot list '%s': %s", bench->sources,
                strerror(errno));
    Words names = {0};
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const char *dot = strrchr(name, '.');
        if (dot && string_equal(dot, extension))
            VECTOR_PUSH(bench->arena, &names,
                        string_copy(bench->arena, name, (size_t)(dot - name)));
        free(entries[i]);
    }
    free((void *)entries);
    if (names.count == 0)
        fail_usage(bench->session, "'%s' has no %s file", bench->sources, extension);
    return names;
}

static const char *source_path(Bench *bench, const char *program, const char *extension) {
    return string_format(bench->arena, "%s/%s%s", bench->sources, program, extension);
}

Command prepare_program(Bench *bench, const char *program, const char *engine) {
    const Twin *twin = twin_of(engine);
    const char *source = source_path(bench, program, twin ? twin->extension : bench->extension);
    const char *binary = scratch_path(bench, engine);
    if (twin && twin->interpreter)
        return COMMAND(bench, twin->interpreter, source);
    if (twin) {
        run_checked(bench, COMMAND(bench, "gcc", "-O2", source, "-o", binary, "-lm"));
        return COMMAND(bench, binary);
    }
    Outcome build;
    Job job = {.tools = bench->tools, .source = source};
    Command command = engine_prepare(bench->session, engine, &job, binary, &build);
    if (build.status != 0)
        fail_at(bench->session, (Location){0}, "cannot build '%s':\n%s", source,
                build.errors.bytes);
    return command;
}

static Text expected_output(Bench *bench, const char *program) {
    static const char ending[] = "exit 0\n";
    const Source *file =
        session_read(bench->session, source_path(bench, program, ".expected"), (Location){0});
    size_t length = file->text.length - strlen(ending);
    if (file->text.length < strlen(ending) || !string_equal(file->text.bytes + length, ending))
        fail_at(bench->session, (Location){file, 0, 0}, "the last line must be 'exit 0'");
    return (Text){file->text.bytes, length};
}

static void print_heading(Bench *bench) {
    printf("| Program");
    for (size_t column = 0; column < 2; column++) {
        for (size_t i = 0; i < bench->engines.count; i++) {
            static const char *const measures[][2] = {{"seconds", "time"}, {"MB", "memory"}};
            printf(" | %s, %s", title_of(bench, bench->engines.items[i]), measures[column][i > 0]);
        }
    }
    printf(" |\n|---|");
    for (size_t i = 0; i < 2 * bench->engines.count; i++)
        printf("--:|");
    putchar('\n');
}

// `figures` has each engine's seconds, then each one's megabytes.
static void print_row(Bench *bench, const char *title, const double *figures) {
    size_t count = bench->engines.count;
    printf("| %s", title);
    for (size_t i = 0; i < 2 * count; i++) {
        if (i % count == 0)
            printf(" | %.2f", figures[i]);
        else
            printf(" | %.2f×", figures[i] / figures[i - (i % count)]);
    }
    printf(" |\n");
}

void measure_programs(Bench *bench) {
    Words programs =
        bench->programs.count > 0 ? bench->programs : list_programs(bench, bench->extension);
    size_t count = bench->engines.count;
    Contestant *contestants = ARENA_ARRAY(bench->arena, Contestant, count);
    double *figures = ARENA_ARRAY(bench->arena, double, 2 * count);
    double *mean_logarithms = ARENA_ARRAY(bench->arena, double, 2 * count);
    print_heading(bench);
    VECTOR_EACH (program, &programs) {
        for (size_t i = 0; i < count; i++)
            contestants[i] =
                (Contestant){.command = prepare_program(bench, *program, bench->engines.items[i]),
                             .expected = expected_output(bench, *program)};
        race(bench, contestants, count, bench->repetitions);
        for (size_t i = 0; i < count; i++) {
            figures[i] = contestants[i].seconds;
            figures[count + i] = (double)contestants[i].peak_kilobytes / 1024;
        }
        print_row(bench, *program, figures);
        for (size_t i = 0; i < 2 * count; i++)
            mean_logarithms[i] += log(figures[i]) / (double)programs.count;
    }
    for (size_t i = 0; i < 2 * count; i++)
        figures[i] = exp(mean_logarithms[i]);
    print_row(bench, "**Geometric mean**", figures);
}
