#include "tmd/emit/symbols.h"

#include "lir/call_table.h"

#include <ctype.h>
#include <string.h>

static void need(Arena *arena, const LirSymbol *symbol, bool *is_needed, Indices *pending) {
    if (!symbol || is_needed[symbol->index])
        return;
    is_needed[symbol->index] = true;
    VECTOR_PUSH(arena, pending, symbol->index);
}

LirSymbols find_needed_symbols(Arena *arena, const LirModule *module) {
    bool *is_needed = ARENA_ARRAY(arena, bool, module->symbols.count);
    Indices pending = {0};
    VECTOR_EACH (symbol, &module->symbols)
        if ((*symbol)->linkage == LIR_EXPORTED)
            need(arena, *symbol, is_needed, &pending);
    while (pending.count > 0) {
        const LirSymbol *symbol = module->symbols.items[VECTOR_POP(&pending)];
        VECTOR_EACH (datum, &symbol->data)
            need(arena, datum->symbol, is_needed, &pending);
        VECTOR_EACH (block, &symbol->blocks)
            VECTOR_EACH (instruction, &(*block)->instructions)
                need(arena, instruction->symbol, is_needed, &pending);
    }
    LirSymbols needed = {0};
    VECTOR_EACH (symbol, &module->symbols)
        if (is_needed[(*symbol)->index])
            VECTOR_PUSH(arena, &needed, *symbol);
    return needed;
}

static const char internal_prefix[] = "mir.";

static void check_external_name(Session *session, const LirSymbol *symbol) {
    const char *name = symbol->name;
    if (name[0] == '.' || strncmp(name, internal_prefix, strlen(internal_prefix)) == 0)
        fail_at(session, symbol->location, "the symbol name '%s' is reserved", name);
    bool is_spellable = name[0] != '\0';
    for (const char *byte = name; *byte; byte++)
        is_spellable &= !iscntrl((unsigned char)*byte);
    if (!is_spellable)
        fail_at(session, symbol->location,
                "the assembler cannot take a symbol that is empty or has a control character");
}

// An internal name is only for profilers and debuggers, so awkward bytes are spelt out in it.
static void write_name(AssemblyWriter *writer, const char *before, const LirSymbol *symbol,
                       const char *after) {
    bool is_internal = symbol->linkage == LIR_INTERNAL;
    write_text(writer, before);
    write_text(writer, "\"");
    write_text(writer, is_internal ? internal_prefix : "");
    for (const char *byte = symbol->name; *byte; byte++) {
        if (is_internal && (iscntrl((unsigned char)*byte) || strchr("\"\\@%", *byte)))
            fprintf(writer->stream, "%%%02X", (unsigned char)*byte);
        else if (*byte == '"' || *byte == '\\')
            fprintf(writer->stream, "\\%c", *byte);
        else
            putc_unlocked(*byte, writer->stream);
    }
    write_text(writer, "\"");
    write_text(writer, after);
}

void write_declaration(Session *session, AssemblyWriter *writer, const LirSymbol *symbol) {
    if (symbol->linkage == LIR_INTERNAL)
        return;
    check_external_name(session, symbol);
    write_name(writer, symbol->linkage == LIR_OPTIONAL ? "\t.weak " : "\t.globl ", symbol, "\n");
    write_number(writer, "\t.set .Ls", symbol->index, ",");
    write_name(writer, "", symbol, "\n");
}

static bool is_named(const LirSymbol *symbol) {
    return symbol->kind != LIR_CONSTANT || symbol->linkage != LIR_INTERNAL;
}

void begin_definition(AssemblyWriter *writer, const LirSymbol *symbol) {
    if (is_named(symbol)) {
        write_name(writer, "\t.type ", symbol,
                   symbol->kind == LIR_FUNCTION ? ",%function\n" : ",%object\n");
        write_name(writer, "", symbol, ":\n");
    }
    if (symbol->linkage == LIR_INTERNAL)
        write_number(writer, ".Ls", symbol->index, ":\n");
    else
        write_number(writer, ".Lb", symbol->index, ":\n");
}

void end_definition(AssemblyWriter *writer, const LirSymbol *symbol) {
    if (!is_named(symbol))
        return;
    write_name(writer, "\t.size ", symbol, ",.-");
    write_number(writer, symbol->linkage == LIR_INTERNAL ? ".Ls" : ".Lb", symbol->index, "\n");
}

static void write_datum(AssemblyWriter *writer, const LirDatum *datum) {
    static const char *const directives[] = {
        [1] = "\t.byte ", [2] = "\t.2byte ", [4] = "\t.4byte ", [8] = "\t.8byte "};
    if (datum->symbol) {
        write_number(writer, "\t.8byte .Ls", datum->symbol->index, "\n");
    } else if (datum->bytes.bytes) {
        write_text(writer, "\t.ascii ");
        write_string(writer, datum->bytes);
        write_text(writer, "\n");
    } else {
        int size = lir_type_size(datum->type);
        uint64_t mask = UINT64_MAX >> (64 - 8 * size);
        write_number(writer, directives[size], (int64_t)((uint64_t)datum->integer & mask), "\n");
    }
}

void write_data(AssemblyWriter *writer, const LirSymbol *symbol) {
    bool has_addresses = false;
    VECTOR_EACH (datum, &symbol->data)
        has_addresses |= datum->symbol != NULL;
    if (symbol->kind == LIR_VARIABLE)
        write_text(writer, "\t.section .bss\n\t.balign 16\n");
    else if (has_addresses)
        write_text(writer, "\t.section .data.rel.ro,\"aw\"\n\t.balign 8\n");
    else
        write_text(writer, "\t.section .rodata\n\t.balign 8\n");
    begin_definition(writer, symbol);
    VECTOR_EACH (datum, &symbol->data)
        write_datum(writer, datum);
    if (symbol->kind == LIR_VARIABLE)
        write_number(writer, "\t.skip ", symbol->size > 0 ? (int64_t)symbol->size : 1, "\n");
    end_definition(writer, symbol);
}

void write_call_table(AssemblyWriter *writer, const LirSymbol *table) {
    write_text(writer, CALL_TABLE_ENTER);
    begin_definition(writer, table);
    write_text(writer, CALL_TABLE_LEAVE CALL_TABLE_END);
}

void write_notes(AssemblyWriter *writer, const LirModule *module) {
    write_text(writer, "\t.section .mir14,\"\"\n");
    VECTOR_EACH (note, &module->notes) {
        write_text(writer, "\t.asciz ");
        write_string(writer, text_of(*note));
        write_text(writer, "\n");
    }
    write_text(writer, "\t.section .note.GNU-stack,\"\",%progbits\n");
}
