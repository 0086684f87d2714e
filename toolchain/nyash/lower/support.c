// Calls of the parts of std/ that syntax rests on.
#include "nyash/lower/builder.h"

MirOperand ny_call_support(FunctionBuilder *builder, Location at, MirRegister into, const char *box,
                           const char *method, MirOperands arguments) {
    Arena *arena = builder->session->arena;
    const Box *owner = table_get(&builder->nyash->standard_boxes, text_of(box));
    const Function *callee = owner ? ny_find_method(owner, method) : NULL;
    if (!callee)
        fail_at(builder->session, at, "the installed standard library lacks '%s.%s'", box, method);
    MirOperands operands = {0};
    VECTOR_PUSH(arena, &operands, mir_static(owner->mir->name));
    VECTOR_EACH (argument, &arguments)
        VECTOR_PUSH(arena, &operands, *argument);
    return ny_emit_call(builder, at, into, MIR_CALL_FUNCTION, callee->mir->name, operands);
}

// These two go on unless the value is such.

static void leave_if_type(FunctionBuilder *builder, Location at, MirOperand value, MirTypeKind kind,
                          MirBlock *target) {
    MirBlock *next = ny_new_block(builder, "next");
    ny_emit_require_type(builder, at, value, (MirType){.kind = kind}, next);
    ny_emit_jump(builder, at, target);
    ny_begin_block(builder, next);
}

static void leave_if_one_of(FunctionBuilder *builder, Location at, MirOperand value, Boxes boxes,
                            MirBlock *target) {
    if (boxes.count == 0)
        return;
    MirBlock *next = ny_new_block(builder, "next");
    ny_emit_require_one_of(builder, at, value, boxes, next);
    ny_emit_jump(builder, at, target);
    ny_begin_block(builder, next);
}

// A box of a plugin that is loaded at run time has no declaration, and may have any method.
static void leave_if_undeclared(FunctionBuilder *builder, Location at, MirOperand value,
                                MirBlock *target) {
    static const MirTypeKind built_in[] = {MIR_TYPE_ARRAY, MIR_TYPE_MAP,   MIR_TYPE_FUNC,
                                           MIR_TYPE_WEAK,  MIR_TYPE_FIBER, MIR_TYPE_ERROR};
    Boxes *declared = &builder->program->declared_boxes;
    if (declared->count == 0)
        VECTOR_EACH (box, &builder->nyash->all_boxes)
            if ((*box)->mir && !(*box)->mir->is_private)
                VECTOR_PUSH(builder->session->arena, declared, *box);
    MirBlock *known = ny_new_block(builder, "known");
    ny_emit_require_type(builder, at, value, (MirType){.kind = MIR_TYPE_BOX}, known);
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        leave_if_type(builder, at, value, built_in[i], known);
    leave_if_one_of(builder, at, value, *declared, known);
    ny_emit_jump(builder, at, target);
    ny_begin_block(builder, known);
}

// Goes on for the receivers that the method is meant for.
static void require_receiver(FunctionBuilder *builder, Location at, const LibraryMethod *method,
                             MirOperand receiver, MirBlock *otherwise) {
    if (method->receiver != MIR_TYPE_ANY) {
        ny_emit_require_type(builder, at, receiver, (MirType){.kind = method->receiver}, otherwise);
        return;
    }
    leave_if_type(builder, at, receiver, MIR_TYPE_STRING, otherwise);
    leave_if_one_of(builder, at, receiver, builder->nyash->comparers, otherwise);
    if (set_has(&builder->nyash->mentions, "load_plugin"))
        leave_if_undeclared(builder, at, receiver, otherwise);
}

Fork ny_fork_to_library(FunctionBuilder *builder, Location at, const LibraryMethod *method,
                        MirOperands operands, MirRegister into) {
    Fork fork = ny_new_fork(builder, at, into);
    require_receiver(builder, at, method, operands.items[0], fork.other);
    ny_call_support(builder, at, fork.into, method->box, method->name, operands);
    ny_begin_other_side(builder, &fork);
    return fork;
}

// Reflection.

static void require_equal(FunctionBuilder *builder, Location at, MirOperand left, MirOperand right,
                          MirBlock *otherwise) {
    ny_emit_require(builder, at, ny_emit_operation(builder, at, ANYWHERE, OPERATOR_EQ, left, right),
                    otherwise);
}

// These two fill the fork's result for a receiver and a name that fit, unless the number of
// arguments does not.

static void answer_has_method(FunctionBuilder *builder, const Fork *fork,
                              const LibraryMethod *method, MirOperands operands, MirBlock *next) {
    if (operands.count > 2)
        require_equal(builder, fork->at, operands.items[2],
                      mir_int((int64_t)method->argument_count), next);
    ny_emit_copy(builder, fork->at, fork->into, mir_bool(true));
}

static void answer_call_method(FunctionBuilder *builder, const Fork *fork,
                               const LibraryMethod *method, MirOperands operands, MirBlock *next) {
    Location at = fork->at;
    MirOperand list = operands.items[2];
    ny_emit_require_type(builder, at, list, (MirType){.kind = MIR_TYPE_ARRAY}, next);
    require_equal(builder, at,
                  ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "length", OPERANDS(list)),
                  mir_int((int64_t)method->argument_count), next);
    MirOperands arguments = {0};
    VECTOR_PUSH(builder->session->arena, &arguments, operands.items[0]);
    for (size_t i = 0; i < method->argument_count; i++) {
        MirInstruction get = {MIR_ARRAYGET, .operands = OPERANDS(list, mir_int((int64_t)i))};
        VECTOR_PUSH(builder->session->arena, &arguments, ny_emit(builder, at, ANYWHERE, get));
    }
    ny_call_support(builder, at, fork->into, method->box, method->name, arguments);
}

MirOperand ny_emit_method_reflection(FunctionBuilder *builder, Location at, MirRegister into,
                                     const char *name, MirOperands operands) {
    bool calls = string_equal(name, "call_method");
    MirOperand wanted = operands.items[1];
    Fork fork = ny_new_fork(builder, at, into);
    for (size_t i = 0; i < library_method_count; i++) {
        const LibraryMethod *method = &library_methods[i];
        if ((wanted.kind == MIR_OPERAND_STRING &&
             !string_equal(wanted.string.bytes, method->name)) ||
            (calls && !set_has(&builder->nyash->support, method->module)))
            continue;
        MirBlock *next = ny_new_block(builder, "next");
        require_receiver(builder, at, method, operands.items[0], next);
        require_equal(builder, at, wanted, mir_string(text_of(method->name)), next);
        (calls ? answer_call_method : answer_has_method)(builder, &fork, method, operands, next);
        ny_emit_jump(builder, at, fork.end);
        ny_begin_block(builder, next);
    }
    ny_emit_builtin(builder, at, fork.into, name, operands);
    return ny_end_fork(builder, &fork);
}

bool ny_lower_support_test(FunctionBuilder *builder, const char *name, Location at, Nodes arguments,
                           MirOperand *result) {
    Nyash *nyash = builder->nyash;
    bool asks_for_payload = string_equal(name, "std_has_payload");
    if ((!asks_for_payload && !string_equal(name, "std_has_own_equals")) ||
        !ny_file_of(nyash, at.source)->is_standard)
        return false;
    ny_check_count(builder, at, name, 1, arguments.count);
    MirOperand value = ny_lower_value(builder, arguments.items[0]);
    Boxes boxes = asks_for_payload ? nyash->payloads : nyash->comparers;
    *result = boxes.count > 0 ? ny_emit_shared_test(builder, at, value, boxes) : mir_bool(false);
    return true;
}
