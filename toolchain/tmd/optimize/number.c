// Value numbering down the dominator tree. Memory is numbered too: regions are hashed into a few
// classes, and whatever may write a class gives it a new version.
#include "tmd/optimize/fold.h"

enum {
    CLASS_COUNT = 64,
    CLIMB_LIMIT = 64 // Blocks looked at from a join back to its dominator.
};

// Class 0 is that of LIR_ANY_REGION, which every write changes.
typedef uint64_t ClassSet;
#define ALL_CLASSES UINT64_MAX

typedef struct Memory {
    uint32_t versions[CLASS_COUNT];
} Memory;

// A value, where `block` dominates.
typedef struct Scoped {
    LirValue value;
    uint32_t block;
} Scoped;

typedef struct Numbering {
    Editor *editor;
    Folder folder;
    Shape shape;
    LirValue *map;
    Scoped *facts; // By value: a constant that a branch has shown it to be. Block 0 means none.
    Table available;
    ClassSet *clobbered; // By block: what may be written between its dominator and it.
    Memory *exits;
    Memory memory;
    uint32_t version_count;
    uint32_t block;
} Numbering;

// Memory

static unsigned class_of(LirRegion region) {
    return region == LIR_ANY_REGION ? 0 : 1 + region % (CLASS_COUNT - 1);
}

static ClassSet classes_written(const LirInstruction *instruction) {
    if (instruction->opcode == LIR_STORE && instruction->region != LIR_ANY_REGION)
        return 1 | (ClassSet)1 << class_of(instruction->region);
    bool writes = instruction->opcode == LIR_STORE ||
                  (instruction->opcode == LIR_CALL && !calls_with(instruction, LIR_READS_ONLY));
    return writes ? ALL_CLASSES : 0;
}

static void find_clobbers(Numbering *numbering) {
    const Shape *shape = &numbering->shape;
    const Indices *order = &shape->dominance.order;
    Arena *scratch = numbering->editor->scratch;
    ClassSet *written = ARENA_ARRAY(scratch, ClassSet, shape->graph.node_count);
    ClassSet *clobbered = numbering->clobbered;
    for (size_t i = order->count; i-- > 0;) {
        uint32_t block = order->items[i];
        const BlockShape *place = &shape->blocks[block];
        VECTOR_EACH (instruction, &shape->function->blocks.items[block]->instructions)
            written[block] |= classes_written(instruction);
        if (place->loop != GRAPH_NO_NODE)
            clobbered[place->loop] |= written[block];
        if (place->outer != GRAPH_NO_NODE)
            clobbered[place->outer] |= clobbered[block];
        if (place->is_side_entry)
            clobbered[block] = ALL_CLASSES;
    }
    VECTOR_EACH (block, order) {
        VECTOR_EACH (from, &shape->graph.predecessors[*block]) {
            if (shape_leads_back(shape, *from, *block))
                continue;
            uint32_t step = *from;
            for (int i = 0; i < CLIMB_LIMIT && step != shape->dominance.parent[*block]; i++) {
                clobbered[*block] |= written[step] | clobbered[step];
                step = shape->dominance.parent[step];
            }
            if (step != shape->dominance.parent[*block])
                clobbered[*block] = ALL_CLASSES;
        }
    }
}

static void clobber(Numbering *numbering, ClassSet classes) {
    numbering->version_count++;
    for (; classes; classes &= classes - 1)
        numbering->memory.versions[__builtin_ctzll(classes)] = numbering->version_count;
}

// Versions are shared by the classes that one write changes, so the class is a part of the key.
static Expression loaded_by(const Numbering *numbering, const LirInstruction *access) {
    unsigned class = class_of(access->region);
    return (Expression){LIR_LOAD,
                        access->access,
                        {access->operands.items[0], class},
                        .version = numbering->memory.versions[class],
                        .integer = access->integer};
}

// Values

static bool in_scope(const Numbering *numbering, const Scoped *scoped) {
    return dominates(&numbering->shape.dominance, scoped->block, numbering->block);
}

static LirValue best_known(const Numbering *numbering, LirValue value) {
    if (is_leaf_opcode(expression_of(&numbering->folder, value).opcode))
        return value;
    const Scoped *fact = &numbering->facts[value];
    return fact->block != 0 && in_scope(numbering, fact) ? fact->value : value;
}

static LirValue find_available(const Numbering *numbering, Expression expression) {
    const Scoped *found = table_get(&numbering->available, TABLE_KEY(expression));
    return found && in_scope(numbering, found) ? best_known(numbering, found->value) : NO_VALUE;
}

static void make_available(Numbering *numbering, Expression expression, LirValue value) {
    Arena *scratch = numbering->editor->scratch;
    table_set(scratch, &numbering->available, TABLE_KEY(expression),
              arena_copy(scratch, &(Scoped){value, numbering->block}, 1, sizeof(Scoped)));
}

static void learn_value(Numbering *numbering, LirValue value, LirValue constant) {
    if (!is_leaf_opcode(expression_of(&numbering->folder, value).opcode))
        numbering->facts[value] = (Scoped){constant, numbering->block};
}

