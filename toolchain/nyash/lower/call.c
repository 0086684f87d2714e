// Calls of functions, methods and births. A call whose target is known is direct.
#include "nyash/lower/builder.h"

#include <string.h>

void ny_check_count(FunctionBuilder *builder, Location at, const char *callee, size_t expected,
                    size_t given) {
    if (given != expected)
        fail_at(builder->session, at, "'%s' takes %zu argument%s, not %zu", callee, expected,
                expected == 1 ? "" : "s", given);
}

static void check_arguments(FunctionBuilder *builder, Location at, const Function *function,
                            size_t given) {
    if (ny_choose_overload(function, given))
        return;
    const MirFunction *mir = function->mir;
    if (mir->is_variadic)
        fail_at(builder->session, at, "'%s' takes %zu or more arguments, not %zu", function->name,
                mir->parameters.count, given);
    const char *name = function->box ? string_format(builder->session->arena, "%s.%s",
                                                     function->box->name, function->name)
                                     : function->name;
    if (function->next_overload)
        fail_at(builder->session, at, "no '%s' takes %zu argument%s", name, given,
                given == 1 ? "" : "s");
    ny_check_count(builder, at, name, ny_parameter_count(function), given);
}

static MirOperands gather(FunctionBuilder *builder, MirOperand first, Nodes arguments) {
    MirOperands operands = {0};
    VECTOR_PUSH(builder->session->arena, &operands, first);
    ny_lower_operands(builder, &operands, arguments);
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
static MirOperand call_directly(FunctionBuilder *builder, Location at, const Function *function,
                                MirOperand receiver, Nodes arguments, MirRegister into) {
    check_arguments(builder, at, function, arguments.count);
    MirOperands operands = gather(builder, receiver, arguments);
    const Box *box = function->box;
    if (!box)
        operands = (MirOperands){operands.items + 1, operands.count - 1, 0};
    if (fails_at_caller(function))
        return ny_emit_relocating_call(builder, at, into, MIR_CALL_FUNCTION, function->mir->name,
                                       operands);
    return ny_emit_call(builder, at, into, MIR_CALL_FUNCTION, function->mir->name, operands);
}

static MirOperand call_with(FunctionBuilder *builder, Location at, MirForm form, const char *name,
                            MirOperand first, Nodes arguments, MirRegister into) {
    return ny_emit_call(builder, at, into, form, name, gather(builder, first, arguments));
}

_Noreturn static void fail_no_method(FunctionBuilder *builder, const Box *box, const Node *node) {
    Suggestion suggestion = {.wanted = node->name};
    ny_suggest_methods(&suggestion, box);
    fail_at(builder->session, node->location, "'%s' has no method '%s'%s", box->name, node->name,
            suggestion_text(builder->session->arena, &suggestion));
}

// Hakorune's `file.open(path)` reads. No method can say so itself, as none has optional arguments.
static MirOperand send_to_method(FunctionBuilder *builder, const Node *node, MirOperands operands,
                                 MirRegister into) {
    Location at = node->location;
    Box *file_box = builder->nyash->file_box;
    if (!file_box || file_box->has_children || !string_equal(node->name, "open") ||
        operands.count != 2)
        return ny_emit_member(builder, at, into, MIR_BOXCALL_METHOD, node->name, operands);
    Fork fork = ny_begin_fork(builder, at, operands.items[0], (Boxes){&file_box, 1, 0}, into);
    ny_emit_call(builder, at, fork.into, MIR_BOXCALL_METHOD, node->name,
                 OPERANDS(operands.items[0], operands.items[1], mir_string(text_of("r"))));
    ny_begin_other_side(builder, &fork);
    ny_emit_call(builder, at, fork.into, MIR_BOXCALL_METHOD, node->name, operands);
    return ny_end_fork(builder, &fork);
}

// `o.f(x)` calls the closure in a field of those boxes that have no method of that name.
static MirOperand send_or_call_field(FunctionBuilder *builder, const Node *node,
                                     MirOperands operands, MirRegister into) {
    Location at = node->location;
    Boxes owners = boxes_with(&builder->nyash->callable_fields, node->name);
    if (owners.count == 0)
        return send_to_method(builder, node, operands, into);
    MirOperand receiver = operands.items[0];
    Fork fork = ny_begin_fork(builder, at, receiver, owners, into);
    operands.items[0] = ny_read_field(builder, node, receiver, ANYWHERE);
    ny_emit_call(builder, at, fork.into, MIR_CALL_CLOSURE, NULL, operands);
    ny_begin_other_side(builder, &fork);
    operands.items[0] = receiver;
    send_to_method(builder, node, operands, fork.into);
    return ny_end_fork(builder, &fork);
}

MirOperand ny_send(FunctionBuilder *builder, const Node *node, MirOperand receiver,
                   MirRegister into) {
    Location at = node->location;
    Nodes arguments = children_from(node, 1);
    const Box *box = ny_known_box(builder, child(node, 0), node->name);
    const Function *method = box ? ny_choose_method(box, node->name, arguments.count) : NULL;
    if (method)
        return call_directly(builder, at, method, receiver, arguments, into);
    MirOperand result;
    if (ny_lower_type_method(builder, node, receiver, into, &result))
        return result;
    if (box && ny_find_field(box, node->name))
        return call_with(builder, at, MIR_CALL_CLOSURE, NULL,
                         ny_read_field(builder, node, receiver, ANYWHERE), arguments, into);
    const LibraryMethod *library = ny_find_library_method(node);
    if (box && !builtin_find(BUILTIN_ANY, node->name, arguments.count) &&
        !(library && library->receiver == MIR_TYPE_ANY))
        fail_no_method(builder, box, node);
    MirOperands operands = gather(builder, receiver, arguments);
    if (!library)
        return send_or_call_field(builder, node, operands, into);
    Fork fork = ny_fork_to_library(builder, at, library, operands, into);
    send_or_call_field(builder, node, operands, fork.into);
    return ny_end_fork(builder, &fork);
}

static MirOperand make_instance(FunctionBuilder *builder, Location at, const Box *box,
                                Nodes arguments, MirRegister into) {
    MirOperands operands = {0};
    ny_lower_operands(builder, &operands, arguments);
    return ny_emit_call(builder, at, into, MIR_CALL_NEW, box->mir->name, operands);
}

static MirOperand make_variant(FunctionBuilder *builder, const Box *enumeration, const Node *node,
                               MirRegister into) {
    const Box *variant = ny_require_variant(builder->nyash, enumeration, node);
    Nodes arguments = children_from(node, 1);
    ny_check_count(builder, node->location, variant->name, variant->fields.count, arguments.count);
    if (variant->kind == BOX_STATIC)
        return mir_static(variant->mir->name);
    return make_instance(builder, node->location, variant, arguments, into);
}

const Function *ny_method_without_instance(FunctionBuilder *builder, const Box *box,
                                           const Function *method, Location at) {
    if (!method->body || (method->uses_me && !method->is_static))
        fail_at(builder->session, at, "'%s.%s' needs an instance; make one with 'new'", box->name,
                method->name);
    return ny_exact_method(builder, method);
}

static MirOperand call_without_instance(FunctionBuilder *builder, const Box *box, const Node *node,
                                        MirRegister into) {
    const Function *method = ny_choose_method(box, node->name, node->children.count - 1);
    if (!method && box->kind == BOX_ENUM)
        return make_variant(builder, box, node, into);
    if (!method)
        fail_no_method(builder, box, node);
    method = ny_method_without_instance(builder, box, method, node->location);
    return call_directly(builder, node->location, method, mir_null(), children_from(node, 1), into);
}

// Whether the name is the first part of some function's, as a plugin's is.
static bool is_prefix_of_function(const FunctionBuilder *builder, const char *prefix) {
    if (set_has(&builder->nyash->function_prefixes, prefix))
        return true;
    return strncmp(prefix, "env", 3) == 0 && (prefix[3] == '\0' || prefix[3] == '.');
}

// `first` is the first part of the name, which may be dotted.
_Noreturn static void fail_no_function(FunctionBuilder *builder, const Node *first,
                                       const char *name, Location at) {
    Suggestion suggestion = {.wanted = name};
    ny_suggest_variables(&suggestion, first);
    if (builder->box)
        ny_suggest_methods(&suggestion, builder->box);
    ny_suggest_from(&suggestion, &builder->nyash->functions);
    ny_suggest_builtins(&suggestion);
    bool is_box = ny_find_box(builder->nyash, name, NULL, at) != NULL;
    fail_at(builder->session, at, "unknown function '%s'%s", name,
            is_box ? "; to make a box, write 'new' before it"
                   : ny_name_advice(builder->nyash, &suggestion));
}

MirOperand ny_lower_method(FunctionBuilder *builder, const Node *node, MirRegister into) {
    const Node *receiver = child(node, 0);
    Location at = node->location;
    const char *prefix = ny_dotted_name(builder->nyash, receiver);
    if (prefix) {
        const char *path = string_format(builder->session->arena, "%s.%s", prefix, node->name);
        Nodes arguments = children_from(node, 1);
        const Function *function = ny_find_function(builder->nyash, path, at);
        if (function)
            return call_directly(builder, at, function, mir_null(), arguments, into);
        const Box *box = ny_named_box(builder->nyash, receiver, node->name);
        if (box && box->kind != BOX_STATIC &&
            (ny_find_method(box, node->name) || !ny_find_static_owner(box, node->name)))
            return call_without_instance(builder, box, node, into);
        MirOperand result;
        if (!box && ny_lower_builtin_call(builder, path, at, arguments, into, &result))
            return result;
        if (!box && receiver->kind == NODE_NAME &&
            (ny_find_alias(builder->nyash, prefix, at) || is_prefix_of_function(builder, prefix)))
            fail_no_function(builder, receiver, path, at);
    }
    return ny_send(builder, node, ny_lower_receiver(builder, receiver, node->name), into);
}

static MirOperand call_own_method(FunctionBuilder *builder, const Function *method,
                                  const Node *node, MirRegister into) {
    MirOperand me = ny_lower_me(builder, node->location);
    Nodes arguments = children_from(node, 1);
    if (builder->box->has_children && !method->is_static && !builder->is_static)
        return call_with(builder, node->location, MIR_BOXCALL_METHOD, method->name, me, arguments,
                         into);
    if (builder->is_static)
        method = ny_exact_method(builder, method);
    return call_directly(builder, node->location, method, me, arguments, into);
}

// The built-ins that are newer than some programs whose static boxes have methods of their names.
static bool yields_to_static_method(const char *name) {
    for (size_t i = 0; i < builtin_count; i++)
        if (builtins[i].effect == EFFECT_EXPANDS && string_equal(builtins[i].name, name))
            return true;
    return string_equal(name, "fiber") || string_equal(name, "suspend");
}

// A bare name is a method of the box, else a function, else a built-in, else the method of the only
// static box that has one.
MirOperand ny_lower_call(FunctionBuilder *builder, const Node *node, MirRegister into) {
    const Node *callee = child(node, 0);
    Location at = node->location;
    Nodes arguments = children_from(node, 1);
    const char *name = callee->kind == NODE_NAME ? ny_dotted_name(builder->nyash, callee) : NULL;
    if (!name)
        return call_with(builder, at, MIR_CALL_CLOSURE, NULL, ny_lower_value(builder, callee),
                         arguments, into);
    const Function *own =
        builder->box ? ny_choose_method(builder->box, name, arguments.count) : NULL;
    if (own && ny_accepts_arguments(own, arguments.count) && !string_equal(name, "print"))
        return call_own_method(builder, own, node, into);
    const Function *function = ny_find_function(builder->nyash, name, at);
    if (function)
        return call_directly(builder, at, function, mir_null(), arguments, into);
    Boxes owners = boxes_with(&builder->nyash->static_methods, name);
    MirOperand result;
    if (!(owners.count == 1 && yields_to_static_method(name)) &&
        ny_lower_builtin_call(builder, name, at, arguments, into, &result))
        return result;
    if (own)
        check_arguments(builder, at, own, arguments.count);
    if (owners.count != 1)
        fail_no_function(builder, callee, name, at);
    return call_directly(builder, at, ny_choose_method(owners.items[0], name, arguments.count),
                         mir_static(owners.items[0]->mir->name), arguments, into);
}

static const Box *require_ancestor(FunctionBuilder *builder, const Node *name) {
    const Box *parent = ny_find_box(builder->nyash, name->name, NULL, name->location);
    VECTOR_EACH (ancestor, &builder->box->lineage)
        if (*ancestor == parent && parent != builder->box)
            return parent;
    fail_at(builder->session, name->location, "'%s' does not delegate to '%s'", builder->box->name,
            name->name);
}

MirOperand ny_lower_from(FunctionBuilder *builder, const Node *node, MirRegister into) {
    const Node *call = child(node, 0);
    Nodes arguments = children_from(call, 1);
    if (!builder->box)
        fail_at(builder->session, node->location, "'from' is only for the methods of a box");
    const Box *parent = require_ancestor(builder, child(call, 0));
    const Function *method = ny_choose_method(parent, call->name, arguments.count);
    if (method)
        return call_directly(builder, call->location, ny_exact_method(builder, method),
                             ny_lower_me(builder, node->location), arguments, into);
    if (!string_equal(call->name, "birth"))
        fail_no_method(builder, parent, call);
    ny_check_count(builder, call->location, parent->name, 0, arguments.count);
    return mir_null();
}

static void check_birth(FunctionBuilder *builder, const Box *box, const Node *node) {
    size_t given = node->children.count;
    if (ny_find_birth(box, given))
        return;
    const Function *birth = ny_find_method(box, "birth");
    if (birth && birth->box->births.count > 1)
        fail_at(builder->session, node->location, "no birth of '%s' takes %zu argument%s",
                box->name, given, given == 1 ? "" : "s");
    if (birth)
        check_arguments(builder, node->location, birth, given);
    if (given > 0)
        fail_at(builder->session, node->location, "'%s' has no birth, so it takes no arguments",
                box->name);
}

MirOperand ny_lower_new(FunctionBuilder *builder, const Node *node, MirRegister into) {
    Location at = node->location;
    const Box *box = ny_find_box(builder->nyash, node->name, NULL, at);
    MirOperand result;
    if (!box && ny_lower_builtin_new(builder, node, into, &result))
        return result;
    if (!box) {
        Suggestion suggestion = {.wanted = node->name};
        ny_suggest_from(&suggestion, &builder->nyash->boxes);
        suggestion_consider(&suggestion, "ArrayBox");
        suggestion_consider(&suggestion, "MapBox");
        fail_at(builder->session, at, "unknown box '%s'%s", node->name,
                ny_name_advice(builder->nyash, &suggestion));
    }
    if (box->kind == BOX_INTERFACE || box->kind == BOX_ENUM)
        fail_at(builder->session, at, "'%s' is an %s, and has no instances of its own", box->name,
                box->kind == BOX_ENUM ? "enum" : "interface");
    if (box->kind == BOX_STATIC) {
        ny_check_count(builder, at, box->name, 0, node->children.count);
        return mir_static(box->mir->name);
    }
    check_birth(builder, box, node);
    return make_instance(builder, at, box, node->children, into);
}

// The members are evaluated as written, and passed in the order of the fields.
MirOperand ny_lower_record(FunctionBuilder *builder, const Node *node, MirRegister into) {
    Arena *arena = builder->session->arena;
    const Box *enumeration = ny_named_box(builder->nyash, child(node, 0), node->name);
    if (!enumeration || enumeration->kind != BOX_ENUM)
        fail_at(builder->session, child(node, 0)->location, "this is not the name of an enum");
    const Box *variant = ny_require_variant(builder->nyash, enumeration, node);
    Table values = {0};
    for (size_t i = 1; i < node->children.count; i++) {
        const Node *member = child(node, i);
        ny_require_field(builder->nyash, variant, member);
        if (set_has(&values, member->name))
            fail_at(builder->session, member->location, "'%s' is given twice", member->name);
        MirOperand value = ny_lower_before(builder, child(member, 0), node);
        table_set(arena, &values, text_of(member->name),
                  arena_copy(arena, &value, 1, sizeof value));
    }
    MirOperands arguments = {0};
    VECTOR_EACH (field, &variant->fields) {
        const MirOperand *value = table_get(&values, text_of((*field)->name));
        if (!value)
            fail_at(builder->session, node->location, "'%s' needs a value for '%s'", variant->name,
                    (*field)->name);
        VECTOR_PUSH(arena, &arguments, *value);
    }
    return ny_emit_call(builder, node->location, into, MIR_CALL_NEW, variant->mir->name, arguments);
}
