// Writes JSON without recursion: the containers that are open are on a stack in the heap.
#include "../common/buffer.h"
#include "../common/c_locale.h"
#include "../common/utf8.h"
#include "json_plugin.h"
#include "scanner.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum {
    WIDEST_INDENT = 16
};

typedef struct OpenContainer {
    mir14_value map;   // Null for an array.
    mir14_value items; // The array, or the map's keys.
    size_t count;
    size_t written;
    size_t scope; // Holds what the present item needs.
} OpenContainer;

typedef struct Writer {
    mir14_context *context;
    Buffer text;
    size_t indent;
    OpenContainer *open;
    size_t depth;
} Writer;

static void write_escape(Buffer *text, uint8_t byte) {
    static const char SPECIAL[] = "\"\\\b\f\n\r\t";
    static const char LETTERS[] = "\"\\bfnrt";
    const char *special = byte == 0 ? NULL : strchr(SPECIAL, byte);
    char escape[8] = {'\\'};
    if (special)
        escape[1] = LETTERS[special - SPECIAL];
    else
        snprintf(escape, sizeof(escape), "\\u%04x", byte);
    buffer_append_text(text, escape);
}

static mir14_status write_string(Writer *writer, mir14_value value) {
    mir14_bytes string = mir14_bytes_of(writer->context, value);
    if (!is_utf8(string.data, string.length))
        return mir14_fail(writer->context, "ValueError",
                          "JSON cannot hold a string that is not UTF-8");
    buffer_append_text(&writer->text, "\"");
    size_t copied = 0;
    for (size_t i = 0; i < string.length; i++) {
        uint8_t byte = string.data[i];
        if (byte >= ' ' && byte != '"' && byte != '\\')
            continue;
        buffer_append(&writer->text, string.data + copied, i - copied);
        write_escape(&writer->text, byte);
        copied = i + 1;
    }
    buffer_append(&writer->text, string.data + copied, string.length - copied);
    buffer_append_text(&writer->text, "\"");
    return MIR14_OK;
}

static void write_int(Writer *writer, int64_t number) {
    char digits[24];
    snprintf(digits, sizeof(digits), "%" PRId64, number);
    buffer_append_text(&writer->text, digits);
}

// With enough digits, and a point or an exponent, to read back as the same float.
static mir14_status write_float(Writer *writer, double number) {
    if (!isfinite(number))
        return mir14_fail(writer->context, "ValueError", "JSON cannot hold NaN or an infinity");
    char digits[32];
    locale_t hosts_locale = uselocale(c_locale());
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof(digits), "%.*g", precision, number);
        double read_back = 0;
        if (json_scanned_float(digits, &read_back) && read_back == number)
            break;
    }
    uselocale(hosts_locale);
    buffer_append_text(&writer->text, digits);
    buffer_append_text(&writer->text, strpbrk(digits, ".e") ? "" : ".0");
    return MIR14_OK;
}

static void break_line(Writer *writer) {
    size_t width = writer->indent * writer->depth;
    if (writer->indent == 0 || !buffer_reserve(&writer->text, 1 + width))
        return;
    buffer_append_text(&writer->text, "\n");
    memset(writer->text.bytes + writer->text.length, ' ', width);
    writer->text.length += width;
}

static mir14_status open_container(Writer *writer, mir14_value map, mir14_value items) {
    mir14_context *context = writer->context;
    if (writer->depth == JSON_NESTING_LIMIT)
        return mir14_fail(context, "ValueError", "the value holds itself, or nests over %d deep",
                          JSON_NESTING_LIMIT);
    writer->open[writer->depth++] =
        (OpenContainer){map, items, mir14_length(context, items), 0, mir14_open_scope(context)};
    buffer_append_text(&writer->text, mir14_is_null(map) ? "[" : "{");
    return MIR14_OK;
}

static void close_container(Writer *writer) {
    const OpenContainer *container = &writer->open[--writer->depth];
    if (container->count > 0)
        break_line(writer);
    buffer_append_text(&writer->text, mir14_is_null(container->map) ? "]" : "}");
}

// Writes a scalar, or opens a container.
static mir14_status begin_value(Writer *writer, mir14_value value) {
    mir14_context *context = writer->context;
    switch (mir14_kind_of(context, value)) {
    case MIR14_NULL:
        buffer_append_text(&writer->text, "null");
        return MIR14_OK;
    case MIR14_BOOL:
        buffer_append_text(&writer->text, mir14_bool_of(context, value) ? "true" : "false");
        return MIR14_OK;
    case MIR14_INT:
        write_int(writer, mir14_int_of(context, value));
        return MIR14_OK;
    case MIR14_FLOAT:
        return write_float(writer, mir14_float_of(context, value));
    case MIR14_STRING:
        return write_string(writer, value);
    case MIR14_ARRAY:
        return open_container(writer, mir14_null(), value);
    case MIR14_MAP:
        return open_container(writer, value, mir14_keys(context, value));
    default:
        return mir14_fail(context, "TypeError", "JSON cannot hold a %s",
                          mir14_type_of(context, value));
    }
}

static mir14_status begin_entry(Writer *writer, mir14_value map, mir14_value key) {
    mir14_context *context = writer->context;
    if (mir14_kind_of(context, key) != MIR14_STRING)
        return mir14_fail(context, "TypeError", "a JSON key must be a string, not %s",
                          mir14_type_of(context, key));
    mir14_status status = write_string(writer, key);
    buffer_append_text(&writer->text, writer->indent > 0 ? ": " : ":");
    return status == MIR14_OK ? begin_value(writer, mir14_get_entry(context, map, key)) : status;
}

static mir14_status begin_next_item(Writer *writer, OpenContainer *container) {
    mir14_close_scope(writer->context, container->scope);
    buffer_append_text(&writer->text, container->written > 0 ? "," : "");
    break_line(writer);
    mir14_value item = mir14_get_item(writer->context, container->items, container->written++);
    return mir14_is_null(container->map) ? begin_value(writer, item)
                                         : begin_entry(writer, container->map, item);
}

static mir14_status write_value(Writer *writer, mir14_value value) {
    mir14_status status = begin_value(writer, value);
    while (status == MIR14_OK && writer->depth > 0 && !writer->text.has_failed) {
        OpenContainer *container = &writer->open[writer->depth - 1];
        if (container->written < container->count)
            status = begin_next_item(writer, container);
        else
            close_container(writer);
    }
    return status;
}

mir14_status json_stringify(mir14_context *context, mir14_value value, const int64_t *indent,
                            mir14_value *result) {
    if (indent && (*indent < 0 || *indent > WIDEST_INDENT))
        return mir14_fail(context, "ValueError", "the indent must be from 0 to %d", WIDEST_INDENT);
    Writer writer = {context, .indent = indent ? (size_t)*indent : 0,
                     .open = malloc(JSON_NESTING_LIMIT * sizeof(OpenContainer))};
    if (!writer.open)
        return mir14_fail_out_of_memory(context);
    mir14_status status = write_value(&writer, value);
    free(writer.open);
    *result = buffer_finish(context, &writer.text);
    return status;
}
