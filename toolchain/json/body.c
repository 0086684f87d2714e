#include "json/reader.h"

typedef struct Block {
    const Json *json;
    int64_t id;
    VECTOR(const Json *) instructions; // Up to the terminator.
    const Json *terminator;
    bool is_reached;
    MirBlock *first; // One op may need several blocks of MIR14, so a block has two ends.
    MirBlock *last;
} Block;

typedef VECTOR(Block *) Blocks;

MirInstruction *emit(Reader *reader, MirOpcode opcode, MirRegister result,
                     const MirOperand *operands, size_t count) {
    MirInstruction *instruction =
        mir_append(reader->program, reader->body.block, opcode, reader->body.location);
    instruction->origin = reader->body.origin;
    instruction->result = result;
    for (size_t i = 0; i < count; i++)
        mir_add_operand(reader->program, instruction, operands[i]);
    return instruction;
}

MirBlock *new_block(Reader *reader) {
    MirBlock *block = mir_add_block(reader->program, reader->body.function, NULL);
    block->handler = reader->body.block->handler;
    block->location = reader->body.location;
    return block;
}

void emit_jump(Reader *reader, MirBlock *target) {
    emit(reader, MIR_JUMP, MIR_NO_REGISTER, NULL, 0)->edges[0].target = target;
}

MirEdge *emit_branch(Reader *reader, MirOperand condition, MirBlock *yes, MirBlock *no) {
    MirEdge *edges = EMIT(reader, MIR_BRANCH, MIR_NO_REGISTER, condition)->edges;
    edges[0].target = yes;
    edges[1].target = no;
    return edges;
}

static const char *op_of(Reader *reader, const Json *instruction) {
    return read_name(reader, REQUIRED(reader, instruction, "op"));
}

static Block *block_numbered(Reader *reader, const Json *id) {
    int64_t number = read_number(reader, id);
    return table_get(&reader->body.blocks, TABLE_KEY(number));
}

static Block *target_block(Reader *reader, const Json *id) {
    Block *block = block_numbered(reader, id);
    if (!block)
        fail_at(reader->session, id->location, "there is no block %lld in '%s'",
                (long long)read_number(reader, id), reader->body.function->name);
    return block;
}

static Block *list_block(Reader *reader, const Json *json) {
    Block *block = ARENA_NEW(reader->arena, Block);
    block->json = json;
    bool is_keyed = json->key.bytes && !OPTIONAL(reader, json, "id");
    block->id = is_keyed ? read_number_key(reader, json)
                         : read_number(reader, REQUIRED(reader, json, "id"));
    if (table_get(&reader->body.blocks, TABLE_KEY(block->id)))
        fail_at(reader->session, json->location, "block %lld is given twice", (long long)block->id);
    table_set(reader->arena, &reader->body.blocks, TABLE_KEY(block->id), block);

    const char *key = OPTIONAL(reader, json, "instructions") ? "instructions" : "inst";
    const Json *list = json_list(reader->session, json, key);
    for (size_t i = 0; i < list->count && !block->terminator; i++) {
        if (IS_ONE_OF(op_of(reader, &list->items[i]), "jump", "branch", "ret"))
            block->terminator = &list->items[i];
        else
            VECTOR_PUSH(reader->arena, &block->instructions, &list->items[i]);
    }
    if (!block->terminator)
        block->terminator = OPTIONAL(reader, json, "terminator");
    return block;
}

// The entry comes first.
static Blocks list_blocks(Reader *reader, const Json *declaration) {
    const Json *list = REQUIRED(reader, declaration, "blocks");
    if (list->kind != JSON_OBJECT)
        json_expect(reader->session, list, JSON_ARRAY);
    if (list->count == 0)
        fail_at(reader->session, list->location, "a function needs a block");
    Blocks blocks = {0};
    for (size_t i = 0; i < list->count; i++)
        VECTOR_PUSH(reader->arena, &blocks, list_block(reader, &list->items[i]));
    const Json *entry_id = OPTIONAL(reader, declaration, "entry_block");
    Block *entry = entry_id ? target_block(reader, entry_id) : blocks.items[0];
    VECTOR_EACH (block, &blocks)
        if (*block == entry)
            *block = blocks.items[0];
    blocks.items[0] = entry;
    return blocks;
}

