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
    static const MirTypeKind built_in[] = {MIR_TYPE_ARRAY, MIR_TYPE_MAP, MIR_TYPE_FUNC,
                                           MIR_TYPE_WEAK, MIR_TYPE_ERROR};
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

Fork ny_fork_to_library(FunctionBuilder *builder, Location at, const LibraryMethod *method,
                        MirOperands operands, MirRegister into) {
    Fork fork = ny_new_fork(builder, at, into);
    MirOperand receiver = operands.items[0];
    if (method->receiver != MIR_TYPE_ANY) {
        ny_emit_require_type(builder, at, receiver, (MirType){.kind = method->receiver},
                             fork.other);
    } else {
        leave_if_type(builder, at, receiver, MIR_TYPE_STRING, fork.other);
        leave_if_one_of(builder, at, receiver, builder->nyash->comparers, fork.other);
        if (set_has(&builder->nyash->mentions, "load_plugin"))
            leave_if_undeclared(builder, at, receiver, fork.other);
    }
    ny_call_support(builder, at, fork.into, method->box, method->name, operands);
    ny_begin_other_side(builder, &fork);
    return fork;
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
