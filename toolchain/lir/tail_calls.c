#include "lir/tail_calls.h"

#include "lir/build.h"

enum {
    // In instructions: the size of a function that holds a whole group, and of all further copies.
    LARGEST_UNION = 20000,
    MOST_COPIED = 10000,
    WORD = 8,
};

typedef struct Member {
    const LirTailGroup *group; // NULL for a symbol that is in none.
    bool is_entered;           // By some call that is no tail call within the group.
    LirSymbol original;
    LirBlock *start; // Of its copy in the function that is being written, if it has one there.
    LirSymbol *step; // With a trampoline: takes a buffer too, and gives the next member too.
    int64_t number;  // What stands for it there. 0 means that the results are final.
} Member;

typedef struct Rewriter {
    LirModule *module;
    Arena *arena;
    Member *members; // By symbol.
    LirBuilder builder;
    bool is_step; // The function that is being written is one, and has this buffer.
    LirTerm buffer;
} Rewriter;

// Where a copy's numbers begin in the function that takes it in.
typedef struct Offsets {
    LirValue values;
    size_t slots;
    size_t blocks;
} Offsets;

static Member *member_of(const Rewriter *rewriter, const LirSymbol *function) {
    return &rewriter->members[function->index];
}

static bool is_tail_call(const Rewriter *rewriter, const LirSymbol *caller, const LirBlock *block,
                         const LirInstruction *call) {
    const LirTailGroup *group = member_of(rewriter, caller)->group;
    if (!group || call->opcode != LIR_CALL || !call->symbol ||
        member_of(rewriter, call->symbol)->group != group)
        return false;
    const LirInstruction *next = &VECTOR_LAST(&block->instructions);
    bool forwards = next == call + 1 && next->opcode == LIR_RETURN;
    for (size_t i = 0; forwards && i < next->operands.count; i++)
        forwards = next->operands.items[i] == call->result + i;
    return forwards;
}

static void find_entered(const Rewriter *rewriter) {
    VECTOR_EACH (caller, &rewriter->module->symbols)
        VECTOR_EACH (block, &(*caller)->blocks)
            VECTOR_EACH (call, &(*block)->instructions)
                if (call->symbol && !is_tail_call(rewriter, *caller, *block, call))
                    member_of(rewriter, call->symbol)->is_entered = true;
}

// Copying a body.

static LirValues shift_values(Arena *arena, LirValues values, LirValue offset) {
    LirValues shifted = {ARENA_ARRAY(arena, LirValue, values.count), values.count, values.count};
    for (size_t i = 0; i < values.count; i++)
        shifted.items[i] = values.items[i] + offset;
    return shifted;
}

static LirTerms terms_of(const Rewriter *rewriter, LirValues values, LirValue offset) {
    LirTerms terms = {0};
    VECTOR_EACH (value, &values) {
        LirType type = rewriter->builder.function->values.items[*value + offset].type;
        VECTOR_PUSH(rewriter->arena, &terms, (LirTerm){.type = type, .value = *value + offset});
    }
    return terms;
}

static LirTerms parameters_of(const Rewriter *rewriter, const LirBlock *block) {
    return terms_of(rewriter, block->parameters, 0);
}

// Adds the member's values, slots and blocks, still empty, to the function that is being written.
static Offsets make_room(Rewriter *rewriter, Member *member) {
    LirSymbol *function = rewriter->builder.function;
    Offsets offsets = {(LirValue)function->values.count, function->slots.count,
                       function->blocks.count};
    VECTOR_EACH (value, &member->original.values)
        VECTOR_PUSH(rewriter->arena, &function->values, *value);
    VECTOR_EACH (slot, &member->original.slots)
        lir_add_slot(&rewriter->builder, *slot);
    VECTOR_EACH (block, &member->original.blocks) {
        LirBlock *copy = lir_new_block(&rewriter->builder);
        copy->label = (*block)->label;
        copy->parameters = shift_values(rewriter->arena, (*block)->parameters, offsets.values);
    }
    member->start = function->blocks.items[offsets.blocks];
    return offsets;
}

static void copy_instruction(Rewriter *rewriter, LirInstruction instruction, Offsets offsets) {
    Arena *arena = rewriter->arena;
    instruction.result += offsets.values;
    instruction.operands = shift_values(arena, instruction.operands, offsets.values);
    if (instruction.opcode == LIR_SLOT)
        instruction.integer += (int64_t)offsets.slots;
    instruction.edges.items =
        arena_copy(arena, instruction.edges.items, instruction.edges.count, sizeof(LirEdge));
    instruction.edges.capacity = instruction.edges.count;
    VECTOR_EACH (edge, &instruction.edges) {
        edge->target =
            rewriter->builder.function->blocks.items[offsets.blocks + edge->target->index];
        edge->arguments = shift_values(arena, edge->arguments, offsets.values);
    }
    VECTOR_PUSH(arena, &rewriter->builder.block->instructions, instruction);
}

// A bool is never in memory, so it travels as a word.
static LirPlace place_in(LirTerm buffer, size_t position, LirType type) {
    return (LirPlace){buffer, (int64_t)position * WORD, type == LIR_BOOL ? LIR_I64 : type,
                      LIR_ANY_REGION};
}

