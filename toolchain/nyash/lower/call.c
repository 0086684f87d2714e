// Calls of functions, methods and births. A call whose target is known is direct.
#include "nyash/lower/builder.h"

#include <string.h>

void ny_check_count(Body *body, Location at, const char *callee, size_t expected, size_t given) {
    if (given != expected)
        fail_at(body->session, at, "'%s' takes %zu argument%s, not %zu", callee, expected,
                expected == 1 ? "" : "s", given);
}

static void check_arguments(Body *body, Location at, const Function *function, size_t given) {
    if (ny_accepts_arguments(function, given))
        return;
    const MirFunction *mir = function->mir;
    bool has_receiver = function->box && !mir_is_plugin_birth(mir);
    size_t expected =
        function->body ? function->parameters.count : mir->parameters.count - has_receiver;
    const char *name = function->box ? string_format(body->session->arena, "%s.%s",
                                                     function->box->name, function->name)
                                     : function->name;
    ny_check_count(body, at, name, expected, given);
}

static MirOperands gather(Body *body, MirOperand first, Nodes arguments) {
    MirOperands operands = {0};
    VECTOR_PUSH(body->session->arena, &operands, first);
    ny_lower_operands(body, &operands, arguments);
    return operands;
}

// The library's errors that are about the caller's checks or files are located at the call.
static bool fails_at_caller(const Function *function) {
    const Box *box = function->box;
    if (!box || !box->file->is_standard)
        return false;
    return string_equal(box->name, "Assert") ||
           (string_equal(box->name, "IO") && strstr(function->name, "File"));
}

// `receiver` counts only for a method.
static MirOperand call_directly(Body *body, Location at, const Function *function,
                                MirOperand receiver, Nodes arguments, MirRegister into) {
    check_arguments(body, at, function, arguments.count);
    MirOperands operands = gather(body, receiver, arguments);
    const Box *box = function->box;
    if (!box)
        operands = (MirOperands){operands.items + 1, operands.count - 1, 0};
    if (fails_at_caller(function))
        return ny_emit_advised_call(body, at, into, MIR_CALL_FUNCTION, function->mir->name,
                                    operands, "");
    return ny_emit_call(body, at, into, MIR_CALL_FUNCTION, function->mir->name, operands);
}

static MirOperand call_with(Body *body, Location at, MirForm form, const char *name,
                            MirOperand first, Nodes arguments, MirRegister into) {
    return ny_emit_call(body, at, into, form, name, gather(body, first, arguments));
}

static const Function *find_callee(const Box *box, const char *name, size_t argument_count) {
    const Function *birth = string_equal(name, "birth") ? ny_find_birth(box, argument_count) : NULL;
    return birth ? birth : ny_find_method(box, name);
}

_Noreturn static void fail_no_method(Body *body, const Box *box, const Node *node) {
    Suggestion suggestion = {.wanted = node->name};
    ny_suggest_methods(&suggestion, box);
    fail_at(body->session, node->location, "'%s' has no method '%s'%s", box->name, node->name,
            suggestion_text(body->session->arena, &suggestion));
}

// Hakorune's `file.open(path)` reads. No method can say so itself, as none has optional arguments.
static MirOperand send_to_method(Body *body, const Node *node, MirOperands operands,
                                 MirRegister into) {
    Location at = node->location;
    Box *file_box = body->nyash->file_box;
    if (!file_box || file_box->has_children || !string_equal(node->name, "open") ||
        operands.count != 2)
        return ny_emit_member(body, at, into, MIR_BOXCALL_METHOD, node->name, operands);
    Fork fork = ny_begin_fork(body, at, operands.items[0], (Boxes){&file_box, 1, 0}, into);
    ny_emit_call(body, at, fork.into, MIR_BOXCALL_METHOD, node->name,
                 OPERANDS(operands.items[0], operands.items[1], mir_string(text_of("r"))));
    ny_begin_other_side(body, &fork);
    ny_emit_call(body, at, fork.into, MIR_BOXCALL_METHOD, node->name, operands);
    return ny_end_fork(body, &fork);
}

