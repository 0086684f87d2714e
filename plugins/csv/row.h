// Finds the cells of one row of RFC 4180, without changing or copying the text. A line ends with
// LF, CRLF or CR.
#pragma once

#include "../common/buffer.h"

typedef struct Dialect {
    char delimiter;
    bool trims; // Spaces and tabs around a cell are not part of it.
} Dialect;

typedef struct Cell {
    const char *bytes; // Without the quotes around it.
    size_t length;
    bool needs_decoding; // It holds a doubled quote or a CR.
} Cell;

typedef enum RowOutcome {
    ROW_WHOLE,
    ROW_NEEDS_MORE,
    ROW_QUOTE_NOT_CLOSED,
    ROW_TEXT_AFTER_QUOTE,
    ROW_SPACE_BEFORE_QUOTE
} RowOutcome;

typedef struct Row {
    Buffer cells;  // An array of Cell.
    size_t length; // With its line end; or up to the fault.
    size_t breaks; // The line breaks inside quotes, in that length.
    bool is_empty; // It has only delimiters and spaces.
} Row;

static inline size_t row_width(const Row *row) {
    return row->cells.length / sizeof(Cell);
}

static inline const Cell *row_cell(const Row *row, size_t index) {
    return (const Cell *)(const void *)row->cells.bytes + index;
}

// `is_last` says that no text follows this.
RowOutcome csv_scan_row(Row *row, Dialect dialect, const char *text, size_t length, bool is_last);

// Appends a cell's text, with each doubled quote made single and each line break an LF.
void csv_decode_cell(const Cell *cell, Buffer *text);

// The number of line breaks in a text.
size_t csv_count_breaks(const char *text, size_t length);
