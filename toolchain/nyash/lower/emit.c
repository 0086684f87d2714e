// Blocks and instructions. Code that cannot be reached is lowered for its errors, but not kept.
#include "nyash/lower/builder.h"

FunctionBuilder ny_begin_function(ProgramBuilder *program, MirFunction *function, Box *box) {
    FunctionBuilder builder = {.program = program,
                               .nyash = program->nyash,
                               .session = program->nyash->session,
                               .function = function,
                               .box = box,
                               .is_reachable = true,
                               .result = MIR_NO_REGISTER};
    MirBlock *entry = ny_new_block(&builder, "entry");
    ny_mark_reached(&builder, entry);
    ny_begin_block(&builder, entry);
    return builder;
}

void ny_end_function(FunctionBuilder *builder, Location at) {
    ny_emit_return(builder, at, mir_null());
    MirFunction *function = builder->function;
    function->blocks.count = 0;
    VECTOR_EACH (block, &builder->layout) {
        (*block)->index = (uint32_t)function->blocks.count;
        VECTOR_PUSH(builder->session->arena, &function->blocks, *block);
    }
}

MirFunction *ny_add_helper(const FunctionBuilder *builder, const char *kind, Location at) {
    while (builder->outer)
        builder = builder->outer;
    const char *name = string_format(builder->session->arena, "%s:%s%zu", builder->function->name,
                                     kind, ++builder->program->helper_count);
    return mir_add_function(builder->nyash->program, NULL, name, at);
}

MirRegister ny_new_register(FunctionBuilder *builder) {
    return mir_add_register(builder->nyash->program, builder->function, NULL);
}

MirRegister ny_merge_register(FunctionBuilder *builder, MirRegister into) {
    return into == ANYWHERE ? ny_new_register(builder) : into;
}

bool ny_is_variable(const FunctionBuilder *builder, MirOperand operand) {
    return operand.kind == MIR_OPERAND_REGISTER &&
           builder->function->registers.items[operand.reg].variable != NULL;
}

MirRegister ny_scratch_register(FunctionBuilder *builder, MirRegister into) {
    return into >= ANYWHERE || ny_is_variable(builder, mir_register(into))
               ? ny_new_register(builder)
               : into;
}

MirBlock *ny_new_block(FunctionBuilder *builder, const char *hint) {
    VECTOR_PUSH(builder->session->arena, &builder->is_reached, false);
    return mir_add_block(builder->nyash->program, builder->function, hint);
}

void ny_mark_reached(FunctionBuilder *builder, const MirBlock *block) {
    builder->is_reached.items[block->index] |= builder->is_reachable;
}

void ny_begin_block(FunctionBuilder *builder, MirBlock *block) {
    builder->block = block;
    builder->is_reachable = builder->is_reached.items[block->index];
    block->handler = builder->handler;
    if (builder->is_reachable)
        VECTOR_PUSH(builder->session->arena, &builder->layout, block);
}

void ny_enter_block(FunctionBuilder *builder, MirBlock *block, Location at) {
    ny_emit_jump(builder, at, block);
    ny_begin_block(builder, block);
}

void ny_join_at(FunctionBuilder *builder, MirBlock *block, Location at) {
    if (builder->is_reached.items[block->index])
        ny_enter_block(builder, block, at);
}

void ny_protect(FunctionBuilder *builder, MirBlock *handler, Location at) {
    builder->handler = handler;
    if (handler)
        ny_mark_reached(builder, handler);
    ny_enter_block(builder, ny_new_block(builder, handler ? "try" : "after"), at);
}

MirOperand ny_begin_handler(FunctionBuilder *builder, MirBlock *handler) {
    MirRegister error = mir_add_register(builder->nyash->program, builder->function, "error");
    VECTOR_PUSH(builder->session->arena, &handler->parameters, error);
    ny_begin_block(builder, handler);
    return mir_register(error);
}

Location ny_end_of(const FunctionBuilder *builder, const Node *node) {
    const MirBlock *block = builder->block;
    return block->instructions.count > 0 ? VECTOR_LAST(&block->instructions).location
                                         : node->location;
}

