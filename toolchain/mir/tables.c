// A literal is stored by columns. Its parts are sorted into patterns, one for each position, such
// as "the `tags` of an element". Each pattern gets code that makes its next value, with ordinary
// instructions, so inference finds the same types as in the code that this replaces.
#include "mir/tables.h"

#include "mir/build.h"
#include "mir/flow.h"
#include "mir/literals.h"

enum {
    SHORTEST_RUN = 64, // In instructions, like the next two.
    FORM_SIZE = 8,
    FIELD_SIZE = 2,
    // Within these limits, maps with the same keys keep their keys in the code, and so can be
    // records.
    MOST_RECORD_KEYS = 64,
    MOST_RECORD_FORMS = 16,
};

typedef enum FormKind {
    FORM_SCALAR,
    FORM_LIST, // An array, or a map whose keys are data.
    FORM_RECORD,
} FormKind;

typedef struct Pattern Pattern;

// One way to make a pattern's values.
typedef struct Form {
    FormKind kind;
    const MirLiteral *model; // The first value that was made this way.
    MirOperands column;      // The scalars, or the lengths of the lists.
    MirOperands keys;
    Pattern *parts; // One for a list's entries, or one for each key of a record.
} Form;

struct Pattern {
    VECTOR(Form *) forms;
    MirOperands choices; // The form of each value.
};

typedef struct Writer {
    MirProgram *program;
    Arena *arena;
    MirFunction *function;
    size_t size; // An estimate of the code that the patterns need.
    MirInstruction place;
    MirBlock *start; // Sets the cursors.
    MirBlock *block;
} Writer;

// Finding patterns

static bool is_record(const MirLiteral *literal) {
    VECTOR_EACH (entry, &literal->entries)
        if (entry->key.kind != MIR_OPERAND_STRING)
            return false;
    return literal->container == MIR_TYPE_MAP && literal->entries.count <= MOST_RECORD_KEYS;
}

static bool fits(const Form *form, FormKind kind, const MirLiteral *literal) {
    if (form->kind != kind || form->model->container != literal->container)
        return false;
    if (kind != FORM_RECORD)
        return true;
    bool is_same = form->model->entries.count == literal->entries.count;
    for (size_t i = 0; is_same && i < literal->entries.count; i++)
        is_same =
            mir_same_literal(form->model->entries.items[i].key, literal->entries.items[i].key);
    return is_same;
}

static size_t choose_form(Writer *writer, Pattern *pattern, FormKind kind,
                          const MirLiteral *literal) {
    for (size_t i = 0; i < pattern->forms.count; i++)
        if (fits(pattern->forms.items[i], kind, literal))
            return i;
    if (kind == FORM_RECORD && pattern->forms.count >= MOST_RECORD_FORMS)
        return choose_form(writer, pattern, FORM_LIST, literal);
    size_t part_count = kind == FORM_RECORD ? literal->entries.count : 1;
    Form *form = ARENA_NEW(writer->arena, Form);
    *form = (Form){kind, literal, .parts = ARENA_ARRAY(writer->arena, Pattern, part_count)};
    writer->size += kind == FORM_SCALAR ? FIELD_SIZE : FORM_SIZE + part_count;
    VECTOR_PUSH(writer->arena, &pattern->forms, form);
    return pattern->forms.count - 1;
}

static void add_value(Writer *writer, Pattern *pattern, const MirLiteral *literal) {
    FormKind kind = literal->container == MIR_TYPE_ANY ? FORM_SCALAR : FORM_LIST;
    size_t choice = choose_form(writer, pattern, is_record(literal) ? FORM_RECORD : kind, literal);
    Form *form = pattern->forms.items[choice];
    VECTOR_PUSH(writer->arena, &pattern->choices, mir_int((int64_t)choice));
    VECTOR_PUSH(writer->arena, &form->column,
                kind == FORM_SCALAR ? literal->scalar : mir_int((int64_t)literal->entries.count));
    for (size_t i = 0; i < literal->entries.count; i++) {
        const MirLiteralEntry *entry = &literal->entries.items[i];
        if (form->kind == FORM_LIST && literal->container == MIR_TYPE_MAP)
            VECTOR_PUSH(writer->arena, &form->keys, entry->key);
        add_value(writer, &form->parts[form->kind == FORM_RECORD ? i : 0], entry->value);
    }
}

