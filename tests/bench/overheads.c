// Fixed costs: starting a program, raising an error, and crossing into a plugin.
#include "bench/bench.h"

#include <libgen.h>
#include <sys/stat.h>

enum {
    STARTS_PER_REPETITION = 200,
    RAISED_ERRORS = 10000000,
};

static const char *source_path(Bench *bench, const char *name) {
    return path_join(bench->arena, BENCH_FOLDER "/overheads", name);
}

static double stripped_kilobytes(Bench *bench, const char *binary) {
    run_checked(bench, COMMAND(bench, "strip", binary));
    struct stat status = {0};
    stat(binary, &status);
    return (double)status.st_size / 1024;
}

void measure_hello(Bench *bench) {
    const char *binaries[] = {scratch_path(bench, "hello-c"), scratch_path(bench, "hello-mir")};
    run_checked(bench,
                COMMAND(bench, "gcc", "-O2", source_path(bench, "hello.c"), "-o", binaries[0]));
    run_checked(bench, COMMAND(bench, tool_path(bench, "mirc"), source_path(bench, "hello.hako"),
                               "-o", binaries[1]));
    Contestant contestants[2];
    double sizes[2];
    for (size_t i = 0; i < 2; i++) {
        sizes[i] = stripped_kilobytes(bench, binaries[i]);
        contestants[i] = (Contestant){.command = COMMAND(bench, binaries[i]),
                                      .expected = text_of("Hello, world\n")};
    }
    race(bench, contestants, 2, bench->repetitions * STARTS_PER_REPETITION);
    printf("| Hello world | gcc -O2 | Mir14 -O2 | Ratio |\n|---|--:|--:|--:|\n");
    printf("| Start to exit, µs | %.0f | %.0f | %.2f× |\n", contestants[0].seconds * 1e6,
           contestants[1].seconds * 1e6, contestants[1].seconds / contestants[0].seconds);
    printf("| Stripped size, KB | %.0f | %.0f | %.2f× |\n", sizes[0], sizes[1],
           sizes[1] / sizes[0]);
}

void measure_raising(Bench *bench) {
    const char *binary = scratch_path(bench, "raising");
    run_checked(bench, COMMAND(bench, tool_path(bench, "mirc"), source_path(bench, "raising.hako"),
                               "-o", binary));
    const char *count = string_format(bench->arena, "%d", RAISED_ERRORS);
    Contestant contestant = {.command = COMMAND(bench, binary, count),
                             .expected = text_of(string_format(bench->arena, "%s\n", count))};
    race(bench, &contestant, 1, bench->repetitions);
    printf("Raising an error and catching it three calls above: %.1f ns\n",
           contestant.seconds * 1e9 / RAISED_ERRORS);
}

// Each program adds 1 to a counter so many times, and prints the total.
void measure_plugin_calls(Bench *bench) {
    static const struct {
        const char *title;
        const char *source;
        const char *way_in_c;
        bool is_module;
        int count;
    } rows[] = {
        {"Known receiver, `STATIC`, against a pointer within the executable", "known.hako",
         "pointer", false, 300000000},
        {"Known receiver, `MODULE`, against a pointer into a shared library", "known.hako",
         "pointer", true, 300000000},
        {"By name, against a bare `ffi_call`", "by_name.hako", "ffi", true, 10000000},
    };
    const char *twin = scratch_path(bench, "calls-c");
    const char *binary = scratch_path(bench, "calls-mir");
    const char *library = scratch_path(bench, "calls.so");
    run_checked(bench, COMMAND(bench, "gcc", "-O2", "-shared", "-fPIC",
                               source_path(bench, "calls.c"), "-o", library, "-lffi"));
    run_checked(bench,
                COMMAND(bench, "gcc", "-O2", source_path(bench, "calls.c"), "-o", twin, "-lffi"));
    printf("| Plugin call | C, ns | Mir14 -O2, ns | Ratio |\n|---|--:|--:|--:|\n");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *plugin = rows[i].is_module ? TALLY_PLUGIN : TALLY_ARCHIVE;
        const char *folder = dirname(string_format(bench->arena, "%s", plugin));
        run_checked(bench, COMMAND(bench, tool_path(bench, "mirc"),
                                   source_path(bench, rows[i].source), "-L", folder, "-o", binary));
        const char *count = string_format(bench->arena, "%d", rows[i].count);
        Text total = text_of(string_format(bench->arena, "%s\n", count));
        Contestant contestants[] = {
            {.command = rows[i].is_module ? COMMAND(bench, twin, count, rows[i].way_in_c, library)
                                          : COMMAND(bench, twin, count, rows[i].way_in_c),
             .expected = total},
            {.command = COMMAND(bench, binary, count, TALLY_PLUGIN), .expected = total},
        };
        race(bench, contestants, 2, bench->repetitions);
        printf("| %s | %.1f | %.1f | %.2f× |\n", rows[i].title,
               contestants[0].seconds * 1e9 / rows[i].count,
               contestants[1].seconds * 1e9 / rows[i].count,
               contestants[1].seconds / contestants[0].seconds);
    }
}