static void learn_from_branch(Numbering *numbering) {
    const Indices *entries = &numbering->shape.graph.predecessors[numbering->block];
    if (entries->count != 1)
        return;
    Folder *folder = &numbering->folder;
    const LirInstruction *branch =
        terminator_of(numbering->editor->function->blocks.items[entries->items[0]]);
    if (branch->opcode != LIR_BRANCH)
        return;
    bool holds = branch->edges.items[0].target->index == numbering->block;
    Expression test = expression_of(folder, branch->operands.items[0]);
    learn_value(numbering, branch->operands.items[0], fold_constant(folder, LIR_BOOL, holds));
    if (test.opcode == (holds ? LIR_EQ : LIR_NE) && is_constant(folder, test.operands[1]) &&
        value_type(numbering->editor, test.operands[1]) != LIR_F64)
        learn_value(numbering, test.operands[0], test.operands[1]);
    if (invert_comparison(folder, &test))
        make_available(numbering, test, fold_constant(folder, LIR_BOOL, !holds));
}

// These give the value that replaces the instruction, or NO_VALUE if it stays.

static LirValue number_operation(Numbering *numbering, LirInstruction *instruction) {
    Expression expression = {.opcode = instruction->opcode,
                             .type = value_type(numbering->editor, instruction->result)};
    if (is_leaf_opcode(instruction->opcode)) {
        expression.integer = instruction->integer;
        expression.symbol = instruction->symbol;
        return fold_leaf(&numbering->folder, expression);
    }
    for (size_t i = 0; i < instruction->operands.count; i++)
        expression.operands[i] = instruction->operands.items[i];
    LirValue same = fold_operation(&numbering->folder, &expression);
    if (same == NO_VALUE)
        same = find_available(numbering, expression);
    if (same != NO_VALUE)
        return same;
    instruction->opcode = expression.opcode;
    for (size_t i = 0; i < instruction->operands.count; i++)
        instruction->operands.items[i] = expression.operands[i];
    numbering->folder.expressions.items[instruction->result] = expression;
    make_available(numbering, expression, instruction->result);
    return NO_VALUE;
}

static LirValue number_load(Numbering *numbering, LirInstruction *load) {
    fold_address(&numbering->folder, load);
    LirValue same = fold_load(&numbering->folder, load);
    if (same == NO_VALUE)
        same = find_available(numbering, loaded_by(numbering, load));
    if (same == NO_VALUE)
        make_available(numbering, loaded_by(numbering, load), load->result);
    return same;
}

static void number_store(Numbering *numbering, LirInstruction *store) {
    fold_address(&numbering->folder, store);
    clobber(numbering, classes_written(store));
    if (store->access == lir_value_type(store->access))
        make_available(numbering, loaded_by(numbering, store), store->operands.items[1]);
}

static void number_branch(Numbering *numbering, LirInstruction *branch) {
    const Folder *folder = &numbering->folder;
    LirValue *condition = &branch->operands.items[0];
    // Folding has left no `xor` with 0, so one with a constant is a negation.
    Expression negation = expression_of(folder, *condition);
    if (negation.opcode == LIR_XOR && is_constant(folder, negation.operands[1])) {
        LirEdge first = branch->edges.items[0];
        branch->edges.items[0] = branch->edges.items[1];
        branch->edges.items[1] = first;
        *condition = best_known(numbering, negation.operands[0]);
        if (branch->likelihood != LIR_EITHER)
            branch->likelihood = branch->likelihood == LIR_LIKELY ? LIR_UNLIKELY : LIR_LIKELY;
    }
    if (is_constant(folder, *condition))
        turn_into_jump(branch, !expression_of(folder, *condition).integer);
}

static LirValue number_instruction(Numbering *numbering, LirInstruction *instruction) {
    map_uses(instruction, numbering->map);
    VECTOR_EACH (operand, &instruction->operands)
        *operand = best_known(numbering, *operand);
    if (is_pure_opcode(instruction->opcode))
        return number_operation(numbering, instruction);
    if (instruction->opcode == LIR_LOAD)
        return number_load(numbering, instruction);
    if (instruction->opcode == LIR_STORE)
        number_store(numbering, instruction);
    else if (instruction->opcode == LIR_BRANCH)
        number_branch(numbering, instruction);
    else
        clobber(numbering, classes_written(instruction));
    return NO_VALUE;
}

static void number_block(Numbering *numbering, LirBlock *block) {
    numbering->block = block->index;
    numbering->memory = numbering->exits[numbering->shape.dominance.parent[block->index]];
    clobber(numbering, numbering->clobbered[block->index]);
    learn_from_branch(numbering);
    size_t kept = 0;
    VECTOR_EACH (instruction, &block->instructions) {
        LirValue same = number_instruction(numbering, instruction);
        if (same == NO_VALUE)
            block->instructions.items[kept++] = *instruction;
        else
            numbering->map[instruction->result] = same;
    }
    block->instructions.count = kept;
    numbering->exits[block->index] = numbering->memory;
}

void number_values(Editor *editor) {
    LirSymbol *function = editor->function;
    Numbering numbering = {
        .editor = editor,
        .folder = folder_new(editor),
        .shape = shape_of(editor->scratch, function),
        .map = identity_map(editor),
        .facts = ARENA_ARRAY(editor->scratch, Scoped, function->values.count),
        .clobbered = ARENA_ARRAY(editor->scratch, ClassSet, function->blocks.count),
        .exits = ARENA_ARRAY(editor->scratch, Memory, function->blocks.count),
    };
    find_clobbers(&numbering);
    VECTOR_EACH (block, &numbering.shape.dominance.preorder)
        number_block(&numbering, function->blocks.items[*block]);
    prepend_instructions(editor, function->blocks.items[0], &numbering.folder.leaves);
}