// Writing their code

static MirRegister new_register(Writer *writer) {
    return mir_add_register(writer->program, writer->function, "literal");
}

static MirBlock *new_block(Writer *writer) {
    MirBlock *block = mir_add_block(writer->program, writer->function, "literal");
    block->handler = writer->start->handler;
    block->location = writer->place.location;
    return block;
}

static MirInstruction *emit(Writer *writer, MirBlock *block, MirOpcode opcode, MirRegister result,
                            const MirOperand *operands, size_t count) {
    MirInstruction *instruction = mir_append_like(writer->program, block, opcode, &writer->place);
    instruction->result = result;
    for (size_t i = 0; i < count; i++)
        mir_add_operand(writer->program, instruction, operands[i]);
    return instruction;
}

static void emit_jump(Writer *writer, MirBlock *from, MirBlock *to) {
    emit(writer, from, MIR_JUMP, MIR_NO_REGISTER, NULL, 0)->edges->target = to;
}

// Goes on where the comparison holds, and gives the block where it does not.
static MirBlock *emit_if(Writer *writer, Operator operation, MirOperand left, MirOperand right) {
    MirOperand holds = mir_register(new_register(writer));
    emit(writer, writer->block, MIR_COMPARE, holds.reg, (MirOperand[]){left, right}, 2)->operation =
        operation;
    MirEdge *edges = emit(writer, writer->block, MIR_BRANCH, MIR_NO_REGISTER, &holds, 1)->edges;
    edges[0].target = new_block(writer);
    edges[1].target = new_block(writer);
    writer->block = edges[0].target;
    return edges[1].target;
}

static void emit_increment(Writer *writer, MirOperand counter) {
    emit(writer, writer->block, MIR_BINOP, counter.reg, (MirOperand[]){counter, mir_int(1)}, 2)
        ->operation = OPERATOR_ADD;
}

static MirOperand emit_counter(Writer *writer, MirBlock *block) {
    MirOperand counter = mir_register(new_register(writer));
    emit(writer, block, MIR_CONST, counter.reg, (MirOperand[]){mir_int(0)}, 1);
    return counter;
}

// Each time that this code runs, it gives the column's next entry.
static MirOperand emit_next(Writer *writer, const MirOperands *column) {
    bool varies = false;
    VECTOR_EACH (entry, column)
        varies |= !mir_same_literal(*entry, column->items[0]);
    if (!varies)
        return column->items[0];
    MirOperand cursor = emit_counter(writer, writer->start);
    MirRegister entry = new_register(writer);
    MirInstruction *read = emit(writer, writer->block, MIR_CALL, entry, &cursor, 1);
    read->form = MIR_CALL_ENTRY;
    read->table = column;
    emit_increment(writer, cursor);
    return mir_register(entry);
}

static void emit_store(Writer *writer, const MirOperand *operands, size_t count) {
    MirInstruction *store =
        emit(writer, writer->block, MIR_BOXCALL, MIR_NO_REGISTER, operands, count);
    store->form = MIR_BOXCALL_METHOD;
    store->name = count == 2 ? "push" : "set";
}

// Makes the form's container, unless `target` already holds it.
static MirOperand emit_container(Writer *writer, const Form *form, MirRegister target) {
    if (target != MIR_NO_REGISTER)
        return mir_register(target);
    MirInstruction *alloc = emit(writer, writer->block, MIR_CALL, new_register(writer), NULL, 0);
    alloc->form = MIR_CALL_ALLOC;
    alloc->type.kind = form->model->container;
    alloc->type.name = alloc->type.kind == MIR_TYPE_MAP ? "MapBox" : "ArrayBox";
    alloc->name = alloc->type.name;
    return mir_register(alloc->result);
}

static MirOperand emit_pattern(Writer *writer, const Pattern *pattern);

