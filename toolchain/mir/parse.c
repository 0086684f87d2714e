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
    KEYWORD_CONST,
} Keyword;

static const char *const keywords[] = {"func",   "extern", "box", "static", "export", "private",
                                       "plugin", "use",    "loc", "scope",  "const"};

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
        do {
            parser_note(parser, MIR_NAME_PARENT);
            VECTOR_PUSH(parser->arena, &box->parent_names, parse_name(parser, "a box's name"));
        } while (parser_accept(parser, ","));
    }
    parser_open_braces(parser);
    while (parser_members_continue(parser, box->own_fields.count)) {
        parser_note(parser, MIR_NAME_FIELD);
        VECTOR_PUSH(parser->arena, &box->own_fields, parse_name(parser, "a field's name"));
    }
    return box;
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
    case KEYWORD_CONST:
        parse_constant(parser);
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

static void parse_next_declaration(Parser *parser) {
    if (parser->token.kind == TOKEN_END)
        return;
    parse_declaration(parser);
    if (!parser_at_declaration(parser))
        parser_end_line(parser);
}

void mir_parse(MirProgram *program, const Source *source) {
    mir_parse_with_notes(program, source, NULL);
}

void mir_parse_with_notes(MirProgram *program, const Source *source, MirNameNotes *notes) {
    Session *session = program->session;
    Parser parser = {.program = program,
                     .session = session,
                     .arena = session->arena,
                     .cursor = mir_lexer_new(session, source),
                     .notes = notes};
    parser.token = (Token){TOKEN_NEWLINE, .location = cursor_location(&parser.cursor)};
    bool can_go_on = true;
    while (parser.token.kind != TOKEN_END)
        can_go_on &= parser_try_declaration(&parser, parse_next_declaration);
    if (!can_go_on)
        session_abandon(session, EXIT_BAD_INPUT);
}
