// Blocks and instructions. Code that cannot be reached is lowered for its errors, but not kept.
#include "nyash/lower/builder.h"

Body ny_begin_body(Nyash *nyash, MirFunction *function, Box *box) {
    Body body = {.nyash = nyash,
                 .session = nyash->session,
                 .function = function,
                 .box = box,
                 .is_reachable = true,
                 .result = MIR_NO_REGISTER};
    MirBlock *entry = ny_new_block(&body, "entry");
    ny_mark_reached(&body, entry);
    ny_begin_block(&body, entry);
    return body;
}

void ny_end_body(Body *body, Location at) {
    ny_emit_return(body, at, mir_null());
    MirFunction *function = body->function;
    function->blocks.count = 0;
    VECTOR_EACH (block, &body->layout) {
        (*block)->index = (uint32_t)function->blocks.count;
        VECTOR_PUSH(body->session->arena, &function->blocks, *block);
    }
}

MirRegister ny_new_register(Body *body) {
    return mir_add_register(body->nyash->program, body->function, NULL);
}

MirRegister ny_merge_register(Body *body, MirRegister into) {
    return into == ANYWHERE ? ny_new_register(body) : into;
}

bool ny_is_variable(const Body *body, MirOperand operand) {
    return operand.kind == MIR_OPERAND_REGISTER &&
           body->function->registers.items[operand.reg].variable != NULL;
}

MirRegister ny_scratch_register(Body *body, MirRegister into) {
    return into >= ANYWHERE || ny_is_variable(body, mir_register(into)) ? ny_new_register(body)
                                                                        : into;
}

MirBlock *ny_new_block(Body *body, const char *hint) {
    VECTOR_PUSH(body->session->arena, &body->is_reached, false);
    return mir_add_block(body->nyash->program, body->function, hint);
}

void ny_mark_reached(Body *body, const MirBlock *block) {
    body->is_reached.items[block->index] |= body->is_reachable;
}

void ny_begin_block(Body *body, MirBlock *block) {
    body->block = block;
    body->is_reachable = body->is_reached.items[block->index];
    block->handler = body->handler;
    if (body->is_reachable)
        VECTOR_PUSH(body->session->arena, &body->layout, block);
}

void ny_enter_block(Body *body, MirBlock *block, Location at) {
    ny_emit_jump(body, at, block);
    ny_begin_block(body, block);
}

void ny_join_at(Body *body, MirBlock *block, Location at) {
    if (body->is_reached.items[block->index])
        ny_enter_block(body, block, at);
}

void ny_protect(Body *body, MirBlock *handler, Location at) {
    body->handler = handler;
    if (handler)
        ny_mark_reached(body, handler);
    ny_enter_block(body, ny_new_block(body, handler ? "try" : "after"), at);
}

MirOperand ny_begin_handler(Body *body, MirBlock *handler) {
    MirRegister error = mir_add_register(body->nyash->program, body->function, "error");
    VECTOR_PUSH(body->session->arena, &handler->parameters, error);
    ny_begin_block(body, handler);
    return mir_register(error);
}

Location ny_end_of(const Body *body, const Node *node) {
    const MirBlock *block = body->block;
    return block->instructions.count > 0 ? VECTOR_LAST(&block->instructions).location
                                         : node->location;
}

static MirInstruction *append(Body *body, Location at, MirInstruction model) {
    MirProgram *program = body->nyash->program;
    MirInstruction *instruction = mir_append(program, body->block, model.opcode, at);
    MirOperands operands = model.operands;
    model.operands = (MirOperands){0};
    model.edges = instruction->edges;
    model.result = MIR_NO_REGISTER;
    model.location = at;
    model.origin = at;
    *instruction = model;
    VECTOR_EACH (operand, &operands)
        mir_add_operand(program, instruction, *operand);
    return instruction;
}

MirOperand ny_emit(Body *body, Location at, MirRegister into, MirInstruction instruction) {
    bool needs_result = instruction.opcode != MIR_CALL && instruction.opcode != MIR_BOXCALL;
    needs_result |= instruction.form == MIR_BOXCALL_GET;
    if (into == ANYWHERE || (into == NOWHERE && needs_result))
        into = ny_new_register(body);
    if (body->is_reachable)
        append(body, at, instruction)->result = into;
    return into == NOWHERE ? mir_null() : mir_register(into);
}

MirOperand ny_emit_copy(Body *body, Location at, MirRegister into, MirOperand value) {
    bool is_register = value.kind == MIR_OPERAND_REGISTER;
    if (into >= ANYWHERE || (is_register && value.reg == into))
        return value;
    return ny_emit(
        body, at, into,
        (MirInstruction){is_register ? MIR_COPY : MIR_CONST, .operands = OPERANDS(value)});
}

MirOperand ny_emit_operation(Body *body, Location at, MirRegister into, Operator operation,
                             MirOperand left, MirOperand right) {
    return ny_emit(body, at, into,
                   (MirInstruction){operation >= OPERATOR_EQ ? MIR_COMPARE : MIR_BINOP,
                                    .operation = operation, .operands = OPERANDS(left, right)});
}

MirOperand ny_emit_typeop(Body *body, Location at, MirRegister into, MirForm form, MirOperand value,
                          MirType type) {
    return ny_emit(body, at, into,
                   (MirInstruction){MIR_TYPEOP, form, .type = type, .operands = OPERANDS(value)});
}

