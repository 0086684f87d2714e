// A place in a source that knows its line and column. The scanners of MIR, Nyash, LIR, TMD and ASL
// all move one, and differ only in what makes a token. A cursor may be copied to look ahead.
#pragma once

#include "support/session.h"

// `next` may be moved directly within a line. Only the functions below may pass a line feed.
typedef struct Cursor {
    Session *session;
    const Source *source;
    const char *next;
    const char *end; // A NUL is there, so looking at `next` is always safe.
    const char *line_start;
    uint32_t line;
} Cursor;

Cursor cursor_new(Session *session, const Source *source);

// The location of a byte on the cursor's line.
static inline Location cursor_locate(const Cursor *cursor, const char *at) {
    return (Location){cursor->source, cursor->line, (uint32_t)(at - cursor->line_start) + 1};
}

static inline Location cursor_location(const Cursor *cursor) {
    return cursor_locate(cursor, cursor->next);
}

static inline bool cursor_at_end(const Cursor *cursor) {
    return cursor->next == cursor->end;
}

static inline bool cursor_sees(const Cursor *cursor, const char *text) {
    return strncmp(cursor->next, text, strlen(text)) == 0;
}

// Passes one byte and gives it. At the end it stays, and gives NUL.
char cursor_advance(Cursor *cursor);

// Passes `text` if it comes next.
bool cursor_accept(Cursor *cursor, const char *text);

// Passes any of the bytes in `set`.
void cursor_skip(Cursor *cursor, const char *set);

// Stops before the line break.
void cursor_skip_line(Cursor *cursor);

// Passes `\xNN` if it comes next, and stores the byte that it stands for.
bool cursor_accept_byte_escape(Cursor *cursor, char *byte);

// For a language whose lines matter: fails if one ends in CR alone, since a file of such lines
// would otherwise read as one line.
void cursor_refuse_bare_returns(const Cursor *cursor);
