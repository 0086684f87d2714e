#include "support/cursor.h"

#include <ctype.h>
#include <stdlib.h>

Cursor cursor_new(Session *session, const Source *source) {
    const char *start = source->text.bytes;
    return (Cursor){session, source, start, start + source->text.length, start, 1};
}

char cursor_advance(Cursor *cursor) {
    if (cursor_at_end(cursor))
        return '\0';
    char byte = *cursor->next++;
    if (byte == '\n') {
        cursor->line++;
        cursor->line_start = cursor->next;
    }
    return byte;
}

static void advance_by(Cursor *cursor, size_t count) {
    for (; count > 0; count--)
        cursor_advance(cursor);
}

bool cursor_accept(Cursor *cursor, const char *text) {
    bool is_next = cursor_sees(cursor, text);
    if (is_next)
        advance_by(cursor, strlen(text));
    return is_next;
}

void cursor_skip(Cursor *cursor, const char *set) {
    advance_by(cursor, strspn(cursor->next, set));
}

void cursor_skip_line(Cursor *cursor) {
    cursor->next += strcspn(cursor->next, "\r\n");
}

bool cursor_accept_byte_escape(Cursor *cursor, char *byte) {
    const char *escape = cursor->next;
    if (!cursor_sees(cursor, "\\x") || !isxdigit((unsigned char)escape[2]) ||
        !isxdigit((unsigned char)escape[3]))
        return false;
    *byte = (char)strtoul((char[]){escape[2], escape[3], '\0'}, NULL, 16);
    cursor->next += 4;
    return true;
}

void cursor_refuse_bare_returns(const Cursor *cursor) {
    const char *text = cursor->source->text.bytes;
    for (const char *found = strchr(text, '\r'); found; found = strchr(found + 1, '\r'))
        if (found[1] != '\n' && found[1] != '\0')
            fail_at(cursor->session, source_locate(cursor->source, (size_t)(found - text)),
                    "lines must end in LF or CRLF, not in CR alone");
}
