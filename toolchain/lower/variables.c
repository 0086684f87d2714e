#include "lower/variables.h"

#include "lower/counts.h"

struct VariableSlot {
    size_t number;
    const Type *type; // Of all its values. NULL if the register has no slot.
    bool holds_count;
};

static LirDisplay display_for(const Type *type) {
    static const LirDisplay raw[] = {[PAYLOAD_WORD] = LIR_DISPLAY_INT,
                                     [PAYLOAD_BOOL] = LIR_DISPLAY_BOOL,
                                     [PAYLOAD_FLOAT] = LIR_DISPLAY_FLOAT,
                                     [PAYLOAD_ADDRESS] = LIR_DISPLAY_TAGGED};
    Representation representation = representation_of(type);
    return representation.form == FORM_RAW ? raw[representation.payload] : LIR_DISPLAY_TAGGED;
}

static Cell cell_of(Body *body, const VariableSlot *variable) {
    Cell cell = value_cell(lir_slot(body->builder, variable->number), 0);
    return display_for(variable->type) == LIR_DISPLAY_TAGGED ? cell : (Cell){.payload = cell.tag};
}

static Lowered load_variable(Body *body, const VariableSlot *variable) {
    const Type *type = type_union(body->types, variable->type, value_null(body).type);
    return cell_load(body, cell_of(body, variable), type);
}

static void gather_types(Body *body) {
    VECTOR_EACH (node, &body->clone->function->nodes) {
        if ((*node)->opcode != SSA_DESCRIBE || !fact_of(body->clone, *node)->is_reached)
            continue;
        const Type *type = operand_type(body->lowering->typed, body->clone, *node, 0);
        const Type **all = &body->variables[(*node)->reg].type;
        *all = *all ? type_union(body->types, *all, type) : type;
    }
}

void open_variables(Body *body) {
    const Plan *plan = body->lowering->plan;
    const MirFunction *function = body->clone->function->mir;
    if (!plan->options.inference.is_debugged)
        return;
    body->variables = ARENA_ARRAY(body->arena, VariableSlot, function->registers.count);
    gather_types(body);
    for (size_t reg = 0; reg < function->registers.count; reg++) {
        VariableSlot *variable = &body->variables[reg];
        if (!variable->type)
            continue;
        LirSlot slot = {8, display_for(variable->type), function->registers.items[reg].variable};
        slot.size = slot.display == LIR_DISPLAY_TAGGED ? VALUE_SIZE : slot.size;
        variable->number = lir_add_slot(body->builder, slot);
        variable->holds_count = (variable->type->kinds & KIND_COUNTED) &&
                                !body->clone->may_suspend &&
                                !type_is_watched(&plan->heap, variable->type);
        if (variable->holds_count)
            cell_store(body, cell_of(body, variable), value_null(body));
    }
}

// The counting has no line, so that a debugger neither steps into it nor takes it for the start of
// the function's body.
void assign_variable(Body *body, Lowered value) {
    const VariableSlot *variable = &body->variables[body->node->reg];
    if (!variable->holds_count) {
        cell_store(body, cell_of(body, variable), value);
        return;
    }
    Lowered old = load_variable(body, variable);
    cell_store(body, cell_of(body, variable), value);
    Location location = body->builder->location;
    body->builder->location = (Location){0};
    handed_on(body, retain(body, value));
    release_held(body, old, true);
    body->builder->location = location;
}

void close_variables(Body *body) {
    for (size_t reg = 0; body->variables && reg < body->clone->function->mir->registers.count;
         reg++)
        if (body->variables[reg].holds_count)
            release_held(body, load_variable(body, &body->variables[reg]), true);
}