static void return_from_step(Rewriter *rewriter, LirTerms results, int64_t next) {
    VECTOR_PUSH(rewriter->arena, &results, lir_int(next));
    lir_return(&rewriter->builder, results);
}

static void transfer_to(Rewriter *rewriter, const Member *callee, LirTerms arguments) {
    LirBuilder *builder = &rewriter->builder;
    if (callee->start) {
        lir_jump(builder, callee->start, arguments);
        return;
    }
    for (size_t i = 0; i < arguments.count; i++) {
        LirTerm argument = arguments.items[i];
        if (argument.type == LIR_BOOL)
            argument = lir_unary(builder, LIR_CONVERT, LIR_I64, argument);
        lir_store(builder, place_in(rewriter->buffer, i, argument.type), argument);
    }
    LirTerms zeros = {0};
    VECTOR_EACH (type, &callee->original.signature.results)
        VECTOR_PUSH(rewriter->arena, &zeros, lir_constant(*type, 0));
    return_from_step(rewriter, zeros, callee->number);
}

static void copy_block(Rewriter *rewriter, const Member *member, const LirBlock *block,
                       Offsets offsets) {
    LirBuilder *builder = &rewriter->builder;
    builder->block = builder->function->blocks.items[offsets.blocks + block->index];
    VECTOR_EACH (instruction, &block->instructions) {
        builder->location = instruction->location;
        if (is_tail_call(rewriter, &member->original, block, instruction)) {
            transfer_to(rewriter, member_of(rewriter, instruction->symbol),
                        terms_of(rewriter, instruction->operands, offsets.values));
            return;
        }
        if (instruction->opcode == LIR_RETURN && rewriter->is_step)
            return_from_step(rewriter, terms_of(rewriter, instruction->operands, offsets.values),
                             0);
        else
            copy_instruction(rewriter, *instruction, offsets);
    }
}

// Empties a function, and starts it again. Gives its parameters.
static LirTerms begin(Rewriter *rewriter, LirSymbol *function) {
    function->values = (__typeof__(function->values)){0};
    function->slots = (__typeof__(function->slots)){0};
    function->blocks = (__typeof__(function->blocks)){0};
    rewriter->builder = lir_begin(rewriter->module, function);
    rewriter->is_step = false;
    return parameters_of(rewriter, rewriter->builder.block);
}

// Goes on from the entry in a copy of `first`, which is one of the members that are taken in.
static void take_in(Rewriter *rewriter, LirTailGroup members, const Member *first,
                    LirTerms arguments) {
    Offsets *offsets = ARENA_ARRAY(rewriter->arena, Offsets, members.count);
    for (size_t i = 0; i < members.count; i++)
        offsets[i] = make_room(rewriter, member_of(rewriter, members.items[i]));
    lir_jump(&rewriter->builder, first->start, arguments);
    for (size_t i = 0; i < members.count; i++) {
        const Member *member = member_of(rewriter, members.items[i]);
        VECTOR_EACH (block, &member->original.blocks)
            copy_block(rewriter, member, *block, offsets[i]);
    }
    VECTOR_EACH (function, &members)
        member_of(rewriter, *function)->start = NULL;
}

static void unite(Rewriter *rewriter, const LirTailGroup *group) {
    VECTOR_EACH (function, group) {
        const Member *member = member_of(rewriter, *function);
        LirTerms parameters = begin(rewriter, *function);
        if (member->is_entered)
            take_in(rewriter, *group, member, parameters);
        else
            lir_unreachable(&rewriter->builder);
    }
}

// Trampolines.

static LirSymbol *add_function(const Rewriter *rewriter, const LirSymbol *model, const char *role) {
    const char *name = string_format(rewriter->arena, "%s#%s", model->name, role);
    LirSymbol *function = lir_add_symbol(rewriter->module, LIR_FUNCTION, LIR_INTERNAL, name);
    VECTOR_EACH (type, &model->signature.results)
        VECTOR_PUSH(rewriter->arena, &function->signature.results, *type);
    return function;
}

static void write_step(Rewriter *rewriter, LirSymbol *function) {
    Member *member = member_of(rewriter, function);
    LirSymbol *step = add_function(rewriter, function, "step");
    VECTOR_EACH (type, &function->signature.parameters)
        VECTOR_PUSH(rewriter->arena, &step->signature.parameters, *type);
    VECTOR_PUSH(rewriter->arena, &step->signature.parameters, LIR_PTR);
    VECTOR_PUSH(rewriter->arena, &step->signature.results, LIR_I64);
    step->source_name = function->source_name;
    step->location = function->location;
    member->step = step;
    LirTerms parameters = begin(rewriter, step);
    rewriter->is_step = true;
    rewriter->buffer = VECTOR_POP(&parameters);
    take_in(rewriter, (LirTailGroup){&function, 1, 1}, member, parameters);
}

