#include "lir/parser.h"

#include "lir/spelling.h"

#include <ctype.h>

// definition = value ":" type
static LirValue parse_definition(Parser *parser) {
    Location location = here(parser);
    Name *name = lir_parse_value_name(parser);
    lir_define_name(parser, name, location);
    if (!lir_skip(parser->scanner, ":"))
        lir_scanner_expected(parser->scanner, "':' and the value's type");
    name->value = lir_add_value(parser->module, parser->function, lir_parse_type(parser));
    parser->function->values.items[name->value].name =
        lir_name_without_number(parser, name->spelling);
    return name->value;
}

// Until the function ends, a use holds the number of its Name.
static void parse_use(Parser *parser, LirValues *uses) {
    if (isdigit((unsigned char)*parser->scanner->next) || at(parser, '-'))
        fail_at(parser->session, here(parser), "an operand must be a value; make one with 'const'");
    VECTOR_PUSH(parser->arena, uses, lir_parse_value_name(parser)->number);
}

static void parse_uses(Parser *parser, LirValues *uses) {
    do
        parse_use(parser, uses);
    while (lir_skip(parser->scanner, ","));
}

static void parse_arguments(Parser *parser, LirValues *uses) {
    lir_scan(parser->scanner, "(");
    if (!at(parser, ')'))
        parse_uses(parser, uses);
    lir_scan(parser->scanner, ")");
}

// edge = block [arguments]
static void parse_edge(Parser *parser, LirInstruction *instruction, int64_t match) {
    LirEdge edge = {.target = lir_parse_block_name(parser)->block, .match = match};
    if (at(parser, '('))
        parse_arguments(parser, &edge.arguments);
    VECTOR_PUSH(parser->arena, &instruction->edges, edge);
}

// branch = value "," edge "," edge [likelihood]
static void parse_branch(Parser *parser, LirInstruction *branch) {
    parse_use(parser, &branch->operands);
    while (lir_skip(parser->scanner, ","))
        parse_edge(parser, branch, 0);
    int likelihood = lir_skip_choice(parser->scanner, lir_likelihood_names);
    branch->likelihood = likelihood < 0 ? LIR_EITHER : (LirLikelihood)likelihood;
}

// switch = value "," edge {"," integer ":" edge}
static void parse_switch(Parser *parser, LirInstruction *choice) {
    parse_use(parser, &choice->operands);
    lir_scan(parser->scanner, ",");
    parse_edge(parser, choice, 0);
    while (lir_skip(parser->scanner, ",")) {
        int64_t match = lir_scan_integer(parser->scanner);
        lir_scan(parser->scanner, ":");
        parse_edge(parser, choice, match);
    }
}

static const LirSite *parse_site(Parser *parser) {
    Location location = here(parser);
    LirSite *site = ARENA_NEW(parser->arena, LirSite);
    site->number = (uint32_t)lir_scan_count(parser->scanner, INT32_MAX);
    if (site->number == 0)
        fail_at(parser->session, location, "sites count from 1");
    return site;
}

// call = (symbol | value) arguments ["as" signature] ["site" integer]
static void parse_call(Parser *parser, LirInstruction *call) {
    if (at(parser, '%'))
        parse_use(parser, &call->operands);
    else
        call->symbol = lir_parse_symbol_name(parser)->symbol;
    parse_arguments(parser, &call->operands);
    if (lir_skip(parser->scanner, "as")) {
        LirSignature *signature = ARENA_NEW(parser->arena, LirSignature);
        lir_parse_signature(parser, signature);
        call->signature = signature;
    } else if (call->symbol) {
        call->signature = &call->symbol->signature;
    } else {
        lir_scanner_expected(parser->scanner, "'as' and the callee's signature");
    }
    if (lir_skip(parser->scanner, "site"))
        call->site = parse_site(parser);
}

// access = type values ["offset" integer] ["region" integer]
static void parse_access(Parser *parser, LirInstruction *access) {
    access->access = lir_parse_type(parser);
    parse_uses(parser, &access->operands);
    if (lir_skip(parser->scanner, "offset"))
        access->integer = lir_scan_integer(parser->scanner);
    if (lir_skip(parser->scanner, "region"))
        access->region = (LirRegion)lir_scan_count(parser->scanner, UINT32_MAX);
}

// The result's type says how the number is written.
static void parse_number(Parser *parser, LirInstruction *instruction) {
    if (instruction->result_count != 1)
        fail_at(parser->session, instruction->location, "'%s' has one result",
                lir_opcode_names[instruction->opcode]);
    LirType type = parser->function->values.items[instruction->result].type;
    instruction->integer = lir_scan_number(parser->scanner, type);
}

