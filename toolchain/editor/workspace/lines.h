// Converts between the three ways to name a place in a text: an offset in bytes, the compiler's
// line and column, and an editor's Position. A place beyond a line or the text means its end.
#pragma once

#include "support/graph.h"
#include "support/text.h"

// Both count from 0. A character is a UTF-16 code unit, and a line may also end in CR alone.
typedef struct Position {
    uint32_t line;
    uint32_t character;
} Position;

typedef struct Lines {
    Text text;
    Indices starts;          // Of an editor's lines.
    Indices compiler_starts; // Of those that follow a line feed.
    bool follows_mark;       // In the editor a byte order mark comes first, as a character.
} Lines;

Lines lines_of(Arena *arena, Text text);

Position lines_position(const Lines *lines, size_t offset);
size_t lines_offset(const Lines *lines, Position position);
size_t lines_offset_of_column(const Lines *lines, uint32_t line, uint32_t column);

size_t line_start(Text text, size_t offset);
// Before the line break.
size_t line_end(Text text, size_t offset);
