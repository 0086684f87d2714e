// A method without its parentheses, as in `list.map(me.price)` or `rows.map(Sale.parse)`.
#include "nyash/lower/builder.h"

// `Box.method`, for a box that is not static. The closure stands for all of the overloads.
static MirOperand bind_without_instance(FunctionBuilder *builder, const Box *box, const Node *node,
                                        const Function *method, MirRegister into) {
    for (const Function *each = method; each; each = each->next_overload)
        if (ny_method_without_instance(builder, box, each, node->location) != each)
            fail_at(builder->session, node->location,
                    "'%s.%s' has defaults and may be overridden; call it from a lambda", box->name,
                    node->name);
    return ny_emit_call(builder, node->location, into, MIR_CALL_BIND, method->mir->name,
                        OPERANDS(mir_null()));
}

static bool has_field_below(const Nyash *nyash, const Box *box, const char *name) {
    VECTOR_EACH (other, &nyash->all_boxes)
        VECTOR_EACH (ancestor, &(*other)->lineage)
            if (*ancestor == box && ny_find_field(*other, name))
                return true;
    return false;
}

// A function of a receiver and `count` arguments, which calls the receiver's method.
static void lower_sender(ProgramBuilder *program, MirFunction *function, const char *method,
                         size_t count) {
    FunctionBuilder builder = ny_begin_function(program, function, NULL);
    Location at = function->location;
    MirOperands operands = {0};
    for (size_t i = 0; i <= count; i++)
        VECTOR_PUSH(builder.session->arena, &operands,
                    mir_register(ny_add_parameter(&builder, "argument")));
    ny_emit_return(&builder, at,
                   ny_emit_call(&builder, at, ANYWHERE, MIR_BOXCALL_METHOD, method, operands));
    ny_end_function(&builder, at);
}

// `me.method`, in a box whose descendants may override it.
static MirOperand bind_overridable(FunctionBuilder *builder, const Node *node,
                                   const Function *method, MirRegister into) {
    Location at = node->location;
    MirFunction *first = ny_add_helper(builder, "fn", at);
    for (const Function *each = method; each; each = each->next_overload) {
        MirFunction *sender =
            each == method ? first
                           : mir_add_function(builder->nyash->program, NULL, first->name, at);
        lower_sender(builder->program, sender, node->name, each->parameters.count);
    }
    return ny_emit_call(builder, at, into, MIR_CALL_BIND, first->name,
                        OPERANDS(ny_lower_me(builder, at)));
}

bool ny_lower_method_closure(FunctionBuilder *builder, const Box *known, const Node *node,
                             MirRegister into, MirOperand *result) {
    const Node *receiver = child(node, 0);
    bool is_own = receiver->kind == NODE_ME;
    const Box *box = is_own ? builder->box : known;
    const Function *method = box ? ny_find_method(box, node->name) : NULL;
    if (!method || ny_find_field(box, node->name) ||
        table_get(&box->variants_by_name, text_of(node->name)) ||
        (!known && has_field_below(builder->nyash, box, node->name)))
        return false;
    if (!known)
        *result = bind_overridable(builder, node, method, into);
    else if (!is_own && box->kind != BOX_STATIC)
        *result = bind_without_instance(builder, box, node, method, into);
    else
        *result = ny_emit_call(builder, node->location, into, MIR_CALL_BIND, method->mir->name,
                               OPERANDS(ny_lower_receiver(builder, receiver, node->name)));
    return true;
}