// Returns the step's results if they are final. Otherwise gives the number of the next member.
static LirTerm call_step(Rewriter *rewriter, LirSymbol *step, LirTerms arguments, LirTerm buffer) {
    LirBuilder *builder = &rewriter->builder;
    VECTOR_PUSH(rewriter->arena, &arguments, buffer);
    LirTerms results = lir_call(builder, lir_address(step), &step->signature, arguments);
    LirTerm next = VECTOR_POP(&results);
    LirBlock *goes_on = lir_if(builder, lir_binary(builder, LIR_EQ, next, lir_int(0)), LIR_EITHER);
    lir_return(builder, results);
    builder->block = goes_on;
    return next;
}

static LirTerms load_arguments(Rewriter *rewriter, const LirSymbol *callee, LirTerm buffer) {
    LirTerms arguments = {0};
    VECTOR_EACH (type, &callee->signature.parameters) {
        LirTerm argument = lir_load(&rewriter->builder, place_in(buffer, arguments.count, *type));
        if (*type == LIR_BOOL)
            argument = lir_binary(&rewriter->builder, LIR_NE, argument, lir_int(0));
        VECTOR_PUSH(rewriter->arena, &arguments, argument);
    }
    return arguments;
}

// The loop takes the number of a member, and the buffer that holds its arguments.
static LirSymbol *write_loop(Rewriter *rewriter, const LirTailGroup *group) {
    LirBuilder *builder = &rewriter->builder;
    LirSymbol *loop = add_function(rewriter, group->items[0], "trampoline");
    loop->attributes = LIR_NO_INLINE;
    VECTOR_PUSH(rewriter->arena, &loop->signature.parameters, LIR_I64);
    VECTOR_PUSH(rewriter->arena, &loop->signature.parameters, LIR_PTR);
    LirTerm *parameters = begin(rewriter, loop).items;
    LirBlock *head = lir_new_block(builder);
    lir_add_parameter(builder, head, LIR_I64);
    lir_jump(builder, head, (LirTerms){parameters, 1, 1});
    LirEdge *cases = ARENA_ARRAY(rewriter->arena, LirEdge, group->count);
    for (size_t i = 0; i < group->count; i++) {
        const Member *member = member_of(rewriter, group->items[i]);
        builder->block = lir_new_block(builder);
        cases[i] = (LirEdge){builder->block, .match = member->number};
        LirTerms arguments = load_arguments(rewriter, &member->original, parameters[1]);
        LirTerm next = call_step(rewriter, member->step, arguments, parameters[1]);
        lir_jump(builder, head, (LirTerms){&next, 1, 1});
    }
    builder->block = head;
    lir_switch(builder, lir_parameter(builder, head, 0), cases, group->count);
    return loop;
}

static void write_entrance(Rewriter *rewriter, LirSymbol *function, LirSymbol *loop,
                           size_t buffer_size) {
    LirBuilder *builder = &rewriter->builder;
    function->source_name = NULL;
    LirTerms parameters = begin(rewriter, function);
    if (!member_of(rewriter, function)->is_entered) {
        lir_unreachable(builder);
        return;
    }
    LirTerm buffer = lir_slot(builder, lir_add_slot(builder, (LirSlot){.size = buffer_size}));
    LirTerm next = call_step(rewriter, member_of(rewriter, function)->step, parameters, buffer);
    LirTerms arguments = {(LirTerm[]){next, buffer}, 2, 2};
    lir_return(builder, lir_call(builder, lir_address(loop), &loop->signature, arguments));
}

static void add_trampoline(Rewriter *rewriter, const LirTailGroup *group) {
    size_t most_parameters = 1;
    VECTOR_EACH (function, group) {
        write_step(rewriter, *function);
        if ((*function)->signature.parameters.count > most_parameters)
            most_parameters = (*function)->signature.parameters.count;
    }
    LirSymbol *loop = write_loop(rewriter, group);
    VECTOR_EACH (function, group)
        write_entrance(rewriter, *function, loop, most_parameters * WORD);
}

static bool is_cheap_to_unite(const Rewriter *rewriter, const LirTailGroup *group) {
    size_t size = 0;
    size_t entered_count = 0;
    VECTOR_EACH (function, group) {
        entered_count += member_of(rewriter, *function)->is_entered;
        VECTOR_EACH (block, &(*function)->blocks)
            size += (*block)->instructions.count;
    }
    return size <= LARGEST_UNION && size * entered_count <= size + MOST_COPIED;
}

void lir_eliminate_tail_calls(LirModule *module, const LirTailGroup *groups, size_t group_count,
                              bool may_copy) {
    if (group_count == 0)
        return;
    Rewriter rewriter = {.module = module,
                         .arena = module->arena,
                         .members = ARENA_ARRAY(module->arena, Member, module->symbols.count)};
    for (const LirTailGroup *group = groups; group < groups + group_count; group++)
        for (size_t i = 0; i < group->count; i++)
            *member_of(&rewriter, group->items[i]) =
                (Member){group, .original = *group->items[i], .number = (int64_t)i + 1};
    find_entered(&rewriter);
    for (const LirTailGroup *group = groups; group < groups + group_count; group++) {
        if (group->count == 1 || (may_copy && is_cheap_to_unite(&rewriter, group)))
            unite(&rewriter, group);
        else
            add_trampoline(&rewriter, group);
    }
}
