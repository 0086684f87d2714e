#include "mir/messages.h"

#include "mir/build.h"
#include "mir/flow.h"
#include "support/partition.h"

#include <string.h>

// How many instructions may lie on the ways from a handler to one use of its error.
enum {
    LONGEST_SEARCH = 256
};

typedef VECTOR(const MirFunction *) Functions;

typedef struct Effects {
    Arena *arena;
    Table methods; // The program's Functions, by their names as methods.
    bool is_text_quiet;
} Effects;

// Instructions that are quiet: they change nothing, and nothing outside shows that they have run.

static bool is_named(const MirInstruction *call, const char *name) {
    return call->builtin && string_equal(call->builtin->name, name);
}

static bool is_raise_of_value(const MirInstruction *call) {
    return is_named(call, "std_raise_unshown") ||
           (is_named(call, "raise") && call->operands.count == 1);
}

static bool is_quiet_builtin_method(const char *name) {
    for (const Builtin *method = builtins; method < builtins + builtin_count; method++)
        if (method->receiver != BUILTIN_NONE && string_equal(method->name, name) &&
            method->effect != EFFECT_PURE && method->effect != EFFECT_FAILS &&
            method->effect != EFFECT_SHOWS)
            return false;
    return true;
}

static bool is_quiet_builtin(const MirInstruction *call) {
    return call->builtin->effect == EFFECT_PURE || is_named(call, "raise") ||
           is_raise_of_value(call) || strncmp(call->name, "checked_", strlen("checked_")) == 0;
}

// Leaves aside the functions of the program that it may call, and toString().
static bool is_quiet_itself(const MirInstruction *instruction) {
    switch (instruction->form) {
    case MIR_CALL_FUNCTION:
        return !instruction->builtin || is_quiet_builtin(instruction);
    case MIR_BOXCALL_METHOD:
        return is_quiet_builtin_method(instruction->name);
    case MIR_CALL_CLOSURE:
    case MIR_BOXCALL_SET:
        return false;
    default:
        return instruction->opcode != MIR_ARRAYSET;
    }
}

static Functions callees_of(const Effects *effects, const MirInstruction *call) {
    if (call->form == MIR_CALL_FUNCTION && call->function)
        return (Functions){(const MirFunction **)&call->function, 1, 1};
    const Functions *methods =
        call->form == MIR_BOXCALL_METHOD ? table_get(&effects->methods, text_of(call->name)) : NULL;
    return methods ? *methods : (Functions){0};
}

static bool may_make_text(const MirInstruction *instruction) {
    return instruction->opcode == MIR_CAST || instruction->form == MIR_BOXCALL_METHOD ||
           (instruction->opcode == MIR_BINOP && instruction->operation == OPERATOR_ADD);
}

static bool is_quiet(const Effects *effects, const MirInstruction *instruction) {
    return is_quiet_itself(instruction) && callees_of(effects, instruction).count == 0 &&
           (effects->is_text_quiet || !may_make_text(instruction));
}

// Whether making text is quiet.

static void index_method(Effects *effects, const MirFunction *method) {
    Functions *namesakes = table_get(&effects->methods, text_of(method->method_name));
    if (!namesakes) {
        namesakes = ARENA_NEW(effects->arena, Functions);
        table_set(effects->arena, &effects->methods, text_of(method->method_name), namesakes);
    }
    VECTOR_PUSH(effects->arena, namesakes, method);
}

// Adds the function's callees to `pending`.
static bool has_quiet_body(const Effects *effects, const MirFunction *function,
                           Functions *pending) {
    VECTOR_EACH (block, &function->blocks) {
        VECTOR_EACH (instruction, &(*block)->instructions) {
            if (!is_quiet_itself(instruction))
                return false;
            Functions callees = callees_of(effects, instruction);
            VECTOR_EACH (callee, &callees)
                VECTOR_PUSH(effects->arena, pending, *callee);
        }
    }
    return function->kind == MIR_FUNCTION_DEFINED;
}

static bool has_quiet_text_methods(const Effects *effects, const MirProgram *program) {
    bool *is_studied = ARENA_ARRAY(effects->arena, bool, program->functions.count);
    Functions pending = {0};
    VECTOR_EACH (box, &program->boxes)
        if (mir_find_text_method(*box))
            VECTOR_PUSH(effects->arena, &pending, mir_find_text_method(*box));
    while (pending.count > 0) {
        const MirFunction *function = VECTOR_POP(&pending);
        if (!is_studied[function->index] && !has_quiet_body(effects, function, &pending))
            return false;
        is_studied[function->index] = true;
    }
    return true;
}

// Handlers.

typedef struct Search {
    const Effects *effects;
    const MirFunction *function;
    Graph graph;
    const bool *is_handler;
    size_t steps;
} Search;

static bool passes_on(const MirInstruction *instruction) {
    return (instruction->opcode == MIR_COPY || instruction->form == MIR_TYPEOP_AS) &&
           instruction->operands.items->kind == MIR_OPERAND_REGISTER;
}

static bool sends(const MirInstruction *instruction, const char *name) {
    return instruction->form == MIR_BOXCALL_METHOD && instruction->operands.count == 1 &&
           string_equal(instruction->name, name);
}

// Of an instruction whose operand is an error.
static bool ignores_message(const MirInstruction *use) {
    return use->opcode == MIR_COMPARE || use->form == MIR_TYPEOP_IS || is_named(use, "keep") ||
           sends(use, "value") || sends(use, "kind") || sends(use, "file") || sends(use, "line");
}

