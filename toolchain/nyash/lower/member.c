// Fields and assignment.
#include "mir/externs.h"
#include "nyash/lower/builder.h"

Box *ny_known_box(FunctionBuilder *builder, const Node *receiver, const char *member) {
    if (receiver->kind != NODE_ME)
        return ny_named_box(builder->nyash, receiver, member);
    return builder->box && (builder->is_static || !builder->box->has_children) ? builder->box
                                                                               : NULL;
}

MirOperand ny_lower_receiver(FunctionBuilder *builder, const Node *receiver, const char *member) {
    const Box *box = ny_named_box(builder->nyash, receiver, member);
    if (!box)
        return ny_lower_value(builder, receiver);
    Box *owner = box->kind == BOX_ORDINARY ? ny_find_static_owner(box, member) : NULL;
    if (owner)
        return ny_lower_statics(builder, owner);
    if (box->kind == BOX_ORDINARY && ny_find_field(box, member))
        fail_at(builder->session, receiver->location,
                "'%s' is not a static box; make an instance with 'new', or declare '%s' static",
                box->name, member);
    if (box->kind != BOX_STATIC)
        fail_at(builder->session, receiver->location, "'%s' is not a static box; %s", box->name,
                box->kind == BOX_ENUM ? "name one of its variants" : "make an instance with 'new'");
    return mir_static(box->mir->name);
}

MirOperand ny_emit_member(FunctionBuilder *builder, Location at, MirRegister into, MirForm form,
                          const char *name, MirOperands operands) {
    const char *advice = ny_member_advice(builder->nyash, name, form == MIR_BOXCALL_METHOD);
    const char *hint = *advice ? advice + strlen("; ") : NULL;
    return ny_emit(
        builder, at, into,
        (MirInstruction){MIR_BOXCALL, form, .name = name, .hint = hint, .operands = operands});
}

static MirOperand call_getter(FunctionBuilder *builder, Location at, const char *name,
                              MirOperand receiver, MirRegister into) {
    return ny_emit_call(builder, at, into, MIR_BOXCALL_METHOD,
                        ny_getter_name(builder->session, name), OPERANDS(receiver));
}

MirOperand ny_read_any_field(FunctionBuilder *builder, Location at, const char *name,
                             MirOperand receiver, MirRegister into) {
    Boxes computers = boxes_with(&builder->nyash->computed_fields, name);
    if (computers.count == 0)
        return ny_emit_member(builder, at, into, MIR_BOXCALL_GET, name, OPERANDS(receiver));
    Fork fork = ny_begin_fork(builder, at, receiver, computers, into);
    call_getter(builder, at, name, receiver, fork.into);
    ny_begin_other_side(builder, &fork);
    ny_emit_call(builder, at, fork.into, MIR_BOXCALL_GET, name, OPERANDS(receiver));
    return ny_end_fork(builder, &fork);
}

MirOperand ny_read_field(FunctionBuilder *builder, const Node *field, MirOperand receiver,
                         MirRegister into) {
    Location at = field->location;
    const Box *box = ny_known_box(builder, child(field, 0), field->name);
    if (!box)
        return ny_read_any_field(builder, at, field->name, receiver, into);
    if (ny_require_field(builder->nyash, box, field)->kind == FIELD_COMPUTED)
        return call_getter(builder, at, field->name, receiver, into);
    return ny_emit_call(builder, at, into, MIR_BOXCALL_GET, field->name, OPERANDS(receiver));
}

MirOperand ny_function_value(FunctionBuilder *builder, Location at, const Function *function,
                             MirRegister into) {
    if (function->mir->is_constant)
        return mir_constant_value(function->mir);
    return ny_emit_call(builder, at, into, MIR_CALL_BIND, function->mir->name, (MirOperands){0});
}