// `o.f(x)` calls the closure in a field of those boxes that have no method of that name.
static MirOperand send_or_call_field(Body *body, const Node *node, MirOperands operands,
                                     MirRegister into) {
    Location at = node->location;
    Boxes owners = boxes_with(&body->nyash->callable_fields, node->name);
    if (owners.count == 0)
        return send_to_method(body, node, operands, into);
    MirOperand receiver = operands.items[0];
    Fork fork = ny_begin_fork(body, at, receiver, owners, into);
    operands.items[0] = ny_read_field(body, node, receiver, ANYWHERE);
    ny_emit_call(body, at, fork.into, MIR_CALL_CLOSURE, NULL, operands);
    ny_begin_other_side(body, &fork);
    operands.items[0] = receiver;
    send_to_method(body, node, operands, fork.into);
    return ny_end_fork(body, &fork);
}

MirOperand ny_send(Body *body, const Node *node, MirOperand receiver, MirRegister into) {
    Location at = node->location;
    Nodes arguments = children_from(node, 1);
    const Box *box = ny_known_box(body, child(node, 0), node->name);
    const Function *method = box ? find_callee(box, node->name, arguments.count) : NULL;
    if (method)
        return call_directly(body, at, method, receiver, arguments, into);
    MirOperand result;
    if (ny_lower_type_method(body, node, receiver, into, &result))
        return result;
    if (box && ny_find_field(box, node->name))
        return call_with(body, at, MIR_CALL_CLOSURE, NULL,
                         ny_read_field(body, node, receiver, ANYWHERE), arguments, into);
    if (box && !builtin_find(BUILTIN_ANY, node->name, arguments.count))
        fail_no_method(body, box, node);
    return send_or_call_field(body, node, gather(body, receiver, arguments), into);
}

static MirOperand make_instance(Body *body, Location at, const Box *box, Nodes arguments,
                                MirRegister into) {
    MirOperands operands = {0};
    ny_lower_operands(body, &operands, arguments);
    return ny_emit_call(body, at, into, MIR_CALL_NEW, box->mir->name, operands);
}

static MirOperand make_variant(Body *body, const Box *enumeration, const Node *node,
                               MirRegister into) {
    const Box *variant = ny_require_variant(body, enumeration, node);
    Nodes arguments = children_from(node, 1);
    ny_check_count(body, node->location, variant->name, variant->fields.count, arguments.count);
    if (variant->kind == BOX_STATIC)
        return mir_static(variant->mir->name);
    return make_instance(body, node->location, variant, arguments, into);
}

// A method that does without `me` can be called on the name of its box.
static MirOperand call_without_instance(Body *body, const Box *box, const Node *node,
                                        MirRegister into) {
    const Function *method = ny_find_method(box, node->name);
    if (!method && box->kind == BOX_ENUM)
        return make_variant(body, box, node, into);
    if (!method)
        fail_no_method(body, box, node);
    if (!method->body || (method->uses_me && !method->is_static))
        fail_at(body->session, node->location, "'%s.%s' needs an instance; make one with 'new'",
                box->name, node->name);
    return call_directly(body, node->location, method, mir_null(), children_from(node, 1), into);
}

// Whether the name is the first part of some function's, as a plugin's is.
static bool is_prefix_of_function(const Body *body, const char *prefix) {
    size_t length = strlen(prefix);
    VECTOR_EACH (name, &body->nyash->functions.names)
        if (strncmp(*name, prefix, length) == 0 && (*name)[length] == '.')
            return true;
    return strncmp(prefix, "env", 3) == 0 && (prefix[3] == '\0' || prefix[3] == '.');
}

