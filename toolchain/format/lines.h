// The formatter's output while it is made. Comments at the ends of lines are aligned last.
#pragma once

#include "support/text.h"
#include "support/vector.h"

typedef struct Line {
    uint32_t level;    // Of indentation.
    VECTOR(char) code; // A string or a block comment in it may hold line breaks of its own.
    Text comment;      // A line comment that follows the code.
} Line;

typedef VECTOR(Line) Lines;

void line_append(Arena *arena, Line *line, Text text);

// NUL follows the text.
Text lines_join(Arena *arena, Lines lines, const char *line_end);