// Gives how many there are.
static size_t find_successors(Reader *reader, const Block *block, Block *successors[2]) {
    if (!block->terminator)
        fail_at(reader->session, block->json->location,
                "block %lld does not end in a jump, a branch or a ret", (long long)block->id);
    const char *op = op_of(reader, block->terminator);
    if (string_equal(op, "ret"))
        return 0;
    if (string_equal(op, "jump")) {
        successors[0] = target_block(reader, REQUIRED(reader, block->terminator, "target"));
        return 1;
    }
    if (!string_equal(op, "branch"))
        fail_at(reader->session, block->terminator->location, "'%s' is not a terminator", op);
    successors[0] = target_block(reader, REQUIRED(reader, block->terminator, "then"));
    successors[1] = target_block(reader, REQUIRED(reader, block->terminator, "else"));
    return 2;
}

static Blocks keep_reachable(Reader *reader, Blocks blocks) {
    Blocks pending = {0};
    for (size_t i = 0; i < (reader->is_literal ? blocks.count : 1); i++)
        VECTOR_PUSH(reader->arena, &pending, blocks.items[i]);
    while (pending.count > 0) {
        Block *block = VECTOR_POP(&pending);
        if (block->is_reached)
            continue;
        block->is_reached = true;
        Block *successors[2];
        for (size_t i = find_successors(reader, block, successors); i-- > 0;)
            VECTOR_PUSH(reader->arena, &pending, successors[i]);
        const Json *handler = OPTIONAL(reader, block->json, "catch");
        if (handler)
            VECTOR_PUSH(reader->arena, &pending, target_block(reader, handler));
    }
    Blocks reached = {0};
    VECTOR_EACH (block, &blocks)
        if ((*block)->is_reached)
            VECTOR_PUSH(reader->arena, &reached, *block);
    return reached;
}

static MirRegister count_assignment(Reader *reader, const Json *number, const Json *definition) {
    Slot *slot = slot_numbered(reader, read_number(reader, number));
    slot->assignment_count++;
    slot->definition = definition;
    return slot->reg;
}

static void declare_block(Reader *reader, Block *block) {
    const char *label = string_format(reader->arena, "b%lld", (long long)block->id);
    block->first = mir_add_block(reader->program, reader->body.function, label);
    block->first->location = block->json->location;
    const Json *parameters = json_list(reader->session, block->json, "params");
    for (size_t i = 0; i < parameters->count; i++)
        VECTOR_PUSH(reader->arena, &block->first->parameters,
                    count_assignment(reader, &parameters->items[i], NULL));
    VECTOR_EACH (instruction, &block->instructions) {
        const Json *result = OPTIONAL(reader, *instruction, "dst");
        if (result)
            count_assignment(reader, result, *instruction);
    }
}

static void read_register_tables(Reader *reader, const Json *declaration) {
    const Json *metadata = OPTIONAL(reader, declaration, "metadata");
    const Json *hints = metadata ? OPTIONAL(reader, metadata, "value_types") : NULL;
    for (size_t i = 0; hints && i < json_expect(reader->session, hints, JSON_OBJECT)->count; i++) {
        int64_t number = read_number_key(reader, &hints->items[i]);
        Slot *slot = table_get(&reader->body.slots, TABLE_KEY(number));
        if (slot)
            slot->hint = &hints->items[i];
    }
    const Json *names = OPTIONAL(reader, declaration, "variables");
    for (size_t i = 0; names && i < json_expect(reader->session, names, JSON_OBJECT)->count; i++) {
        MirRegister reg = slot_numbered(reader, read_number_key(reader, &names->items[i]))->reg;
        reader->body.function->registers.items[reg].variable = read_name(reader, &names->items[i]);
    }
}

static void start_instruction(Reader *reader, const Json *instruction) {
    reader->body.location = instruction->location;
    reader->body.origin = read_loc(reader, instruction);
}

