// A function's parameters, blocks and instructions.
#include "mir/parser.h"

#include "mir/placeholder.h"
#include "support/diagnostic.h"

#include <math.h>

// A label may be used before its block is read, so all are bound at the function's end.
typedef struct LabelUse {
    Token label;
    MirBlock **slot;
} LabelUse;

// The function whose body is being parsed.
typedef struct FunctionParser {
    Parser *parser;
    MirFunction *function;
    MirBlock *block;
    Table registers; // Name -> MirRegister.
    Table blocks;    // Label -> MirBlock.
    VECTOR(LabelUse) label_uses;
    bool has_error;
    bool has_ended;
} FunctionParser;

static const char *spelling_of(const Parser *parser, Token token) {
    return string_copy(parser->arena, token.text.bytes, token.text.length);
}

static MirRegister parse_register(FunctionParser *body) {
    Parser *parser = body->parser;
    if (parser->token.kind != TOKEN_REGISTER)
        parser_expected(parser, "a register");
    parser_note(parser, MIR_NAME_REGISTER);
    Token token = parser_advance(parser);
    MirRegister *reg = table_get(&body->registers, token.text);
    if (!reg) {
        reg = ARENA_NEW(parser->arena, MirRegister);
        *reg = mir_add_register(parser->program, body->function, spelling_of(parser, token));
        MirRegisterInfo *info = &body->function->registers.items[*reg];
        info->variable = info->name;
        table_set(parser->arena, &body->registers, token.text, reg);
    }
    return *reg;
}

MirOperand parse_literal(Parser *parser) {
    if (parser->token.kind == TOKEN_NUMBER)
        return parse_number(parser);
    if (parser->token.kind == TOKEN_STRING)
        return mir_string(parser_advance(parser).text);
    if (parser_accept(parser, "null"))
        return mir_null();
    if (parser_accept(parser, "true"))
        return mir_bool(true);
    if (parser_accept(parser, "false"))
        return mir_bool(false);
    if (parser_accept(parser, "nan"))
        return mir_float(NAN);
    if (parser_accept(parser, "inf"))
        return mir_float(INFINITY);
    if (parser_accept(parser, "static"))
        return mir_static(parse_name(parser, "a static box's name"));
    return mir_static(parse_name(parser, "a register or a literal"));
}

static void parse_operand(FunctionParser *body, MirOperands *operands) {
    Parser *parser = body->parser;
    Token first = parser->token;
    MirOperand operand =
        first.kind == TOKEN_REGISTER ? mir_register(parse_register(body)) : parse_literal(parser);
    operand.column = first.location.column;
    VECTOR_PUSH(parser->arena, operands, operand);
}

static void parse_operands(FunctionParser *body, MirInstruction *instruction, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            parser_expect(body->parser, ",");
        parse_operand(body, &instruction->operands);
    }
}

// "(" operand,* ")"
static void parse_arguments(FunctionParser *body, MirOperands *operands) {
    parser_expect(body->parser, "(");
    for (size_t count = 0; parser_list_continues(body->parser, count); count++)
        parse_operand(body, operands);
}

static Token parse_label(Parser *parser) {
    Token token = parser->token;
    if ((token.kind != TOKEN_WORD && token.kind != TOKEN_NUMBER) || !mir_is_label(token.text))
        parser_expected(parser, "a label");
    parser_note(parser, MIR_NAME_LABEL);
    return parser_advance(parser);
}

static void use_label(FunctionParser *body, Token label, MirBlock **slot) {
    VECTOR_PUSH(body->parser->arena, &body->label_uses, (LabelUse){label, slot});
}

// LABEL arguments?
static void parse_edge(FunctionParser *body, MirEdge *edge) {
    use_label(body, parse_label(body->parser), &edge->target);
    if (token_is(body->parser->token, "("))
        parse_arguments(body, &edge->arguments);
}

