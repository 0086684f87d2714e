// The text of --emit=ssa. It is for reading only: nothing parses it.
#include "opt/optimise.h"

#include "mir/spelling.h"

typedef struct Printer {
    World *world;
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
    static const char *const holdings[] = {"", "borrowed ", "owned ", "in-frame "};
    const Fact *fact = fact_of(printer->clone, node);
    print_value(printer, node);
    fprintf(printer->stream, ": %s%s", holdings[fact->holding],
            type_name(printer->world->arena, fact->type));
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
    if (node->users.count > 0 || fact->holding != HOLDS_NO_COUNT) {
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
            fprintf(stream, " -> %s", opt_clone_name(printer->world, target->clone));
    if (node == ssa_terminator(node->block))
        VECTOR_EACH (successor, &node->block->successors)
            fprintf(stream, " -> b%u", (*successor)->index);
    VECTOR_EACH (value, &fact->dying) {
        fputs(value == fact->dying.items ? "  // last use of " : ", ", stream);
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
        if (fact_of(printer->clone, *node)->is_reached && opt_is_real_use(printer->clone, *node))
            print_node(printer, *node);
}

const char *opt_clone_name(const World *world, const Clone *clone) {
    return string_format(world->arena, "%s#%u", clone->function->mir->name, clone->index);
}

static void print_box(const World *world, const Shape *shape, FILE *stream) {
    fprintf(stream, "box %s {  // %u bytes%s%s\n", shape->box->name, (unsigned)shape->size,
            shape->is_copyable ? ", may be copied" : "",
            shape->may_be_in_cycle ? ", may be in a cycle" : "");
    for (size_t i = 0; i < shape->slot_count; i++)
        fprintf(stream, "  %s: %s\n", shape->box->fields.items[i],
                type_name(world->arena, shape->slots[i].type));
    fputs("}\n\n", stream);
}

void opt_print(World *world, FILE *stream) {
    VECTOR_EACH (shape, &world->shapes)
        if ((*shape)->kind == SHAPE_USER)
            print_box(world, *shape, stream);
    VECTOR_EACH (clone, &world->live) {
        Printer printer = {world, *clone, stream};
        fprintf(stream, "func %s: %s%s%s {\n", opt_clone_name(world, *clone),
                (*clone)->returns_fields ? "fields of " : "",
                type_name(world->arena, (*clone)->result.type),
                (*clone)->returns_failure ? " or failure" : "");
        VECTOR_EACH (block, &(*clone)->function->blocks)
            if (block_is_reached(*clone, *block))
                print_block(&printer, *block);
        fputs("}\n\n", stream);
    }
}
