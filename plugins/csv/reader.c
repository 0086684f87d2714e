// The CsvScanner box: turns the rows of a source into arrays, and their faults into messages.
#include "../common/c_locale.h"
#include "../common/descriptors.h"
#include "../common/utf8.h"
#include "csv_plugin.h"
#include "delimiter.h"
#include "source.h"

#include <inttypes.h>

enum {
    LONGEST_ROW = 64 * 1024 * 1024
};

struct csv_CsvScanner {
    Source source;
    Dialect dialect;
    bool keeps_empty;
    bool allows_ragged;
    bool is_ready; // It has been started, and not closed.
    Row row;
    Buffer decoded;
    int64_t row_line;
    int64_t lines_passed;
    int64_t first_line; // Of the first row that is not empty.
    size_t first_width;
    char name[];
};

static mir14_status fail_to_read(mir14_context *context, const char *name) {
    if (errno == ECANCELED)
        return MIR14_ERROR;
    return mir14_fail(context, "IOError", "cannot read '%s': %s", name, describe_errno(errno));
}

// `offset` counts from the start of the row that is being read.
static mir14_status fail_at(mir14_context *context, const csv_CsvScanner *self, size_t offset,
                            const char *cause) {
    int64_t breaks = (int64_t)csv_count_breaks(source_start(&self->source), offset);
    return mir14_fail(context, "ValueError", "%s, line %" PRId64 ": %s", self->name,
                      self->lines_passed + 1 + breaks, cause);
}

mir14_status csv_CsvScanner_birth(mir14_context *context, mir14_string path, mir14_bytes text,
                                  csv_CsvScanner **result) {
    const char *name = text.data ? "the text" : "standard input";
    name = path.chars ? path.chars : name;
    int descriptor = -1;
    if (!text.data) {
        descriptor = path.chars ? open_path(path.chars, O_RDONLY)
                                : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        if (descriptor < 0)
            return fail_to_read(context, name);
    }
    Source source = {.context = context, .descriptor = descriptor};
    if (text.data)
        buffer_append(&source.text, text.data, text.length);
    size_t name_size = strlen(name) + 1;
    csv_CsvScanner *self = source.text.has_failed ? NULL : calloc(1, sizeof(*self) + name_size);
    if (!self) {
        csv_source_close(&source);
        return mir14_fail_out_of_memory(context);
    }
    self->source = source;
    memcpy(self->name, name, name_size);
    *result = self;
    return MIR14_OK;
}

static bool can_delimit(char byte) {
    return byte == '\t' || (byte >= ' ' && byte <= '~' && byte != '"');
}

// Consumes the text up to the next line. Fails only if reading does.
static bool skip_line(csv_CsvScanner *self) {
    Source *source = &self->source;
    for (char byte = 0; byte != '\n' && byte != '\r';) {
        if (!csv_source_fill(source, 2))
            return false;
        if (source_available(source) == 0)
            break;
        byte = source->text.bytes[source->used++];
        source->used +=
            byte == '\r' && source_available(source) > 0 && *source_start(source) == '\n';
    }
    self->lines_passed++;
    return true;
}

// Passes a byte order mark, Excel's line `sep=;`, and the lines that the program asked to skip.
static bool skip_preamble(csv_CsvScanner *self, int64_t skipped) {
    Source *source = &self->source;
    if (!csv_source_fill(source, strlen("\xef\xbb\xbf"
                                        "sep=;\n")))
        return false;
    if (source_available(source) >= 3 && memcmp(source_start(source), "\xef\xbb\xbf", 3) == 0)
        source->used += 3;
    const char *text = source_start(source);
    if (source_available(source) >= 6 && memcmp(text, "sep=", 4) == 0 && can_delimit(text[4]) &&
        (text[5] == '\n' || text[5] == '\r')) {
        if (!self->dialect.delimiter)
            self->dialect.delimiter = text[4];
        if (!skip_line(self))
            return false;
    }
    for (; skipped > 0 && !(source->has_ended && source_available(source) == 0); skipped--) {
        if (!skip_line(self))
            return false;
    }
    return true;
}

static mir14_status find_delimiter(mir14_context *context, csv_CsvScanner *self) {
    Source *source = &self->source;
    if (!csv_source_fill(source, CHUNK_SIZE))
        return fail_to_read(context, self->name);
    // The sample has one size however the bytes arrived, so that the answer is the same too.
    bool is_last = source_available(source) < CHUNK_SIZE;
    size_t length = is_last ? source_available(source) : CHUNK_SIZE;
    self->dialect.delimiter = csv_find_delimiter(&self->row, source_start(source), length, is_last);
    if (!self->dialect.delimiter)
        return fail_at(context, self, 0,
                       "more than one of comma, semicolon and tab could separate the cells; "
                       "choose with delimiter()");
    return MIR14_OK;
}

mir14_status csv_CsvScanner_start(mir14_context *context, csv_CsvScanner *self,
                                  mir14_string delimiter, mir14_string encoding, int64_t skip,
                                  bool trim, bool empty, bool ragged) {
    if (delimiter.chars && (delimiter.length != 1 || !can_delimit(delimiter.chars[0])))
        return mir14_fail(context, "ValueError", "'%s' cannot be a delimiter", delimiter.chars);
    if (encoding.chars && !self->source.is_converted &&
        !csv_source_convert(&self->source, encoding.chars))
        return mir14_fail(context, "ValueError", "unknown encoding '%s'", encoding.chars);
    self->dialect = (Dialect){delimiter.chars ? delimiter.chars[0] : '\0', trim};
    self->keeps_empty = empty;
    self->allows_ragged = ragged;
    if (!skip_preamble(self, skip))
        return fail_to_read(context, self->name);
    mir14_status status = self->dialect.delimiter ? MIR14_OK : find_delimiter(context, self);
    self->is_ready = status == MIR14_OK;
    return status;
}

