#include "mir/parse.h"

#include "mir/parser.h"

typedef enum Keyword {
    KEYWORD_FUNC,
    KEYWORD_EXTERN,
    KEYWORD_BOX,
    KEYWORD_STATIC,
    KEYWORD_EXPORT, // This one and those after it cannot follow `private`.
    KEYWORD_PRIVATE,
    KEYWORD_PLUGIN,
    KEYWORD_USE,
    KEYWORD_LOC,
    KEYWORD_SCOPE,
} Keyword;

static const char *const keywords[] = {"func",    "extern", "box", "static", "export",
                                       "private", "plugin", "use", "loc",    "scope"};

// "use" STRING
static void parse_use(Parser *parser) {
    Location location = parser->token.location;
    if (parser->token.kind != TOKEN_STRING)
        parser_expected(parser, "a file's name in quotes");
    MirImport import = {parse_name(parser, "a file's name"), location};
    VECTOR_PUSH(parser->arena, &parser->program->imports, import);
}

// "scope" NUMBER. Privacy goes by Source, so each scope gets a twin of the file's.
static void parse_scope(Parser *parser) {
    uint32_t number = parse_count(parser, "a scope's number");
    const Source *scope = table_get(&parser->scopes, TABLE_KEY(number));
    if (!scope) {
        scope = arena_copy(parser->arena, parser->cursor.source, 1, sizeof(Source));
        table_set(parser->arena, &parser->scopes, TABLE_KEY(number), scope);
    }
    parser->cursor.source = scope;
}

// "box" NAME ("from" NAME ("," NAME)*)? "{" NAME* "}"
static MirBox *parse_box(Parser *parser, bool is_private) {
    Location location = parser->token.location;
    MirBox *box = mir_add_box(parser->program, parse_name(parser, "a box's name"), location);
    box->is_private = is_private;
    if (parser_accept(parser, "from")) {
        do
            VECTOR_PUSH(parser->arena, &box->parent_names, parse_name(parser, "a box's name"));
        while (parser_accept(parser, ","));
    }
    parser_open_braces(parser);
    while (parser_members_continue(parser, box->own_fields.count))
        VECTOR_PUSH(parser->arena, &box->own_fields, parse_name(parser, "a field's name"));
    return box;
}

static MirType parse_c_type(Parser *parser) {
    static const MirTypeKind kinds[] = {MIR_TYPE_I32,    MIR_TYPE_I64, MIR_TYPE_I8,  MIR_TYPE_I16,
                                        MIR_TYPE_U32,    MIR_TYPE_U64, MIR_TYPE_U8,  MIR_TYPE_U16,
                                        MIR_TYPE_F32,    MIR_TYPE_F64, MIR_TYPE_PTR, MIR_TYPE_BOOL,
                                        MIR_TYPE_CSTRING};
    const char *names[COUNT_OF(kinds)];
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        names[i] = mir_type_name((MirType){.kind = kinds[i]});
    if (token_is(parser->token, "."))
        fail_at(parser->session, parser->token.location, "an extern cannot be variadic");
    const char *what = "a C type (i8..i64, u8..u64, f32, f64, bool, ptr or cstring)";
    return (MirType){.kind = kinds[parse_choice(parser, what, names, COUNT_OF(names))]};
}

// "extern" NAME "(" C_TYPE,* ")" (":" C_TYPE)?
static void parse_extern(Parser *parser, bool is_private) {
    Location location = parser->token.location;
    const char *name = parse_name(parser, "a C function's name");
    if (!mir_is_word(text_of(name)))
        fail_at(parser->session, location, "'%s' cannot be the name of a C function", name);
    MirFunction *function = mir_add_function(parser->program, NULL, name, location);
    function->kind = MIR_FUNCTION_EXTERN;
    function->is_private = is_private;
    parser_expect(parser, "(");
    while (parser_list_continues(parser, function->parameters.count)) {
        MirParameter parameter = {.reg = MIR_NO_REGISTER, .type = parse_c_type(parser)};
        VECTOR_PUSH(parser->arena, &function->parameters, parameter);
    }
    function->result.kind = MIR_TYPE_NULL;
    if (parser_accept(parser, ":"))
        function->result = parse_c_type(parser);
}

// "func" (NAME ".")? NAME definition
static void parse_function(Parser *parser, bool is_private, bool is_exported) {
    Location location = parser->token.location;
    const char *owner = NULL;
    const char *name = parse_name(parser, "a function's name");
    if (parser_accept(parser, ".")) {
        owner = name;
        name = parse_name(parser, "a method's name");
    }
    if (owner && is_private)
        fail_at(parser->session, location, "a method cannot be private, though its box can");
    MirFunction *function = mir_add_function(parser->program, owner, name, location);
    function->is_private = is_private;
    function->is_exported = is_exported;
    parse_definition(parser, function);
}

static void parse_declaration(Parser *parser) {
    Keyword keyword = parse_choice(parser, "a declaration", keywords, COUNT_OF(keywords));
    bool is_private = keyword == KEYWORD_PRIVATE;
    if (is_private)
        keyword = parse_choice(parser, "a function, box or extern", keywords, KEYWORD_EXPORT);
    switch (keyword) {
    case KEYWORD_EXPORT:
        parser_expect(parser, "func");
        parse_function(parser, false, true);
        break;
    case KEYWORD_EXTERN:
        parse_extern(parser, is_private);
        break;
    case KEYWORD_STATIC:
        parser_expect(parser, "box");
        parse_box(parser, is_private)->is_static = true;
        break;
    case KEYWORD_BOX:
        parse_box(parser, is_private);
        break;
    case KEYWORD_PLUGIN:
        parse_plugin(parser);
        break;
    case KEYWORD_USE:
        parse_use(parser);
        break;
    case KEYWORD_LOC:
        parse_origin(parser);
        break;
    case KEYWORD_SCOPE:
        parse_scope(parser);
        break;
    default:
        parse_function(parser, is_private, false);
    }
}

void mir_parse(MirProgram *program, const Source *source) {
    Session *session = program->session;
    Parser parser = {.program = program,
                     .session = session,
                     .arena = session->arena,
                     .cursor = mir_lexer_new(session, source)};
    parser_advance(&parser);
    parser_skip_newlines(&parser);
    while (parser.token.kind != TOKEN_END) {
        parse_declaration(&parser);
        parser_end_line(&parser);
    }
}
