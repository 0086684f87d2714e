#include "json/document.h"

#include "plugins/json/scanner.h"
#include "support/vector.h"

#include <string.h>

static const char *const kind_names[] = {
    [JSON_NULL] = "null",       [JSON_BOOL] = "a boolean", [JSON_NUMBER] = "a number",
    [JSON_STRING] = "a string", [JSON_ARRAY] = "an array", [JSON_OBJECT] = "an object",
};

typedef struct Parser {
    Session *session;
    JsonScanner scanner;
    Location location;   // Of the last token.
    const char *located; // The byte at that location.
    VECTOR(Json) items;  // Those read so far of the containers that are open, outermost first.
} Parser;

static _Noreturn void fail_unexpected(const Parser *parser) {
    unsigned char byte = (unsigned char)*parser->scanner.start;
    if (parser->scanner.start == parser->scanner.end)
        fail_at(parser->session, parser->location, "broken JSON: the file ends too early");
    if (byte < ' ' || byte > '~')
        fail_at(parser->session, parser->location, "broken JSON: unexpected byte 0x%02x", byte);
    fail_at(parser->session, parser->location, "broken JSON: unexpected '%c'", byte);
}

static _Noreturn void fail_at_fault(const Parser *parser) {
    static const char *const messages[] = {
        [JSON_FAULT_NO_KEY] = "expected a key in quotes",
        [JSON_FAULT_NUMBER] = "this is not a number",
        [JSON_FAULT_OPEN_STRING] = "this string does not end on its line",
        [JSON_FAULT_ESCAPE] = "unknown escape",
        [JSON_FAULT_HEX_DIGITS] = "\\u needs four hex digits",
        [JSON_FAULT_SURROGATE] = "this string has half a surrogate pair",
    };
    JsonFault fault = parser->scanner.fault;
    if (fault == JSON_FAULT_TOO_DEEP)
        fail_at(parser->session, parser->location, "JSON nests more than %d deep",
                JSON_NESTING_LIMIT);
    if (!messages[fault])
        fail_unexpected(parser);
    fail_at(parser->session, parser->location, "broken JSON: %s", messages[fault]);
}

static JsonToken next_token(Parser *parser) {
    JsonToken token = json_scanner_next(&parser->scanner);
    for (; parser->located < parser->scanner.start; parser->located++) {
        bool ends_line = *parser->located == '\n';
        parser->location.line += ends_line;
        parser->location.column = ends_line ? 1 : parser->location.column + 1;
    }
    if (token == JSON_TOKEN_FAULT)
        fail_at_fault(parser);
    return token;
}

static Text token_text(const Parser *parser) {
    return (Text){parser->scanner.start, (size_t)(parser->scanner.next - parser->scanner.start)};
}

static Text decode_string(const Parser *parser) {
    char *bytes = ARENA_ARRAY(parser->session->arena, char, token_text(parser).length);
    return (Text){bytes, json_scanner_decode(&parser->scanner, bytes)};
}

static Json read_value(Parser *parser, JsonToken token);

static void read_items(Parser *parser, Json *container) {
    Arena *arena = parser->session->arena;
    size_t first = parser->items.count;
    for (JsonToken token; (token = next_token(parser)) != JSON_TOKEN_CLOSE;) {
        bool has_key = token == JSON_TOKEN_KEY;
        Text key = has_key ? decode_string(parser) : (Text){0};
        Json item = read_value(parser, has_key ? next_token(parser) : token);
        item.key = key;
        VECTOR_PUSH(arena, &parser->items, item);
    }
    container->count = parser->items.count - first;
    Json *items = ARENA_ARRAY(arena, Json, container->count);
    for (size_t i = 0; i < container->count; i++)
        items[i] = parser->items.items[first + i];
    container->items = items;
    parser->items.count = first;
}

static Json read_value(Parser *parser, JsonToken token) {
    static const JsonKind kinds[] = {
        [JSON_TOKEN_NULL] = JSON_NULL,    [JSON_TOKEN_FALSE] = JSON_BOOL,
        [JSON_TOKEN_TRUE] = JSON_BOOL,    [JSON_TOKEN_INTEGER] = JSON_NUMBER,
        [JSON_TOKEN_FLOAT] = JSON_NUMBER, [JSON_TOKEN_STRING] = JSON_STRING,
        [JSON_TOKEN_ARRAY] = JSON_ARRAY,  [JSON_TOKEN_OBJECT] = JSON_OBJECT,
    };
    Json value = {.kind = kinds[token], .location = parser->location};
    if (value.kind == JSON_ARRAY || value.kind == JSON_OBJECT)
        read_items(parser, &value);
    else
        value.text = value.kind == JSON_STRING ? decode_string(parser) : token_text(parser);
    return value;
}

const Json *json_parse(Session *session, const Source *source) {
    const char *start = source->text.bytes;
    // Stored files may have unescaped tabs and the like in strings, and must go on opening.
    JsonScanner scanner = {.next = start, .end = start + source->text.length, .is_lenient = true};
    Parser parser = {session, scanner, .location = {source, 1, 1}, .located = start};
    Json *root = ARENA_NEW(session->arena, Json);
    *root = read_value(&parser, next_token(&parser));
    next_token(&parser); // Fails unless the text ends here.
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
    int64_t integer = 0;
    if (!json_scanned_integer(digits.bytes, &integer))
        fail_at(session, value->location, "this integer is out of the range of 64 bits");
    return integer;
}

double json_float(Session *session, const Json *value) {
    double real = 0;
    if (!json_scanned_float(json_expect(session, value, JSON_NUMBER)->text.bytes, &real))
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
