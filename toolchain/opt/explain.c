// --explain. A value is dynamic if it may have two tags besides null's. Only the places where
// kinds come together are reported: joins, parameters, fields, elements and results. Arithmetic
// on such a value is dynamic too, but is cured with it.
#include "opt/explainer.h"
#include "opt/optimise.h"

static bool is_dynamic(const Type *type) {
    return count_tags(type->kinds & ~KIND_NULL) > 1;
}

static void print_place(const Explainer *explainer, Location location) {
    fprintf(explainer->stream, "%s:%u: ", location.source ? location.source->path : "?",
            location.line);
}

bool explain_remark(Explainer *explainer, const SsaNode *node, const char *message) {
    Location location = ssa_location(explainer->clone->function, node);
    Text key = text_of(string_format(explainer->arena, "%p %u %s", (const void *)location.source,
                                     location.line, message));
    if (table_get(&explainer->said, key))
        return false;
    table_set(explainer->arena, &explainer->said, key, node);
    print_place(explainer, location);
    fprintf(explainer->stream, "%s\n", message);
    return true;
}

void explain_reason(const Explainer *explainer, Location location, const char *message) {
    fputs("  ", explainer->stream);
    print_place(explainer, location);
    fprintf(explainer->stream, "%s\n", message);
}

// Names each kind once, at the first place that gives it.
static void blame(const Explainer *explainer, Kinds *open, Kinds given, const MirInstruction *giver,
                  const char *how) {
    static const char *const names[KIND_COUNT] = {"null",    "a bool",   "a bool", "an int",
                                                  "a float", "a string", "a box"};
    for (size_t kind = 0; kind < KIND_COUNT && giver; kind++) {
        Kinds bit = 1U << kind;
        if (!(*open & given & bit))
            continue;
        *open &= ~(bit & KIND_BOOL ? KIND_BOOL : bit);
        explain_reason(explainer, mir_origin(giver),
                       string_format(explainer->arena, "%s %s", names[kind], how));
    }
}

static void blame_variable(const Explainer *explainer, Kinds *open, const Variable *variable,
                           const char *how) {
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        blame(explainer, open, 1U << kind, variable->first_writers[kind], how);
}

static void blame_join(const Explainer *explainer, Kinds *open, const SsaNode *join) {
    VECTOR_EACH (predecessor, &join->block->predecessors) {
        const SsaUse *argument = ssa_argument(join, *predecessor);
        const Type *type = use_type(explainer->plan->typed, explainer->clone, argument);
        const MirInstruction *giver =
            argument->node->mir ? argument->node->mir : ssa_terminator(*predecessor)->mir;
        blame(explainer, open, type->kinds, giver, "is assigned here");
    }
}

static void blame_target(const Explainer *explainer, Kinds *open, const CallTarget *target) {
    if (target->kind == TARGET_CLONE) {
        blame_variable(explainer, open, &target->clone->result, "is returned here");
    } else if (target_is_field(target)) {
        const char *how = string_format(
            explainer->arena, "is stored in %s.%s here",
            type_name(explainer->arena, target->receiver),
            field_name(explainer->arena, target->receiver->shapes.items[0], target->field));
        blame_variable(explainer, open, target->field, how);
    } else if (target->kind == TARGET_BUILTIN && target->builtin->result == BUILTIN_ELEMENT) {
        VECTOR_EACH (holder, &target->receiver->shapes)
            for (size_t i = 0; i < ((*holder)->kind == SHAPE_RECORD ? (*holder)->slot_count : 1);
                 i++)
                blame_variable(explainer, open, &(*holder)->slots[i], "is put in here");
    }
}

static void explain_causes(const Explainer *explainer, const SsaNode *node) {
    const Fact *fact = fact_of(explainer->clone, node);
    Kinds open = fact->type->kinds & ~KIND_NULL;
    if (ssa_is_function_parameter(node))
        blame_variable(explainer, &open, &explainer->clone->parameters[node->position],
                       "is passed here");
    else if (node->opcode == SSA_PARAMETER)
        blame_join(explainer, &open, node);
    VECTOR_EACH (target, &fact->targets)
        blame_target(explainer, &open, target);
    if (open != 0)
        fputs("  a plugin, the host or apply() can give it any value\n", explainer->stream);
}

static const char *subject_of(const Explainer *explainer, const SsaNode *node) {
    Arena *arena = explainer->arena;
    const MirRegisterInfo *registers = explainer->clone->function->mir->registers.items;
    const MirRegisterInfo *reg = node->reg == MIR_NO_REGISTER ? NULL : &registers[node->reg];
    if (reg && (reg->variable || node->opcode == SSA_PARAMETER))
        return string_format(arena, "'%s'", reg->variable ? reg->variable : reg->name);
    if (node->opcode == SSA_FIELD_GET)
        return string_format(arena, "the field '%s'", node->mir->name);
    if (node->opcode == SSA_CALL || node->opcode == SSA_METHOD)
        return string_format(arena, "the result of '%s'", node->mir->name);
    return node->opcode == SSA_INDEX_GET ? "the element" : "the result";
}

static bool is_used(const Explainer *explainer, const SsaNode *node) {
    VECTOR_EACH (user, &node->users)
        if (explainer_is_in_loop(explainer, *user) &&
            is_real_use(&explainer->plan->heap, explainer->clone, *user))
            return true;
    return false;
}

static void explain_dynamic(Explainer *explainer, const SsaNode *node) {
    Arena *arena = explainer->arena;
    const Fact *fact = fact_of(explainer->clone, node);
    bool gathers = node->opcode == SSA_PARAMETER || fact->targets.count > 0;
    if (!gathers || !is_dynamic(fact->type) || !is_used(explainer, node))
        return;
    const char *message = string_format(arena, "%s stays dynamic: %s", subject_of(explainer, node),
                                        type_name(arena, fact->type));
    if (explain_remark(explainer, node, message))
        explain_causes(explainer, node);
}

// A block comes before its successors, except over the back edge of a loop.
static const bool *find_blocks_that_can_succeed(Arena *arena, const Clone *clone) {
    bool *can_succeed = ARENA_ARRAY(arena, bool, clone->function->blocks.count);
    for (size_t i = clone->function->blocks.count; i-- > 0;) {
        const SsaBlock *block = clone->function->blocks.items[i];
        if (!fact_of(clone, ssa_terminator(block))->is_reached)
            continue;
        can_succeed[i] = block->successors.count == 0;
        VECTOR_EACH (successor, &block->successors)
            can_succeed[i] |= (*successor)->index <= i || can_succeed[(*successor)->index];
    }
    return can_succeed;
}

static void explain_all(const Plan *plan, FILE *stream,
                        void (*explain)(Explainer *, const SsaNode *), const char *all_clear) {
    Explainer explainer = {.plan = plan, .arena = plan->typed->arena, .stream = stream};
    VECTOR_EACH (clone, &plan->calls.order) {
        if ((*clone)->function->mir->is_dispatcher)
            continue;
        explainer.clone = *clone;
        explainer.can_succeed = find_blocks_that_can_succeed(explainer.arena, *clone);
        VECTOR_EACH (node, &(*clone)->function->nodes)
            explain(&explainer, *node);
    }
    if (explainer.said.count == 0)
        fprintf(stream, "%s\n", all_clear);
}

void opt_explain(const Plan *plan, FILE *stream) {
    explain_all(plan, stream, explain_dynamic, "No value in a loop stays dynamic.");
    explain_all(plan, stream, explain_cost, "No loop allocates, copies or hashes.");
}
