#include "lir/parse.h"

#include "lir/scan.h"
#include "lir/spelling.h"
#include "lir/verify.h"

#include <ctype.h>
#include <string.h>

// A symbol, block or value, any of which may be used before it is defined.
typedef struct Name {
    const char *spelling;
    Location first_use;
    bool defined;
    uint32_t number; // In order of first mention.
    LirValue value;
    LirBlock *block;
    LirSymbol *symbol;
} Name;

typedef struct Scope {
    Table by_spelling;
    VECTOR(Name *) names;
} Scope;

typedef struct Parser {
    LirScanner *scanner;
    Session *session;
    Arena *arena;
    LirModule *module;
    LirSymbol *function;
    Scope symbols;
    Scope blocks;
    Scope values;
    Table files;
    // Symbols and instructions carry their place in the text until they have been verified. The
    // places that the text gives them wait here, in order.
    VECTOR(Location) origins;
    Location origin;
} Parser;

static Location here(const Parser *parser) {
    return lir_scanner_location(parser->scanner);
}

static bool at(const Parser *parser, char byte) {
    return *parser->scanner->next == byte;
}

static Name *mention(Parser *parser, Scope *scope, char sigil, const char *what) {
    Location location = here(parser);
    const char *spelling = lir_scan_name(parser->scanner, sigil, what);
    Name *name = table_get(&scope->by_spelling, text_of(spelling));
    if (name)
        return name;
    name = ARENA_NEW(parser->arena, Name);
    *name = (Name){spelling, location, .number = (uint32_t)scope->names.count};
    table_set(parser->arena, &scope->by_spelling, text_of(spelling), name);
    VECTOR_PUSH(parser->arena, &scope->names, name);
    return name;
}

static void define(Parser *parser, Name *name, Location location) {
    if (name->defined)
        fail_at(parser->session, location, "'%s' is defined twice", name->spelling);
    name->defined = true;
}

static void require_definitions(Parser *parser, const Scope *scope, const char *what) {
    VECTOR_EACH (name, &scope->names) {
        if (!(*name)->defined)
            fail_at(parser->session, (*name)->first_use, "unknown %s '%s'", what,
                    (*name)->spelling);
    }
}

// Gives `total` for both `total` and `total.7`, and NULL for `7`.
static const char *without_number(Parser *parser, const char *spelling) {
    size_t length = strlen(spelling);
    while (length > 0 && isdigit((unsigned char)spelling[length - 1]))
        length--;
    if (length == 0)
        return NULL;
    if (spelling[length - 1] != '.')
        return spelling;
    return string_copy(parser->arena, spelling, length - 1);
}

static Name *parse_symbol_name(Parser *parser) {
    Name *name = mention(parser, &parser->symbols, '@', "a symbol, such as @main");
    if (!name->symbol)
        name->symbol = lir_add_symbol(parser->module, LIR_FUNCTION, LIR_IMPORTED, name->spelling);
    return name;
}

static Name *parse_block_name(Parser *parser) {
    Name *name = mention(parser, &parser->blocks, '^', "a block, such as ^next");
    if (!name->block) {
        name->block = ARENA_NEW(parser->arena, LirBlock);
        name->block->label = without_number(parser, name->spelling);
    }
    return name;
}

static Name *parse_value_name(Parser *parser) {
    return mention(parser, &parser->values, '%', "a value, such as %1");
}

static LirType parse_type(Parser *parser) {
    return (LirType)lir_scan_choice(parser->scanner, lir_type_names, "a type");
}

static void parse_types(Parser *parser, LirTypes *types) {
    do
        VECTOR_PUSH(parser->arena, types, parse_type(parser));
    while (lir_skip(parser->scanner, ","));
}

// signature = "(" [types] ")" ["->" types]
static void parse_signature(Parser *parser, LirSignature *signature) {
    lir_scan(parser->scanner, "(");
    if (!at(parser, ')'))
        parse_types(parser, &signature->parameters);
    lir_scan(parser->scanner, ")");
    if (lir_skip(parser->scanner, "->"))
        parse_types(parser, &signature->results);
}

