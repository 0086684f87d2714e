// Tells a comma, a semicolon and a tab apart as the delimiter of a text.
#pragma once

#include "row.h"

// Gives the one that splits the sample best, or 0 if two are equally good. `row` is scratch space.
char csv_find_delimiter(Row *row, const char *sample, size_t length, bool is_last);
