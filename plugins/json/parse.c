// Builds values straight from the scanner's tokens. Each goes into its container at once, so the
// root holds everything, and the call's temporaries can be released at any token.
#include "../common/buffer.h"
#include "../common/utf8.h"
#include "json_plugin.h"
#include "scanner.h"

enum {
    VALUES_PER_SCOPE = 256,
    SHARED_KEY_BITS = 9,
    SHARED_KEY_COUNT = 1 << SHARED_KEY_BITS,
    SMALLEST_SHARING_TEXT = 16 * 1024
};

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

// A key that was seen lately, by its token. Objects of one shape then share their keys' strings.
typedef struct SharedKey {
    const char *token;
    size_t length;
    mir14_value string;
} SharedKey;

typedef struct Parser {
    mir14_context *context;
    const char *text;
    JsonScanner scanner;
    mir14_value *containers; // Those that are open, by depth.
    SharedKey *shared_keys;  // By hash; NULL for a small text.
    mir14_value key_holder;  // An array that keeps the shared keys alive.
    Buffer decoded;
} Parser;

static mir14_status fail_at_token(const Parser *parser, const char *message) {
    size_t line = 1;
    const char *line_start = parser->text;
    for (const char *byte = parser->text; byte < parser->scanner.start; byte++) {
        if (*byte == '\n') {
            line++;
            line_start = byte + 1;
        }
    }
    return mir14_fail(parser->context, "ValueError", "%s at line %zu, column %td", message, line,
                      parser->scanner.start - line_start + 1);
}

// What people often write, and JSON does not allow. Gives NULL for anything else.
static const char *describe_extension(const JsonScanner *scanner) {
    const char *token = scanner->start;
    const char *unsigned_token = token + (*token == '-');
    if (*token == '/')
        return "invalid JSON: a comment";
    if (*token == '\'')
        return "invalid JSON: a single quote";
    if (strncmp(token, "NaN", strlen("NaN")) == 0 ||
        strncmp(unsigned_token, "Infinity", strlen("Infinity")) == 0)
        return "invalid JSON: NaN or an infinity";
    const char *after_last = scanner->next + strspn(scanner->next, " \t\r\n");
    if ((*token == ']' || *token == '}') && *after_last == ',')
        return "invalid JSON: a comma before the closing bracket";
    return NULL;
}

static const char *describe_fault(const JsonScanner *scanner) {
    static const char *const MESSAGES[] = {
        [JSON_FAULT_UNEXPECTED] = "invalid JSON",
        [JSON_FAULT_NO_KEY] = "invalid JSON: expected a key in quotes",
        [JSON_FAULT_TOO_DEEP] = "JSON that nests over 1000 deep",
        [JSON_FAULT_NUMBER] = "an invalid JSON number",
        [JSON_FAULT_OPEN_STRING] = "a JSON string that does not end",
        [JSON_FAULT_CONTROL] = "a control character in a JSON string",
        [JSON_FAULT_ENCODING] = "JSON that is not UTF-8",
        [JSON_FAULT_ESCAPE] = "an invalid JSON escape",
        [JSON_FAULT_HEX_DIGITS] = "an invalid JSON escape",
        [JSON_FAULT_SURROGATE] = "half a surrogate pair in the JSON string",
    };
    const uint8_t *byte = (const uint8_t *)scanner->start;
    size_t left = (size_t)(scanner->end - scanner->start);
    if (left == 0)
        return "invalid JSON: the text ends too early";
    if (utf8_length_at(byte, left) == 0)
        return MESSAGES[JSON_FAULT_ENCODING];
    if (*byte < ' ' && scanner->fault != JSON_FAULT_CONTROL)
        return "a control character in JSON";
    const char *extension = describe_extension(scanner);
    return extension ? extension : MESSAGES[scanner->fault];
}

static mir14_value make_string(Parser *parser) {
    const JsonScanner *scanner = &parser->scanner;
    size_t length = (size_t)(scanner->next - scanner->start);
    if (!scanner->has_escapes)
        return mir14_new_string(parser->context, scanner->start + 1, length - 2);
    if (!buffer_reserve(&parser->decoded, length)) {
        mir14_fail_out_of_memory(parser->context);
        return mir14_null();
    }
    char *bytes = parser->decoded.bytes;
    return mir14_new_string(parser->context, bytes, json_scanner_decode(scanner, bytes));
}

// From the first and last eight bytes of a token that has at least so many.
static size_t hash_token(const char *token, size_t length) {
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t head;
    uint64_t tail;
    memcpy(&head, token, sizeof(head));
    memcpy(&tail, token + length - sizeof(tail), sizeof(tail));
    return ((((head + length) * golden_ratio) ^ tail) * golden_ratio) >> (64 - SHARED_KEY_BITS);
}

