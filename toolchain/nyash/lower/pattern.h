// The patterns of a `match` as a graph of single steps, which tries the arms in turn and is no
// larger than they are. Patterns that look at the same part of the subject share a Place, and those
// that ask the same of it share a Test. That lets match.c leave out the steps that repeat.
#pragma once

#include "nyash/lower/builder.h"

typedef struct Test Test;

typedef enum PlaceKind {
    PLACE_SUBJECT,
    PLACE_FIELD,     // One that its box is known to store.
    PLACE_ANY_FIELD, // Reading it may run a getter, or fail.
    PLACE_LENGTH,
    PLACE_ELEMENT,
    PLACE_REST, // The elements from an index on.
    PLACE_HAS_KEY,
    PLACE_ENTRY,
} PlaceKind;

// The subject, or a value that is read from another place.
typedef struct Place {
    PlaceKind kind;
    const struct Place *parent;
    MirOperand key;   // A field's name, an index or a map's key.
    MirOperand value; // For a part, null until it has a register.
    // What is known on the path that match.c is emitting.
    bool is_read;
    const Test *passed; // The latest that has a family.
} Place;

typedef enum TestKind {
    TEST_TYPE,
    TEST_ONE_OF,
    TEST_EQUALS,
    TEST_AT_LEAST,
    TEST_TRUE,
} TestKind;

// No value passes two different tests of one family.
typedef enum TestFamily {
    FAMILY_NONE,
    FAMILY_EXACT_TYPES,
    FAMILY_INTEGERS,
    FAMILY_STRINGS,
} TestFamily;

typedef enum Outcome {
    OUTCOME_UNKNOWN,
    OUTCOME_PASSES,
    OUTCOME_FAILS,
} Outcome;

struct Test {
    TestKind kind;
    TestFamily family;
    Place *place;
    union {
        MirType type;
        Boxes boxes;
        MirOperand operand;
    };
    Outcome outcome; // On the path that match.c is emitting.
};

typedef struct Binding {
    Location location;
    MirRegister reg;
    const Place *place;
    bool reads; // The pattern does not test the place, so no step has read it.
} Binding;

typedef enum StepKind {
    STEP_READ,
    STEP_TEST,
    STEP_BIND,
    STEP_END, // An arm's pattern has matched, or every arm has failed.
} StepKind;

typedef struct Step {
    StepKind kind;
    Location location;
    Place *place;             // Of a read.
    Test *test;               // Of a test.
    VECTOR(Binding) bindings; // Of a bind or an end.
    struct Step *next;
    struct Step *otherwise; // Where a test that fails goes.
    bool starts_afresh;     // A getter may have changed what earlier steps found.
    // For match.c.
    MirBlock *shared;            // Where paths come that bring no knowledge along.
    VECTOR(MirBlock *) arrivals; // Of an end with bindings, one for each path.
} Step;

typedef struct ArmVariable {
    const Variable *variable;
    MirRegister reg;
} ArmVariable;

typedef struct ArmSteps {
    VECTOR(Step *) steps; // Each before those that lead to it, so the arm's end is the first.
    Step *start;
    Step *otherwise;               // The next arm's start.
    VECTOR(ArmVariable) variables; // In the order in which they are written.
} ArmSteps;

typedef struct MatchSteps {
    ArmSteps *arms;
    Step *no_arm;
    size_t step_count;
} MatchSteps;

// Emits nothing, but makes a register for each variable of a pattern.
MatchSteps ny_match_steps(FunctionBuilder *builder, const Node *match, MirOperand subject);
