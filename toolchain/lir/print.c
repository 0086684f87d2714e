#include "lir/print.h"

#include "lir/spelling.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct Printer {
    FILE *stream;
    const LirSymbol *function;
    uint32_t *numbers; // Values are printed in order of definition, as the parser numbers them.
    Location location;
} Printer;

static void print_escaped(FILE *stream, Text text) {
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            fprintf(stream, "\\x%02x", byte);
        else
            fputc(byte, stream);
    }
}

static void print_string(FILE *stream, const char *prefix, Text text) {
    fprintf(stream, "%s\"", prefix);
    print_escaped(stream, text);
    fputc('"', stream);
}

static const char *quote_for(const char *name) {
    const char *next = name;
    while (lir_is_name_byte(*next))
        next++;
    return *next || next == name ? "\"" : "";
}

static void print_symbol_name(FILE *stream, const LirSymbol *symbol) {
    fprintf(stream, "@%s", quote_for(symbol->name));
    print_escaped(stream, text_of(symbol->name));
    fputs(quote_for(symbol->name), stream);
}

static void print_local(FILE *stream, char sigil, const char *name, uint32_t number) {
    if (!name) {
        fprintf(stream, "%c%u", sigil, number);
        return;
    }
    fprintf(stream, "%c%s", sigil, quote_for(name));
    print_escaped(stream, text_of(name));
    fprintf(stream, ".%u%s", number, quote_for(name));
}

static void print_value(const Printer *printer, LirValue value) {
    const char *name = printer->function->values.items[value].name;
    print_local(printer->stream, '%', name, printer->numbers[value]);
}

static void print_definition(const Printer *printer, LirValue value) {
    print_value(printer, value);
    fprintf(printer->stream, ": %s", lir_type_names[printer->function->values.items[value].type]);
}

static void print_values(const Printer *printer, const LirValues *values, size_t first) {
    for (size_t i = first; i < values->count; i++) {
        fputs(i > first ? ", " : "", printer->stream);
        print_value(printer, values->items[i]);
    }
}

static void print_types(FILE *stream, const LirTypes *types) {
    for (size_t i = 0; i < types->count; i++)
        fprintf(stream, "%s%s", i > 0 ? ", " : "", lir_type_names[types->items[i]]);
}

static void print_signature(FILE *stream, const LirSignature *signature) {
    fputc('(', stream);
    for (size_t i = 0; i < signature->parameters.count; i++)
        fprintf(stream, "%s%s%s", i > 0 ? ", " : "", lir_type_names[signature->parameters.items[i]],
                i + 1 == signature->fixed_count ? ", ..." : "");
    fputs(signature->results.count > 0 ? ") -> " : ")", stream);
    print_types(stream, &signature->results);
}

static void print_number(FILE *stream, LirType type, int64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    if (type == LIR_F64 && isfinite(number))
        fprintf(stream, " %.17g", number);
    else if (type == LIR_F64 || type == LIR_F32)
        fprintf(stream, " 0x%" PRIx64, (uint64_t)bits);
    else
        fprintf(stream, " %" PRId64, bits);
}

static void print_location(FILE *stream, const char *prefix, Location location) {
    print_string(stream, prefix, text_of(location.source->path));
    fprintf(stream, " %u:%u", location.line, location.column);
}

static void move_to_location(Printer *printer, Location location) {
    Location previous = printer->location;
    printer->location = location;
    if (!location.source) {
        fputs(previous.source ? "  loc none\n" : "", printer->stream);
        return;
    }
    bool same_file = previous.source && string_equal(previous.source->path, location.source->path);
    if (same_file && previous.line == location.line && previous.column == location.column)
        return;
    if (same_file)
        fprintf(printer->stream, "  loc %u:%u", location.line, location.column);
    else
        print_location(printer->stream, "  loc ", location);
    fputc('\n', printer->stream);
}

static void print_call(const Printer *printer, const LirInstruction *call) {
    fputc(' ', printer->stream);
    if (call->symbol)
        print_symbol_name(printer->stream, call->symbol);
    else
        print_value(printer, call->operands.items[0]);
    fputc('(', printer->stream);
    print_values(printer, &call->operands, call->symbol ? 0 : 1);
    fputc(')', printer->stream);
    if (!call->symbol || !lir_signature_equal(lir_call_signature(call), &call->symbol->signature)) {
        fputs(" as ", printer->stream);
        print_signature(printer->stream, call->signature);
    }
    if (call->site)
        fprintf(printer->stream, " site %u", call->site->number);
}

static void print_access(const Printer *printer, const LirInstruction *access) {
    fprintf(printer->stream, " %s ", lir_type_names[access->access]);
    print_values(printer, &access->operands, 0);
    if (access->integer != 0)
        fprintf(printer->stream, " offset %" PRId64, access->integer);
    if (access->region != LIR_ANY_REGION)
        fprintf(printer->stream, " region %u", access->region);
}

static void print_edges(const Printer *printer, const LirInstruction *instruction) {
    for (size_t i = 0; i < instruction->edges.count; i++) {
        const LirEdge *edge = &instruction->edges.items[i];
        fputs(instruction->opcode == LIR_JUMP ? " " : ", ", printer->stream);
        if (instruction->opcode == LIR_SWITCH && i > 0)
            fprintf(printer->stream, "%" PRId64 ": ", edge->match);
        print_local(printer->stream, '^', edge->target->label, edge->target->index);
        if (edge->arguments.count > 0) {
            fputc('(', printer->stream);
            print_values(printer, &edge->arguments, 0);
            fputc(')', printer->stream);
        }
    }
    if (instruction->opcode == LIR_BRANCH && instruction->likelihood != LIR_EITHER)
        fprintf(printer->stream, " %s", lir_likelihood_names[instruction->likelihood]);
}

