// Output that keeps the lines of different threads apart. An instance holds the start of a line
// back until it has the rest, and then writes the whole under one lock.
#pragma once

#include "runtime/values/text.h"

#include <stdio.h>

typedef struct PartialLine {
    char *bytes; // From malloc(), as they may have to be written after the heap has run out.
    size_t length;
    size_t capacity;
} PartialLine;

typedef struct Lines {
    PartialLine output;
    PartialLine error;
} Lines;

// As mir14_stream_write(). Text after the last line end is held back if `may_hold`.
bool mir14_lines_write(Runtime *runtime, Lines *lines, FILE *stream, StringView text,
                       bool ends_line, bool may_hold);
// Writes what is held back. Gives false if standard output fails.
bool mir14_lines_release(Runtime *runtime, Lines *lines);
