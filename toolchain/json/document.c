#include "json/document.h"

#include <cJSON.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {
    [JSON_NULL] = "null",       [JSON_BOOL] = "a boolean", [JSON_NUMBER] = "a number",
    [JSON_STRING] = "a string", [JSON_ARRAY] = "an array", [JSON_OBJECT] = "an object",
};

// A place in the text, which only moves forward.
typedef struct Cursor {
    Session *session;
    const char *next;
    const char *end;
    Location location;
} Cursor;

static Cursor cursor_at_start(Session *session, const Source *source) {
    const char *start = source->text.bytes;
    return (Cursor){session, start, start + source->text.length, {source, 1, 1}};
}

static void advance(Cursor *cursor, size_t count) {
    for (; count > 0 && cursor->next < cursor->end; count--) {
        bool ends_line = *cursor->next++ == '\n';
        cursor->location.line += ends_line;
        cursor->location.column = ends_line ? 1 : cursor->location.column + 1;
    }
}

static void skip_any_of(Cursor *cursor, const char *characters) {
    advance(cursor, strspn(cursor->next, characters));
}

static _Noreturn void fail_unexpected(const Cursor *cursor) {
    unsigned char byte = (unsigned char)*cursor->next;
    if (cursor->next == cursor->end)
        fail_at(cursor->session, cursor->location, "broken JSON: the file ends too early");
    if (byte < ' ' || byte > '~')
        fail_at(cursor->session, cursor->location, "broken JSON: unexpected byte 0x%02x", byte);
    fail_at(cursor->session, cursor->location, "broken JSON: unexpected '%c'", byte);
}

// cJSON takes any control character for white space, which JSON does not.
static void skip_to_token(Cursor *cursor) {
    skip_any_of(cursor, " \t\r\n,:]}");
    if ((unsigned char)*cursor->next < ' ')
        fail_unexpected(cursor);
}

static void pass_escape(Cursor *cursor) {
    const char *escape = cursor->next + 1;
    bool is_unicode = *escape == 'u';
    for (size_t i = 1; is_unicode && i <= 4; i++)
        if (!escape[i] || !strchr("0123456789abcdefABCDEF", escape[i]))
            fail_at(cursor->session, cursor->location, "broken JSON: \\u needs four hex digits");
    if (!*escape || !strchr("\"\\/bfnrtu", *escape))
        fail_at(cursor->session, cursor->location, "broken JSON: unknown escape");
    advance(cursor, 2);
}

static bool is_at_escape(const char *text, const char *escape) {
    return strncmp(text, escape, strlen(escape)) == 0;
}

// cJSON cannot hold a NUL, so it is given a copy with \u0001 in place of each \u0000.
static const char *hide_nuls(Arena *arena, Text text) {
    char *copy = string_copy(arena, text.bytes, text.length);
    for (char *escape = copy; (escape = strchr(escape, '\\')) && escape[1] != '\0'; escape += 2) {
        if (is_at_escape(escape, "\\u0000"))
            escape[strlen("\\u000")] = '1';
    }
    return copy;
}

// If the character at `text` was decoded as a 1, makes the next such byte what it should be. Gives
// where to look on from.
static char *restore_nul(char *decoded, const char *text) {
    bool is_nul = is_at_escape(text, "\\u0000");
    if (!is_nul && *text != '\1' && !is_at_escape(text, "\\u0001"))
        return decoded;
    char *byte = strchr(decoded, '\1');
    if (byte)
        *byte++ = is_nul ? '\0' : '\1';
    return byte;
}

// Passes a string, and puts its NULs back into `decoded`, unless that is NULL.
static void pass_string(Cursor *cursor, char *decoded) {
    Location start = cursor->location;
    advance(cursor, 1);
    while (*cursor->next != '"') {
        if (cursor->next == cursor->end || *cursor->next == '\n' || *cursor->next == '\r')
            fail_at(cursor->session, start, "broken JSON: this string does not end on its line");
        if (*cursor->next == '\0')
            fail_unexpected(cursor);
        if (decoded)
            decoded = restore_nul(decoded, cursor->next);
        if (*cursor->next == '\\')
            pass_escape(cursor);
        else
            advance(cursor, 1);
    }
    advance(cursor, 1);
}

static Text take_string(Cursor *cursor, const char *decoded) {
    size_t length = strlen(decoded);
    char *bytes = string_copy(cursor->session->arena, decoded, length);
    pass_string(cursor, bytes);
    return (Text){bytes, length};
}

static Text take_word(Cursor *cursor) {
    Text word = {cursor->next, strspn(cursor->next, "+-.0123456789Eaeflnrstu")};
    advance(cursor, word.length);
    return word;
}

static JsonKind kind_of(const cJSON *node) {
    if (cJSON_IsObject(node))
        return JSON_OBJECT;
    if (cJSON_IsArray(node))
        return JSON_ARRAY;
    if (cJSON_IsString(node))
        return JSON_STRING;
    if (cJSON_IsNumber(node))
        return JSON_NUMBER;
    return cJSON_IsBool(node) ? JSON_BOOL : JSON_NULL;
}

static void convert(Cursor *cursor, const cJSON *node, Json *value) {
    if (node->string) {
        skip_to_token(cursor);
        value->key = take_string(cursor, node->string);
    }
    skip_to_token(cursor);
    value->kind = kind_of(node);
    value->location = cursor->location;
    if (value->kind == JSON_STRING) {
        value->text = take_string(cursor, node->valuestring);
    } else if (value->kind == JSON_ARRAY || value->kind == JSON_OBJECT) {
        advance(cursor, 1);
        value->count = (size_t)cJSON_GetArraySize(node);
        Json *items = ARENA_ARRAY(cursor->session->arena, Json, value->count);
        value->items = items;
        for (const cJSON *child = node->child; child; child = child->next)
            convert(cursor, child, items++);
    } else {
        value->text = take_word(cursor);
    }
}

