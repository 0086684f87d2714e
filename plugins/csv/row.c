#include "row.h"

typedef struct Cursor {
    const char *at;
    const char *end;
    Dialect dialect;
    bool is_last;
} Cursor;

static bool is_blank(const Cursor *cursor, char byte) {
    return (byte == ' ' || byte == '\t') && byte != cursor->dialect.delimiter;
}

static const char *after_blanks(const Cursor *cursor) {
    const char *at = cursor->at;
    while (at < cursor->end && is_blank(cursor, *at))
        at++;
    return at;
}

static const char *end_of_cell(const Cursor *cursor) {
    const char *at = cursor->at;
    while (at < cursor->end && *at != cursor->dialect.delimiter && *at != '\n' && *at != '\r')
        at++;
    return at;
}

size_t csv_count_breaks(const char *text, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r'));
    return count;
}

// Starts at the opening quote, and stays there if nothing closes it.
static RowOutcome scan_quoted(Cursor *cursor, Row *row, Cell *cell) {
    const char *start = cursor->at + 1;
    const char *quote = memchr(start, '"', (size_t)(cursor->end - start));
    while (quote && quote + 1 < cursor->end && quote[1] == '"') {
        cell->needs_decoding = true;
        quote = memchr(quote + 2, '"', (size_t)(cursor->end - quote - 2));
    }
    if (!quote)
        return cursor->is_last ? ROW_QUOTE_NOT_CLOSED : ROW_NEEDS_MORE;
    cell->bytes = start;
    cell->length = (size_t)(quote - start);
    size_t breaks = csv_count_breaks(start, cell->length);
    cell->needs_decoding |= breaks > 0;
    row->breaks += breaks;
    row->is_empty = false;
    cursor->at = quote + 1;
    cursor->at = after_blanks(cursor);
    return end_of_cell(cursor) == cursor->at ? ROW_WHOLE : ROW_TEXT_AFTER_QUOTE;
}

static RowOutcome scan_cell(Cursor *cursor, Row *row, Cell *cell) {
    const char *first = after_blanks(cursor);
    if (cursor->dialect.trims)
        cursor->at = first;
    if (first < cursor->end && *first == '"')
        return first == cursor->at ? scan_quoted(cursor, row, cell) : ROW_SPACE_BEFORE_QUOTE;
    cell->bytes = cursor->at;
    cursor->at = end_of_cell(cursor);
    cell->length = (size_t)(cursor->at - cell->bytes);
    row->is_empty &= first == cursor->at;
    while (cursor->dialect.trims && cell->length > 0 &&
           is_blank(cursor, cell->bytes[cell->length - 1]))
        cell->length--;
    return ROW_WHOLE;
}

static RowOutcome scan_line_end(Cursor *cursor) {
    size_t left = (size_t)(cursor->end - cursor->at);
    if (!cursor->is_last && (left == 0 || (left == 1 && *cursor->at == '\r')))
        return ROW_NEEDS_MORE;
    if (left > 0)
        cursor->at += left > 1 && memcmp(cursor->at, "\r\n", 2) == 0 ? 2 : 1;
    return ROW_WHOLE;
}

static RowOutcome scan_cells(Cursor *cursor, Row *row) {
    for (;; cursor->at++) {
        Cell cell = {0};
        RowOutcome outcome = scan_cell(cursor, row, &cell);
        if (outcome != ROW_WHOLE)
            return outcome;
        buffer_append(&row->cells, &cell, sizeof(cell));
        if (cursor->at == cursor->end || *cursor->at != cursor->dialect.delimiter)
            return scan_line_end(cursor);
    }
}

RowOutcome csv_scan_row(Row *row, Dialect dialect, const char *text, size_t length, bool is_last) {
    Cursor cursor = {text, text + length, dialect, is_last};
    row->cells.length = 0;
    row->breaks = 0;
    row->is_empty = true;
    RowOutcome outcome = scan_cells(&cursor, row);
    row->length = (size_t)(cursor.at - text);
    return outcome;
}

void csv_decode_cell(const Cell *cell, Buffer *text) {
    if (!buffer_reserve(text, cell->length))
        return;
    for (size_t i = 0; i < cell->length; i++) {
        char byte = cell->bytes[i];
        // A closing quote follows every such cell, so the next byte can be read.
        if (byte == '"' || (byte == '\r' && cell->bytes[i + 1] == '\n'))
            i++;
        text->bytes[text->length++] = byte == '\r' ? '\n' : byte;
    }
}
