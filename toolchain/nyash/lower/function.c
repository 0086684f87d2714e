// Functions, methods and births.
#include "nyash/lower/builder.h"

static MirType export_type(Nyash *nyash, const char *name, Location at) {
    if (!name || string_equal(name, "any"))
        return (MirType){.kind = MIR_TYPE_ANY};
    MirType type = ny_lower_type(ny_find_type(nyash, name, at));
    if (type.kind == MIR_TYPE_ANY)
        error_at(nyash->session, at, "unknown type '%s' in an export", name);
    return type;
}

void ny_declare_receiver(FunctionBuilder *builder) {
    ny_declare_local(builder, &builder->nyash->receiver, ny_add_parameter(builder, "me"));
}

static bool is_plain_store(const Nyash *nyash, const Node *statement) {
    if (statement->kind != NODE_ASSIGN)
        return false;
    const Node *target = child(statement, 0);
    const Node *value = child(statement, 1);
    return target->kind == NODE_FIELD && child(target, 0)->kind == NODE_ME &&
           (value->kind == NODE_LITERAL || (value->kind == NODE_NAME && value->variable)) &&
           boxes_with(&nyash->weak_fields, target->name).count == 0 &&
           boxes_with(&nyash->computed_fields, target->name).count == 0;
}

static void find_receiver(const Node *node, void *found) {
    *(bool *)found |= node->kind == NODE_ME || node->kind == NODE_FROM || node->kind == NODE_CALL;
}

// The fields that a birth assigns before anything can read them or fail. A constant that only
// stands in for such a field would widen its type for nothing, as `x = 0` does for a float.
static Table overwritten_fields(Nyash *nyash, const Function *birth) {
    Table fields = {0};
    bool shows_receiver = birth->box->kind != BOX_ORDINARY || birth->body->kind != NODE_BLOCK;
    VECTOR_EACH (ancestor, &birth->box->lineage)
        VECTOR_EACH (field, &(*ancestor)->fields)
            if ((*field)->initial)
                ny_node_walk((*field)->initial, find_receiver, &shows_receiver);
    VECTOR_EACH (statement, &birth->body->children) {
        if (shows_receiver || !is_plain_store(nyash, *statement))
            break;
        set_add(nyash, &fields, child(*statement, 0)->name);
    }
    return fields;
}

// Each box's run once, after its parents'. The first parent's run last, so that they win.
static void lower_initialisers(FunctionBuilder *builder, const Box *box, const Table *overwritten,
                               Table *done) {
    Session *session = builder->session;
    if (table_get(done, TABLE_KEY(box)))
        return;
    table_set(session->arena, done, TABLE_KEY(box), box);
    for (size_t i = box->parents.count; i-- > 0;)
        lower_initialisers(builder, box->parents.items[i], overwritten, done);
    VECTOR_EACH (each, &box->fields) {
        const Field *field = *each;
        Location at = field->location;
        if (!field->initial || field->is_only_static ||
            (field->initial->kind == NODE_LITERAL && set_has(overwritten, field->name)))
            continue;
        Node *target = ny_node_own_field(session, at, field->name);
        ny_bind_initialiser(builder->nyash, field);
        ny_note_box_holders(builder, field->initial);
        ny_lower_into(builder, ny_node_new(session, NODE_ASSIGN, at, target, field->initial, NULL),
                      NOWHERE);
    }
}

void ny_lower_body(FunctionBuilder *builder, const Parameters *parameters, size_t first,
                   const Node *body) {
    ny_note_box_holders(builder, body);
    Scope scope = ny_open_scope(builder);
    for (size_t i = 0; i < parameters->count; i++) {
        MirRegister reg = builder->function->parameters.items[first + i].reg;
        if (builder->takes_cells)
            ny_adopt_local(builder, parameters->items[i].variable, reg);
        else
            ny_declare_local(builder, parameters->items[i].variable, reg);
    }
    ny_lower_into(builder, body, NOWHERE);
    ny_close_scope(builder, scope, body->location);
    ny_end_function(builder, ny_end_of(builder, body));
}

static void describe_export(Nyash *nyash, const Function *function) {
    MirFunction *mir = function->mir;
    if (!string_equal(mir->name, function->name))
        fail_at(nyash->session, function->location, "another function has the name of this export");
    mir->is_exported = true;
    mir->result = export_type(nyash, function->result_type, function->location);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const Parameter *parameter = &function->parameters.items[i];
        mir->parameters.items[i].type = export_type(nyash, parameter->type, parameter->location);
    }
}

void ny_lower_function(ProgramBuilder *program, Function *function) {
    Nyash *nyash = program->nyash;
    if (function->full) {
        ny_lower_shortened(program, function);
        return;
    }
    ny_bind_function(nyash, function);
    FunctionBuilder builder = ny_begin_function(program, function->mir, function->box);
    builder.is_static = function->is_static;
    if (function->box)
        ny_declare_receiver(&builder);
    VECTOR_EACH (parameter, &function->parameters)
        ny_add_parameter(&builder, parameter->name);
    if (function->is_exported)
        describe_export(nyash, function);
    else
        ny_claim_result(&builder, function->result_type, function->location);
    if (function->box && string_equal(function->mir->method_name, "birth")) {
        Table overwritten = overwritten_fields(nyash, function);
        lower_initialisers(&builder, function->box, &overwritten, &(Table){0});
    }
    if (ny_shares_with_defaults(function))
        ny_lower_sharing_function(&builder, function);
    else
        ny_lower_body(&builder, &function->parameters, function->box != NULL, function->body);
}

// A birth that runs the field initialisers, and then `rest` if there is one.
static void lower_wrapping_birth(ProgramBuilder *program, Box *box, const Function *rest,
                                 size_t count) {
    Nyash *nyash = program->nyash;
    Location at = box->location;
    FunctionBuilder builder = ny_begin_function(
        program, mir_add_function(nyash->program, box->mir->name, "birth", at), box);
    ny_declare_receiver(&builder);
    MirOperands arguments = {0};
    VECTOR_PUSH(nyash->session->arena, &arguments, ny_lower_me(&builder, at));
    for (size_t i = 0; i < count; i++) {
        MirRegister reg = ny_add_parameter(&builder, "argument");
        VECTOR_PUSH(nyash->session->arena, &arguments, mir_register(reg));
        if (rest->body) {
            const Parameter *parameter = &rest->parameters.items[i];
            Variable claimed = {parameter->name, parameter->type, .location = parameter->location};
            ny_claim_register(&builder, &claimed, reg);
        }
    }
    lower_initialisers(&builder, box, &(Table){0}, &(Table){0});
    if (rest)
        ny_emit_call(&builder, at, NOWHERE, MIR_CALL_FUNCTION, rest->mir->name, arguments);
    ny_end_function(&builder, at);
}

void ny_lower_wrapping_births(ProgramBuilder *program, Box *box) {
    if (!box->mir || !ny_has_initialisers(box))
        return;
    if (!ny_find_method(box, "birth"))
        lower_wrapping_birth(program, box, NULL, 0);
    VECTOR_EACH (ancestor, &box->lineage)
        VECTOR_EACH (each, &(*ancestor)->births) {
            const Function *birth = *each;
            size_t count = birth->body ? birth->parameters.count : birth->mir->parameters.count - 1;
            bool has_them = birth->box == box && string_equal(birth->mir->method_name, "birth");
            if (ny_find_birth(box, count) == birth && !has_them)
                lower_wrapping_birth(program, box, birth, count);
        }
}
