// Plugin interfaces. Their names become part of C names, so they are never quoted.
#include "mir/parser.h"

static const char *parse_word(Parser *parser, const char *what) {
    if (parser->token.kind != TOKEN_WORD)
        parser_expected(parser, what);
    return parse_name(parser, what);
}

// (TYPE | "bytes" | "array" | "map") "?"?
static MirType parse_interface_type(Parser *parser) {
    MirType type = {.column = parser->token.location.column};
    if (parser_accept(parser, "bytes"))
        type.kind = MIR_TYPE_BYTES;
    else if (parser_accept(parser, "array"))
        type.kind = MIR_TYPE_ARRAY;
    else if (parser_accept(parser, "map"))
        type.kind = MIR_TYPE_MAP;
    else
        type = parse_type(parser);
    type.is_optional = parser_accept(parser, "?");
    return type;
}

// WORD ":" type
static void parse_parameter(Parser *parser, MirFunction *function, Table *names) {
    Token token = parser->token;
    MirParameter parameter = {.reg = MIR_NO_REGISTER};
    parameter.name = parse_word(parser, "a parameter's name");
    if (table_get(names, token.text))
        fail_at(parser->session, token.location, "two parameters are named '%s'", parameter.name);
    table_set(parser->arena, names, token.text, function);
    parser_expect(parser, ":");
    parameter.type = parse_interface_type(parser);
    if (parameter.type.kind == MIR_TYPE_NULL)
        fail_at(parser->session, token.location, "a parameter cannot have the type null");
    VECTOR_PUSH(parser->arena, &function->parameters, parameter);
}

// WORD "(" parameter,* ")" (":" type)? "raises"?
static void parse_signature(Parser *parser, MirPlugin *plugin, const MirBox *box) {
    Location location = parser->token.location;
    const char *name = parse_word(parser, box ? "a method's name" : "a function or a box");
    if (!box)
        name = string_format(parser->arena, "%s.%s", plugin->name, name);
    MirFunction *function =
        mir_add_function(parser->program, box ? box->name : NULL, name, location);
    function->kind = MIR_FUNCTION_PLUGIN;
    function->plugin = plugin;
    function->result.kind = MIR_TYPE_NULL;
    VECTOR_PUSH(parser->arena, &plugin->functions, function);

    MirType own_type = {.kind = MIR_TYPE_NAMED, .name = function->owner_name};
    if (mir_is_plugin_birth(function))
        function->result = own_type;
    else if (box)
        VECTOR_PUSH(parser->arena, &function->parameters,
                    (MirParameter){MIR_NO_REGISTER, "me", own_type});

    Table names = {0};
    parser_expect(parser, "(");
    while (parser_list_continues(parser, names.count))
        parse_parameter(parser, function, &names);
    if (mir_is_plugin_birth(function) && token_is(parser->token, ":"))
        fail_at(parser->session, parser->token.location, "a birth has no result but its box");
    if (parser_accept(parser, ":"))
        function->result = parse_interface_type(parser);
    function->raises = parser_accept(parser, "raises");
}

// "box" WORD "{" (WORD | signature)* "}"
static void parse_plugin_box(Parser *parser, MirPlugin *plugin) {
    Location location = parser->token.location;
    MirBox *box = mir_add_box(parser->program, parse_word(parser, "a box's name"), location);
    box->plugin = plugin;
    VECTOR_PUSH(parser->arena, &plugin->boxes, box);
    parser_open_braces(parser);
    for (size_t count = 0; parser_members_continue(parser, count); count++) {
        if (token_is(parser_peek(parser), "("))
            parse_signature(parser, plugin, box);
        else
            VECTOR_PUSH(parser->arena, &box->own_fields, parse_word(parser, "a field or a method"));
    }
}

// "plugin" WORD "{" (box | "func"? signature)* "}"
void parse_plugin(Parser *parser) {
    MirPlugin *plugin = ARENA_NEW(parser->arena, MirPlugin);
    plugin->location = parser->token.location;
    plugin->name = parse_word(parser, "a plugin's name");
    VECTOR_PUSH(parser->arena, &parser->program->plugins, plugin);
    parser_open_braces(parser);
    for (size_t count = 0; parser_members_continue(parser, count); count++) {
        bool has_keyword = !token_is(parser_peek(parser), "(");
        if (has_keyword && parser_accept(parser, "box")) {
            parse_plugin_box(parser, plugin);
            continue;
        }
        if (has_keyword)
            parser_accept(parser, "func");
        parse_signature(parser, plugin, NULL);
    }
}
