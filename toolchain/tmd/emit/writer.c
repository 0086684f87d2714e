#include "tmd/emit/writer.h"

static void write_bytes(AssemblyWriter *writer, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++)
        putc_unlocked(bytes[i], writer->stream);
}

void write_text(AssemblyWriter *writer, const char *text) {
    for (; *text; text++)
        putc_unlocked(*text, writer->stream);
}

// printf would be a good part of the time of an unoptimised build.
void write_number(AssemblyWriter *writer, const char *before, int64_t number, const char *after) {
    char digits[24];
    char *start = digits + sizeof digits;
    uint64_t size = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do
        *--start = (char)('0' + size % 10);
    while ((size /= 10) > 0);
    if (number < 0)
        *--start = '-';
    write_text(writer, before);
    write_bytes(writer, start, (size_t)(digits + sizeof digits - start));
    write_text(writer, after);
}

void write_string(AssemblyWriter *writer, Text text) {
    write_text(writer, "\"");
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            fprintf(writer->stream, "\\%03o", byte);
        else
            putc_unlocked(byte, writer->stream);
    }
    write_text(writer, "\"");
}

// Numbers keys from 1 as they come.
static uint32_t number_key(Arena *arena, Table *table, Text key) {
    uint32_t *number = table_get(table, key);
    if (!number) {
        number = ARENA_NEW(arena, uint32_t);
        *number = (uint32_t)table->count + 1;
        table_set(arena, table, key, number);
    }
    return *number;
}

static void write_pooled(AssemblyWriter *writer, PoolWord word) {
    uint32_t number = number_key(writer->arena, &writer->pool_labels, TABLE_KEY(word));
    if (number > writer->pool.count)
        VECTOR_PUSH(writer->arena, &writer->pool, word);
    write_number(writer, ".Lk", number, "");
}

void write_pool(AssemblyWriter *writer) {
    write_text(writer, "\t.section .data.rel.ro,\"aw\"\n\t.balign 8\n");
    for (size_t i = 0; i < writer->pool.count; i++) {
        PoolWord word = writer->pool.items[i];
        write_number(writer, ".Lk", (int64_t)i + 1, ":\t.8byte ");
        write_number(writer, word.symbol ? ".Ls" : "",
                     word.symbol ? word.symbol->index : word.number, "\n");
    }
}

static void write_register(AssemblyWriter *writer, const Operand *operand, unsigned view) {
    write_text(writer, writer->machine->registers.items[operand->holder].views.items[view]);
}

static void write_template(AssemblyWriter *writer, const Match *match, size_t template,
                           const Operand *operands, uint32_t label);

static void write_binding(AssemblyWriter *writer, const Match *match, const Piece *piece,
                          const Operand *operands) {
    const Binding *binding = &match->rule->bindings.items[piece->binding];
    MatchArgument argument = match->arguments[piece->binding];
    if (binding->kind == BINDING_NONTERMINAL && binding->nonterminal < BANK_COUNT)
        write_register(writer, &operands[argument.operand], piece->view);
    else if (binding->kind == BINDING_NONTERMINAL)
        write_template(writer, argument.match, piece->view, operands, 0);
    else if (binding->kind == BINDING_NUMBER && piece->view == VIEW_POOL)
        write_pooled(writer, (PoolWord){NULL, argument.number});
    else if (binding->kind == BINDING_NUMBER)
        write_number(writer, "", argument.number, "");
    else if (piece->view == VIEW_POOL)
        write_pooled(writer, (PoolWord){argument.symbol, 0});
    else
        write_number(writer, ".Ls", argument.symbol->index, "");
}

static void write_template(AssemblyWriter *writer, const Match *match, size_t template,
                           const Operand *operands, uint32_t label) {
    VECTOR_EACH (piece, &match->rule->templates.items[template]) {
        switch (piece->kind) {
        case PIECE_TEXT:
            write_bytes(writer, piece->text.bytes, piece->text.length);
            break;
        case PIECE_BINDING:
            write_binding(writer, match, piece, operands);
            break;
        case PIECE_RESULT:
            write_register(writer, &operands[0], piece->view);
            break;
        case PIECE_LABEL:
            write_number(writer, ".L", label, "");
            break;
        }
    }
}

void write_match(AssemblyWriter *writer, const Match *match, size_t template,
                 const Operand *operands, uint32_t label) {
    Location rule = match->rule->location;
    if (writer->marks_rules)
        fprintf(writer->stream, "# 1 \"" RULE_MARK "%u,%u\"\n", rule.line, rule.column);
    write_template(writer, match, template, operands, label);
    if (writer->marks_rules)
        write_text(writer, "# 1 \"no rule\"\n");
}

static bool step_applies(const Rule *variant, int64_t number) {
    VECTOR_EACH (binding, &variant->bindings)
        if (!binding_admits(binding, number))
            return false;
    return true;
}

void write_step(AssemblyWriter *writer, Step step, StepArguments arguments) {
    const Rule **variant = writer->machine->steps[step].items;
    while (!step_applies(*variant, arguments.number))
        variant++;
    Operand operands[COUNT_OF(arguments.registers)];
    MatchArgument bound[COUNT_OF(arguments.registers)];
    for (uint32_t i = 0; i < (*variant)->bindings.count; i++) {
        BindingKind kind = (*variant)->bindings.items[i].kind;
        operands[i].holder = (uint8_t)arguments.registers[i];
        if (kind == BINDING_NUMBER)
            bound[i].number = arguments.number;
        else if (kind == BINDING_SYMBOL)
            bound[i].symbol = arguments.symbol;
        else
            bound[i].operand = i;
    }
    write_match(writer, &(Match){*variant, bound}, 0, operands, arguments.label);
}

uint32_t writer_file_number(AssemblyWriter *writer, const Source *source) {
    size_t known = writer->file_numbers.count;
    uint32_t number = number_key(writer->arena, &writer->file_numbers, text_of(source->path));
    if (number > known) {
        write_number(writer, "\t.file ", number, " ");
        write_string(writer, text_of(source->path));
        write_text(writer, "\n");
    }
    return number;
}

void write_location(AssemblyWriter *writer, Location location, bool ends_prologue) {
    bool is_new =
        location.source != writer->location.source || location.line != writer->location.line;
    if (!writer->describes_source || !location.source || !(is_new || ends_prologue))
        return;
    writer->location = location;
    write_number(writer, "\t.loc ", writer_file_number(writer, location.source), " ");
    write_number(writer, "", location.line, ends_prologue ? " 0 prologue_end\n" : "\n");
}
