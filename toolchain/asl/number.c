#include "asl/number.h"

#include "asl/problem.h"

#include <ctype.h>

int64_t asl_read_number(Cursor *cursor, const char *what) {
    Location start = cursor_location(cursor);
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