// The length of the part of a text that is UTF-8 without a NUL. UTF-16 would have many NULs.
static size_t valid_length(const char *text, size_t length) {
    size_t done = 0;
    while (done < length) {
        if ((signed char)text[done] > 0) {
            done++;
            continue;
        }
        size_t step = text[done] ? utf8_length_at(text + done, length - done) : 0;
        if (step == 0)
            break;
        done += step;
    }
    return done;
}

static mir14_status check_row(mir14_context *context, csv_CsvScanner *self, RowOutcome outcome) {
    static const char *const CAUSES[] = {
        [ROW_NEEDS_MORE] = "the row is longer than 64 MB; is a quote not closed?",
        [ROW_QUOTE_NOT_CLOSED] = "a quote is not closed",
        [ROW_TEXT_AFTER_QUOTE] = "text follows a closing quote; a quote in quotes must be doubled",
        [ROW_SPACE_BEFORE_QUOTE] = "a space comes before an opening quote; allow it with trim()",
    };
    if (self->row.cells.has_failed)
        return mir14_fail_out_of_memory(context);
    size_t valid = valid_length(source_start(&self->source), self->row.length);
    if (valid < self->row.length && source_start(&self->source)[valid] == '\0')
        return fail_at(context, self, valid,
                       "text cannot hold a NUL byte; if this is UTF-16, say encoding(\"UTF-16\")");
    if (valid < self->row.length)
        return fail_at(context, self, valid,
                       self->source.is_converted
                           ? "this is not text in the given encoding"
                           : "this is not UTF-8 text; name its encoding, as in "
                             "encoding(\"windows-1252\") or encoding(\"UTF-16\")");
    if (outcome == ROW_WHOLE)
        return MIR14_OK;
    return fail_at(context, self, outcome == ROW_NEEDS_MORE ? 0 : self->row.length,
                   CAUSES[outcome]);
}

// At the end of the input, the row has no length.
static mir14_status read_row(mir14_context *context, csv_CsvScanner *self) {
    Source *source = &self->source;
    for (;;) {
        size_t available = source_available(source);
        RowOutcome outcome = csv_scan_row(&self->row, self->dialect, source_start(source),
                                          available, source->has_ended);
        if (outcome != ROW_NEEDS_MORE || available > LONGEST_ROW)
            return check_row(context, self, outcome);
        // Doubling a long row before scanning it again keeps the time linear.
        if (!csv_source_fill(source, available < CHUNK_SIZE ? available + 1 : 2 * available))
            return fail_to_read(context, self->name);
    }
}

static mir14_status check_width(mir14_context *context, csv_CsvScanner *self) {
    size_t width = row_width(&self->row);
    if (self->allows_ragged || self->row.is_empty || width == self->first_width)
        return MIR14_OK;
    if (self->first_width == 0) {
        self->first_width = width;
        self->first_line = self->row_line;
        return MIR14_OK;
    }
    return mir14_fail(context, "ValueError",
                      "%s, line %" PRId64 ": the row has %zu cell%s, but line %" PRId64
                      " has %zu; see skipLines(), delimiter() and allowRaggedRows()",
                      self->name, self->row_line, width, width == 1 ? "" : "s", self->first_line,
                      self->first_width);
}

static mir14_value cell_value(mir14_context *context, const Cell *cell, Buffer *decoded) {
    if (!cell->needs_decoding)
        return mir14_new_string(context, cell->bytes, cell->length);
    decoded->length = 0;
    csv_decode_cell(cell, decoded);
    return mir14_new_string(context, decoded->bytes, decoded->length);
}

static mir14_status give_row(mir14_context *context, csv_CsvScanner *self, mir14_value *result) {
    *result = mir14_new_array(context);
    for (size_t i = 0; i < row_width(&self->row); i++)
        mir14_push(context, *result, cell_value(context, row_cell(&self->row, i), &self->decoded));
    return self->decoded.has_failed ? mir14_fail_out_of_memory(context) : MIR14_OK;
}

mir14_status csv_CsvScanner_next(mir14_context *context, csv_CsvScanner *self,
                                 mir14_value *result) {
    if (!self->is_ready)
        return mir14_fail(context, "StateError", "the reader of '%s' is closed", self->name);
    *result = mir14_null();
    do {
        mir14_status status = read_row(context, self);
        if (status != MIR14_OK || self->row.length == 0)
            return status;
        self->source.used += self->row.length;
        self->row_line = self->lines_passed + 1;
        self->lines_passed += 1 + (int64_t)self->row.breaks;
    } while (self->row.is_empty && !self->keeps_empty);
    mir14_status status = check_width(context, self);
    return status == MIR14_OK ? give_row(context, self, result) : status;
}

int64_t csv_CsvScanner_line(csv_CsvScanner *self) {
    return self->row_line;
}

mir14_value csv_CsvScanner_name(mir14_context *context, csv_CsvScanner *self) {
    return mir14_new_cstring(context, self->name);
}

void csv_CsvScanner_close(csv_CsvScanner *self) {
    csv_source_close(&self->source);
    self->is_ready = false;
}

void csv_CsvScanner_fini(csv_CsvScanner *self) {
    csv_source_close(&self->source);
    free(self->row.cells.bytes);
    free(self->decoded.bytes);
    free(self);
}
