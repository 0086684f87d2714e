// cJSON finds the structure. It holds numbers as doubles, cannot hold a NUL and lets some
// invalid literals pass, so each string and number is also read from the text, where they come in
// the same order as in the tree.
#include "json_plugin.h"
#include "utf8.h"

#include <cJSON.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

static const char DIGITS[] = "0123456789";

typedef struct Parser {
    mir14_context *context;
    const char *text;
    const char *next; // After the last literal read.
} Parser;

static mir14_status fail_at(const Parser *parser, const char *place, const char *message) {
    size_t line = 1;
    const char *line_start = parser->text;
    for (const char *byte = parser->text; byte < place; byte++) {
        if (*byte == '\n') {
            line++;
            line_start = byte + 1;
        }
    }
    return mir14_fail(parser->context, "ValueError", "%s at line %zu, column %td", message, line,
                      place - line_start + 1);
}

static mir14_status read_string(Parser *parser, char *decoded, mir14_value *result) {
    size_t length = strlen(decoded);
    char *unrestored = decoded;
    const char *byte = strchr(parser->next, '"') + 1;
    for (; *byte != '"'; byte++) {
        if ((unsigned char)*byte < ' ')
            return fail_at(parser, byte, "a control character in a JSON string");
        if (*byte != '\\')
            continue;
        if (*++byte != 'u')
            continue;
        if (strspn(byte + 1, "0123456789abcdefABCDEF") < 4)
            return fail_at(parser, byte - 1, "an invalid JSON escape");
        if (strncmp(byte + 1, "0000", 4) == 0 || strncmp(byte + 1, "0001", 4) == 0) {
            unrestored = strchr(unrestored, '\1');
            *unrestored++ = (char)(byte[4] - '0');
        }
    }
    parser->next = byte + 1;
    *result = mir14_new_string(parser->context, decoded, length);
    return MIR14_OK;
}

static mir14_status read_number(Parser *parser, double rounded, mir14_value *result) {
    const char *start = strpbrk(parser->next, "-0123456789");
    parser->next = start + strspn(start, "+-.eE0123456789");
    const char *whole = start + (*start == '-');
    const char *rest = whole + strspn(whole, DIGITS);
    if (rest == whole || (*whole == '0' && rest > whole + 1) ||
        (*rest == '.' && strspn(rest + 1, DIGITS) == 0))
        return fail_at(parser, start, "an invalid JSON number");
    if (rest < parser->next) {
        *result = mir14_float(rounded);
        return isinf(rounded) ? fail_at(parser, start, "a number too large for a float") : MIR14_OK;
    }
    errno = 0;
    *result = mir14_int(strtoll(start, NULL, 10));
    return errno == ERANGE ? fail_at(parser, start, "an integer beyond 64 bits") : MIR14_OK;
}

static mir14_status convert(Parser *parser, const cJSON *node, mir14_value *result);

static mir14_status convert_child(Parser *parser, const cJSON *child, mir14_value container) {
    mir14_value key = mir14_null();
    mir14_value value = mir14_null();
    mir14_status status = child->string ? read_string(parser, child->string, &key) : MIR14_OK;
    if (status == MIR14_OK)
        status = convert(parser, child, &value);
    if (status != MIR14_OK)
        return status;
    if (child->string)
        mir14_set_entry(parser->context, container, key, value);
    else
        mir14_push(parser->context, container, value);
    return MIR14_OK;
}

// Recurses at most CJSON_NESTING_LIMIT deep.
static mir14_status convert(Parser *parser, const cJSON *node, mir14_value *result) {
    mir14_context *context = parser->context;
    if (cJSON_IsString(node))
        return read_string(parser, node->valuestring, result);
    if (cJSON_IsNumber(node))
        return read_number(parser, node->valuedouble, result);
    if (cJSON_IsArray(node))
        *result = mir14_new_array(context);
    else if (cJSON_IsObject(node))
        *result = mir14_new_map(context);
    else
        *result = cJSON_IsNull(node) ? mir14_null() : mir14_bool(cJSON_IsTrue(node));
    for (const cJSON *child = node->child; child; child = child->next) {
        size_t scope = mir14_open_scope(context);
        mir14_status status = convert_child(parser, child, *result);
        if (status != MIR14_OK)
            return status;
        mir14_close_scope(context, scope);
    }
    return MIR14_OK;
}

// cJSON takes every control character for white space.
static const char *find_stray_control(mir14_bytes text) {
    for (const uint8_t *byte = text.data; byte < text.data + text.length; byte++) {
        if (*byte < ' ' && *byte != '\t' && *byte != '\n' && *byte != '\r')
            return (const char *)byte;
    }
    return NULL;
}

// cJSON is given \u0001 in place of each \u0000, and read_string() puts those back.
static void hide_nuls(char *text) {
    for (char *escape = text; (escape = strchr(escape, '\\')) && escape[1] != '\0'; escape += 2) {
        if (strncmp(escape, "\\u0000", strlen("\\u0000")) == 0)
            escape[strlen("\\u000")] = '1';
    }
}

// `copy` is of the parser's text, and may be changed.
static mir14_status parse_copy(Parser *parser, const char *text, char *copy, mir14_value *result) {
    hide_nuls(copy);
    const char *end = copy;
    errno = 0;
    cJSON *root = cJSON_ParseWithOpts(copy, &end, true);
    if (!root && errno == ENOMEM)
        return mir14_fail_out_of_memory(parser->context);
    if (!root)
        return fail_at(parser, text + (end - copy), "invalid JSON");
    mir14_status status = convert(parser, root, result);
    cJSON_Delete(root);
    return status;
}

mir14_status json_parse(mir14_context *context, mir14_bytes text, mir14_value *result) {
    const char *start = (const char *)text.data;
    Parser parser = {context, start, start};
    size_t valid = valid_utf8_length(text);
    if (valid < text.length)
        return fail_at(&parser, start + valid, "JSON that is not UTF-8");
    const char *control = find_stray_control(text);
    if (control)
        return fail_at(&parser, control, "a control character in JSON");
    char *copy = strdup(start);
    if (!copy)
        return mir14_fail_out_of_memory(context);
    mir14_status status = parse_copy(&parser, start, copy, result);
    free(copy);
    return status;
}
