// An allocation and scheduling problem: operations that take time, dependences between them, units
// that they occupy while they run, and values that occupy the slots of a store. Time is counted in
// whole steps from 0. Everything is named by its index, in order of addition.
//
// A pipelined instruction is an operation of duration 1 whose dependences carry its latency.
#pragma once

#include "support/session.h"

// Solving relies on these; the readers refuse what exceeds them.
enum {
    ASL_MOST_OPERATIONS = 10000,
    ASL_LARGEST_NUMBER = 1000000000
};

#define ASL_NONE SIZE_MAX

typedef int64_t AslTime;

typedef enum AslResourceKind {
    ASL_UNIT,
    ASL_STORE,        // A value leaves its slot when its last reader ends.
    ASL_REUSING_STORE // It leaves when its last reader starts, whose result may take the slot.
} AslResourceKind;

typedef struct AslResource {
    const char *name;
    AslResourceKind kind;
    int64_t capacity; // For a store, its slots, which are interchangeable.
    Location location;
} AslResource;

typedef struct AslUse {
    size_t unit;
    int64_t amount;
} AslUse;

typedef struct AslOperation {
    const char *name;
    AslTime duration;
    VECTOR(AslUse) uses; // Held from start to end. No unit appears twice.
    Location location;
} AslOperation;

// start(after) >= start(before) + latency. A negative latency limits how long `before` may wait.
typedef struct AslDependence {
    size_t before;
    size_t after;
    AslTime latency;
    Location location;
} AslDependence;

// Takes one slot from its producer's start, at least until its producer's end. Values never spill.
typedef struct AslValue {
    const char *name;
    size_t store;
    size_t producer; // ASL_NONE for an input, which is there from the beginning.
    VECTOR(size_t) readers;
    bool is_output; // It never leaves its slot.
    Location location;
} AslValue;

// Begin with `AslProblem problem = {.arena = arena}`. Names are not copied, and need not differ.
typedef struct AslProblem {
    Arena *arena;
    VECTOR(AslResource) resources;
    VECTOR(AslOperation) operations;
    VECTOR(AslDependence) dependences;
    VECTOR(AslValue) values;
} AslProblem;

size_t asl_add_resource(AslProblem *problem, const char *name, AslResourceKind kind,
                        int64_t capacity);
size_t asl_add_operation(AslProblem *problem, const char *name, AslTime duration);
size_t asl_add_value(AslProblem *problem, const char *name, size_t store, size_t producer);
void asl_add_dependence(AslProblem *problem, size_t before, size_t after, AslTime latency);

// Uses of one unit by one operation add up.
void asl_add_use(AslProblem *problem, size_t operation, size_t unit, int64_t amount);

// Also makes the reader wait for the producer's end. A longer latency is a dependence of its own.
void asl_add_reader(AslProblem *problem, size_t value, size_t reader);

// "unit" or "store", for messages.
const char *asl_resource_noun(const AslResource *resource);