// "phi" ("[" operand "," LABEL "]"),+
static void parse_phi(FunctionParser *body, MirInstruction *phi) {
    Parser *parser = body->parser;
    size_t first_use = body->label_uses.count;
    do {
        parser_expect(parser, "[");
        parse_operand(body, &phi->operands);
        parser_expect(parser, ",");
        use_label(body, parse_label(parser), NULL);
        parser_expect(parser, "]");
    } while (parser_accept(parser, ","));
    phi->predecessors = ARENA_ARRAY(parser->arena, MirBlock *, phi->operands.count);
    for (size_t i = 0; i < phi->operands.count; i++)
        body->label_uses.items[first_use + i].slot = &phi->predecessors[i];
}

static Operator parse_operator(Parser *parser, const char *what, Operator first, Operator last) {
    const char *names[OPERATOR_GE + 1];
    for (Operator operation = first; operation <= last; operation++)
        names[operation] = mir_operator_name(operation);
    return first + parse_choice(parser, what, names + first, last - first + 1);
}

// `new`, `alloc` and `bind` are keywords only before a name.
static MirForm parse_call_form(Parser *parser) {
    if (parser->token.kind == TOKEN_REGISTER || token_is(parser->token, "("))
        return MIR_CALL_CLOSURE;
    TokenKind following = parser_peek(parser).kind;
    if (following != TOKEN_WORD && following != TOKEN_STRING)
        return MIR_CALL_FUNCTION;
    static const char *const words[] = {"new", "alloc", "bind"};
    static const MirForm forms[] = {MIR_CALL_NEW, MIR_CALL_ALLOC, MIR_CALL_BIND};
    return forms[parse_choice(parser, "'new', 'alloc' or 'bind'", words, COUNT_OF(words))];
}

// `tail` is a keyword only before a callee or a receiver. It names a function in `tail(1)`, but not
// in `tail (1)(2)`.
static bool accept_tail(Parser *parser) {
    if (!token_is(parser->token, "tail"))
        return false;
    Cursor ahead = parser->cursor;
    Token token = mir_next_token(&ahead);
    if (token_is(token, "(")) {
        while (!token_is(token, ")") && token.kind != TOKEN_END)
            token = mir_next_token(&ahead);
        return token_is(mir_next_token(&ahead), "(") && parser_accept(parser, "tail");
    }
    return !token_is(token, ".") && parser_accept(parser, "tail");
}

// "call" "tail"? (("new" | "alloc" | "bind")? NAME ("." NAME)? | REGISTER | "(" operand ")")
// arguments
static void parse_call(FunctionParser *body, MirInstruction *call) {
    Parser *parser = body->parser;
    call->is_tail = accept_tail(parser);
    call->form = parse_call_form(parser);
    call->name_column = parser->token.location.column;
    if (call->form == MIR_CALL_CLOSURE) {
        bool is_enclosed = parser_accept(parser, "(");
        parse_operand(body, &call->operands);
        if (is_enclosed)
            parser_expect(parser, ")");
    } else {
        call->name = parse_name(parser, "what to call");
        if (parser_accept(parser, "."))
            call->name = string_format(parser->arena, "%s.%s", call->name,
                                       parse_name(parser, "a method's name"));
    }
    parse_arguments(body, &call->operands);
}

// "boxcall" "tail"? operand "." NAME (arguments | "=" operand)? ("hint" STRING)?
static void parse_boxcall(FunctionParser *body, MirInstruction *boxcall) {
    Parser *parser = body->parser;
    boxcall->is_tail = accept_tail(parser);
    parse_operand(body, &boxcall->operands);
    parser_expect(parser, ".");
    boxcall->name_column = parser->token.location.column;
    boxcall->name = parse_name(parser, "a method or a field");
    if (token_is(parser->token, "(")) {
        boxcall->form = MIR_BOXCALL_METHOD;
        parse_arguments(body, &boxcall->operands);
    } else if (parser_accept(parser, "=")) {
        boxcall->form = MIR_BOXCALL_SET;
        parse_operand(body, &boxcall->operands);
    } else {
        boxcall->form = MIR_BOXCALL_GET;
    }
    if (!parser_accept(parser, "hint"))
        return;
    if (parser->token.kind != TOKEN_STRING)
        parser_expected(parser, "the hint, as a string");
    boxcall->hint = parse_name(parser, "the hint");
}

