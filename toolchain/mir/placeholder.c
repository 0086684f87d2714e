#include "mir/placeholder.h"

#include "mir/build.h"

MirInstruction mir_placeholder(Arena *arena) {
    MirInstruction call = {MIR_CALL, MIR_CALL_CLOSURE, .result = MIR_NO_REGISTER, .hint = "error"};
    VECTOR_PUSH(arena, &call.operands, mir_null());
    return call;
}

bool mir_is_placeholder(const MirInstruction *instruction) {
    return instruction->form == MIR_CALL_CLOSURE && instruction->hint;
}

void mir_discard_body(MirProgram *program, MirFunction *function) {
    Location at = function->location;
    function->blocks.count = 0;
    function->result = (MirType){.kind = MIR_TYPE_ANY};
    VECTOR_EACH (parameter, &function->parameters)
        *parameter = (MirParameter){.reg = mir_add_register(program, function, NULL)};
    MirBlock *block = mir_add_block(program, function, "entry");
    MirRegister result = mir_add_register(program, function, "result");
    MirInstruction call = mir_placeholder(program->session->arena);
    call.result = result;
    call.location = at;
    VECTOR_PUSH(program->session->arena, &block->instructions, call);
    mir_add_operand(program, mir_append(program, block, MIR_RET, at), mir_register(result));
}