_Noreturn static void fail_no_function(Body *body, const char *name, Location at) {
    Suggestion suggestion = {.wanted = name};
    for (const Body *outer = body; outer; outer = outer->outer)
        VECTOR_EACH (variable, &outer->variables)
            suggestion_consider(&suggestion, (*variable)->name);
    if (body->box)
        ny_suggest_methods(&suggestion, body->box);
    ny_suggest_from(&suggestion, &body->nyash->functions);
    ny_suggest_builtins(&suggestion);
    bool is_box = ny_find_box(body->nyash, name, NULL, at) != NULL;
    fail_at(body->session, at, "unknown function '%s'%s", name,
            is_box ? "; to make a box, write 'new' before it"
                   : ny_name_advice(body->nyash, &suggestion));
}

MirOperand ny_lower_method(Body *body, const Node *node, MirRegister into) {
    const Node *receiver = child(node, 0);
    Location at = node->location;
    const char *prefix = ny_dotted_name(body, receiver);
    if (prefix) {
        const char *path = string_format(body->session->arena, "%s.%s", prefix, node->name);
        Nodes arguments = children_from(node, 1);
        const Function *function = ny_find_function(body->nyash, path, at);
        if (function)
            return call_directly(body, at, function, mir_null(), arguments, into);
        const Box *box = ny_named_box(body, receiver, node->name);
        if (box && box->kind != BOX_STATIC)
            return call_without_instance(body, box, node, into);
        MirOperand result;
        if (!box && ny_lower_builtin_call(body, path, at, arguments, into, &result))
            return result;
        if (!box && receiver->kind == NODE_NAME &&
            (ny_find_alias(body->nyash, prefix, at) || is_prefix_of_function(body, prefix)))
            fail_no_function(body, path, at);
    }
    return ny_send(body, node, ny_lower_receiver(body, receiver, node->name), into);
}

static MirOperand call_own_method(Body *body, const Function *method, const Node *node,
                                  MirRegister into) {
    MirOperand me = ny_lower_me(body, node->location);
    Nodes arguments = children_from(node, 1);
    if (body->box->has_children && !method->is_static && !body->is_static)
        return call_with(body, node->location, MIR_BOXCALL_METHOD, method->name, me, arguments,
                         into);
    return call_directly(body, node->location, method, me, arguments, into);
}

// A bare name is a method of the box, else a function, else a built-in, else the method of the only
// static box that has one.
MirOperand ny_lower_call(Body *body, const Node *node, MirRegister into) {
    const Node *callee = child(node, 0);
    Location at = node->location;
    Nodes arguments = children_from(node, 1);
    const char *name = callee->kind == NODE_NAME ? ny_dotted_name(body, callee) : NULL;
    if (!name)
        return call_with(body, at, MIR_CALL_CLOSURE, NULL, ny_lower_value(body, callee), arguments,
                         into);
    const Function *own = body->box ? ny_find_method(body->box, name) : NULL;
    if (own && ny_accepts_arguments(own, arguments.count) && !string_equal(name, "print"))
        return call_own_method(body, own, node, into);
    const Function *function = ny_find_function(body->nyash, name, at);
    if (function)
        return call_directly(body, at, function, mir_null(), arguments, into);
    MirOperand result;
    if (ny_lower_builtin_call(body, name, at, arguments, into, &result))
        return result;
    if (own)
        check_arguments(body, at, own, arguments.count);
    Boxes owners = boxes_with(&body->nyash->static_methods, name);
    if (owners.count != 1)
        fail_no_function(body, name, at);
    return call_directly(body, at, ny_find_method(owners.items[0], name),
                         mir_static(owners.items[0]->mir->name), arguments, into);
}

static const Box *require_ancestor(Body *body, const Node *name) {
    const Box *parent = ny_find_box(body->nyash, name->name, NULL, name->location);
    VECTOR_EACH (ancestor, &body->box->lineage)
        if (*ancestor == parent && parent != body->box)
            return parent;
    fail_at(body->session, name->location, "'%s' does not delegate to '%s'", body->box->name,
            name->name);
}