static void print_operands(const Printer *printer, const LirInstruction *instruction) {
    switch (instruction->opcode) {
    case LIR_CONST:
    case LIR_SLOT:
        print_number(printer->stream, printer->function->values.items[instruction->result].type,
                     instruction->integer);
        break;
    case LIR_ADDRESS:
        fputc(' ', printer->stream);
        print_symbol_name(printer->stream, instruction->symbol);
        break;
    case LIR_LOAD:
    case LIR_STORE:
        print_access(printer, instruction);
        break;
    case LIR_CALL:
        print_call(printer, instruction);
        break;
    default:
        fputs(instruction->operands.count > 0 ? " " : "", printer->stream);
        print_values(printer, &instruction->operands, 0);
        print_edges(printer, instruction);
    }
}

static void print_instruction(Printer *printer, const LirInstruction *instruction) {
    move_to_location(printer, instruction->location);
    fputs("  ", printer->stream);
    for (uint32_t i = 0; i < instruction->result_count; i++) {
        print_definition(printer, instruction->result + i);
        fputs(i + 1 < instruction->result_count ? ", " : " = ", printer->stream);
    }
    fputs(lir_opcode_names[instruction->opcode], printer->stream);
    print_operands(printer, instruction);
    fputc('\n', printer->stream);
}

static void print_block(Printer *printer, const LirBlock *block) {
    print_local(printer->stream, '^', block->label, block->index);
    for (size_t i = 0; i < block->parameters.count; i++) {
        fputs(i > 0 ? ", " : "(", printer->stream);
        print_definition(printer, block->parameters.items[i]);
    }
    fputs(block->parameters.count > 0 ? "):\n" : ":\n", printer->stream);
    VECTOR_EACH (instruction, &block->instructions)
        print_instruction(printer, instruction);
}

static uint32_t *number_values(Arena *arena, const LirSymbol *function) {
    uint32_t *numbers = ARENA_ARRAY(arena, uint32_t, function->values.count);
    uint32_t next = 0;
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (parameter, &(*block)->parameters)
            numbers[*parameter] = next++;
        VECTOR_EACH (instruction, &(*block)->instructions) {
            for (uint32_t i = 0; i < instruction->result_count; i++)
                numbers[instruction->result + i] = next++;
        }
    }
    return numbers;
}

static void print_body(FILE *stream, const LirSymbol *function) {
    Arena arena = {0};
    Printer printer = {stream, function, number_values(&arena, function), function->location};
    fputs(" {\n", stream);
    VECTOR_EACH (slot, &function->slots) {
        fprintf(stream, "  frame %" PRIu64, slot->size);
        if (slot->display != LIR_DISPLAY_NONE)
            fprintf(stream, " %s", lir_display_names[slot->display]);
        if (slot->variable)
            print_string(stream, " ", text_of(slot->variable));
        fputc('\n', stream);
    }
    VECTOR_EACH (block, &function->blocks)
        print_block(&printer, *block);
    fputc('}', stream);
    arena_free(&arena);
}

static void print_function(FILE *stream, const LirSymbol *function) {
    print_signature(stream, &function->signature);
    for (unsigned bit = 0; lir_attribute_names[bit]; bit++) {
        if (function->attributes & (1U << bit))
            fprintf(stream, " %s", lir_attribute_names[bit]);
    }
    if (function->source_name)
        print_string(stream, " source ", text_of(function->source_name));
    if (function->location.source)
        print_location(stream, " at ", function->location);
    if (lir_is_defined(function))
        print_body(stream, function);
}

static void print_data(FILE *stream, const LirSymbol *constant) {
    fputs(" {\n", stream);
    VECTOR_EACH (datum, &constant->data) {
        if (datum->symbol) {
            fputs("  ", stream);
            print_symbol_name(stream, datum->symbol);
        } else if (datum->bytes.bytes) {
            print_string(stream, "  ", datum->bytes);
        } else {
            fprintf(stream, "  %s", lir_type_names[datum->type]);
            print_number(stream, datum->type, datum->integer);
        }
        fputc('\n', stream);
    }
    fputc('}', stream);
}

static void print_symbol(FILE *stream, const LirSymbol *symbol) {
    if (symbol->linkage != LIR_INTERNAL)
        fprintf(stream, "%s ", lir_linkage_names[symbol->linkage]);
    fprintf(stream, "%s ", lir_kind_names[symbol->kind]);
    print_symbol_name(stream, symbol);
    if (symbol->kind == LIR_FUNCTION)
        print_function(stream, symbol);
    else if (symbol->is_call_table)
        fputs(" calls", stream);
    else if (lir_is_defined(symbol) && symbol->kind == LIR_CONSTANT)
        print_data(stream, symbol);
    else if (lir_is_defined(symbol))
        fprintf(stream, " %" PRIu64, symbol->size);
    fputc('\n', stream);
}

void lir_print(const LirModule *module, FILE *stream) {
    fprintf(stream, "lir %d\n", LIR_TEXT_VERSION);
    VECTOR_EACH (note, &module->notes) {
        print_string(stream, "note ", text_of(*note));
        fputc('\n', stream);
    }
    VECTOR_EACH (symbol, &module->symbols) {
        fputc('\n', stream);
        print_symbol(stream, *symbol);
    }
}