static mir14_value make_key(Parser *parser) {
    const char *token = parser->scanner.start;
    size_t length = (size_t)(parser->scanner.next - token);
    // A string of under eight bytes takes no memory of its own.
    if (!parser->shared_keys || length < strlen("\"12345678\""))
        return make_string(parser);
    size_t slot = hash_token(token, length);
    SharedKey *shared = &parser->shared_keys[slot];
    if (shared->length != length || memcmp(shared->token, token, length) != 0) {
        *shared = (SharedKey){token, length, make_string(parser)};
        mir14_set_item(parser->context, parser->key_holder, slot, shared->string);
    }
    return shared->string;
}

static mir14_status make_value(Parser *parser, JsonToken token, mir14_value *value) {
    int64_t integer = 0;
    double real = 0;
    switch (token) {
    case JSON_TOKEN_NULL:
        *value = mir14_null();
        return MIR14_OK;
    case JSON_TOKEN_FALSE:
    case JSON_TOKEN_TRUE:
        *value = mir14_bool(token == JSON_TOKEN_TRUE);
        return MIR14_OK;
    case JSON_TOKEN_INTEGER:
        if (!json_scanned_integer(parser->scanner.start, &integer))
            return fail_at_token(parser, "an integer beyond 64 bits");
        *value = mir14_int(integer);
        return MIR14_OK;
    case JSON_TOKEN_FLOAT:
        if (!json_scanned_float(parser->scanner.start, &real))
            return fail_at_token(parser, "a number too large for a float");
        *value = mir14_float(real);
        return MIR14_OK;
    case JSON_TOKEN_STRING:
        *value = make_string(parser);
        return MIR14_OK;
    case JSON_TOKEN_ARRAY:
    case JSON_TOKEN_OBJECT:
        *value = token == JSON_TOKEN_ARRAY ? mir14_new_array(parser->context)
                                           : mir14_new_map(parser->context);
        parser->containers[parser->scanner.depth] = *value;
        return MIR14_OK;
    default:
        return fail_at_token(parser, describe_fault(&parser->scanner));
    }
}

// Adds the item that starts with `token` to the container at `depth`.
static mir14_status add_item(Parser *parser, size_t depth, JsonToken token) {
    bool has_key = token == JSON_TOKEN_KEY;
    mir14_value key = has_key ? make_key(parser) : mir14_null();
    mir14_value value = mir14_null();
    mir14_status status =
        make_value(parser, has_key ? json_scanner_next(&parser->scanner) : token, &value);
    if (status != MIR14_OK)
        return status;
    if (has_key)
        mir14_set_entry(parser->context, parser->containers[depth], key, value);
    else
        mir14_push(parser->context, parser->containers[depth], value);
    return MIR14_OK;
}

static mir14_status parse(Parser *parser, mir14_value *root) {
    mir14_status status = make_value(parser, json_scanner_next(&parser->scanner), root);
    size_t scope = mir14_open_scope(parser->context);
    for (size_t count = 1; status == MIR14_OK; count++) {
        size_t depth = parser->scanner.depth;
        JsonToken token = json_scanner_next(&parser->scanner);
        if (token == JSON_TOKEN_END)
            break;
        if (token != JSON_TOKEN_CLOSE)
            status = add_item(parser, depth, token);
        if (count % VALUES_PER_SCOPE == 0)
            mir14_close_scope(parser->context, scope);
    }
    return status;
}

// Without the memory for it, keys are only not shared.
static void start_sharing_keys(Parser *parser) {
    parser->shared_keys = calloc(SHARED_KEY_COUNT, sizeof(SharedKey));
    parser->key_holder = mir14_new_array(parser->context);
    for (size_t i = 0; i < SHARED_KEY_COUNT; i++)
        mir14_push(parser->context, parser->key_holder, mir14_null());
}

mir14_status json_parse(mir14_context *context, mir14_bytes text, mir14_value *result) {
    const char *start = (const char *)text.data;
    Parser parser = {context, start, .scanner = {.next = start, .end = start + text.length}};
    if (strncmp(start, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        parser.scanner.next += strlen(BYTE_ORDER_MARK);
    size_t deepest = text.length < JSON_NESTING_LIMIT ? text.length : JSON_NESTING_LIMIT;
    parser.containers = malloc((deepest + 1) * sizeof(mir14_value));
    if (!parser.containers)
        return mir14_fail_out_of_memory(context);
    if (text.length >= SMALLEST_SHARING_TEXT)
        start_sharing_keys(&parser);
    mir14_status status = parse(&parser, result);
    free(parser.containers);
    free(parser.shared_keys);
    free(parser.decoded.bytes);
    return status;
}
