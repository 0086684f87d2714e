// Collects what is printed to a stream as text in an arena.
#pragma once

#include "support/text.h"

#include <stdio.h>

// Must stay where it is between the two calls.
typedef struct Capture {
    FILE *stream;
    char *bytes;
    size_t length;
} Capture;

FILE *capture_begin(Capture *capture);

// Closes the stream. NUL follows the text.
Text capture_end(Capture *capture, Arena *arena);