static void read_terminator(Reader *reader, const Block *block) {
    static const char *const argument_keys[][2] = {{"args"}, {"then_args", "else_args"}};
    const Json *json = block->terminator;
    start_instruction(reader, json);
    Block *successors[2];
    size_t count = find_successors(reader, block, successors);
    if (count == 0) {
        const Json *value = OPTIONAL(reader, json, "value");
        EMIT(reader, MIR_RET, MIR_NO_REGISTER, value ? read_operand(reader, value) : mir_null());
        return;
    }
    MirInstruction *terminator =
        count == 1 ? emit(reader, MIR_JUMP, MIR_NO_REGISTER, NULL, 0)
                   : EMIT(reader, MIR_BRANCH, MIR_NO_REGISTER, operand_at(reader, json, "cond"));
    for (size_t i = 0; i < count; i++) {
        MirEdge *edge = &terminator->edges[i];
        edge->target = successors[i]->first;
        const Json *arguments = json_list(reader->session, json, argument_keys[count - 1][i]);
        for (size_t k = 0; k < arguments->count; k++)
            VECTOR_PUSH(reader->arena, &edge->arguments,
                        read_operand(reader, &arguments->items[k]));
    }
}

static bool is_phi(Reader *reader, const Json *instruction) {
    return string_equal(op_of(reader, instruction), "phi");
}

// Phis go first, wherever they stand. They get their inputs once every block has its last end.
static void read_block(Reader *reader, Block *block) {
    const Json *handler = OPTIONAL(reader, block->json, "catch");
    block->first->handler = handler ? target_block(reader, handler)->first : NULL;
    reader->body.block = block->first;
    VECTOR_EACH (instruction, &block->instructions) {
        if (!is_phi(reader, *instruction))
            continue;
        start_instruction(reader, *instruction);
        emit(reader, MIR_PHI, result_of(reader, *instruction), NULL, 0);
    }
    VECTOR_EACH (instruction, &block->instructions) {
        start_instruction(reader, *instruction);
        if (!is_phi(reader, *instruction))
            read_instruction(reader, op_of(reader, *instruction), *instruction);
    }
    read_terminator(reader, block);
    block->last = reader->body.block;
}

static bool has_edge(const Block *from, const Block *to) {
    const MirInstruction *terminator = &VECTOR_LAST(&from->last->instructions);
    for (size_t i = 0; i < mir_edge_count(terminator); i++)
        if (terminator->edges[i].target == to->first)
            return true;
    return false;
}

static void read_phi_inputs(Reader *reader, const Block *block, const Json *json,
                            MirInstruction *phi) {
    const Json *inputs =
        json_expect(reader->session, REQUIRED(reader, json, "incoming", "values"), JSON_ARRAY);
    phi->predecessors = ARENA_ARRAY(reader->arena, MirBlock *, inputs->count);
    start_instruction(reader, json);
    for (const Json *input = inputs->items; input != inputs->items + inputs->count; input++) {
        bool is_pair = input->kind != JSON_OBJECT;
        if (is_pair && (input->kind != JSON_ARRAY || input->count != 2))
            fail_at(reader->session, input->location, "expected a pair [register, block]");
        const Json *value = is_pair ? &input->items[0] : REQUIRED(reader, input, "value");
        const Json *id = is_pair ? &input->items[1] : REQUIRED(reader, input, "block", "pred");
        const Block *from = block_numbered(reader, id);
        if (!from || !from->is_reached || !has_edge(from, block))
            continue;
        MirOperand operand = read_operand(reader, value);
        size_t count = phi->operands.count;
        // A branch whose two edges meet may be listed for each.
        if (count > 0 && phi->predecessors[count - 1] == from->last && value->kind == JSON_NUMBER &&
            VECTOR_LAST(&phi->operands).kind == MIR_OPERAND_REGISTER &&
            VECTOR_LAST(&phi->operands).reg == operand.reg)
            continue;
        phi->predecessors[count] = from->last;
        mir_add_operand(reader->program, phi, operand);
    }
}

void read_body(Reader *reader, const Json *declaration) {
    Blocks blocks = keep_reachable(reader, list_blocks(reader, declaration));
    VECTOR_EACH (block, &blocks)
        declare_block(reader, *block);
    read_register_tables(reader, declaration);
    VECTOR_EACH (block, &blocks)
        read_block(reader, *block);
    VECTOR_EACH (block, &blocks) {
        MirInstruction *phi = (*block)->first->instructions.items;
        VECTOR_EACH (instruction, &(*block)->instructions)
            if (is_phi(reader, *instruction))
                read_phi_inputs(reader, *block, *instruction, phi++);
    }
    if (!reader->is_literal)
        repair_stale_reads(reader);
}