// operand "," TYPE
static void parse_operand_and_type(FunctionParser *body, MirInstruction *instruction) {
    parse_operands(body, instruction, 1);
    parser_expect(body->parser, ",");
    instruction->type = parse_type(body->parser);
}

static void parse_typeop(FunctionParser *body, MirInstruction *typeop) {
    static const char *const words[] = {"is", "as"};
    size_t choice = parse_choice(body->parser, "'is' or 'as'", words, COUNT_OF(words));
    typeop->form = choice == 0 ? MIR_TYPEOP_IS : MIR_TYPEOP_AS;
    parse_operand_and_type(body, typeop);
}

static void parse_branch(FunctionParser *body, MirInstruction *branch) {
    parse_operands(body, branch, 1);
    for (size_t i = 0; i < 2; i++) {
        parser_expect(body->parser, ",");
        parse_edge(body, &branch->edges[i]);
    }
}

static void parse_after_opcode(FunctionParser *body, MirInstruction *instruction) {
    Parser *parser = body->parser;
    switch (instruction->opcode) {
    case MIR_CONST:
    case MIR_COPY:
        parse_operands(body, instruction, 1);
        break;
    case MIR_PHI:
        parse_phi(body, instruction);
        break;
    case MIR_UNARY:
        instruction->operation =
            parse_operator(parser, "a unary operator", OPERATOR_NEG, OPERATOR_BITNOT);
        parse_operands(body, instruction, 1);
        break;
    case MIR_BINOP:
        instruction->operation =
            parse_operator(parser, "a binary operator", OPERATOR_ADD, OPERATOR_SHR);
        parse_operands(body, instruction, 2);
        break;
    case MIR_COMPARE:
        instruction->operation = parse_operator(parser, "a comparison", OPERATOR_EQ, OPERATOR_GE);
        parse_operands(body, instruction, 2);
        break;
    case MIR_TYPEOP:
        parse_typeop(body, instruction);
        break;
    case MIR_CAST:
        parse_operand_and_type(body, instruction);
        break;
    case MIR_ARRAYGET:
        parse_operands(body, instruction, 2);
        break;
    case MIR_ARRAYSET:
        parse_operands(body, instruction, 3);
        break;
    case MIR_CALL:
        parse_call(body, instruction);
        break;
    case MIR_BOXCALL:
        parse_boxcall(body, instruction);
        break;
    case MIR_JUMP:
        parse_edge(body, &instruction->edges[0]);
        break;
    case MIR_BRANCH:
        parse_branch(body, instruction);
        break;
    case MIR_RET:
        parse_operands(body, instruction, parser_at_line_end(parser) ? 0 : 1);
        break;
    }
}

// (REGISTER "=")? OPCODE ...
static void parse_instruction(FunctionParser *body) {
    static const char *const opcodes[] = {
#define OPCODE(name, spelling) spelling,
#include "mir/opcodes.def"
#undef OPCODE
    };
    Parser *parser = body->parser;
    Location location = parser->token.location;
    MirRegister result = MIR_NO_REGISTER;
    if (parser->token.kind == TOKEN_REGISTER) {
        result = parse_register(body);
        parser_expect(parser, "=");
    }
    MirOpcode opcode = parse_choice(parser, "an instruction", opcodes, COUNT_OF(opcodes));
    if (!body->block)
        body->block = mir_add_block(parser->program, body->function, "entry");
    MirInstruction *instruction = mir_append(parser->program, body->block, opcode, location);
    instruction->result = result;
    instruction->origin = parser->origin;
    parse_after_opcode(body, instruction);
}

