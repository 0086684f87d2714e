#include "mir/build.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

MirProgram *mir_program_new(Session *session) {
    MirProgram *program = ARENA_NEW(session->arena, MirProgram);
    program->session = session;
    return program;
}

MirBox *mir_add_box(MirProgram *program, const char *name, Location location) {
    Arena *arena = program->session->arena;
    MirBox *box = ARENA_NEW(arena, MirBox);
    *box = (MirBox){.name = name, .index = (uint32_t)program->boxes.count, .location = location};
    VECTOR_PUSH(arena, &program->boxes, box);
    return box;
}

MirBox *mir_add_made_up_box(MirProgram *program, const char *name, Location location,
                            size_t field_count, const char *const *fields) {
    Arena *arena = program->session->arena;
    MirBox *box = mir_add_box(program, name, location);
    VECTOR_PUSH(arena, &box->lineage, box);
    for (size_t i = 0; i < field_count; i++)
        VECTOR_PUSH(arena, &box->fields, fields[i]);
    VECTOR_EACH (field, &box->fields)
        table_set(arena, &box->fields_by_name, text_of(*field), (const void *)field);
    return box;
}

MirFunction *mir_add_function(MirProgram *program, const char *owner_name, const char *name,
                              Location location) {
    Arena *arena = program->session->arena;
    MirFunction *function = ARENA_NEW(arena, MirFunction);
    *function = (MirFunction){
        .name = owner_name ? string_format(arena, "%s.%s", owner_name, name) : name,
        .owner_name = owner_name,
        .method_name = owner_name ? name : NULL,
        .index = (uint32_t)program->functions.count,
        .location = location,
    };
    VECTOR_PUSH(arena, &program->functions, function);
    return function;
}

// Takes the hint if it is free, else the hint with a number.
static const char *claim_name(Arena *arena, Table *taken, const char *hint, size_t number) {
    char *stem = hint && *hint ? string_copy(arena, hint, strlen(hint))
                               : string_format(arena, "%zu", number);
    for (char *letter = stem; *letter; letter++)
        if (!isalnum((unsigned char)*letter))
            *letter = '_';
    const char *name = stem;
    while (table_get(taken, text_of(name)))
        name = string_format(arena, "%s_%zu", name, number);
    table_set(arena, taken, text_of(name), name);
    return name;
}

// Most registers are temporaries, which go by their numbers. Such a name enters the table only when
// a hint asks for it too.
static const char *name_register(Arena *arena, MirFunction *function, const char *hint) {
    Table *taken = &function->register_names;
    size_t count = function->registers.count;
    if (!hint) {
        const char *number = string_format(arena, "%zu", count);
        if (!table_get(taken, text_of(number)))
            return number;
    } else if (isdigit((unsigned char)*hint)) {
        size_t rival = strtoull(hint, NULL, 10);
        if (rival < count)
            table_set(arena, taken, text_of(function->registers.items[rival].name), hint);
    }
    return claim_name(arena, taken, hint, count);
}

MirRegister mir_add_register(MirProgram *program, MirFunction *function, const char *hint) {
    Arena *arena = program->session->arena;
    MirRegister reg = (MirRegister)function->registers.count;
    const char *name = name_register(arena, function, hint);
    VECTOR_PUSH(arena, &function->registers, (MirRegisterInfo){.name = name});
    return reg;
}

MirBlock *mir_add_block(MirProgram *program, MirFunction *function, const char *hint) {
    Arena *arena = program->session->arena;
    MirBlock *block = ARENA_NEW(arena, MirBlock);
    block->index = (uint32_t)function->blocks.count;
    block->label = claim_name(arena, &function->labels, hint ? hint : "block", block->index);
    block->location = function->location;
    VECTOR_PUSH(arena, &function->blocks, block);
    return block;
}

MirInstruction *mir_append(MirProgram *program, MirBlock *block, MirOpcode opcode,
                           Location location) {
    Arena *arena = program->session->arena;
    MirInstruction instruction = {
        .opcode = opcode, .result = MIR_NO_REGISTER, .location = location};
    if (mir_edge_count(&instruction) > 0)
        instruction.edges = ARENA_ARRAY(arena, MirEdge, mir_edge_count(&instruction));
    VECTOR_PUSH(arena, &block->instructions, instruction);
    return &VECTOR_LAST(&block->instructions);
}

void mir_add_operand(MirProgram *program, MirInstruction *instruction, MirOperand operand) {
    VECTOR_PUSH(program->session->arena, &instruction->operands, operand);
}

MirOperand mir_null(void) {
    return (MirOperand){.kind = MIR_OPERAND_NULL};
}

MirOperand mir_bool(bool value) {
    return (MirOperand){.kind = MIR_OPERAND_BOOL, .boolean = value};
}

MirOperand mir_int(int64_t value) {
    return (MirOperand){.kind = MIR_OPERAND_INT, .integer = value};
}

MirOperand mir_float(double value) {
    return (MirOperand){.kind = MIR_OPERAND_FLOAT, .real = value};
}

MirOperand mir_string(Text value) {
    return (MirOperand){.kind = MIR_OPERAND_STRING, .string = value};
}

MirOperand mir_static(const char *box_name) {
    return (MirOperand){.kind = MIR_OPERAND_STATIC, .name = box_name};
}

MirOperand mir_register(MirRegister reg) {
    return (MirOperand){.kind = MIR_OPERAND_REGISTER, .reg = reg};
}
