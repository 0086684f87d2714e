#include "mir/tail_calls.h"

#include "mir/build.h"
#include "mir/flow.h"

// The call before the block's `ret`, if it is a tail call; else NULL.
static MirInstruction *tail_call_of(const MirBlock *block) {
    MirInstruction *terminator = mir_terminator(block);
    return block->instructions.count > 1 && terminator[-1].is_tail ? terminator - 1 : NULL;
}

bool mir_ends_in_tail_call(const MirBlock *block) {
    return tail_call_of(block) != NULL;
}

static bool calls_native_code(const MirInstruction *call) {
    return call->form == MIR_CALL_FUNCTION &&
           (call->builtin || call->function->kind != MIR_FUNCTION_DEFINED);
}

static bool returns_result_of(const MirInstruction *ret, const MirInstruction *call) {
    return ret->opcode == MIR_RET && ret->operands.count == 1 &&
           ret->operands.items->kind == MIR_OPERAND_REGISTER &&
           ret->operands.items->reg == call->result;
}

static bool has_result_type(const MirFunction *callee, MirType type) {
    return callee && callee->result.kind == type.kind && callee->result.box == type.box;
}

void mir_verify_tail_call(Session *session, const MirFunction *function, const MirBlock *block,
                          const MirInstruction *call) {
    Location location = call->location;
    if (call->form != MIR_CALL_FUNCTION && call->form != MIR_CALL_CLOSURE &&
        call->form != MIR_BOXCALL_METHOD)
        fail_at(session, location, "only a function, a closure or a method can be a tail call");
    if (call == mir_terminator(block) || !returns_result_of(call + 1, call))
        fail_at(session, location, "a tail call must be followed by 'ret' of its result");
    if (block->handler)
        fail_at(session, location, "a tail call ends the frame, so it cannot be under 'catch %s'",
                block->handler->label);
    MirType result = function->result;
    if (result.kind != MIR_TYPE_ANY && !calls_native_code(call) &&
        !has_result_type(call->function, result))
        fail_at(session, location,
                "'%s' cannot check its result after a tail call; remove its ': %s', or call a "
                "function that declares the same",
                function->name, mir_type_name(result));
}

void mir_demote_tail_calls(MirFunction *function) {
    VECTOR_EACH (block, &function->blocks) {
        MirInstruction *call = tail_call_of(*block);
        if (call && calls_native_code(call) &&
            (function->result.kind != MIR_TYPE_ANY || !call->builtin ||
             call->builtin->effect != EFFECT_EXPANDS))
            call->is_tail = false;
    }
}

static void append_copy(MirProgram *program, MirBlock *block, const MirInstruction *place,
                        MirRegister destination, MirOperand source) {
    MirInstruction *copy = mir_append_like(program, block, MIR_COPY, place);
    copy->result = destination;
    mir_add_operand(program, copy, source);
}

// An argument that is another parameter is saved before any parameter is assigned.
static void jump_to_entry(MirProgram *program, MirFunction *function, MirBlock *block) {
    MirInstruction call = *tail_call_of(block);
    const MirParameter *parameters = function->parameters.items;
    block->instructions.count -= 2;
    for (size_t i = 0; i < call.operands.count; i++) {
        MirOperand *argument = &call.operands.items[i];
        bool is_overwritten = false;
        for (size_t earlier = 0; earlier < i && argument->kind == MIR_OPERAND_REGISTER; earlier++)
            is_overwritten |= parameters[earlier].reg == argument->reg;
        if (!is_overwritten)
            continue;
        MirRegister saved = mir_add_register(program, function, "argument");
        append_copy(program, block, &call, saved, *argument);
        *argument = mir_register(saved);
    }
    for (size_t i = 0; i < call.operands.count; i++)
        append_copy(program, block, &call, parameters[i].reg, call.operands.items[i]);
    mir_append_like(program, block, MIR_JUMP, &call)->edges->target = function->blocks.items[0];
}

bool mir_loop_tail_calls(MirProgram *program, MirFunction *function) {
    bool has_any = false;
    VECTOR_EACH (block, &function->blocks) {
        const MirInstruction *call = tail_call_of(*block);
        if (!call || call->function != function)
            continue;
        jump_to_entry(program, function, *block);
        has_any = true;
    }
    return has_any;
}

typedef struct Callees {
    bool *is_named; // By function, as is the next.
    bool *is_bound;
    Table methods;
    bool has_closure;
} Callees;

// A call of the closure may reach any overload.
static void note_bound(Callees *callees, const MirFunction *function) {
    if (function->first_overload)
        function = function->first_overload;
    for (; function; function = function->next_overload)
        callees->is_bound[function->index] = true;
}

static void note_callee(Arena *arena, Callees *callees, const MirInstruction *call) {
    if (call->form == MIR_CALL_BIND)
        note_bound(callees, call->function);
    if (!call->is_tail)
        return;
    if (call->form == MIR_CALL_FUNCTION)
        callees->is_named[call->function->index] = true;
    else if (call->form == MIR_BOXCALL_METHOD)
        table_set(arena, &callees->methods, text_of(call->name), call);
    else
        callees->has_closure = true;
}

bool *mir_find_tail_callees(Arena *arena, const MirProgram *program) {
    Callees callees = {.is_named = ARENA_ARRAY(arena, bool, program->functions.count),
                       .is_bound = ARENA_ARRAY(arena, bool, program->functions.count)};
    VECTOR_EACH (function, &program->functions)
        VECTOR_EACH (block, &(*function)->blocks)
            VECTOR_EACH (instruction, &(*block)->instructions)
                note_callee(arena, &callees, instruction);
    for (size_t i = 0; i < program->functions.count; i++) {
        const char *method = program->functions.items[i]->method_name;
        callees.is_named[i] |= (callees.has_closure && callees.is_bound[i]) ||
                               (method && table_get(&callees.methods, text_of(method)));
    }
    return callees.is_named;
}