static void parse_operands(Parser *parser, LirInstruction *instruction) {
    switch (instruction->opcode) {
    case LIR_CONST:
    case LIR_SLOT:
        parse_number(parser, instruction);
        break;
    case LIR_ADDRESS:
        instruction->symbol = lir_parse_symbol_name(parser)->symbol;
        break;
    case LIR_LOAD:
    case LIR_STORE:
        parse_access(parser, instruction);
        break;
    case LIR_CALL:
        parse_call(parser, instruction);
        break;
    case LIR_JUMP:
        parse_edge(parser, instruction, 0);
        break;
    case LIR_BRANCH:
        parse_branch(parser, instruction);
        break;
    case LIR_SWITCH:
        parse_switch(parser, instruction);
        break;
    default:
        if (!lir_scanner_at_line_end(parser->scanner))
            parse_uses(parser, &instruction->operands);
    }
}

// instruction = [definition {"," definition} "="] opcode operands
static void parse_instruction(Parser *parser, LirBlock *block) {
    LirInstruction instruction = {.location = here(parser)};
    if (at(parser, '%')) {
        instruction.result = (LirValue)parser->function->values.count;
        do {
            parse_definition(parser);
            instruction.result_count++;
        } while (lir_skip(parser->scanner, ","));
        lir_scan(parser->scanner, "=");
    }
    Location operation = here(parser);
    if (lir_skip(parser->scanner, "frame"))
        fail_at(parser->session, operation, "'frame' lines come before the first block");
    instruction.opcode =
        (LirOpcode)lir_scan_choice(parser->scanner, lir_opcode_names, "an operation");
    parse_operands(parser, &instruction);
    VECTOR_PUSH(parser->arena, &block->instructions, instruction);
    VECTOR_PUSH(parser->arena, &parser->origins, parser->origin);
}

// block = name ["(" definitions ")"] ":" {instruction | "loc" place}
static void parse_block(Parser *parser) {
    Location location = here(parser);
    Name *name = lir_parse_block_name(parser);
    lir_define_name(parser, name, location);
    LirBlock *block = name->block;
    block->index = (uint32_t)parser->function->blocks.count;
    VECTOR_PUSH(parser->arena, &parser->function->blocks, block);
    if (lir_skip(parser->scanner, "(")) {
        do
            VECTOR_PUSH(parser->arena, &block->parameters, parse_definition(parser));
        while (lir_skip(parser->scanner, ","));
        lir_scan(parser->scanner, ")");
    }
    lir_scan(parser->scanner, ":");
    lir_scan_line_end(parser->scanner);
    while (!at(parser, '^') && !at(parser, '}')) {
        if (lir_skip(parser->scanner, "loc"))
            lir_parse_origin(parser);
        else
            parse_instruction(parser, block);
        lir_scan_line_end(parser->scanner);
    }
    if (block->instructions.count == 0)
        fail_at(parser->session, location, "this block is empty, and needs a terminator");
}

// slot = "frame" size [display] [string]
static void parse_slot(Parser *parser) {
    LirSlot slot = {.size = lir_scan_count(parser->scanner, LIR_SIZE_LIMIT)};
    int display = lir_skip_choice(parser->scanner, lir_display_names);
    slot.display = display < 0 ? LIR_DISPLAY_NONE : (LirDisplay)display;
    if (at(parser, '"'))
        slot.variable = lir_scan_string(parser->scanner);
    VECTOR_PUSH(parser->arena, &parser->function->slots, slot);
    lir_scan_line_end(parser->scanner);
}

static void resolve_uses(const Parser *parser, LirValues *uses) {
    VECTOR_EACH (use, uses)
        *use = parser->values.names.items[*use]->value;
}

void lir_parse_body(Parser *parser, LirSymbol *function) {
    parser->function = function;
    parser->blocks = (Scope){0};
    parser->values = (Scope){0};
    lir_scan(parser->scanner, "{");
    lir_scan_line_end(parser->scanner);
    while (lir_skip(parser->scanner, "frame"))
        parse_slot(parser);
    do
        parse_block(parser);
    while (!lir_skip(parser->scanner, "}"));
    lir_require_definitions(parser, &parser->blocks, "block");
    lir_require_definitions(parser, &parser->values, "value");
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (instruction, &(*block)->instructions) {
            resolve_uses(parser, &instruction->operands);
            VECTOR_EACH (edge, &instruction->edges)
                resolve_uses(parser, &edge->arguments);
        }
    }
}