static MirInstruction *append(FunctionBuilder *builder, Location at, MirInstruction model) {
    MirProgram *program = builder->nyash->program;
    MirInstruction *instruction = mir_append(program, builder->block, model.opcode, at);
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

MirOperand ny_emit(FunctionBuilder *builder, Location at, MirRegister into,
                   MirInstruction instruction) {
    bool needs_result = instruction.opcode != MIR_CALL && instruction.opcode != MIR_BOXCALL;
    needs_result |= instruction.form == MIR_BOXCALL_GET;
    if (into == ANYWHERE || (into == NOWHERE && needs_result))
        into = ny_new_register(builder);
    if (builder->is_reachable)
        append(builder, at, instruction)->result = into;
    return into == NOWHERE ? mir_null() : mir_register(into);
}

MirOperand ny_emit_copy(FunctionBuilder *builder, Location at, MirRegister into, MirOperand value) {
    bool is_register = value.kind == MIR_OPERAND_REGISTER;
    if (into >= ANYWHERE || (is_register && value.reg == into))
        return value;
    return ny_emit(
        builder, at, into,
        (MirInstruction){is_register ? MIR_COPY : MIR_CONST, .operands = OPERANDS(value)});
}

MirOperand ny_emit_operation(FunctionBuilder *builder, Location at, MirRegister into,
                             Operator operation, MirOperand left, MirOperand right) {
    return ny_emit(builder, at, into,
                   (MirInstruction){operation >= OPERATOR_EQ ? MIR_COMPARE : MIR_BINOP,
                                    .operation = operation, .operands = OPERANDS(left, right)});
}

MirOperand ny_emit_typeop(FunctionBuilder *builder, Location at, MirRegister into, MirForm form,
                          MirOperand value, MirType type) {
    return ny_emit(builder, at, into,
                   (MirInstruction){MIR_TYPEOP, form, .type = type, .operands = OPERANDS(value)});
}

MirOperand ny_emit_call(FunctionBuilder *builder, Location at, MirRegister into, MirForm form,
                        const char *name, MirOperands operands) {
    MirOpcode opcode = form >= MIR_BOXCALL_METHOD ? MIR_BOXCALL : MIR_CALL;
    return ny_emit(builder, at, into,
                   (MirInstruction){opcode, form, .name = name, .operands = operands});
}

MirOperand ny_emit_builtin(FunctionBuilder *builder, Location at, MirRegister into,
                           const char *name, MirOperands arguments) {
    set_add(builder->nyash, &builder->program->builtins_used, name);
    return ny_emit(builder, at, into,
                   (MirInstruction){MIR_CALL, MIR_CALL_FUNCTION, .name = name,
                                    .operands = arguments,
                                    .builtin = builtin_find(BUILTIN_NONE, name, arguments.count)});
}

MirOperand ny_emit_relocating_call(FunctionBuilder *builder, Location at, MirRegister into,
                                   MirForm form, const char *name, MirOperands operands) {
    MirBlock *outer = builder->handler;
    MirBlock *failed = ny_new_block(builder, "failed");
    MirBlock *end = ny_new_block(builder, "end");
    ny_protect(builder, failed, at);
    MirOperand result = ny_emit_call(builder, at, into, form, name, operands);
    ny_emit_jump(builder, at, end);
    builder->handler = outer;
    MirOperands error = OPERANDS(ny_begin_handler(builder, failed));
    MirOperand kind = ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "kind", error);
    MirOperand message = ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "message", error);
    ny_emit_raise(builder, at, OPERANDS(kind, message));
    ny_begin_block(builder, end);
    return result;
}

MirOperand ny_emit_text(FunctionBuilder *builder, Location at, MirRegister into, MirOperand value) {
    return ny_emit(
        builder, at, into,
        (MirInstruction){MIR_CAST, .type.kind = MIR_TYPE_STRING, .operands = OPERANDS(value)});
}

void ny_emit_raise(FunctionBuilder *builder, Location at, MirOperands arguments) {
    ny_emit_builtin(builder, at, NOWHERE, "raise", arguments);
    ny_emit_return(builder, at, mir_null());
}

void ny_emit_type_error(FunctionBuilder *builder, Location at, const char *message,
                        MirOperand found) {
    MirOperand type = ny_emit_builtin(builder, at, ANYWHERE, "type_name", OPERANDS(found));
    MirOperand text =
        ny_emit_operation(builder, at, ANYWHERE, OPERATOR_ADD, mir_string(text_of(message)), type);
    ny_emit_builtin(builder, at, NOWHERE, "raise",
                    OPERANDS(mir_string(text_of("TypeError")), text));
}

static void terminate(FunctionBuilder *builder, Location at, MirInstruction model,
                      MirBlock *const *targets) {
    if (!builder->is_reachable)
        return;
    MirInstruction *instruction = append(builder, at, model);
    for (size_t i = 0; i < mir_edge_count(instruction); i++) {
        instruction->edges[i].target = targets[i];
        ny_mark_reached(builder, targets[i]);
    }
    builder->is_reachable = false;
}

