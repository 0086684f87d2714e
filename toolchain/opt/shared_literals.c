#include "opt/shared_literals.h"

#include "mir/build.h"
#include "mir/flow.h"
#include "mir/literals.h"

// Isolating

// Moves the instructions from `position` on to a new block, which the old one then jumps to.
static MirBlock *split_block(MirProgram *program, MirFunction *function, MirBlock *block,
                             size_t position) {
    MirBlock *rest = mir_add_block(program, function, "literal");
    rest->handler = block->handler;
    rest->location = block->location;
    for (size_t i = position; i < block->instructions.count; i++)
        VECTOR_PUSH(program->session->arena, &rest->instructions, block->instructions.items[i]);
    block->instructions.count = position;
    mir_append_like(program, block, MIR_JUMP, rest->instructions.items)->edges->target = rest;
    return rest;
}

// Splits the block, and gives a new one between the halves that holds only a jump.
static MirBlock *insert_block(MirProgram *program, MirFunction *function, MirBlock *block,
                              size_t position) {
    split_block(program, function, block, position);
    return split_block(program, function, block, position);
}

// The run's block keeps the instructions before it, so earlier runs stay where they are.
static LiteralCode isolate(MirProgram *program, MirFunction *function, const MirLiteralRun *run) {
    MirType type = run->block->instructions.items[run->first - 1].type;
    MirBlock *after = insert_block(program, function, run->block, run->end);
    MirBlock *before = insert_block(program, function, run->block, run->first - 1);
    return (LiteralCode){function, before, after, run->target, type};
}

LiteralCodes isolate_literals(MirProgram *program) {
    Arena *arena = program->session->arena;
    LiteralCodes literals = {0};
    VECTOR_EACH (function, &program->functions) {
        size_t earlier_count = literals.count;
        MirLiteralRuns runs = mir_find_literals(arena, *function, 1);
        for (size_t i = runs.count; i-- > 0;)
            if (runs.items[i].follows_alloc)
                VECTOR_PUSH(arena, &literals, isolate(program, *function, &runs.items[i]));
        if (literals.count > earlier_count)
            mir_tidy_flow(program, *function);
    }
    return literals;
}

// Judging

typedef struct Verdict {
    const LiteralCode *code;
    VECTOR(MirInstruction *) instructions;
    bool is_repeated; // It may run more than once.
    bool must_be_fresh;
} Verdict;

typedef struct Judge {
    const TypedProgram *typed;
    const Heap *heap;
    Table verdicts; // By instruction.
    // By shape: it is compared with a box, or changed by anything but the literal that makes it.
    bool *is_exposed;
    Table exposed_types;
} Judge;

static Verdict *verdict_of(const Judge *judge, const SsaNode *node) {
    return table_get(&judge->verdicts, TABLE_KEY(node->mir));
}

static void enter_code(Judge *judge, Verdict *verdict, const MirBlock *block) {
    const MirInstruction *end = mir_terminator(block);
    if (block == verdict->code->after || table_get(&judge->verdicts, TABLE_KEY(end)))
        return;
    VECTOR_EACH (instruction, &block->instructions) {
        table_set(judge->typed->arena, &judge->verdicts, TABLE_KEY(instruction), verdict);
        VECTOR_PUSH(judge->typed->arena, &verdict->instructions, instruction);
    }
    for (size_t i = 0; i < mir_edge_count(end); i++)
        enter_code(judge, verdict, end->edges[i].target);
}

static void expose(Judge *judge, const Type *type) {
    if (table_get(&judge->exposed_types, TABLE_KEY(type)))
        return;
    table_set(judge->typed->arena, &judge->exposed_types, TABLE_KEY(type), type);
    VECTOR_EACH (shape, &type->shapes)
        judge->is_exposed[(*shape)->index] = true;
}

static bool changes_receiver(const CallTarget *target) {
    if (target->kind != TARGET_BUILTIN)
        return target->kind == TARGET_WRITE;
    BuiltinEffect effect = target->builtin->effect;
    return target->receiver && (effect == EFFECT_ACTS || effect == EFFECT_CHANGES);
}

static void note_change(Judge *judge, const SsaNode *node, const Type *receiver) {
    Verdict *verdict = verdict_of(judge, node);
    if (verdict && verdict == verdict_of(judge, node->operands.items[0].node))
        return;
    if (verdict)
        verdict->must_be_fresh = true;
    // All the records of a group have one shape, but a literal's stores reach only its own.
    bool fills_new_box = node->initialises && shape_has_fields(receiver->shapes.items[0]);
    if (!fills_new_box)
        expose(judge, receiver);
}

// ShapeTraits.has_identity counts only comparisons within one shape. But a literal has a shape in
// each clone of its function, and sharing would make one value of them all.
static void note_comparison(Judge *judge, const Clone *clone, const SsaNode *node) {
    const Type *left = operand_type(judge->typed, clone, node, 0);
    const Type *right = operand_type(judge->typed, clone, node, 1);
    if (left->kinds & right->kinds & KIND_BOX)
        expose(judge, left);
}