MirOperand ny_lower_from(Body *body, const Node *node, MirRegister into) {
    const Node *call = child(node, 0);
    Nodes arguments = children_from(call, 1);
    if (!body->box)
        fail_at(body->session, node->location, "'from' is only for the methods of a box");
    const Box *parent = require_ancestor(body, child(call, 0));
    const Function *method = find_callee(parent, call->name, arguments.count);
    if (method)
        return call_directly(body, call->location, method, ny_lower_me(body, node->location),
                             arguments, into);
    if (!string_equal(call->name, "birth"))
        fail_no_method(body, parent, call);
    ny_check_count(body, call->location, parent->name, 0, arguments.count);
    return mir_null();
}

static void check_birth(Body *body, const Box *box, const Node *node) {
    size_t given = node->children.count;
    if (ny_find_birth(box, given))
        return;
    const Function *birth = ny_find_method(box, "birth");
    if (birth && birth->box->births.count > 1)
        fail_at(body->session, node->location, "no birth of '%s' takes %zu argument%s", box->name,
                given, given == 1 ? "" : "s");
    if (birth)
        check_arguments(body, node->location, birth, given);
    if (given > 0)
        fail_at(body->session, node->location, "'%s' has no birth, so it takes no arguments",
                box->name);
}

MirOperand ny_lower_new(Body *body, const Node *node, MirRegister into) {
    Location at = node->location;
    const Box *box = ny_find_box(body->nyash, node->name, NULL, at);
    MirOperand result;
    if (!box && ny_lower_builtin_new(body, node, into, &result))
        return result;
    if (!box) {
        Suggestion suggestion = {.wanted = node->name};
        ny_suggest_from(&suggestion, &body->nyash->boxes);
        suggestion_consider(&suggestion, "ArrayBox");
        suggestion_consider(&suggestion, "MapBox");
        fail_at(body->session, at, "unknown box '%s'%s", node->name,
                ny_name_advice(body->nyash, &suggestion));
    }
    if (box->kind == BOX_INTERFACE || box->kind == BOX_ENUM)
        fail_at(body->session, at, "'%s' is an %s, and has no instances of its own", box->name,
                box->kind == BOX_ENUM ? "enum" : "interface");
    if (box->kind == BOX_STATIC) {
        ny_check_count(body, at, box->name, 0, node->children.count);
        return mir_static(box->mir->name);
    }
    check_birth(body, box, node);
    return make_instance(body, at, box, node->children, into);
}

// The members are evaluated as written, and passed in the order of the fields.
MirOperand ny_lower_record(Body *body, const Node *node, MirRegister into) {
    Arena *arena = body->session->arena;
    const Box *enumeration = ny_named_box(body, child(node, 0), node->name);
    if (!enumeration || enumeration->kind != BOX_ENUM)
        fail_at(body->session, child(node, 0)->location, "this is not the name of an enum");
    const Box *variant = ny_require_variant(body, enumeration, node);
    Table values = {0};
    for (size_t i = 1; i < node->children.count; i++) {
        const Node *member = child(node, i);
        ny_require_field(body, variant, member);
        if (set_has(&values, member->name))
            fail_at(body->session, member->location, "'%s' is given twice", member->name);
        MirOperand value = ny_lower_before(body, child(member, 0), node);
        table_set(arena, &values, text_of(member->name),
                  arena_copy(arena, &value, 1, sizeof value));
    }
    MirOperands arguments = {0};
    VECTOR_EACH (field, &variant->fields) {
        const MirOperand *value = table_get(&values, text_of((*field)->name));
        if (!value)
            fail_at(body->session, node->location, "'%s' needs a value for '%s'", variant->name,
                    (*field)->name);
        VECTOR_PUSH(arena, &arguments, *value);
    }
    return ny_emit_call(body, node->location, into, MIR_CALL_NEW, variant->mir->name, arguments);
}
