// Build time and memory for a mixed program of 50,000 lines with 500 classes, beside its C twin.
// Each is the template large/common followed by a copy of large/unit for each class. In a template,
// @0 is the copy's number and @1 to @3 are constants of its own. A line that starts with @calls is
// repeated for each copy.
#include "bench/bench.h"

enum {
    CLASS_COUNT = 500
};

static void expand(FILE *stream, Text text, unsigned copy) {
    const unsigned numbers[] = {copy, 3 + (copy % 17), 101 + copy, 2 + (copy % 29)};
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] == '@')
            fprintf(stream, "%u", numbers[text.bytes[++i] - '0']);
        else
            fputc(text.bytes[i], stream);
    }
}

static void expand_for_each_copy(FILE *stream, Text text) {
    for (unsigned copy = 0; copy < CLASS_COUNT; copy++)
        expand(stream, text, copy);
}

static Text read_template(Bench *bench, const char *name, const char *extension) {
    const char *path =
        string_format(bench->arena, "%s/large/%s%s.in", BENCH_FOLDER, name, extension);
    return session_read(bench->session, path, (Location){0})->text;
}

static const char *generate(Bench *bench, const char *extension) {
    static const char marker[] = "@calls";
    const char *path = string_format(bench->arena, "%s/large%s", bench->scratch, extension);
    Output *output = output_open(bench->session, path);
    for (const char *line = read_template(bench, "common", extension).bytes; *line;) {
        size_t length = strcspn(line, "\n") + 1;
        if (strncmp(line, marker, strlen(marker)) == 0)
            expand_for_each_copy(output->stream,
                                 (Text){line + strlen(marker), length - strlen(marker)});
        else
            fwrite(line, 1, length, output->stream);
        line += length;
    }
    expand_for_each_copy(output->stream, read_template(bench, "unit", extension));
    output_commit(bench->session, output);
    return path;
}

void measure_large_program(Bench *bench) {
    static const char *const levels[] = {"-O0", "-O2"};
    const char *c = generate(bench, ".c");
    const char *nyash = generate(bench, ".hako");
    const char *from_c = scratch_path(bench, "from_c");
    const char *from_nyash = scratch_path(bench, "from_nyash");
    printf("| 500 classes | clang | mirc | Ratio |\n|---|--:|--:|--:|\n");
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        Contestant builds[] = {{.command = COMMAND(bench, CLANG, levels[i], c, "-o", from_c)},
                               {.command = COMMAND(bench, tool_path(bench, "mirc"), levels[i],
                                                   nyash, "-o", from_nyash)}};
        race(bench, builds, COUNT_OF(builds), bench->repetitions);
        Contestant check = {.command = COMMAND(bench, from_nyash),
                            .expected = run_checked(bench, COMMAND(bench, from_c)).output};
        race(bench, &check, 1, 1);
        printf("| `%s` | %.2f s, %ld MB | %.2f s, %ld MB | %.2f× |\n", levels[i], builds[0].seconds,
               builds[0].peak_kilobytes / 1024, builds[1].seconds, builds[1].peak_kilobytes / 1024,
               builds[1].seconds / builds[0].seconds);
    }
}