static MirOperand emit_record(Writer *writer, const Form *form, MirRegister target) {
    size_t count = form->model->entries.count;
    MirOperand values[MOST_RECORD_KEYS];
    for (size_t i = 0; i < count; i++)
        values[i] = emit_pattern(writer, &form->parts[i]);
    MirOperand record = emit_container(writer, form, target);
    for (size_t i = 0; i < count; i++)
        emit_store(writer, (MirOperand[]){record, form->model->entries.items[i].key, values[i]}, 3);
    return record;
}

static MirOperand emit_list(Writer *writer, const Form *form, MirRegister target) {
    MirOperand operands[3] = {emit_container(writer, form, target)};
    if (form->parts->forms.count == 0)
        return operands[0];
    MirOperand length = emit_next(writer, &form->column);
    MirOperand counter = emit_counter(writer, writer->block);
    MirBlock *header = new_block(writer);
    emit_jump(writer, writer->block, header);
    writer->block = header;
    MirBlock *exit = emit_if(writer, OPERATOR_LT, counter, length);
    size_t count = 1;
    if (form->model->container == MIR_TYPE_MAP)
        operands[count++] = emit_next(writer, &form->keys);
    operands[count++] = emit_pattern(writer, form->parts);
    emit_store(writer, operands, count);
    emit_increment(writer, counter);
    emit_jump(writer, writer->block, header);
    writer->block = exit;
    return operands[0];
}

static MirOperand emit_form(Writer *writer, const Form *form, MirRegister target) {
    if (form->kind == FORM_SCALAR)
        return emit_next(writer, &form->column);
    return form->kind == FORM_LIST ? emit_list(writer, form, target)
                                   : emit_record(writer, form, target);
}

static MirOperand emit_pattern(Writer *writer, const Pattern *pattern) {
    if (pattern->forms.count == 1)
        return emit_form(writer, pattern->forms.items[0], MIR_NO_REGISTER);
    MirOperand choice = emit_next(writer, &pattern->choices);
    MirRegister result = new_register(writer);
    MirBlock *end = new_block(writer);
    for (size_t i = 0; i < pattern->forms.count; i++) {
        bool is_last = i + 1 == pattern->forms.count;
        MirBlock *next = is_last ? end : emit_if(writer, OPERATOR_EQ, choice, mir_int((int64_t)i));
        MirOperand value = emit_form(writer, pattern->forms.items[i], MIR_NO_REGISTER);
        emit(writer, writer->block, MIR_COPY, result, &value, 1);
        emit_jump(writer, writer->block, end);
        writer->block = next;
    }
    return mir_register(result);
}

// The run's block keeps the instructions before it, so earlier runs stay where they are.
static bool tabulate(MirProgram *program, MirFunction *function, const MirLiteralRun *run) {
    MirBlock old = *run->block;
    Writer writer = {program, program->session->arena, function,
                     .place = old.instructions.items[run->first], .start = run->block};
    Pattern whole = {0};
    add_value(&writer, &whole, run->literal);
    if (2 * writer.size > run->end - run->first)
        return false;
    // A new container is made after a record's values, so that its stores follow it directly.
    bool is_new = run->follows_alloc;
    // The run is longer than its cursors, which therefore overwrite nothing that follows it.
    writer.start->instructions.count = run->first - is_new;
    MirBlock *first = new_block(&writer);
    writer.block = first;
    MirOperand made =
        emit_form(&writer, whole.forms.items[0], is_new ? MIR_NO_REGISTER : run->target);
    if (is_new)
        emit(&writer, writer.block, MIR_COPY, run->target, &made, 1);
    emit_jump(&writer, writer.start, first);
    for (size_t i = run->end; i < old.instructions.count; i++)
        VECTOR_PUSH(writer.arena, &writer.block->instructions, old.instructions.items[i]);
    return true;
}

void mir_tabulate_literals(MirProgram *program) {
    VECTOR_EACH (function, &program->functions) {
        MirLiteralRuns runs = mir_find_literals(program->session->arena, *function, SHORTEST_RUN);
        bool has_changed = false;
        while (runs.count > 0)
            has_changed |= tabulate(program, *function, &VECTOR_POP(&runs));
        if (has_changed)
            mir_tidy_flow(program, *function);
    }
}