// Without parentheses, a variant is its value and a function or method is a closure.
MirOperand ny_lower_field(FunctionBuilder *builder, const Node *node, MirRegister into) {
    Location at = node->location;
    const Node *receiver = child(node, 0);
    if (ny_named_box(builder->nyash, node, ""))
        return ny_lower_receiver(builder, node, "");
    const char *path = ny_dotted_name(builder->nyash, node);
    const Function *function = path ? ny_find_function(builder->nyash, path, at) : NULL;
    if (function)
        return ny_function_value(builder, at, function, into);
    const Box *box = ny_known_box(builder, receiver, node->name);
    bool is_member = box && (box->kind == BOX_ENUM || ny_find_field(box, node->name) ||
                             ny_find_method(box, node->name));
    const Box *global =
        path && !is_member ? ny_find_aliased_global(builder->nyash, path, at) : NULL;
    if (global)
        return ny_read_global(builder, at, global, into);
    MirOperand closure;
    if (ny_lower_method_closure(builder, box, node, into, &closure))
        return closure;
    if (box && box->kind == BOX_ENUM && receiver->kind != NODE_ME) {
        const Box *variant = ny_require_variant(builder->nyash, box, node);
        ny_check_count(builder, at, variant->name, variant->fields.count, 0);
        return mir_static(variant->mir->name);
    }
    return ny_read_field(builder, node, ny_lower_receiver(builder, receiver, node->name), into);
}

static void check_weak_store(FunctionBuilder *builder, const Node *field, MirOperand receiver,
                             MirOperand value) {
    Location at = field->location;
    Boxes owners = boxes_with(&builder->nyash->weak_fields, field->name);
    if (owners.count == 0 || value.kind == MIR_OPERAND_NULL)
        return;
    MirBlock *end = ny_new_block(builder, "end");
    ny_emit_require_one_of(builder, at, receiver, owners, end);
    ny_emit_require(builder, at,
                    ny_emit_operation(builder, at, ANYWHERE, OPERATOR_NE, value, mir_null()), end);
    ny_emit_typeop(builder, at, NOWHERE, MIR_TYPEOP_AS, value, (MirType){.kind = MIR_TYPE_WEAK});
    ny_enter_block(builder, end, at);
}

static void check_computed_store(FunctionBuilder *builder, const Node *field, MirOperand receiver) {
    Location at = field->location;
    Boxes computers = boxes_with(&builder->nyash->computed_fields, field->name);
    if (computers.count == 0)
        return;
    const char *message = string_format(builder->session->arena,
                                        "'%s' is computed, and cannot be assigned", field->name);
    const Box *box = ny_known_box(builder, child(field, 0), field->name);
    if (box && ny_find_field(box, field->name)->kind == FIELD_COMPUTED)
        fail_at(builder->session, at, "%s", message);
    if (box)
        return;
    MirBlock *stored = ny_new_block(builder, "stored");
    ny_emit_require_one_of(builder, at, receiver, computers, stored);
    ny_emit_raise(builder, at,
                  OPERANDS(mir_string(text_of("TypeError")), mir_string(text_of(message))));
    ny_begin_block(builder, stored);
}

static bool is_weak_reference(const Node *node) {
    return node->kind == NODE_BUILTIN && string_equal(node->name, "weak");
}

// A field or an element that is assigned, with its receiver and any index as the operands.

static MirOperand read_target(FunctionBuilder *builder, const Node *target, MirOperands operands) {
    if (target->kind == NODE_FIELD)
        return ny_read_field(builder, target, operands.items[0], ANYWHERE);
    return ny_emit_call(builder, target->location, ANYWHERE, MIR_BOXCALL_METHOD, "get", operands);
}

static MirOperands lower_target(FunctionBuilder *builder, const Node *target) {
    MirOperands operands = {0};
    if (target->kind == NODE_INDEX) {
        ny_lower_operands(builder, &operands, target->children);
        return operands;
    }
    VECTOR_PUSH(builder->session->arena, &operands,
                ny_lower_receiver(builder, child(target, 0), target->name));
    const Box *box = ny_known_box(builder, child(target, 0), target->name);
    if (box && ny_require_field(builder->nyash, box, target)->is_constant &&
        child(target, 0)->kind != NODE_ME)
        fail_at(builder->session, target->location, "'%s.%s' is a constant, and cannot be assigned",
                box->name, target->name);
    check_computed_store(builder, target, operands.items[0]);
    return operands;
}

