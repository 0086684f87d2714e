// Declarations of C functions, which are written as in MIR.
#include "mir/externs.h"
#include "nyash/syntax/parser.h"

static void parse_c_signature(Parser *parser, MirFunction *function, bool is_callback);

// word | 'func' signature
static MirType parse_c_type(Parser *parser, bool in_callback) {
    if (parser->token->kind != TOKEN_WORD)
        ny_fail_expecting(parser, "a C type");
    const Token *word = ny_advance(parser);
    MirType type = {.kind = mir_c_type_named(text_of(word->spelling))};
    if (type.kind == MIR_TYPE_ANY)
        mir_fail_c_type(parser->session, word->location, word->spelling);
    if (type.kind != MIR_TYPE_FUNC)
        return type;
    if (in_callback)
        fail_at(parser->session, word->location, "a callback has no type 'func'; write 'ptr'");
    MirFunction *callback = ARENA_NEW(parser->session->arena, MirFunction);
    parse_c_signature(parser, callback, true);
    type.signature = callback;
    return type;
}

// signature = '(' type* '...'? ')' (':' type)?
static void parse_c_signature(Parser *parser, MirFunction *function, bool is_callback) {
    ny_expect(parser, "(");
    while (!function->is_variadic && ny_list_continues(parser, ")")) {
        function->is_variadic = ny_accept_token(parser, "..");
        if (function->is_variadic) {
            ny_expect(parser, ".");
            ny_expect(parser, ")");
        } else {
            MirParameter parameter = {MIR_NO_REGISTER, .type = parse_c_type(parser, is_callback)};
            VECTOR_PUSH(parser->session->arena, &function->parameters, parameter);
        }
    }
    function->result.kind = MIR_TYPE_NULL;
    if (ny_accept_token(parser, ":"))
        function->result = parse_c_type(parser, is_callback);
}

// name signature ('as' word)?
void ny_parse_extern(Parser *parser) {
    MirFunction *function = ARENA_NEW(parser->session->arena, MirFunction);
    *function = (MirFunction){MIR_FUNCTION_EXTERN, .location = parser->token->location};
    function->name = ny_expect_name(parser);
    parse_c_signature(parser, function, false);
    if (!parser->token->starts_line && ny_accept_token(parser, "as"))
        function->symbol = ny_expect_word(parser);
    VECTOR_PUSH(parser->session->arena, &parser->file->externs, function);
}