// A label may be any word, even `ret`, so a block is known by its colon. The only other line that
// has one is `loc "file" 1:2`.
static bool at_block_header(const Parser *parser) {
    Cursor ahead = parser->cursor;
    Token token = parser->token;
    if (token.kind == TOKEN_REGISTER)
        return false;
    while (token.kind != TOKEN_NEWLINE && token.kind != TOKEN_END && token.kind != TOKEN_STRING) {
        if (token_is(token, ":"))
            return !parser_at_declaration(parser) ||
                   !memchr(ahead.next, '{', strcspn(ahead.next, "/\n"));
        token = mir_next_token(&ahead);
    }
    return false;
}

// LABEL ("(" REGISTER,* ")")? ("catch" LABEL)? ":"
static void parse_block_header(FunctionParser *body) {
    Parser *parser = body->parser;
    Token label = parse_label(parser);
    const MirBlock *earlier = table_get(&body->blocks, label.text);
    if (earlier)
        fail_at(parser->session, label.location, "label '%s' is already defined on line %u",
                spelling_of(parser, label), earlier->location.line);
    MirBlock *block = mir_add_block(parser->program, body->function, spelling_of(parser, label));
    block->location = label.location;
    table_set(parser->arena, &body->blocks, label.text, block);
    body->block = block;
    if (parser_accept(parser, "("))
        while (parser_list_continues(parser, block->parameters.count))
            VECTOR_PUSH(parser->arena, &block->parameters, parse_register(body));
    if (parser_accept(parser, "catch"))
        use_label(body, parse_label(parser), &block->handler);
    parser_expect(parser, ":");
}

static void bind_labels(FunctionParser *body) {
    Parser *parser = body->parser;
    VECTOR_EACH (use, &body->label_uses) {
        *use->slot = table_get(&body->blocks, use->label.text);
        if (*use->slot)
            continue;
        Suggestion suggestion = {.wanted = spelling_of(parser, use->label)};
        VECTOR_EACH (block, &body->function->blocks)
            suggestion_consider(&suggestion, (*block)->label);
        diagnostic_suggest(
            parser->session,
            error_at(parser->session, use->label.location, "unknown label '%s'", suggestion.wanted),
            &suggestion);
        body->has_error = true;
    }
}

// REGISTER (":" TYPE)?
static void parse_parameter(FunctionParser *body) {
    Parser *parser = body->parser;
    MirParameter parameter = {.reg = parse_register(body)};
    if (parser_accept(parser, ":"))
        parameter.type = parse_type(parser);
    else if (body->function->is_exported)
        parser_expected(parser, "': TYPE', which each parameter of an export has");
    VECTOR_PUSH(parser->arena, &body->function->parameters, parameter);
}

// A line that was skipped after an error may have had the brace.
static void end_unclosed(FunctionParser *body) {
    if (!body->has_error)
        error_at(body->parser->session, body->function->location,
                 "function '%s' has no closing '}'", body->function->name);
    body->has_error = true;
    body->has_ended = true;
}

static void parse_line(void *data) {
    FunctionParser *body = data;
    Parser *parser = body->parser;
    parser_skip_newlines(parser);
    body->has_ended = token_is(parser->token, "}");
    if (body->has_ended)
        return;
    if (at_block_header(parser)) {
        parse_block_header(body);
        return;
    }
    if (parser->token.kind == TOKEN_END || parser_at_declaration(parser)) {
        end_unclosed(body);
        return;
    }
    if (parser_accept(parser, "loc"))
        parse_origin(parser);
    else
        parse_instruction(body);
    parser_end_line(parser);
}

// "(" parameter,* ")" (":" TYPE)? "{" line* "}"
void parse_definition(Parser *parser, MirFunction *function) {
    FunctionParser body = {.parser = parser, .function = function};
    parser_expect(parser, "(");
    while (parser_list_continues(parser, function->parameters.count))
        parse_parameter(&body);
    if (parser_accept(parser, ":"))
        function->result = parse_type(parser);
    parser_open_braces(parser);
    while (!body.has_ended)
        if (!parser_try_line(parser, parse_line, &body))
            body.has_error = true;
    parser_accept(parser, "}");
    if (!body.has_error)
        bind_labels(&body);
    if (body.has_error)
        mir_discard_body(parser->program, function);
    parser->origin = (Location){0};
}