// place = "none" | [string] line ":" column
static void parse_origin(Parser *parser) {
    if (lir_skip(parser->scanner, "none")) {
        parser->origin = (Location){0};
        return;
    }
    if (at(parser, '"') || !parser->origin.source) {
        const char *path = lir_scan_string(parser->scanner);
        Source *file = table_get(&parser->files, text_of(path));
        if (!file) {
            file = ARENA_NEW(parser->arena, Source);
            file->path = path;
            table_set(parser->arena, &parser->files, text_of(path), file);
        }
        parser->origin.source = file;
    }
    parser->origin.line = (uint32_t)lir_scan_count(parser->scanner, UINT32_MAX);
    lir_scan(parser->scanner, ":");
    parser->origin.column = (uint32_t)lir_scan_count(parser->scanner, UINT32_MAX);
}

// definition = value ":" type
static LirValue parse_definition(Parser *parser) {
    Location location = here(parser);
    Name *name = parse_value_name(parser);
    define(parser, name, location);
    lir_scan(parser->scanner, ":");
    name->value = lir_add_value(parser->module, parser->function, parse_type(parser));
    parser->function->values.items[name->value].name = without_number(parser, name->spelling);
    return name->value;
}

// Until the function ends, a use holds the number of its Name.
static void parse_use(Parser *parser, LirValues *uses) {
    VECTOR_PUSH(parser->arena, uses, parse_value_name(parser)->number);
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
    LirEdge edge = {.target = parse_block_name(parser)->block, .match = match};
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

// call = (symbol | value) arguments ["as" signature]
static void parse_call(Parser *parser, LirInstruction *call) {
    if (at(parser, '%'))
        parse_use(parser, &call->operands);
    else
        call->symbol = parse_symbol_name(parser)->symbol;
    parse_arguments(parser, &call->operands);
    if (lir_skip(parser->scanner, "as")) {
        LirSignature *signature = ARENA_NEW(parser->arena, LirSignature);
        parse_signature(parser, signature);
        call->signature = signature;
    } else if (call->symbol) {
        call->signature = &call->symbol->signature;
    }
}

// access = type values ["offset" integer] ["region" integer]
static void parse_access(Parser *parser, LirInstruction *access) {
    access->access = parse_type(parser);
    parse_uses(parser, &access->operands);
    if (lir_skip(parser->scanner, "offset"))
        access->integer = lir_scan_integer(parser->scanner);
    if (lir_skip(parser->scanner, "region"))
        access->region = (LirRegion)lir_scan_count(parser->scanner, UINT32_MAX);
}

static void parse_operands(Parser *parser, LirInstruction *instruction) {
    switch (instruction->opcode) {
    case LIR_CONST:
    case LIR_SLOT:
        instruction->integer = lir_scan_number(
            parser->scanner,
            instruction->result_count > 0 ? VECTOR_LAST(&parser->function->values).type : LIR_I64);
        break;
    case LIR_ADDRESS:
        instruction->symbol = parse_symbol_name(parser)->symbol;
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
        if (at(parser, '%'))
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
    instruction.opcode =
        (LirOpcode)lir_scan_choice(parser->scanner, lir_opcode_names, "an operation");
    parse_operands(parser, &instruction);
    VECTOR_PUSH(parser->arena, &block->instructions, instruction);
    VECTOR_PUSH(parser->arena, &parser->origins, parser->origin);
}

// block = name ["(" definitions ")"] ":" {instruction | "loc" place}
static void parse_block(Parser *parser) {
    Location location = here(parser);
    Name *name = parse_block_name(parser);
    define(parser, name, location);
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
            parse_origin(parser);
        else
            parse_instruction(parser, block);
        lir_scan_line_end(parser->scanner);
    }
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

static void parse_body(Parser *parser, LirSymbol *function) {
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
    require_definitions(parser, &parser->blocks, "block");
    require_definitions(parser, &parser->values, "value");
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (instruction, &(*block)->instructions) {
            resolve_uses(parser, &instruction->operands);
            VECTOR_EACH (edge, &instruction->edges)
                resolve_uses(parser, &edge->arguments);
        }
    }
}

// header = signature {attribute} ["source" string] ["at" place]
static void parse_function_header(Parser *parser, LirSymbol *function) {
    parse_signature(parser, &function->signature);
    for (int bit; (bit = lir_skip_choice(parser->scanner, lir_attribute_names)) >= 0;)
        function->attributes |= 1U << bit;
    if (lir_skip(parser->scanner, "source"))
        function->source_name = lir_scan_string(parser->scanner);
    if (lir_skip(parser->scanner, "at"))
        parse_origin(parser);
}

// data = "{" {symbol | string | type number} "}"
static void parse_data(Parser *parser, LirSymbol *constant) {
    lir_scan(parser->scanner, "{");
    lir_scan_line_end(parser->scanner);
    while (!lir_skip(parser->scanner, "}")) {
        LirDatum datum = {0};
        if (at(parser, '@')) {
            datum = (LirDatum){.type = LIR_PTR, .symbol = parse_symbol_name(parser)->symbol};
        } else if (at(parser, '"')) {
            datum = (LirDatum){.type = LIR_U8, .bytes = lir_scan_bytes(parser->scanner)};
        } else {
            datum.type = parse_type(parser);
            datum.integer = lir_scan_number(parser->scanner, datum.type);
        }
        VECTOR_PUSH(parser->arena, &constant->data, datum);
        lir_scan_line_end(parser->scanner);
    }
}

// symbol = [linkage] ("func" name header [body] | "constant" name [data] | "variable" name [size])
static LirSymbol *parse_symbol(Parser *parser) {
    int linkage = lir_skip_choice(parser->scanner, lir_linkage_names);
    int kind = lir_scan_choice(parser->scanner, lir_kind_names, "'func', 'constant' or 'variable'");
    Location location = here(parser);
    Name *name = parse_symbol_name(parser);
    define(parser, name, location);
    LirSymbol *symbol = name->symbol;
    symbol->kind = (LirSymbolKind)kind;
    symbol->linkage = linkage < 0 ? LIR_INTERNAL : (LirLinkage)linkage;
    symbol->location = location;
    parser->origin = (Location){0};
    if (symbol->kind == LIR_FUNCTION)
        parse_function_header(parser, symbol);
    VECTOR_PUSH(parser->arena, &parser->origins, parser->origin);
    if (!lir_is_defined(symbol))
        return symbol;
    if (symbol->kind == LIR_FUNCTION)
        parse_body(parser, symbol);
    else if (symbol->kind == LIR_CONSTANT)
        parse_data(parser, symbol);
    else
        symbol->size = lir_scan_count(parser->scanner, LIR_SIZE_LIMIT);
    return symbol;
}

static void parse_version(Parser *parser) {
    if (!lir_skip(parser->scanner, "lir"))
        lir_scanner_expected(parser->scanner, "the version line, such as 'lir 1'");
    Location location = here(parser);
    if (lir_scan_integer(parser->scanner) != LIR_TEXT_VERSION)
        fail_at(parser->session, location, "only version %d of LIR can be read", LIR_TEXT_VERSION);
    lir_scan_line_end(parser->scanner);
}

// Symbols were added at their first mention, but belong in the order of their definitions.
static void parse_module(Parser *parser) {
    LirModule *module = parser->module;
    __typeof__(module->symbols) defined = {0};
    parse_version(parser);
    while (!lir_scanner_at_end(parser->scanner)) {
        if (lir_skip(parser->scanner, "note")) {
            VECTOR_PUSH(parser->arena, &module->notes, lir_scan_string(parser->scanner));
        } else {
            LirSymbol *symbol = parse_symbol(parser);
            symbol->index = (uint32_t)defined.count;
            VECTOR_PUSH(parser->arena, &defined, symbol);
        }
        lir_scan_line_end(parser->scanner);
    }
    require_definitions(parser, &parser->symbols, "symbol");
    module->symbols = defined;
}

static void apply_origins(LirModule *module, const Location *origin) {
    VECTOR_EACH (symbol, &module->symbols) {
        (*symbol)->location = *origin++;
        VECTOR_EACH (block, &(*symbol)->blocks) {
            VECTOR_EACH (instruction, &(*block)->instructions)
                instruction->location = *origin++;
        }
    }
}

LirModule *lir_parse(Session *session, const Source *source) {
    LirScanner scanner = lir_scanner_new(session, source);
    Parser parser = {.scanner = &scanner, .session = session, .arena = session->arena};
    parser.module = lir_module_new(session->arena);
    parse_module(&parser);
    lir_verify(session, parser.module);
    apply_origins(parser.module, parser.origins.items);
    return parser.module;
}
