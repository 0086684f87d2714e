#include "mir/prepare.h"

#include "mir/build.h"
#include "mir/c_calls.h"
#include "mir/flow.h"
#include "mir/merges.h"
#include "mir/messages.h"
#include "mir/reflection.h"
#include "mir/tail_calls.h"

static void append_check(MirProgram *program, MirBlock *block, const MirInstruction *place,
                         MirRegister result, MirOperand value, MirType type) {
    MirInstruction *check = mir_append_like(program, block, MIR_TYPEOP, place);
    check->form = MIR_TYPEOP_AS;
    check->type = type;
    check->result = result;
    mir_add_operand(program, check, value);
}

// The checks of annotations are in blocks of their own: a failure is the caller's to catch.
static void check_parameters(MirProgram *program, MirFunction *function) {
    MirBlock *body = function->blocks.items[0];
    MirInstruction place = {.location = function->location,
                            .origin = body->instructions.items->origin};
    MirBlock *entry = NULL;
    VECTOR_EACH (parameter, &function->parameters) {
        if (parameter->type.kind == MIR_TYPE_ANY)
            continue;
        if (!entry)
            entry = mir_add_entry(program, function);
        append_check(program, entry, &place, parameter->reg, mir_register(parameter->reg),
                     parameter->type);
    }
    if (entry)
        mir_append_like(program, entry, MIR_JUMP, &place)->edges->target = body;
}

static void check_result(MirProgram *program, MirFunction *function, MirBlock *block) {
    if (function->result.kind == MIR_TYPE_ANY || mir_terminator(block)->opcode != MIR_RET ||
        mir_ends_in_tail_call(block))
        return;
    MirInstruction ret = VECTOR_POP(&block->instructions);
    MirBlock *exit = mir_add_block(program, function, "result");
    mir_append_like(program, block, MIR_JUMP, &ret)->edges->target = exit;
    MirRegister checked = mir_add_register(program, function, "result");
    MirOperand value = ret.operands.count > 0 ? ret.operands.items[0] : mir_null();
    append_check(program, exit, &ret, checked, value, function->result);
    mir_add_operand(program, mir_append_like(program, exit, MIR_RET, &ret), mir_register(checked));
}

// The result is assigned last: its register may be an argument, or be read by a handler.
static void expand_birth(MirProgram *program, MirFunction *function, MirBlock *block,
                         const MirInstruction *new_call) {
    MirRegister newborn = mir_add_register(program, function, "newborn");
    MirInstruction *alloc = mir_append_like(program, block, MIR_CALL, new_call);
    alloc->form = MIR_CALL_ALLOC;
    alloc->name = new_call->name;
    alloc->type = new_call->type;
    alloc->result = newborn;

    MirInstruction *birth = mir_append_like(program, block, MIR_CALL, new_call);
    birth->form = MIR_CALL_FUNCTION;
    birth->function = new_call->function;
    birth->name = new_call->function->name;
    mir_add_operand(program, birth, mir_register(newborn));
    VECTOR_EACH (argument, &new_call->operands)
        mir_add_operand(program, birth, *argument);

    if (new_call->result != MIR_NO_REGISTER) {
        MirInstruction *copy = mir_append_like(program, block, MIR_COPY, new_call);
        copy->result = new_call->result;
        mir_add_operand(program, copy, mir_register(newborn));
    }
}

// A defined function that only calls the built-in, extern or plugin function that `bind` names.
static MirFunction *make_forwarder(MirProgram *program, const MirInstruction *bind) {
    MirFunction *forwarder = mir_add_function(program, NULL, bind->name, bind->location);
    forwarder->is_private = true;
    MirBlock *block = mir_add_block(program, forwarder, "entry");
    MirInstruction *call = mir_append_like(program, block, MIR_CALL, bind);
    call->form = MIR_CALL_FUNCTION;
    call->name = bind->name;
    call->function = bind->function;
    call->builtin = bind->builtin;
    size_t count =
        bind->builtin ? bind->builtin->parameter_count : bind->function->parameters.count;
    // A variadic extern may be given more.
    for (size_t i = 0; i < count || i < bind->operands.count; i++) {
        MirParameter parameter = {.reg = mir_add_register(program, forwarder, NULL)};
        VECTOR_PUSH(program->session->arena, &forwarder->parameters, parameter);
        mir_add_operand(program, call, mir_register(parameter.reg));
    }
    MirRegister result = mir_add_register(program, forwarder, "result");
    call->result = result;
    mir_add_operand(program, mir_append_like(program, block, MIR_RET, bind), mir_register(result));
    return forwarder;
}

static void simplify_call(MirProgram *program, MirInstruction *call) {
    bool is_defined = call->function && call->function->kind == MIR_FUNCTION_DEFINED;
    if (call->form == MIR_CALL_BIND && !is_defined) {
        call->function = make_forwarder(program, call);
        call->builtin = NULL;
    } else if (call->form == MIR_CALL_NEW && !call->function) {
        call->form = MIR_CALL_ALLOC;
    } else if (call->form == MIR_CALL_NEW && !is_defined) {
        call->form = MIR_CALL_FUNCTION;
        call->name = call->function->name;
    }
}

static void simplify_calls(MirProgram *program, MirFunction *function, MirBlock *block) {
    bool has_birth = false;
    VECTOR_EACH (instruction, &block->instructions) {
        simplify_call(program, instruction);
        has_birth |= instruction->form == MIR_CALL_NEW;
    }
    if (!has_birth)
        return;
    MirBlock rebuilt = {0};
    VECTOR_EACH (instruction, &block->instructions) {
        if (instruction->form == MIR_CALL_NEW)
            expand_birth(program, function, &rebuilt, instruction);
        else
            VECTOR_PUSH(program->session->arena, &rebuilt.instructions, *instruction);
    }
    block->instructions = rebuilt.instructions;
}

static void prepare_function(MirProgram *program, MirFunction *function) {
    mir_tidy_flow(program, function);
    mir_demote_tail_calls(function);
    size_t block_count = function->blocks.count;
    for (size_t i = 0; i < block_count; i++) {
        simplify_calls(program, function, function->blocks.items[i]);
        check_result(program, function, function->blocks.items[i]);
    }
    check_parameters(program, function);
    if (mir_loop_tail_calls(program, function))
        mir_tidy_flow(program, function);
}

void mir_prepare(MirProgram *program) {
    mir_phi_off(program);
    size_t function_count = program->functions.count; // Forwarders are added, ready made.
    for (size_t i = 0; i < function_count; i++)
        if (program->functions.items[i]->kind == MIR_FUNCTION_DEFINED)
            prepare_function(program, program->functions.items[i]);
    mir_add_proxies(program);
    mir_expand_reflection(program);
    mir_defer_messages(program);
}
