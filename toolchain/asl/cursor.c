#include "asl/cursor.h"

#include "asl/problem.h"

#include <ctype.h>
#include <string.h>

Cursor cursor_new(Session *session, const Source *source) {
    const char *bytes = source->text.bytes;
    return (Cursor){session, bytes, bytes + source->text.length, {source, 1, 1}};
}

void cursor_advance(Cursor *cursor) {
    if (cursor->next == cursor->end)
        return;
    bool ends_line = *cursor->next++ == '\n';
    cursor->location.line += ends_line;
    cursor->location.column = ends_line ? 1 : cursor->location.column + 1;
}

bool cursor_accept(Cursor *cursor, const char *text) {
    if (strncmp(cursor->next, text, strlen(text)) != 0)
        return false;
    for (; *text != '\0'; text++)
        cursor_advance(cursor);
    return true;
}

void cursor_skip(Cursor *cursor, const char *set) {
    for (size_t count = strspn(cursor->next, set); count > 0; count--)
        cursor_advance(cursor);
}

void cursor_skip_line(Cursor *cursor) {
    for (size_t count = strcspn(cursor->next, "\r\n"); count > 0; count--)
        cursor_advance(cursor);
}

int64_t cursor_number(Cursor *cursor, const char *what) {
    Location start = cursor->location;
    if (!isdigit((unsigned char)*cursor->next))
        fail_at(cursor->session, start, "expected %s", what);
    int64_t number = 0;
    for (; isdigit((unsigned char)*cursor->next); cursor_advance(cursor)) {
        number = (number * 10) + (*cursor->next - '0');
        if (number > ASL_LARGEST_NUMBER)
            fail_at(cursor->session, start, "a number may be at most %d", ASL_LARGEST_NUMBER);
    }
    bool has_fraction =
        (*cursor->next == '.' || *cursor->next == ',') && isdigit((unsigned char)cursor->next[1]);
    if (has_fraction || isalpha((unsigned char)*cursor->next))
        fail_at(cursor->session, start, "expected %s, as a whole number in digits alone", what);
    return number;
}
