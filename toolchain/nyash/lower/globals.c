// Globals, top-level constants, and the `static` fields of ordinary boxes. All are fields of static
// boxes.
#include "nyash/lower/builder.h"

// A constant that is null may not have been computed yet. Where inference knows that it has been,
// nothing is left of this test.
static void check_defined(FunctionBuilder *builder, Location at, const char *name,
                          MirOperand holder, MirOperand value) {
    MirBlock *defined = ny_new_block(builder, "defined");
    ny_emit_require_type(builder, at, value, (MirType){.kind = MIR_TYPE_NULL}, defined);
    MirOperand mark =
        ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_GET, MIR_DEFINED_FIELD, OPERANDS(holder));
    ny_emit_require_type(builder, at, mark, (MirType){.kind = MIR_TYPE_NULL}, defined);
    const char *message = string_format(builder->session->arena,
                                        "the constant '%s' is used before it has its value", name);
    ny_emit_raise(builder, at,
                  OPERANDS(mir_string(text_of("ValueError")), mir_string(text_of(message))));
    ny_begin_block(builder, defined);
}

MirOperand ny_read_global(FunctionBuilder *builder, Location at, const Box *box, MirRegister into) {
    const Field *field = box->fields.items[0];
    if (field->is_constant && field->initial && field->initial->kind == NODE_LITERAL)
        return field->initial->literal;
    MirOperand holder = mir_static(box->mir->name);
    MirOperand value = ny_emit_call(builder, at, field->is_constant ? ANYWHERE : into,
                                    MIR_BOXCALL_GET, field->name, OPERANDS(holder));
    if (field->is_constant)
        check_defined(builder, at, field->name, holder, value);
    return value;
}

bool ny_write_global(FunctionBuilder *builder, const Node *name, const Node *source,
                     MirOperand *result) {
    Location at = name->location;
    const Box *box = ny_look_up(builder->nyash, &builder->nyash->globals, name->name, at);
    if (!box)
        return false;
    MirOperand holder = mir_static(box->mir->name);
    *result = ny_lower_value(builder, source);
    ny_emit_call(builder, at, NOWHERE, MIR_BOXCALL_SET, name->name, OPERANDS(holder, *result));
    if (name->kind == NODE_DEFINE)
        ny_emit_call(builder, at, NOWHERE, MIR_BOXCALL_SET, MIR_DEFINED_FIELD,
                     OPERANDS(holder, mir_bool(true)));
    return true;
}

static void refuse_receiver(const Node *node, void *session) {
    if (node->kind == NODE_ME || node->kind == NODE_FROM)
        error_at(session, node->location, "a static field's value cannot use 'me'");
}

static void lower_birth_of_statics(ProgramBuilder *program, Box *owner) {
    Nyash *nyash = program->nyash;
    MirFunction *birth =
        mir_add_function(nyash->program, owner->statics->name, "birth", owner->location);
    FunctionBuilder builder = ny_begin_function(program, birth, owner);
    builder.is_static = true;
    ny_declare_receiver(&builder);
    VECTOR_EACH (each, &owner->fields) {
        const Field *field = *each;
        if (!field->is_static || !field->initial)
            continue;
        ny_node_walk(field->initial, refuse_receiver, nyash->session);
        ny_bind_initialiser(nyash, field);
        ny_note_box_holders(&builder, field->initial);
        MirOperand value = ny_lower_value(&builder, field->initial);
        ny_emit_call(&builder, field->location, NOWHERE, MIR_BOXCALL_SET, field->name,
                     OPERANDS(mir_static(owner->statics->name), value));
    }
    ny_end_function(&builder, owner->location);
}

// The birth is made only on demand: in a program that never says `Box.field`, the initialisers run
// for each instance and at no other time.
MirOperand ny_lower_statics(FunctionBuilder *builder, Box *owner) {
    Table *born = &builder->program->born_statics;
    if (!table_get(born, TABLE_KEY(owner))) {
        table_set(builder->session->arena, born, TABLE_KEY(owner), owner);
        lower_birth_of_statics(builder->program, owner);
    }
    return mir_static(owner->statics->name);
}
