// The numbers of both forms of a problem.
#pragma once

#include "support/cursor.h"

// Reads a whole number up to ASL_LARGEST_NUMBER, or fails saying that `what` was expected.
int64_t asl_read_number(Cursor *cursor, const char *what);
