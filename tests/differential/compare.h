// Holds one program's behaviour on other routes against its behaviour on the VM.
//
// A route is an engine of runner/engine.h; or a round trip (text, phi, json or json-phi), after
// which the VM runs what mirc wrote; or both, as in phi+O2.
#pragma once

#include "runner/engine.h"

typedef enum Reference {
    REFERENCE_ENDED,
    REFERENCE_RAISED,   // It ended with an uncaught error.
    REFERENCE_TOO_LONG, // These three leave nothing to compare with.
    REFERENCE_REJECTED,
    REFERENCE_CRASHED,
    REFERENCE_KIND_COUNT
} Reference;

Reference run_reference(Session *session, const Job *job, Outcome *outcome);

typedef struct Difference {
    const char *description; // NULL if there is none.
    int kind;                // Equal for faults that look alike, so that shrinking keeps to one.
} Difference;

Difference run_route(Session *session, const Job *job, const char *route, Outcome reference);
