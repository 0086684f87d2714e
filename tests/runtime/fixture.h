// A small program described by hand, as an engine would describe one, and a way to run tests in it.
#pragma once

#include "runtime/memory/heap.h"
#include "runtime/values/values.h"

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
void check(bool holds, const char *condition, const char *file, int line);

// A user box with a field of each counted storage.
typedef struct Pair {
    Object header;
    uint64_t first; // STORAGE_REFERENCE
    uint64_t second;
    uint8_t second_tag;
} Pair;

enum {
    CLASS_PAIR = CLASS_FIRST_OF_PROGRAM,
    CLASS_ACYCLIC_PAIR,
    CLASS_LARGE_PAIR,
    CLASS_STATIC_PAIR,
    LARGE_PAIR_SIZE = 1024,
};

extern const Program fixture_program;

// Zeroed, and for the caller to free.
Runtime *runtime_new(void);
// Runs a test in an instance of its own, which must end without an error or a leak.
void run_test(void (*test)(Runtime *));

// These consume the values.
Value pair_of_class(Runtime *runtime, uint64_t class_id, Value first, Value second);
Value pair_new(Runtime *runtime, Value first, Value second);
void pair_set_second(Value pair, Value second);
// Leaves a pair that holds itself and `content`, and that nothing else holds.
void abandon_in_cycle(Runtime *runtime, Value content);

// The same sequence on every run.
uint64_t random_word(void);
uint64_t random_below(uint64_t limit);

// Whether the string has exactly this text. Consumes it.
bool text_is(Runtime *runtime, StringWord string, const char *text);
