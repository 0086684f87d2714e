// The benchmark driver. Each mode builds what it needs, runs the contestants in turn so that a
// change in the machine's speed touches them alike, checks their output, and prints Markdown.
#pragma once

#include "runner/engine.h"
#include "runner/scratch.h"

typedef struct Bench {
    Session *session;
    Arena *arena;
    const char *tools;   // The folder of mirc and mirvm.
    const char *sources; // The folder of the programs.
    const char *extension;
    const char *scratch;
    Words engines; // The first is what the others are held against.
    Words programs;
    unsigned repetitions;
    bool uses_cpu_time;
} Bench;

typedef struct Contestant {
    Command command;
    Text expected;       // Its bytes are NULL if the output does not matter.
    double seconds;      // The least of all runs.
    long peak_kilobytes; // Likewise.
} Contestant;

// A command from words that end in NULL.
#define COMMAND(bench, ...) command_of(bench, (const char *[]){__VA_ARGS__, NULL})
Command command_of(Bench *bench, const char *const *words);

const char *tool_path(Bench *bench, const char *name);
const char *scratch_path(Bench *bench, const char *name);

// Fails unless the command succeeds.
Outcome run_checked(Bench *bench, Command command);
void race(Bench *bench, Contestant *contestants, size_t count, unsigned repetitions);
// Fails unless both commands print the same.
void check_agreement(Bench *bench, Command first, Command second);

// Whether --only names the program, or was not given.
bool is_chosen(const Bench *bench, const char *program);
// Builds it, if the engine needs that, and gives the command that runs it.
Command prepare_program(Bench *bench, const char *program, const char *engine);
// Writes out NAME.in with `count` copies of its repeated parts, and gives the result's path.
const char *expand_template(Bench *bench, const char *name, unsigned count);

// The names of those in the folder, in order.
Words list_programs(Bench *bench, const char *extension);

void measure_programs(Bench *bench);
void measure_build_growth(Bench *bench);
void measure_running_growth(Bench *bench);
void measure_hello(Bench *bench);
void measure_raising(Bench *bench);
void measure_plugin_calls(Bench *bench);
void measure_compile_time(Bench *bench);
void measure_large_program(Bench *bench);
void measure_editor_delay(Bench *bench);
void measure_editor_memory(Bench *bench);