static void note_node(Judge *judge, const Clone *clone, const SsaNode *node) {
    const Fact *fact = fact_of(clone, node);
    if (node->opcode == SSA_COMPARE && fact->is_reached)
        note_comparison(judge, clone, node);
    VECTOR_EACH (target, &fact->targets)
        if (changes_receiver(target))
            note_change(judge, node, target->receiver);
}

// A record or a tuple on its own is better off in registers.
static void judge_alloc(const Judge *judge, const Clone *clone, const SsaNode *alloc) {
    Verdict *verdict = verdict_of(judge, alloc);
    const Shape *shape = fact_of(clone, alloc)->made;
    if (!verdict || !shape)
        return;
    const ShapeTraits *traits = shape_traits(judge->heap, shape);
    verdict->must_be_fresh |= judge->is_exposed[shape->index] || traits->has_identity ||
                              traits->is_watched || shape->is_foreign;
    if (alloc->mir->result == verdict->code->target)
        verdict->must_be_fresh |= shape_has_fields(shape) || alloc->mir->type.box;
    verdict->is_repeated |= alloc->block->in_loop || clone != judge->typed->main;
}

static Verdict *judge_literals(const LiteralCodes *literals, const TypedProgram *typed,
                               const Heap *heap) {
    Judge judge = {typed, heap, .is_exposed = ARENA_ARRAY(typed->arena, bool, typed->shapes.count)};
    Verdict *verdicts = ARENA_ARRAY(typed->arena, Verdict, literals->count);
    for (size_t i = 0; i < literals->count; i++) {
        verdicts[i].code = &literals->items[i];
        enter_code(&judge, &verdicts[i], mir_terminator(literals->items[i].before)->edges->target);
    }
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            note_node(&judge, *clone, *node);
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            if ((*node)->opcode == SSA_ALLOC)
                judge_alloc(&judge, *clone, *node);
    return verdicts;
}

// Rewriting

typedef struct Sharer {
    MirProgram *program;
    const LiteralCode *code;
    MirInstruction place;
    MirOperand keeper; // The static box.
} Sharer;

static MirInstruction *emit(const Sharer *sharer, MirBlock *block, MirOpcode opcode, MirForm form,
                            MirOperand operand) {
    MirInstruction *instruction = mir_append_like(sharer->program, block, opcode, &sharer->place);
    instruction->form = form;
    mir_add_operand(sharer->program, instruction, operand);
    return instruction;
}

static MirInstruction *emit_access(const Sharer *sharer, MirBlock *block, MirForm form) {
    MirInstruction *access = emit(sharer, block, MIR_BOXCALL, form, sharer->keeper);
    access->name = sharer->keeper.box->fields.items[0];
    return access;
}

// Reads the kept literal, and tests its type or casts it.
static void emit_typeop(const Sharer *sharer, MirBlock *block, MirForm form, MirRegister result) {
    MirRegister kept = mir_add_register(sharer->program, sharer->code->function, "literal");
    emit_access(sharer, block, MIR_BOXCALL_GET)->result = kept;
    MirInstruction *typeop = emit(sharer, block, MIR_TYPEOP, form, mir_register(kept));
    typeop->type = (MirType){sharer->code->type.kind, .name = sharer->code->type.name};
    typeop->result = result;
}

static MirOperand add_keeper(MirProgram *program, Location location) {
    MirBox *box = mir_add_made_up_box(program, "literal", location, 1, (const char *[]){"value"});
    box->is_static = true;
    box->starts_null = true;
    MirOperand keeper = mir_static(box->name);
    keeper.box = box;
    return keeper;
}

// Both ways end by reading the box, so that the literal can be borrowed from there.
static void share(MirProgram *program, const LiteralCode *code) {
    MirInstruction way_in = VECTOR_POP(&code->before->instructions);
    MirInstruction way_out = VECTOR_POP(&code->after->instructions);
    Sharer sharer = {program, code, way_in, add_keeper(program, mir_origin(&way_in))};
    MirBlock *ready = mir_add_block(program, code->function, "literal");
    MirRegister is_made = mir_add_register(program, code->function, "literal");
    emit_typeop(&sharer, code->before, MIR_TYPEOP_IS, is_made);
    MirEdge *edges =
        emit(&sharer, code->before, MIR_BRANCH, MIR_FORM_NONE, mir_register(is_made))->edges;
    edges[0].target = ready;
    edges[1].target = way_in.edges->target;
    mir_add_operand(program, emit_access(&sharer, code->after, MIR_BOXCALL_SET),
                    mir_register(code->target));
    mir_append_like(program, code->after, MIR_JUMP, &way_in)->edges->target = ready;
    emit_typeop(&sharer, ready, MIR_TYPEOP_AS, code->target);
    VECTOR_PUSH(program->session->arena, &ready->instructions, way_out);
}

bool share_literals(MirProgram *program, const LiteralCodes *literals, const TypedProgram *typed,
                    const Heap *heap) {
    const Verdict *verdicts = judge_literals(literals, typed, heap);
    bool has_shared = false;
    for (const Verdict *verdict = verdicts; verdict < verdicts + literals->count; verdict++) {
        if (!verdict->is_repeated || verdict->must_be_fresh)
            continue;
        VECTOR_EACH (instruction, &verdict->instructions)
            (*instruction)->runs_once = true;
        share(program, verdict->code);
        has_shared = true;
    }
    return has_shared;
}
