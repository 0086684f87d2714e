#include "mir/writer.h"

#include "mir/flow.h"

MirWriter mir_write_function(MirProgram *program, const char *owner, const char *name,
                             size_t parameter_count, const MirInstruction *place) {
    MirFunction *function = mir_add_function(program, owner, name, place->location);
    function->is_private = true;
    for (size_t i = 0; i < parameter_count; i++)
        VECTOR_PUSH(program->session->arena, &function->parameters,
                    (MirParameter){.reg = mir_add_register(program, function, NULL)});
    return (MirWriter){program, function, mir_add_block(program, function, "entry"), *place};
}

MirInstruction *mir_write(MirWriter *writer, MirOpcode opcode, MirForm form, MirOperands operands) {
    MirInstruction *instruction =
        mir_append_like(writer->program, writer->block, opcode, &writer->place);
    instruction->form = form;
    VECTOR_EACH (operand, &operands)
        mir_add_operand(writer->program, instruction, *operand);
    return instruction;
}

MirOperand mir_write_result(MirWriter *writer, MirInstruction *instruction) {
    instruction->result = mir_add_register(writer->program, writer->function, NULL);
    return mir_register(instruction->result);
}

MirInstruction *mir_write_boxcall(MirWriter *writer, MirForm form, const char *name,
                                  MirOperands operands) {
    MirInstruction *instruction = mir_write(writer, MIR_BOXCALL, form, operands);
    instruction->name = name;
    return instruction;
}

MirOperand mir_write_send(MirWriter *writer, const char *method, MirOperands operands) {
    return mir_write_result(writer,
                            mir_write_boxcall(writer, MIR_BOXCALL_METHOD, method, operands));
}

void mir_write_builtin(MirWriter *writer, const char *name, MirOperands arguments) {
    MirInstruction *call = mir_write(writer, MIR_CALL, MIR_CALL_FUNCTION, arguments);
    call->name = name;
    call->builtin = builtin_find(BUILTIN_NONE, name, arguments.count);
}

MirBlock *mir_write_when(MirWriter *writer, MirOperand condition) {
    MirEdge *edges = mir_write(writer, MIR_BRANCH, MIR_FORM_NONE, MIR_OPERANDS(condition))->edges;
    for (size_t i = 0; i < 2; i++)
        edges[i].target = mir_add_block(writer->program, writer->function, NULL);
    writer->block = edges[0].target;
    return edges[1].target;
}

MirBlock *mir_write_when_equal(MirWriter *writer, MirOperand left, MirOperand right) {
    MirInstruction *test = mir_write(writer, MIR_COMPARE, MIR_FORM_NONE, MIR_OPERANDS(left, right));
    test->operation = OPERATOR_EQ;
    return mir_write_when(writer, mir_write_result(writer, test));
}

void mir_write_return(MirWriter *writer, MirOperand value, MirBlock *next) {
    mir_write(writer, MIR_RET, MIR_FORM_NONE, MIR_OPERANDS(value));
    writer->block = next;
}
