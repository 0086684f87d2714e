// What the parts of the LIR parser share: parse.c reads a module's symbols, parse_body.c a
// function's blocks, and parse_names.c the names in both.
#pragma once

#include "lir/scan.h"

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
    Cursor *scanner;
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

static inline Location here(const Parser *parser) {
    return cursor_location(parser->scanner);
}

static inline bool at(const Parser *parser, char byte) {
    return *parser->scanner->next == byte;
}

// These give the Name, which is made at its first mention.
Name *lir_parse_symbol_name(Parser *parser);
Name *lir_parse_block_name(Parser *parser);
Name *lir_parse_value_name(Parser *parser);

void lir_define_name(Parser *parser, Name *name, Location location);
// `what` is a member of the scope, as in "block".
void lir_require_definitions(Parser *parser, const Scope *scope, const char *what);

// Undoes the printer's numbering: gives `total` for both `total` and `total.7`, and NULL for `7`.
const char *lir_name_without_number(Parser *parser, const char *spelling);

LirType lir_parse_type(Parser *parser);
void lir_parse_signature(Parser *parser, LirSignature *signature);
// Sets the parser's `origin`.
void lir_parse_origin(Parser *parser);
void lir_parse_body(Parser *parser, LirSymbol *function);
