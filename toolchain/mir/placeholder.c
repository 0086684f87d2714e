#include "mir/placeholder.h"

#include "mir/build.h"

#include <ctype.h>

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

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

static bool has_word(Text text, Text word) {
    for (size_t start = 0; start + word.length <= text.length; start++)
        if (memcmp(text.bytes + start, word.bytes, word.length) == 0 &&
            (start == 0 || !is_name_byte(text.bytes[start - 1])) &&
            !is_name_byte(text.bytes[start + word.length]))
            return true;
    return false;
}

bool mir_is_lost(const MirProgram *program, const char *name) {
    const char *dot = strrchr(name, '.');
    VECTOR_EACH (text, &program->lost_declarations)
        if (has_word(*text, text_of(dot ? dot + 1 : name)))
            return true;
    return false;
}
