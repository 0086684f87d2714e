// What a C header has to declare: functions and constants.
#include "mir/externs.h"
#include "mir/parser.h"

static void parse_c_signature(Parser *parser, MirFunction *function, bool is_callback);

// WORD | "func" signature
static MirType parse_c_type(Parser *parser, bool in_callback) {
    Token token = parser->token;
    if (token.kind != TOKEN_WORD)
        parser_expected(parser, "a C type");
    MirType type = {mir_c_type_named(token.text), .column = token.location.column};
    const char *word = parse_name(parser, "a C type");
    if (type.kind == MIR_TYPE_ANY)
        mir_fail_c_type(parser->session, token.location, word);
    if (type.kind != MIR_TYPE_FUNC)
        return type;
    if (in_callback)
        fail_at(parser->session, token.location, "a callback has no type 'func'; write 'ptr'");
    MirFunction *callback = ARENA_NEW(parser->arena, MirFunction);
    parse_c_signature(parser, callback, true);
    type.signature = callback;
    return type;
}

// signature = "(" type,* "..."? ")" (":" type)?
static void parse_c_signature(Parser *parser, MirFunction *function, bool is_callback) {
    parser_expect(parser, "(");
    while (!function->is_variadic && parser_list_continues(parser, function->parameters.count)) {
        function->is_variadic = parser_accept(parser, "...");
        if (function->is_variadic) {
            parser_expect(parser, ")");
        } else {
            MirParameter parameter = {MIR_NO_REGISTER, .type = parse_c_type(parser, is_callback)};
            VECTOR_PUSH(parser->arena, &function->parameters, parameter);
        }
    }
    function->result.kind = MIR_TYPE_NULL;
    if (parser_accept(parser, ":"))
        function->result = parse_c_type(parser, is_callback);
}

// "extern" NAME signature ("as" NAME)?
void parse_extern(Parser *parser, bool is_private) {
    Location location = parser->token.location;
    const char *name = parse_name(parser, "a C function's name");
    MirFunction *function = mir_add_function(parser->program, NULL, name, location);
    function->kind = MIR_FUNCTION_EXTERN;
    function->is_private = is_private;
    parse_c_signature(parser, function, false);
    if (parser_accept(parser, "as"))
        function->symbol = parse_name(parser, "a C function's name");
}

// "const" NAME "=" literal
void parse_constant(Parser *parser) {
    Location location = parser->token.location;
    const char *name = parse_name(parser, "a constant's name");
    MirFunction *function = mir_add_function(parser->program, NULL, name, location);
    function->is_constant = true;
    parser_expect(parser, "=");
    location = parser->token.location;
    MirOperand value = parse_literal(parser);
    if (value.kind == MIR_OPERAND_STATIC)
        fail_at(parser->session, location, "a constant is a number, a string, a bool or null");
    MirBlock *entry = mir_add_block(parser->program, function, "entry");
    mir_add_operand(parser->program, mir_append(parser->program, entry, MIR_RET, location), value);
}
