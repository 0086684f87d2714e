// Build time and memory for a mixed program of 50,000 lines with 500 classes, beside its C twin.
#include "bench/bench.h"

enum {
    CLASS_COUNT = 500
};

// What the checker adds to a build is what `-w` takes from `--check`.
static void measure_warnings(Bench *bench, const char *source) {
    const char *mirc = tool_path(bench, "mirc");
    Contestant checks[] = {{.command = COMMAND(bench, mirc, "--check", source)},
                           {.command = COMMAND(bench, mirc, "--check", "-w", source)}};
    race(bench, checks, COUNT_OF(checks), bench->repetitions);
    printf("\nOf each build, the warnings take %.2f s.\n", checks[0].seconds - checks[1].seconds);
}

void measure_large_program(Bench *bench) {
    static const char *const levels[] = {"-O0", "-O2"};
    const char *c = expand_template(bench, "large/mixed.c", CLASS_COUNT);
    const char *nyash = expand_template(bench, "large/mixed.hako", CLASS_COUNT);
    const char *from_c = scratch_path(bench, "from_c");
    const char *from_nyash = scratch_path(bench, "from_nyash");
    printf("| 500 classes | clang | mirc | Ratio |\n|---|--:|--:|--:|\n");
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        Contestant builds[] = {{.command = COMMAND(bench, CLANG, levels[i], c, "-o", from_c)},
                               {.command = COMMAND(bench, tool_path(bench, "mirc"), levels[i],
                                                   nyash, "-o", from_nyash)}};
        race(bench, builds, COUNT_OF(builds), bench->repetitions);
        check_agreement(bench, COMMAND(bench, from_c), COMMAND(bench, from_nyash));
        printf("| `%s` | %.2f s, %ld MB | %.2f s, %ld MB | %.2f× |\n", levels[i], builds[0].seconds,
               builds[0].peak_kilobytes / 1024, builds[1].seconds, builds[1].peak_kilobytes / 1024,
               builds[1].seconds / builds[0].seconds);
    }
    measure_warnings(bench, nyash);
}
