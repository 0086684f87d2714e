// A place in a source that knows its line and column, for the two readers.
#pragma once

#include "support/session.h"

typedef struct Cursor {
    Session *session;
    const char *next;
    const char *end;
    Location location;
} Cursor;

Cursor cursor_new(Session *session, const Source *source);

// Does nothing at the end.
void cursor_advance(Cursor *cursor);

// Skips `text` if it comes next.
bool cursor_accept(Cursor *cursor, const char *text);

// Skips any of the characters in `set`.
void cursor_skip(Cursor *cursor, const char *set);

// Stops before the line break.
void cursor_skip_line(Cursor *cursor);

// Reads a whole number up to ASL_LARGEST_NUMBER, or fails saying that `what` was expected.
int64_t cursor_number(Cursor *cursor, const char *what);
