// How costs grow with ten times the size: of building the templates in growth/, and of running the
// loops in running/. A cost that is linear grows about ten times, and a quadratic one a hundred.
#include "bench/bench.h"

#include <sys/stat.h>

enum {
    GROWTH = 10,
    USUAL_ROUNDS = 100000
};

static const struct {
    const char *name;
    unsigned usual_size;
} shapes[] = {{"tree", 50},    {"owners", 50},   {"handlers", 50}, {"records", 500},
              {"words", 2000}, {"arms", 500},    {"lineage", 25},  {"watched", 50},
              {"returns", 50}, {"literals", 50}, {"loops", 120}};

typedef struct Cost {
    double seconds;
    double megabytes;
    double binary_kilobytes;
} Cost;

static Cost build_cost(Bench *bench, const char *shape, unsigned size, const char *engine) {
    const char *source =
        expand_template(bench, string_format(bench->arena, "growth/%s.hako", shape), size);
    const char *binary = scratch_path(bench, "program");
    Contestant build = {.command = COMMAND(bench, tool_path(bench, "mirc"),
                                           string_format(bench->arena, "-%s", engine), source, "-o",
                                           binary)};
    race(bench, &build, 1, bench->repetitions);
    check_agreement(bench, COMMAND(bench, tool_path(bench, "mirvm"), source),
                    COMMAND(bench, binary));
    struct stat status;
    if (stat(binary, &status) != 0)
        fail_at(bench->session, (Location){0}, "mirc made no program of '%s'", source);
    return (Cost){build.seconds, (double)build.peak_kilobytes / 1024,
                  (double)status.st_size / 1024};
}

void measure_build_growth(Bench *bench) {
    printf("| Shape | Level | Seconds | Growth | MB | Growth | Binary, KB | Growth |\n"
           "|---|---|--:|--:|--:|--:|--:|--:|\n");
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        if (!is_chosen(bench, shapes[i].name))
            continue;
        unsigned size = shapes[i].usual_size;
        VECTOR_EACH (engine, &bench->engines) {
            Cost usual = build_cost(bench, shapes[i].name, size, *engine);
            Cost large = build_cost(bench, shapes[i].name, GROWTH * size, *engine);
            printf("| %u %s | `-%s` | %.2f | %.1f× | %.0f | %.1f× | %.0f | %.1f× |\n",
                   GROWTH * size, shapes[i].name, *engine, large.seconds,
                   large.seconds / usual.seconds, large.megabytes,
                   large.megabytes / usual.megabytes, large.binary_kilobytes,
                   large.binary_kilobytes / usual.binary_kilobytes);
        }
    }
}

static Contestant with_rounds(Bench *bench, Command command, unsigned rounds) {
    Contestant contestant = {0};
    words_add_all(bench->arena, &contestant.command.words, command.words);
    words_add(bench->arena, &contestant.command.words, string_format(bench->arena, "%u", rounds),
              NULL);
    return contestant;
}

void measure_running_growth(Bench *bench) {
    printf("| A million rounds | Engine | Seconds | Growth |\n|---|---|--:|--:|\n");
    Words programs = list_programs(bench, bench->extension);
    VECTOR_EACH (program, &programs) {
        if (!is_chosen(bench, *program))
            continue;
        VECTOR_EACH (engine, &bench->engines) {
            Command command = prepare_program(bench, *program, *engine);
            Contestant runs[] = {with_rounds(bench, command, USUAL_ROUNDS),
                                 with_rounds(bench, command, GROWTH * USUAL_ROUNDS)};
            race(bench, runs, COUNT_OF(runs), bench->repetitions);
            printf("| %s | %s | %.3f | %.1f× |\n", *program, *engine, runs[1].seconds,
                   runs[1].seconds / runs[0].seconds);
        }
    }
}