// cJSON says only where it stopped, which for a key or a string is past the fault.
static _Noreturn void explain_failure(Cursor cursor, const char *stop) {
    char open[CJSON_NESTING_LIMIT + 1] = {0};
    size_t depth = 0;
    char previous = '\0';
    for (skip_any_of(&cursor, " \t\r\n"); cursor.next <= stop && cursor.next < cursor.end;
         skip_any_of(&cursor, " \t\r\n")) {
        char token = *cursor.next;
        bool wants_key = open[depth] == '{' && (previous == ',' || previous == '{');
        if (wants_key && token != '"' && (token != '}' || previous == ','))
            fail_at(cursor.session, cursor.location, "broken JSON: expected a key in quotes");
        if ((token == '{' || token == '[') && depth == CJSON_NESTING_LIMIT)
            fail_at(cursor.session, cursor.location, "JSON nests more than %d deep",
                    CJSON_NESTING_LIMIT);
        if (cursor.next == stop)
            break;
        if (token == '{' || token == '[')
            open[++depth] = token;
        depth -= depth > 0 && (token == '}' || token == ']');
        Location start = cursor.location;
        if (token == '"')
            pass_string(&cursor, NULL);
        else
            advance(&cursor, 1);
        if (cursor.next > stop)
            fail_at(cursor.session, start, "broken JSON: this string has half a surrogate pair");
        previous = token;
    }
    fail_unexpected(&cursor);
}

static void delete_tree(void *tree) {
    cJSON_Delete(tree);
}

const Json *json_parse(Session *session, const Source *source) {
    Cursor cursor = cursor_at_start(session, source);
    const char *text = hide_nuls(session->arena, source->text);
    const char *stop = text;
    errno = 0;
    cJSON *tree = cJSON_ParseWithLengthOpts(text, source->text.length + 1, &stop, false);
    stop = cursor.next + (stop - text);
    if (!tree && errno == ENOMEM)
        out_of_memory();
    if (!tree)
        explain_failure(cursor, stop);
    session_defer(session, delete_tree, tree);
    // cJSON skips a byte order mark, so a second one would put the walk out of step.
    if ((unsigned char)*cursor.next > '~')
        fail_unexpected(&cursor);
    Json *root = ARENA_NEW(session->arena, Json);
    convert(&cursor, tree, root);
    if (cursor.next > stop)
        fail_at(session, root->location, "broken JSON: this is not a value");
    advance(&cursor, (size_t)(stop - cursor.next));
    skip_any_of(&cursor, " \t\r\n");
    if (cursor.next != cursor.end)
        fail_unexpected(&cursor);
    return root;
}

bool json_is_program_tree(Session *session, const Json *root) {
    return json_is(json_optional(session, root, "kind"), "Program");
}

static const Json *find_member(Session *session, const Json *object, const char *key) {
    json_expect(session, object, JSON_OBJECT);
    Text wanted = text_of(key);
    const Json *found = NULL;
    for (size_t i = 0; i < object->count; i++) {
        if (!text_equal(object->items[i].key, wanted))
            continue;
        if (found)
            fail_at(session, object->items[i].location, "\"%s\" is given twice", key);
        found = &object->items[i];
    }
    return found;
}

const Json *json_optional(Session *session, const Json *object, const char *key) {
    const Json *member = find_member(session, object, key);
    return member && member->kind != JSON_NULL ? member : NULL;
}

const Json *json_require(Session *session, const Json *object, const char *key) {
    const Json *member = find_member(session, object, key);
    if (!member)
        fail_at(session, object->location, "this object lacks \"%s\"", key);
    return member;
}

const Json *json_list(Session *session, const Json *object, const char *key) {
    static const Json empty = {.kind = JSON_ARRAY, .items = &empty};
    const Json *member = json_optional(session, object, key);
    return member ? json_expect(session, member, JSON_ARRAY) : &empty;
}

const Json *json_expect(Session *session, const Json *value, JsonKind kind) {
    if (value->kind != kind)
        fail_at(session, value->location, "expected %s, found %s", kind_names[kind],
                kind_names[value->kind]);
    return value;
}

bool json_bool(Session *session, const Json *value) {
    return json_expect(session, value, JSON_BOOL)->text.bytes[0] == 't';
}

int64_t json_integer(Session *session, const Json *value) {
    Text digits = json_expect(session, value, JSON_NUMBER)->text;
    if (!json_is_integer(value))
        fail_at(session, value->location, "expected an integer, found %.*s", (int)digits.length,
                digits.bytes);
    errno = 0;
    int64_t integer = strtoll(digits.bytes, NULL, 10);
    if (errno == ERANGE)
        fail_at(session, value->location, "this integer is out of the range of 64 bits");
    return integer;
}

double json_float(Session *session, const Json *value) {
    double real = strtod(json_expect(session, value, JSON_NUMBER)->text.bytes, NULL);
    if (isinf(real))
        fail_at(session, value->location, "this number is out of the range of a float");
    return real;
}

Text json_text(Session *session, const Json *value) {
    return json_expect(session, value, JSON_STRING)->text;
}

const char *json_name(Session *session, const Json *value) {
    Text text = json_text(session, value);
    if (strlen(text.bytes) != text.length)
        fail_at(session, value->location, "a name cannot hold NUL");
    return text.bytes;
}

bool json_is(const Json *value, const char *string) {
    return value && value->kind == JSON_STRING && text_equal(value->text, text_of(string));
}

bool json_is_integer(const Json *value) {
    return value->kind == JSON_NUMBER &&
           strspn(value->text.bytes, "-0123456789") == value->text.length;
}