void ny_emit_jump(FunctionBuilder *builder, Location at, MirBlock *target) {
    terminate(builder, at, (MirInstruction){.opcode = MIR_JUMP}, &target);
}

void ny_emit_branch(FunctionBuilder *builder, Location at, MirOperand condition, MirBlock *yes,
                    MirBlock *no) {
    terminate(builder, at, (MirInstruction){MIR_BRANCH, .operands = OPERANDS(condition)},
              (MirBlock *[]){yes, no});
}

void ny_emit_require(FunctionBuilder *builder, Location at, MirOperand condition,
                     MirBlock *otherwise) {
    MirBlock *next = ny_new_block(builder, "then");
    ny_emit_branch(builder, at, condition, next, otherwise);
    ny_begin_block(builder, next);
}

void ny_emit_require_type(FunctionBuilder *builder, Location at, MirOperand value, MirType type,
                          MirBlock *otherwise) {
    ny_emit_require(builder, at, ny_emit_typeop(builder, at, ANYWHERE, MIR_TYPEOP_IS, value, type),
                    otherwise);
}

static void require_by_tests(FunctionBuilder *builder, Location at, MirOperand value, Boxes boxes,
                             MirBlock *otherwise) {
    MirBlock *found = ny_new_block(builder, "found");
    for (size_t i = 0; i < boxes.count; i++) {
        MirBlock *next = i + 1 < boxes.count ? ny_new_block(builder, "next") : otherwise;
        ny_emit_branch(builder, at,
                       ny_emit_typeop(builder, at, ANYWHERE, MIR_TYPEOP_IS, value,
                                      ny_type_of_box(boxes.items[i])),
                       found, next);
        ny_begin_block(builder, next == otherwise ? found : next);
    }
}

static const char *add_shared_test(const FunctionBuilder *caller, Location at, Boxes boxes) {
    FunctionBuilder builder =
        ny_begin_function(caller->program, ny_add_helper(caller, "is", at), NULL);
    MirBlock *other = ny_new_block(&builder, "other");
    require_by_tests(&builder, at, mir_register(ny_add_parameter(&builder, "value")), boxes, other);
    ny_emit_return(&builder, at, mir_bool(true));
    ny_begin_block(&builder, other);
    ny_emit_return(&builder, at, mir_bool(false));
    ny_end_function(&builder, at);
    return builder.function->name;
}

MirOperand ny_emit_shared_test(FunctionBuilder *builder, Location at, MirOperand value,
                               Boxes boxes) {
    Table *tests = &builder->program->shared_tests;
    const char *name = table_get(tests, TABLE_KEY(boxes.items));
    if (!name) {
        name = add_shared_test(builder, at, boxes);
        table_set(builder->session->arena, tests, TABLE_KEY(boxes.items), name);
    }
    return ny_emit_call(builder, at, ANYWHERE, MIR_CALL_FUNCTION, name, OPERANDS(value));
}

void ny_emit_require_one_of(FunctionBuilder *builder, Location at, MirOperand value, Boxes boxes,
                            MirBlock *otherwise) {
    if (boxes.count > NYASH_INLINE_TEST_LIMIT)
        ny_emit_require(builder, at, ny_emit_shared_test(builder, at, value, boxes), otherwise);
    else
        require_by_tests(builder, at, value, boxes, otherwise);
}

void ny_emit_return(FunctionBuilder *builder, Location at, MirOperand value) {
    MirOperands operands = {&value, value.kind != MIR_OPERAND_NULL, 0};
    terminate(builder, at, (MirInstruction){MIR_RET, .operands = operands}, NULL);
}

Fork ny_new_fork(FunctionBuilder *builder, Location at, MirRegister into) {
    Fork fork = {.at = at, .into = into >= ANYWHERE ? ny_new_register(builder) : into};
    fork.other = ny_new_block(builder, "other");
    fork.end = ny_new_block(builder, "end");
    return fork;
}

Fork ny_begin_fork(FunctionBuilder *builder, Location at, MirOperand value, Boxes boxes,
                   MirRegister into) {
    Fork fork = ny_new_fork(builder, at, into);
    ny_emit_require_one_of(builder, at, value, boxes, fork.other);
    return fork;
}

void ny_begin_other_side(FunctionBuilder *builder, const Fork *fork) {
    ny_emit_jump(builder, fork->at, fork->end);
    ny_begin_block(builder, fork->other);
}

MirOperand ny_end_fork(FunctionBuilder *builder, const Fork *fork) {
    ny_enter_block(builder, fork->end, fork->at);
    return mir_register(fork->into);
}