static MirOperand store(FunctionBuilder *builder, const Node *node, MirOperands operands) {
    const Node *target = child(node, 0);
    Location at = target->location;
    bool is_update = node->kind == NODE_UPDATE;
    MirOperand old = is_update ? read_target(builder, target, operands) : mir_null();
    ny_lower_operands(builder, &operands, children_from(node, 1));
    MirOperand *value = &VECTOR_LAST(&operands);
    if (is_update)
        *value = ny_apply_operator(builder, node, ANYWHERE, old, *value);
    if (target->kind == NODE_INDEX) {
        ny_emit_call(builder, at, NOWHERE, MIR_BOXCALL_METHOD, "set", operands);
        return *value;
    }
    if (!is_weak_reference(child(node, 1)))
        check_weak_store(builder, target, operands.items[0], *value);
    ny_emit_member(builder, at, NOWHERE, MIR_BOXCALL_SET, target->name, operands);
    return *value;
}

static MirOperand store_if_null(FunctionBuilder *builder, const Node *node, MirOperands operands) {
    Location at = node->location;
    MirOperand old = read_target(builder, child(node, 0), operands);
    Fork fork = ny_new_fork(builder, at, ANYWHERE);
    ny_emit_require_type(builder, at, old, (MirType){.kind = MIR_TYPE_NULL}, fork.other);
    ny_emit_copy(builder, at, fork.into, store(builder, node, operands));
    ny_begin_other_side(builder, &fork);
    ny_emit_copy(builder, at, fork.into, old);
    return ny_end_fork(builder, &fork);
}

static bool extends_itself(const Local *local, const Node *value) {
    return value->kind == NODE_BINARY && child(value, 0)->variable == local->variable;
}

// The old value lives until the new one is ready.
static MirOperand assign_variable(FunctionBuilder *builder, const Node *target, const Node *value) {
    const Local *local = ny_find_local(builder, target->variable);
    if (local->variable->is_shared) {
        MirOperand replacement = ny_lower_value(builder, value);
        ny_write_local(builder, target->location, local, replacement);
        return replacement;
    }
    if (!local->is_kept || extends_itself(local, value))
        return ny_lower_into(builder, value, local->reg);
    MirOperand replacement = ny_lower_value(builder, value);
    ny_emit_keep(builder, value->location, local);
    return ny_emit_copy(builder, value->location, local->reg, replacement);
}

static MirOperand assign_name(FunctionBuilder *builder, const Node *target, const Node *source) {
    const Variable *variable = target->variable;
    MirOperand value;
    if (variable) {
        value = assign_variable(builder, target, source);
        if (variable->type && !variable->is_shared)
            ny_claim_value(builder, target->location, variable,
                           ny_find_local(builder, variable)->reg);
        return value;
    }
    // `x += 1` also reads the name, and one message serves both.
    bool is_update = source->children.count > 0 && child(source, 0) == target;
    if (!ny_write_global(builder, target, source, &value))
        ny_fail_unknown_name(builder->nyash, builder->box, target,
                             is_update ? "" : "; declare it with 'local'");
    return value;
}

MirOperand ny_lower_assignment(FunctionBuilder *builder, const Node *node, MirRegister into) {
    const Node *target = child(node, 0);
    MirOperand value;
    if (target->kind == NODE_NAME)
        value = assign_name(builder, target, child(node, 1));
    else if (node->kind == NODE_FILL)
        value = store_if_null(builder, node, lower_target(builder, target));
    else
        value = store(builder, node, lower_target(builder, target));
    return ny_emit_copy(builder, node->location, into, value);
}
