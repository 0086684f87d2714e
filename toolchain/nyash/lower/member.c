// Dotted names, fields and assignment.
#include "nyash/lower/builder.h"

enum {
    LONGEST_DOTTED_NAME = 8
};

const char *ny_dotted_name(Body *body, const Node *node) {
    if (node->height >= LONGEST_DOTTED_NAME)
        return NULL;
    if (node->kind == NODE_FIELD) {
        const char *prefix = ny_dotted_name(body, child(node, 0));
        return prefix ? string_format(body->session->arena, "%s.%s", prefix, node->name) : NULL;
    }
    if (node->kind != NODE_NAME || ny_find_variable(body, node->name) ||
        ny_look_up(body->nyash, &body->nyash->globals, node->name, node->location))
        return NULL;
    return node->name;
}

Box *ny_named_box(Body *body, const Node *node, const char *member) {
    const char *path = ny_dotted_name(body, node);
    return path ? ny_find_box(body->nyash, path, member, node->location) : NULL;
}

Box *ny_known_box(Body *body, const Node *receiver, const char *member) {
    if (receiver->kind != NODE_ME)
        return ny_named_box(body, receiver, member);
    return body->box && (body->is_static || !body->box->has_children) ? body->box : NULL;
}

MirOperand ny_lower_receiver(Body *body, const Node *receiver, const char *member) {
    const Box *box = ny_named_box(body, receiver, member);
    if (!box)
        return ny_lower_value(body, receiver);
    if (box->kind != BOX_STATIC)
        fail_at(body->session, receiver->location, "'%s' is not a static box; %s", box->name,
                box->kind == BOX_ENUM ? "name one of its variants" : "make an instance with 'new'");
    return mir_static(box->mir->name);
}

Box *ny_require_variant(Body *body, const Box *enumeration, const Node *node) {
    Boxes namesakes = boxes_with(&body->nyash->variants, node->name);
    VECTOR_EACH (variant, &namesakes)
        if ((*variant)->enumeration == enumeration)
            return *variant;
    Suggestion suggestion = {.wanted = node->name};
    VECTOR_EACH (variant, &enumeration->variants)
        suggestion_consider(&suggestion, (*variant)->variant);
    fail_at(body->session, node->location, "'%s' has no variant '%s'%s", enumeration->name,
            node->name, suggestion_text(body->session->arena, &suggestion));
}

const Field *ny_require_field(Body *body, const Box *box, const Node *node) {
    const Field *field = ny_find_field(box, node->name);
    if (field)
        return field;
    Suggestion suggestion = {.wanted = node->name};
    ny_suggest_fields(&suggestion, box);
    fail_at(body->session, node->location, "'%s' has no field '%s'%s", box->name, node->name,
            suggestion_text(body->session->arena, &suggestion));
}

MirOperand ny_emit_member(Body *body, Location at, MirRegister into, MirForm form, const char *name,
                          MirOperands operands) {
    const char *advice = ny_member_advice(body->nyash, name, form == MIR_BOXCALL_METHOD);
    return *advice ? ny_emit_advised_call(body, at, into, form, name, operands, advice)
                   : ny_emit_call(body, at, into, form, name, operands);
}

static MirOperand call_getter(Body *body, Location at, const char *name, MirOperand receiver,
                              MirRegister into) {
    return ny_emit_call(body, at, into, MIR_BOXCALL_METHOD, ny_getter_name(body->session, name),
                        OPERANDS(receiver));
}

MirOperand ny_read_any_field(Body *body, Location at, const char *name, MirOperand receiver,
                             MirRegister into) {
    Boxes computers = boxes_with(&body->nyash->computed_fields, name);
    if (computers.count == 0)
        return ny_emit_member(body, at, into, MIR_BOXCALL_GET, name, OPERANDS(receiver));
    Fork fork = ny_begin_fork(body, at, receiver, computers, into);
    call_getter(body, at, name, receiver, fork.into);
    ny_begin_other_side(body, &fork);
    ny_emit_call(body, at, fork.into, MIR_BOXCALL_GET, name, OPERANDS(receiver));
    return ny_end_fork(body, &fork);
}

MirOperand ny_read_field(Body *body, const Node *field, MirOperand receiver, MirRegister into) {
    Location at = field->location;
    const Box *box = ny_known_box(body, child(field, 0), field->name);
    if (!box)
        return ny_read_any_field(body, at, field->name, receiver, into);
    if (ny_require_field(body, box, field)->kind == FIELD_COMPUTED)
        return call_getter(body, at, field->name, receiver, into);
    return ny_emit_call(body, at, into, MIR_BOXCALL_GET, field->name, OPERANDS(receiver));
}

// Without parentheses, a variant is its value and a function or method is a closure.
MirOperand ny_lower_field(Body *body, const Node *node, MirRegister into) {
    Location at = node->location;
    const Node *receiver = child(node, 0);
    if (ny_named_box(body, node, ""))
        return ny_lower_receiver(body, node, "");
    const char *path = ny_dotted_name(body, node);
    const Function *function = path ? ny_find_function(body->nyash, path, at) : NULL;
    if (function)
        return ny_emit_call(body, at, into, MIR_CALL_BIND, function->mir->name, (MirOperands){0});
    const Box *box = ny_known_box(body, receiver, node->name);
    if (box && box->kind == BOX_ENUM && receiver->kind != NODE_ME) {
        const Box *variant = ny_require_variant(body, box, node);
        ny_check_count(body, at, variant->name, variant->fields.count, 0);
        return mir_static(variant->mir->name);
    }
    MirOperand value = ny_lower_receiver(body, receiver, node->name);
    const Function *method =
        box && !ny_find_field(box, node->name) ? ny_find_method(box, node->name) : NULL;
    if (method)
        return ny_emit_call(body, at, into, MIR_CALL_BIND, method->mir->name, OPERANDS(value));
    return ny_read_field(body, node, value, into);
}

