// A program's tests, and the entry point that runs them in place of `main`.
#pragma once

#include "mir/program.h"

// When a program runs its tests.
typedef enum MirTesting {
    MIR_TESTS_NEVER,
    MIR_TESTS_WITHOUT_MAIN,
    MIR_TESTS_ALWAYS,
} MirTesting;

typedef VECTOR(MirFunction *) MirTests;

// Whether a function or method of this name is a test, if it takes no arguments.
bool mir_names_test(const char *name);

// The functions, and the methods of static boxes, that are tests. The program must be resolved.
MirTests mir_find_tests(const MirProgram *program);

// If `testing` calls for it, makes `program->main` a function that runs the tests that its
// arguments name, or else all. A test fails by raising an error or by returning false.
void mir_settle_tests(MirProgram *program, MirTesting testing);
