// The text of --emit=ssa. It is for reading only: nothing parses it.
#include "opt/optimise.h"

#include "mir/spelling.h"

typedef struct Printer {
    const Plan *plan;
    const Clone *clone;
    FILE *stream;
} Printer;

static void print_value(const Printer *printer, const SsaNode *node) {
    if (node->literal) {
        mir_print_operand(printer->stream, NULL, *node->literal);
        return;
    }
    const MirFunction *function = printer->clone->function->mir;
    const char *name =
        node->reg == MIR_NO_REGISTER ? "" : function->registers.items[node->reg].name;
    fprintf(printer->stream, "%%%s.%u", name, node->index);
}

static void print_definition(const Printer *printer, const SsaNode *node) {
    static const char *const holdings[] = {"", "borrowed ", "owned "};
    const ClonePlan *plan = clone_plan(printer->plan, printer->clone);
    const Fact *fact = fact_of(printer->clone, node);
    print_value(printer, node);
    fprintf(printer->stream, ": %s%s",
            plan_has_in_frame(plan, node) ? "in-frame "
                                          : holdings[plan->ownership[node->index].holding],
            type_name(printer->plan->typed->arena, fact->type));
}

static const char *detail_of(const SsaNode *node) {
    switch (node->opcode) {
    case SSA_UNARY:
    case SSA_BINOP:
    case SSA_COMPARE:
        return mir_operator_name(node->mir->operation);
    case SSA_IS:
    case SSA_AS:
    case SSA_CAST:
    case SSA_ALLOC:
        return mir_type_name(node->mir->type);
    case SSA_BIND:
    case SSA_CALL:
    case SSA_METHOD:
    case SSA_FIELD_GET:
    case SSA_FIELD_SET:
        return node->mir->name;
    default:
        return NULL;
    }
}

static void print_node(const Printer *printer, const SsaNode *node) {
    const Fact *fact = fact_of(printer->clone, node);
    FILE *stream = printer->stream;
    fputs("  ", stream);
    if (node->users.count > 0 || (fact->type->kinds & KIND_COUNTED)) {
        print_definition(printer, node);
        fputs(" = ", stream);
    }
    fputs(ssa_opcode_name(node->opcode), stream);
    if (detail_of(node))
        fprintf(stream, " %s", detail_of(node));
    VECTOR_EACH (use, &node->operands) {
        fputs(use == node->operands.items ? " " : ", ", stream);
        print_value(printer, use->node);
    }
    VECTOR_EACH (target, &fact->targets)
        if (target->kind == TARGET_CLONE)
            fprintf(stream, " -> %s", clone_name(printer->plan->typed->arena, target->clone));
    if (node == ssa_terminator(node->block))
        VECTOR_EACH (successor, &node->block->successors)
            fprintf(stream, " -> b%u", (*successor)->index);
    const Values *dying = &clone_plan(printer->plan, printer->clone)->lifetimes.dying[node->index];
    VECTOR_EACH (value, dying) {
        fputs(value == dying->items ? "  // last use of " : ", ", stream);
        print_value(printer, *value);
    }
    fputc('\n', stream);
}

static void print_block(const Printer *printer, const SsaBlock *block) {
    fprintf(printer->stream, "b%u", block->index);
    VECTOR_EACH (parameter, &block->parameters) {
        fputs((*parameter)->position == 0 ? "(" : ", ", printer->stream);
        print_definition(printer, *parameter);
    }
    fputs(block->parameters.count > 0 ? "):\n" : ":\n", printer->stream);
    VECTOR_EACH (node, &block->nodes)
        if (fact_of(printer->clone, *node)->is_reached &&
            is_real_use(&printer->plan->heap, printer->clone, *node))
            print_node(printer, *node);
}

static void print_box(const Plan *plan, const Shape *shape, FILE *stream) {
    const ShapeTraits *traits = shape_traits(&plan->heap, shape);
    fprintf(stream, "box %s {  // %u bytes%s%s\n", shape->box ? shape->box->name : "record",
            (unsigned)shape_layout(&plan->layouts, shape)->size,
            traits->is_copyable ? ", may be copied" : "",
            traits->may_be_in_cycle ? ", may be in a cycle" : "");
    for (size_t i = 0; i < shape->slot_count; i++)
        fprintf(stream, "  %s: %s\n", field_name(plan->typed->arena, shape, &shape->slots[i]),
                type_name(plan->typed->arena, shape->slots[i].type));
    fputs("}\n\n", stream);
}

void opt_print(const Plan *plan, FILE *stream) {
    VECTOR_EACH (shape, &plan->typed->shapes)
        if ((*shape)->kind == SHAPE_USER || (*shape)->kind == SHAPE_RECORD)
            print_box(plan, *shape, stream);
    VECTOR_EACH (clone, &plan->calls.order) {
        Printer printer = {plan, *clone, stream};
        fprintf(stream, "func %s: %s%s%s {\n", clone_name(plan->typed->arena, *clone),
                plan_returns_fields(clone_plan(plan, *clone)) ? "fields of " : "",
                type_name(plan->typed->arena, (*clone)->result.type),
                call_traits(&plan->calls, *clone)->returns_failure ? " or failure" : "");
        VECTOR_EACH (block, &(*clone)->function->blocks)
            if (block_is_reached(*clone, *block))
                print_block(&printer, *block);
        fputs("}\n\n", stream);
    }
}