MirOperand ny_emit_call(Body *body, Location at, MirRegister into, MirForm form, const char *name,
                        MirOperands operands) {
    MirOpcode opcode = form >= MIR_BOXCALL_METHOD ? MIR_BOXCALL : MIR_CALL;
    return ny_emit(body, at, into,
                   (MirInstruction){opcode, form, .name = name, .operands = operands});
}

MirOperand ny_emit_builtin(Body *body, Location at, MirRegister into, const char *name,
                           MirOperands arguments) {
    set_add(body->nyash, &body->nyash->builtins_used, name);
    return ny_emit(body, at, into,
                   (MirInstruction){MIR_CALL, MIR_CALL_FUNCTION, .name = name,
                                    .operands = arguments,
                                    .builtin = builtin_find(BUILTIN_NONE, name, arguments.count)});
}

MirOperand ny_emit_advised_call(Body *body, Location at, MirRegister into, MirForm form,
                                const char *name, MirOperands operands, const char *advice) {
    MirBlock *outer = body->handler;
    MirBlock *failed = ny_new_block(body, "failed");
    MirBlock *end = ny_new_block(body, "end");
    ny_protect(body, failed, at);
    MirOperand result = ny_emit_call(body, at, into, form, name, operands);
    ny_emit_jump(body, at, end);
    body->handler = outer;
    MirOperands error = OPERANDS(ny_begin_handler(body, failed));
    MirOperand kind = ny_emit_call(body, at, ANYWHERE, MIR_BOXCALL_METHOD, "kind", error);
    MirOperand message = ny_emit_call(body, at, ANYWHERE, MIR_BOXCALL_METHOD, "message", error);
    if (*advice)
        message = ny_emit_operation(body, at, ANYWHERE, OPERATOR_ADD, message,
                                    mir_string(text_of(advice)));
    ny_emit_raise(body, at, OPERANDS(kind, message));
    ny_begin_block(body, end);
    return result;
}

void ny_emit_raise(Body *body, Location at, MirOperands arguments) {
    ny_emit_builtin(body, at, NOWHERE, "raise", arguments);
    ny_emit_return(body, at, mir_null());
}

void ny_emit_type_error(Body *body, Location at, const char *message, MirOperand found) {
    MirOperand type = ny_emit_builtin(body, at, ANYWHERE, "type_name", OPERANDS(found));
    MirOperand text =
        ny_emit_operation(body, at, ANYWHERE, OPERATOR_ADD, mir_string(text_of(message)), type);
    ny_emit_builtin(body, at, NOWHERE, "raise", OPERANDS(mir_string(text_of("TypeError")), text));
}

static void terminate(Body *body, Location at, MirInstruction model, MirBlock *const *targets) {
    if (!body->is_reachable)
        return;
    MirInstruction *instruction = append(body, at, model);
    for (size_t i = 0; i < mir_edge_count(instruction); i++) {
        instruction->edges[i].target = targets[i];
        ny_mark_reached(body, targets[i]);
    }
    body->is_reachable = false;
}

void ny_emit_jump(Body *body, Location at, MirBlock *target) {
    terminate(body, at, (MirInstruction){.opcode = MIR_JUMP}, &target);
}

void ny_emit_branch(Body *body, Location at, MirOperand condition, MirBlock *yes, MirBlock *no) {
    terminate(body, at, (MirInstruction){MIR_BRANCH, .operands = OPERANDS(condition)},
              (MirBlock *[]){yes, no});
}

void ny_emit_require(Body *body, Location at, MirOperand condition, MirBlock *otherwise) {
    MirBlock *next = ny_new_block(body, "then");
    ny_emit_branch(body, at, condition, next, otherwise);
    ny_begin_block(body, next);
}

void ny_emit_require_type(Body *body, Location at, MirOperand value, MirType type,
                          MirBlock *otherwise) {
    ny_emit_require(body, at, ny_emit_typeop(body, at, ANYWHERE, MIR_TYPEOP_IS, value, type),
                    otherwise);
}

void ny_emit_require_one_of(Body *body, Location at, MirOperand value, Boxes boxes,
                            MirBlock *otherwise) {
    MirBlock *found = ny_new_block(body, "found");
    for (size_t i = 0; i < boxes.count; i++) {
        MirBlock *next = i + 1 < boxes.count ? ny_new_block(body, "next") : otherwise;
        ny_emit_branch(body, at,
                       ny_emit_typeop(body, at, ANYWHERE, MIR_TYPEOP_IS, value,
                                      ny_type_of_box(boxes.items[i])),
                       found, next);
        ny_begin_block(body, next == otherwise ? found : next);
    }
}

void ny_emit_return(Body *body, Location at, MirOperand value) {
    MirOperands operands = {&value, value.kind != MIR_OPERAND_NULL, 0};
    terminate(body, at, (MirInstruction){MIR_RET, .operands = operands}, NULL);
}

Fork ny_begin_fork(Body *body, Location at, MirOperand value, Boxes boxes, MirRegister into) {
    Fork fork = {.at = at, .into = into >= ANYWHERE ? ny_new_register(body) : into};
    fork.other = ny_new_block(body, "other");
    fork.end = ny_new_block(body, "end");
    ny_emit_require_one_of(body, at, value, boxes, fork.other);
    return fork;
}

void ny_begin_other_side(Body *body, const Fork *fork) {
    ny_emit_jump(body, fork->at, fork->end);
    ny_begin_block(body, fork->other);
}

MirOperand ny_end_fork(Body *body, const Fork *fork) {
    ny_enter_block(body, fork->end, fork->at);
    return mir_register(fork->into);
}
