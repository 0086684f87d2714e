#include "delimiter.h"

typedef enum Fit {
    SPLITS_NOTHING,
    SPLITS_LATER_ROWS,
    SPLITS_FIRST_ROW,
    SPLITS_ALL_ALIKE,
    SPLITS_ALL_CLEANLY // Alike, and leaves no quote in a cell that is not quoted.
} Fit;

static bool has_stray_quote(const Row *row) {
    for (size_t i = 0; i < row_width(row); i++) {
        const Cell *cell = row_cell(row, i);
        if (!cell->needs_decoding && memchr(cell->bytes, '"', cell->length))
            return true;
    }
    return false;
}

static Fit fit_of(char delimiter, Row *row, const char *sample, size_t length, bool is_last) {
    Dialect dialect = {delimiter, .trims = true};
    size_t first_width = 0;
    bool is_regular = true;
    bool is_clean = true;
    bool splits = false;
    for (size_t done = 0; done < length; done += row->length) {
        RowOutcome outcome = csv_scan_row(row, dialect, sample + done, length - done, is_last);
        bool is_whole = outcome == ROW_WHOLE;
        if (outcome == ROW_NEEDS_MORE && first_width > 0)
            break;
        if (is_whole && row->is_empty)
            continue;
        // A row that stops inside a cell has one more than it lists.
        size_t width = row_width(row) + !is_whole;
        first_width = first_width > 0 ? first_width : width;
        splits |= row_width(row) > (outcome == ROW_WHOLE || outcome == ROW_NEEDS_MORE);
        is_regular &= is_whole && width == first_width;
        is_clean &= !has_stray_quote(row);
        if (!is_whole)
            break;
    }
    if (!splits)
        return SPLITS_NOTHING;
    if (first_width == 1)
        return SPLITS_LATER_ROWS;
    if (!is_regular)
        return SPLITS_FIRST_ROW;
    return is_clean ? SPLITS_ALL_CLEANLY : SPLITS_ALL_ALIKE;
}

char csv_find_delimiter(Row *row, const char *sample, size_t length, bool is_last) {
    char best = ',';
    Fit best_fit = SPLITS_NOTHING;
    for (const char *candidate = ",;\t"; *candidate; candidate++) {
        Fit fit = fit_of(*candidate, row, sample, length, is_last);
        if (fit > best_fit) {
            best = *candidate;
            best_fit = fit;
        } else if (fit == best_fit && fit != SPLITS_NOTHING) {
            best = 0;
        }
    }
    return best;
}
