// Written directly, because cJSON's printer rounds numbers and cannot hold a NUL.
#include "json_plugin.h"
#include "utf8.h"

#include <cJSON.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WIDEST_INDENT = 16
};

typedef struct Writer {
    mir14_context *context;
    FILE *stream;
    int indent;
    int depth;
} Writer;

static void write_string(FILE *stream, mir14_bytes string) {
    static const char SPECIAL[] = "\"\\\b\f\n\r\t";
    static const char LETTERS[] = "\"\\bfnrt";
    fputc('"', stream);
    for (const uint8_t *byte = string.data; byte < string.data + string.length; byte++) {
        const char *special = memchr(SPECIAL, *byte, sizeof(SPECIAL) - 1);
        if (special)
            fprintf(stream, "\\%c", LETTERS[special - SPECIAL]);
        else if (*byte < ' ')
            fprintf(stream, "\\u%04x", *byte);
        else
            putc_unlocked(*byte, stream);
    }
    fputc('"', stream);
}

// With enough digits, and a point or an exponent, to read back as the same float.
static mir14_status write_float(Writer *writer, double number) {
    if (!isfinite(number))
        return mir14_fail(writer->context, "ValueError", "JSON cannot hold NaN or an infinity");
    char digits[32];
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof(digits), "%.*g", precision, number);
        if (strtod(digits, NULL) == number)
            break;
    }
    // A host program may have chosen a locale.
    char *comma = strchr(digits, ',');
    if (comma)
        *comma = '.';
    fprintf(writer->stream, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
    return MIR14_OK;
}

static void break_line(const Writer *writer) {
    if (writer->indent > 0)
        fprintf(writer->stream, "\n%*s", writer->indent * writer->depth, "");
}

static mir14_status write_value(Writer *writer, mir14_value value);

static mir14_status write_entry(Writer *writer, mir14_value map, mir14_value key) {
    mir14_context *context = writer->context;
    if (mir14_kind_of(context, key) != MIR14_STRING)
        return mir14_fail(context, "TypeError", "a JSON key must be a string, not %s",
                          mir14_type_of(context, key));
    write_string(writer->stream, mir14_bytes_of(context, key));
    fputs(writer->indent > 0 ? ": " : ":", writer->stream);
    return write_value(writer, mir14_get_entry(context, map, key));
}

static mir14_status write_container(Writer *writer, mir14_value container, bool is_map) {
    mir14_context *context = writer->context;
    if (++writer->depth > CJSON_NESTING_LIMIT)
        return mir14_fail(context, "ValueError", "the value holds itself, or nests over %d deep",
                          CJSON_NESTING_LIMIT);
    mir14_value items = is_map ? mir14_keys(context, container) : container;
    size_t count = mir14_length(context, items);
    fputc(is_map ? '{' : '[', writer->stream);
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? "," : "", writer->stream);
        break_line(writer);
        size_t scope = mir14_open_scope(context);
        mir14_value item = mir14_get_item(context, items, i);
        mir14_status status =
            is_map ? write_entry(writer, container, item) : write_value(writer, item);
        if (status != MIR14_OK)
            return status;
        mir14_close_scope(context, scope);
    }
    writer->depth--;
    if (count > 0)
        break_line(writer);
    fputc(is_map ? '}' : ']', writer->stream);
    return MIR14_OK;
}

static mir14_status write_value(Writer *writer, mir14_value value) {
    mir14_context *context = writer->context;
    switch (mir14_kind_of(context, value)) {
    case MIR14_NULL:
        fputs("null", writer->stream);
        return MIR14_OK;
    case MIR14_BOOL:
        fputs(mir14_bool_of(context, value) ? "true" : "false", writer->stream);
        return MIR14_OK;
    case MIR14_INT:
        fprintf(writer->stream, "%" PRId64, mir14_int_of(context, value));
        return MIR14_OK;
    case MIR14_FLOAT:
        return write_float(writer, mir14_float_of(context, value));
    case MIR14_STRING:
        write_string(writer->stream, mir14_bytes_of(context, value));
        return MIR14_OK;
    case MIR14_ARRAY:
        return write_container(writer, value, false);
    case MIR14_MAP:
        return write_container(writer, value, true);
    default:
        return mir14_fail(context, "TypeError", "JSON cannot hold a %s",
                          mir14_type_of(context, value));
    }
}

mir14_status json_stringify(mir14_context *context, mir14_value value, const int64_t *indent,
                            mir14_value *result) {
    if (indent && (*indent < 0 || *indent > WIDEST_INDENT))
        return mir14_fail(context, "ValueError", "the indent must be from 0 to %d", WIDEST_INDENT);
    char *text = NULL;
    size_t length = 0;
    Writer writer = {context, open_memstream(&text, &length), indent ? (int)*indent : 0, 0};
    if (!writer.stream)
        return mir14_fail_out_of_memory(context);
    mir14_status status = write_value(&writer, value);
    bool is_cut = ferror(writer.stream);
    if (fclose(writer.stream) != 0 || is_cut || !text)
        status = mir14_fail_out_of_memory(context);
    if (status == MIR14_OK && valid_utf8_length((mir14_bytes){(uint8_t *)text, length}) < length)
        status = mir14_fail(context, "ValueError", "JSON cannot hold a string that is not UTF-8");
    if (status == MIR14_OK)
        *result = mir14_new_string(context, text, length);
    free(text);
    return status;
}