// Likewise: it reads the message at once, or leaves that to the next handler.
static bool keeps_no_hold(const MirInstruction *use) {
    return sends(use, "message") || is_raise_of_value(use) || is_named(use, "print") ||
           is_named(use, "print_error") || use->opcode == MIR_CAST || use->opcode == MIR_BINOP;
}

static bool peeks_at(const MirInstruction *use, MirRegister error) {
    return ignores_message(use) && use->operands.items->kind == MIR_OPERAND_REGISTER &&
           use->operands.items->reg == error;
}

// Whether, on every way to the block's instruction at `end`, nothing has changed since the error in
// the register was caught.
static bool is_fresh(Search *search, const MirBlock *block, size_t end, MirRegister reg) {
    while (end-- > 0) {
        const MirInstruction *instruction = &block->instructions.items[end];
        if (++search->steps > LONGEST_SEARCH)
            return false;
        if (instruction->result == reg && !passes_on(instruction))
            return true;
        if (instruction->result == reg)
            reg = instruction->operands.items->reg;
        else if (!peeks_at(instruction, reg) && !is_quiet(search->effects, instruction))
            return false;
    }
    if (search->is_handler[block->index])
        return block->parameters.items[0] == reg;
    VECTOR_EACH (index, &search->graph.predecessors[block->index]) {
        const MirBlock *before = search->function->blocks.items[*index];
        if (!is_fresh(search, before, before->instructions.count, reg))
            return false;
    }
    return true;
}

// Registers that are copied to each other are a family. These are by a family's leader.
typedef struct Families {
    Partition members;
    bool *holds_error;
    bool *needs_message;
} Families;

static Families find_families(Arena *arena, const MirFunction *function) {
    size_t count = function->registers.count;
    Families families = {partition_new(arena, count), ARENA_ARRAY(arena, bool, count),
                         ARENA_ARRAY(arena, bool, count)};
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (copy, &(*block)->instructions)
            if (passes_on(copy))
                partition_join(families.members, copy->result, copy->operands.items->reg);
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (error, &(*block)->parameters)
            families.holds_error[partition_leader(families.members, *error)] = true;
    return families;
}

static void study_uses(Search *search, const Families *families, const MirBlock *block,
                       size_t position) {
    const MirInstruction *use = &block->instructions.items[position];
    VECTOR_EACH (operand, &use->operands) {
        if (operand->kind != MIR_OPERAND_REGISTER)
            continue;
        uint32_t family = partition_leader(families->members, operand->reg);
        if (!families->holds_error[family] || passes_on(use) || ignores_message(use))
            continue;
        search->steps = 0;
        if (!keeps_no_hold(use) || !is_fresh(search, block, position, operand->reg))
            families->needs_message[family] = true;
    }
}

// The call goes in a block of its own, since the handler may itself have a handler.
static void settle_first(MirProgram *program, MirFunction *function, MirBlock *handler) {
    MirBlock *rest = mir_add_block(program, function, handler->label);
    rest->instructions = handler->instructions;
    rest->handler = handler->handler;
    handler->instructions = (__typeof__(handler->instructions)){0};
    handler->handler = NULL;
    MirInstruction *call = mir_append_like(program, handler, MIR_CALL, rest->instructions.items);
    call->form = MIR_CALL_FUNCTION;
    call->name = "std_settle_error";
    call->builtin = builtin_find(BUILTIN_NONE, call->name, 1);
    mir_add_operand(program, call, mir_register(handler->parameters.items[0]));
    mir_append_like(program, handler, MIR_JUMP, rest->instructions.items)->edges->target = rest;
}

static void settle_in_handlers(MirProgram *program, const Effects *effects, MirFunction *function) {
    Arena scratch = {0};
    size_t block_count = function->blocks.count;
    bool *is_handler = ARENA_ARRAY(&scratch, bool, block_count);
    VECTOR_EACH (block, &function->blocks)
        is_handler[(*block)->index] = (*block)->parameters.count > 0;
    Search search = {effects, function, mir_flow_graph(&scratch, function), is_handler, 0};
    Families families = find_families(&scratch, function);
    VECTOR_EACH (block, &function->blocks)
        for (size_t i = 0; i < (*block)->instructions.count; i++)
            study_uses(&search, &families, *block, i);
    for (size_t i = 0; i < block_count; i++) {
        MirBlock *block = function->blocks.items[i];
        if (is_handler[i] &&
            families.needs_message[partition_leader(families.members, block->parameters.items[0])])
            settle_first(program, function, block);
    }
    arena_free(&scratch);
}

static bool has_handler(const MirFunction *function) {
    VECTOR_EACH (block, &function->blocks)
        if ((*block)->handler)
            return true;
    return false;
}

void mir_defer_messages(MirProgram *program) {
    Effects effects = {.arena = program->session->arena};
    VECTOR(MirInstruction *) raises = {0};
    bool shows_outside_state = false;
    VECTOR_EACH (function, &program->functions) {
        if ((*function)->method_name)
            index_method(&effects, *function);
        VECTOR_EACH (block, &(*function)->blocks) {
            VECTOR_EACH (call, &(*block)->instructions) {
                shows_outside_state |= is_named(call, "weak") || is_named(call, "load_plugin");
                if (is_raise_of_value(call))
                    VECTOR_PUSH(effects.arena, &raises, call);
            }
        }
    }
    if (raises.count == 0)
        return;
    effects.is_text_quiet = !shows_outside_state && has_quiet_text_methods(&effects, program);
    for (size_t i = 0; i < raises.count && effects.is_text_quiet; i++)
        raises.items[i]->builtin = builtin_find(BUILTIN_NONE, "std_raise_unshown", 1);
    VECTOR_EACH (function, &program->functions)
        if (has_handler(*function))
            settle_in_handlers(program, &effects, *function);
}
