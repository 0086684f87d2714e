#include "lir/parser.h"

#include <ctype.h>
#include <string.h>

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

void lir_define_name(Parser *parser, Name *name, Location location) {
    if (name->defined)
        fail_at(parser->session, location, "'%s' is defined twice", name->spelling);
    name->defined = true;
}

void lir_require_definitions(Parser *parser, const Scope *scope, const char *what) {
    VECTOR_EACH (name, &scope->names) {
        if (!(*name)->defined)
            fail_at(parser->session, (*name)->first_use, "unknown %s '%s'", what,
                    (*name)->spelling);
    }
}

const char *lir_name_without_number(Parser *parser, const char *spelling) {
    size_t length = strlen(spelling);
    while (length > 0 && isdigit((unsigned char)spelling[length - 1]))
        length--;
    if (length == 0)
        return NULL;
    if (spelling[length - 1] != '.')
        return spelling;
    return string_copy(parser->arena, spelling, length - 1);
}

Name *lir_parse_symbol_name(Parser *parser) {
    Name *name = mention(parser, &parser->symbols, '@', "a symbol, such as @main");
    if (!name->symbol)
        name->symbol = lir_add_symbol(parser->module, LIR_FUNCTION, LIR_IMPORTED, name->spelling);
    return name;
}

Name *lir_parse_block_name(Parser *parser) {
    Name *name = mention(parser, &parser->blocks, '^', "a block, such as ^next");
    if (!name->block) {
        name->block = ARENA_NEW(parser->arena, LirBlock);
        name->block->label = lir_name_without_number(parser, name->spelling);
    }
    return name;
}

Name *lir_parse_value_name(Parser *parser) {
    return mention(parser, &parser->values, '%', "a value, such as %1");
}