static void check_weak_store(Body *body, const Node *field, MirOperand receiver, MirOperand value) {
    Location at = field->location;
    Boxes owners = boxes_with(&body->nyash->weak_fields, field->name);
    if (owners.count == 0 || value.kind == MIR_OPERAND_NULL)
        return;
    MirBlock *end = ny_new_block(body, "end");
    ny_emit_require_one_of(body, at, receiver, owners, end);
    ny_emit_require(body, at, ny_emit_operation(body, at, ANYWHERE, OPERATOR_NE, value, mir_null()),
                    end);
    ny_emit_typeop(body, at, NOWHERE, MIR_TYPEOP_AS, value, (MirType){.kind = MIR_TYPE_WEAK});
    ny_enter_block(body, end, at);
}

static void check_computed_store(Body *body, const Node *field, MirOperand receiver) {
    Location at = field->location;
    Boxes computers = boxes_with(&body->nyash->computed_fields, field->name);
    if (computers.count == 0)
        return;
    const char *message = string_format(body->session->arena,
                                        "'%s' is computed, and cannot be assigned", field->name);
    const Box *box = ny_known_box(body, child(field, 0), field->name);
    if (box && ny_find_field(box, field->name)->kind == FIELD_COMPUTED)
        fail_at(body->session, at, "%s", message);
    if (box)
        return;
    MirBlock *stored = ny_new_block(body, "stored");
    ny_emit_require_one_of(body, at, receiver, computers, stored);
    ny_emit_raise(body, at,
                  OPERANDS(mir_string(text_of("TypeError")), mir_string(text_of(message))));
    ny_begin_block(body, stored);
}

static bool is_weak_reference(const Node *node) {
    return node->kind == NODE_BUILTIN && string_equal(node->name, "weak");
}

static MirOperand assign_field(Body *body, const Node *node) {
    const Node *target = child(node, 0);
    const Node *source = child(node, 1);
    MirOperands operands = {0};
    VECTOR_PUSH(body->session->arena, &operands,
                ny_lower_receiver(body, child(target, 0), target->name));
    const Box *box = ny_known_box(body, child(target, 0), target->name);
    if (box)
        ny_require_field(body, box, target);
    check_computed_store(body, target, operands.items[0]);
    MirOperand old = node->kind == NODE_UPDATE
                         ? ny_read_field(body, target, operands.items[0], ANYWHERE)
                         : mir_null();
    ny_lower_operands(body, &operands, children_from(node, 1));
    MirOperand *value = &operands.items[1];
    if (node->kind == NODE_UPDATE)
        *value = ny_emit_operation(body, node->location, ANYWHERE, node->operation, old, *value);
    if (!is_weak_reference(source))
        check_weak_store(body, target, operands.items[0], *value);
    ny_emit_member(body, target->location, NOWHERE, MIR_BOXCALL_SET, target->name, operands);
    return *value;
}

static MirOperand assign_element(Body *body, const Node *node) {
    const Node *target = child(node, 0);
    Location at = target->location;
    MirOperands operands = {0};
    ny_lower_operands(body, &operands, target->children);
    MirOperand old = node->kind == NODE_UPDATE
                         ? ny_emit_call(body, at, ANYWHERE, MIR_BOXCALL_METHOD, "get", operands)
                         : mir_null();
    ny_lower_operands(body, &operands, children_from(node, 1));
    MirOperand *value = &operands.items[2];
    if (node->kind == NODE_UPDATE)
        *value = ny_emit_operation(body, node->location, ANYWHERE, node->operation, old, *value);
    ny_emit_call(body, at, NOWHERE, MIR_BOXCALL_METHOD, "set", operands);
    return *value;
}

static bool extends_itself(const Variable *variable, const Node *value) {
    return value->kind == NODE_BINARY && child(value, 0)->kind == NODE_NAME &&
           string_equal(child(value, 0)->name, variable->name);
}

// The old value lives until the new one is ready.
static MirOperand assign_variable(Body *body, const Variable *variable, const Node *value) {
    if (!variable->is_kept || extends_itself(variable, value))
        return ny_lower_into(body, value, variable->reg);
    MirOperand replacement = ny_lower_value(body, value);
    ny_emit_keep(body, value->location, variable);
    return ny_emit_copy(body, value->location, variable->reg, replacement);
}

static MirOperand assign_name(Body *body, const Node *target, const Node *source) {
    Location at = target->location;
    const Variable *variable = ny_find_variable(body, target->name);
    if (variable && variable->is_captured)
        fail_at(body->session, at, "'%s' is captured by value, and cannot be assigned here",
                target->name);
    if (variable)
        return assign_variable(body, variable, source);
    const Box *globals = ny_look_up(body->nyash, &body->nyash->globals, target->name, at);
    if (!globals)
        ny_fail_unknown_name(body, target, "; declare it with 'local'");
    MirOperand value = ny_lower_value(body, source);
    ny_emit_call(body, at, NOWHERE, MIR_BOXCALL_SET, target->name,
                 OPERANDS(mir_static(globals->mir->name), value));
    return value;
}

MirOperand ny_lower_assignment(Body *body, const Node *node, MirRegister into) {
    const Node *target = child(node, 0);
    MirOperand value = target->kind == NODE_NAME    ? assign_name(body, target, child(node, 1))
                       : target->kind == NODE_FIELD ? assign_field(body, node)
                                                    : assign_element(body, node);
    return ny_emit_copy(body, node->location, into, value);
}
