#include "opt/unread.h"

#include "mir/build.h"
#include "support/table.h"

// By variable. Only a declared box's fields count, and only if no C code can hold the box.
static bool *find_unread_fields(const TypedProgram *typed) {
    bool *is_unread = ARENA_ARRAY(typed->arena, bool, typed->variable_count);
    VECTOR_EACH (shape, &typed->shapes)
        for (size_t i = 0; i < (*shape)->slot_count; i++)
            if ((*shape)->kind == SHAPE_USER && !(*shape)->is_foreign)
                is_unread[(*shape)->slots[i].index] = true;
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            VECTOR_EACH (target, &fact_of(*clone, *node)->targets)
                if (target->kind == TARGET_READ)
                    is_unread[target->field->index] = false;
    return is_unread;
}

static bool is_only_stored_unread(const Clone *clone, const SsaNode *value, const bool *is_unread) {
    if (value->users.count != 1)
        return false;
    const SsaNode *store = value->users.items[0];
    const CallTarget *target = only_target(clone, store);
    return store->opcode == SSA_FIELD_SET && store->operands.items[0].node != value && target &&
           target->kind == TARGET_WRITE && is_unread[target->field->index];
}

// Gives, for each instruction that makes a container, whether it can go in every clone.
static Table judge_allocations(const TypedProgram *typed) {
    const bool *is_unread = find_unread_fields(typed);
    Table verdicts = {0};
    VECTOR_EACH (clone, &typed->clones) {
        VECTOR_EACH (node, &(*clone)->function->nodes) {
            if (!ssa_makes_container(*node) || !fact_of(*clone, *node)->is_reached)
                continue;
            bool *can_go = table_get(&verdicts, TABLE_KEY((*node)->mir));
            if (!can_go) {
                can_go = ARENA_NEW(typed->arena, bool);
                *can_go = true;
                table_set(typed->arena, &verdicts, TABLE_KEY((*node)->mir), can_go);
            }
            *can_go &= is_only_stored_unread(*clone, *node, is_unread);
        }
    }
    return verdicts;
}

static void replace_with_null(Arena *arena, MirInstruction *instruction) {
    *instruction =
        (MirInstruction){MIR_CONST, .result = instruction->result,
                         .location = instruction->location, .origin = instruction->origin};
    VECTOR_PUSH(arena, &instruction->operands, mir_null());
}

bool remove_unread_containers(MirProgram *program, const TypedProgram *typed) {
    Table verdicts = judge_allocations(typed);
    bool has_removed = false;
    VECTOR_EACH (function, &program->functions) {
        VECTOR_EACH (block, &(*function)->blocks) {
            VECTOR_EACH (instruction, &(*block)->instructions) {
                const bool *can_go = table_get(&verdicts, TABLE_KEY(instruction));
                if (!can_go || !*can_go)
                    continue;
                replace_with_null(typed->arena, instruction);
                has_removed = true;
            }
        }
    }
    return has_removed;
}
