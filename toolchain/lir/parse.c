#include "lir/parse.h"

#include "lir/parser.h"
#include "lir/spelling.h"
#include "lir/verify.h"

LirType lir_parse_type(Parser *parser) {
    return (LirType)lir_scan_choice(parser->scanner, lir_type_names, "a type");
}

static void parse_types(Parser *parser, LirTypes *types) {
    do
        VECTOR_PUSH(parser->arena, types, lir_parse_type(parser));
    while (lir_skip(parser->scanner, ","));
}

// parameters = types ["," "..." ["," types]]
static void parse_parameters(Parser *parser, LirSignature *signature) {
    LirTypes *types = &signature->parameters;
    do {
        if (types->count > 0 && signature->fixed_count == 0 && lir_skip(parser->scanner, "..."))
            signature->fixed_count = types->count;
        else
            VECTOR_PUSH(parser->arena, types, lir_parse_type(parser));
    } while (lir_skip(parser->scanner, ","));
}

// signature = "(" [parameters] ")" ["->" types]
void lir_parse_signature(Parser *parser, LirSignature *signature) {
    lir_scan(parser->scanner, "(");
    if (!at(parser, ')'))
        parse_parameters(parser, signature);
    lir_scan(parser->scanner, ")");
    if (lir_skip(parser->scanner, "->"))
        parse_types(parser, &signature->results);
}

// place = "none" | [string] line ":" column
void lir_parse_origin(Parser *parser) {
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

// header = signature {attribute} ["source" string] ["at" place]
static void parse_function_header(Parser *parser, LirSymbol *function) {
    lir_parse_signature(parser, &function->signature);
    for (int bit; (bit = lir_skip_choice(parser->scanner, lir_attribute_names)) >= 0;)
        function->attributes |= 1U << bit;
    if (lir_skip(parser->scanner, "source"))
        function->source_name = lir_scan_string(parser->scanner);
    if (lir_skip(parser->scanner, "at"))
        lir_parse_origin(parser);
}

// datum = symbol | string | type number
static LirDatum parse_datum(Parser *parser) {
    if (at(parser, '@'))
        return (LirDatum){.type = LIR_PTR, .symbol = lir_parse_symbol_name(parser)->symbol};
    if (at(parser, '"'))
        return (LirDatum){.type = LIR_U8, .bytes = lir_scan_bytes(parser->scanner)};
    Location location = here(parser);
    LirType type = lir_parse_type(parser);
    if (type == LIR_BOOL)
        fail_at(parser->session, location, "a bool is never in memory");
    return (LirDatum){.type = type, .integer = lir_scan_number(parser->scanner, type)};
}

// data = "{" {datum} "}"
static void parse_data(Parser *parser, LirSymbol *constant) {
    lir_scan(parser->scanner, "{");
    lir_scan_line_end(parser->scanner);
    while (!lir_skip(parser->scanner, "}")) {
        VECTOR_PUSH(parser->arena, &constant->data, parse_datum(parser));
        lir_scan_line_end(parser->scanner);
    }
}

// symbol = [linkage] ("func" name header [body] | "constant" name [data] | "variable" name [size])
//        | "constant" name "calls"
static LirSymbol *parse_symbol(Parser *parser) {
    int linkage = lir_skip_choice(parser->scanner, lir_linkage_names);
    int kind = lir_scan_choice(parser->scanner, lir_kind_names, "'func', 'constant' or 'variable'");
    Location location = here(parser);
    Name *name = lir_parse_symbol_name(parser);
    lir_define_name(parser, name, location);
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
        lir_parse_body(parser, symbol);
    else if (symbol->kind == LIR_CONSTANT && linkage < 0 && lir_skip(parser->scanner, "calls"))
        symbol->is_call_table = true;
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
    while (!cursor_at_end(parser->scanner)) {
        if (lir_skip(parser->scanner, "note")) {
            VECTOR_PUSH(parser->arena, &module->notes, lir_scan_string(parser->scanner));
        } else {
            LirSymbol *symbol = parse_symbol(parser);
            symbol->index = (uint32_t)defined.count;
            VECTOR_PUSH(parser->arena, &defined, symbol);
        }
        lir_scan_line_end(parser->scanner);
    }
    lir_require_definitions(parser, &parser->symbols, "symbol");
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
    Cursor scanner = lir_scanner_new(session, source);
    Parser parser = {.scanner = &scanner, .session = session, .arena = session->arena};
    parser.module = lir_module_new(session->arena);
    parse_module(&parser);
    lir_verify(session, parser.module);
    apply_origins(parser.module, parser.origins.items);
    return parser.module;
}
