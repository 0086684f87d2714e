#include "lir/split.h"

#include "lir/build.h"
#include "lir/pieces.h"
#include "lir/repeats.h"

// A destination is a piece's number and, in the low half, that of one of its entrances.
enum {
    ENTRANCE_BITS = 32,
    DESTINATION_RETURN = -1,
    WORD = 8,
};

typedef struct ValueHome {
    const LirBlock *block;
    const LirInstruction *definition; // NULL for a parameter.
    LirValue renamed;
    bool is_kept; // In the frame, at `offset`.
    int64_t offset;
} ValueHome;

typedef struct SlotHome {
    size_t address_count;
    bool is_kept;
    int64_t offset;
} SlotHome;

typedef struct Piece {
    LirBuilder builder;
    LirTerm frame;
    VECTOR(LirEdge) entrances; // The cases of its first switch.
    Table exits;               // By the block that each leaves for.
} Piece;

typedef struct Splitter {
    LirModule *module;
    Arena *scratch;
    LirRegion region; // The frame's.
    LirSymbol original;
    bool is_repeated;
    Pieces division;
    Piece *pieces;
    // Of the edges within pieces, from a root that leads to each entrance. Block n is node n + 1.
    Dominance dominance;
    LirBlock **copies; // These three are indexed as in the original.
    ValueHome *values;
    SlotHome *slots;
    int64_t *destinations; // By block, for an entrance; else DESTINATION_RETURN.
    // The frame starts with room for the arguments of one edge, or for the function's results.
    int64_t frame_size;
} Splitter;

static uint32_t piece_number(const Splitter *splitter, const LirBlock *block) {
    return splitter->division.of[block->index];
}

static LirType type_of(const Splitter *splitter, LirValue value) {
    return splitter->original.values.items[value].type;
}

// Finding what the frame must keep

static void study_flow(Splitter *splitter) {
    Graph graph = graph_new(splitter->scratch, splitter->original.blocks.count + 1);
    graph_add_edge(&graph, 0, 1);
    VECTOR_EACH (block, &splitter->original.blocks) {
        if (piece_number(splitter, *block) == NO_PIECE)
            continue;
        VECTOR_EACH (edge, &VECTOR_LAST(&(*block)->instructions).edges) {
            bool stays = piece_number(splitter, edge->target) == piece_number(splitter, *block);
            graph_add_edge(&graph, stays ? (*block)->index + 1 : 0, edge->target->index + 1);
        }
    }
    splitter->dominance = graph_dominance(&graph);
}

// Whether the value was made during the same run of a piece as this use of it.
static bool is_at_hand(const Splitter *splitter, LirValue value, const LirBlock *user) {
    return dominates(&splitter->dominance, splitter->values[value].block->index + 1,
                     user->index + 1);
}

static bool is_constant(const LirInstruction *definition) {
    return definition && (definition->opcode == LIR_CONST || definition->opcode == LIR_ADDRESS);
}

static void note_definitions(Splitter *splitter, const LirBlock *block) {
    VECTOR_EACH (parameter, &block->parameters)
        splitter->values[*parameter].block = block;
    if (WORD * (int64_t)block->parameters.count > splitter->frame_size)
        splitter->frame_size = WORD * (int64_t)block->parameters.count;
    VECTOR_EACH (instruction, &block->instructions) {
        for (uint32_t i = 0; i < instruction->result_count; i++)
            splitter->values[instruction->result + i] =
                (ValueHome){block, .definition = instruction};
        if (instruction->opcode == LIR_SLOT &&
            ++splitter->slots[instruction->integer].address_count > 1)
            splitter->slots[instruction->integer].is_kept = true;
    }
}

// A slot stays in its piece, where the back end can dissolve it, unless its address may outlive the
// piece's run. `is_consumed` says that this use makes no copy of the value.
static void note_use(Splitter *splitter, const LirBlock *user, LirValue value, bool is_consumed) {
    ValueHome *home = &splitter->values[value];
    bool is_near = is_at_hand(splitter, value, user);
    home->is_kept |= !is_near && !is_constant(home->definition);
    if (home->definition && home->definition->opcode == LIR_SLOT && !(is_near && is_consumed))
        splitter->slots[home->definition->integer].is_kept = true;
}

static void note_uses(Splitter *splitter, const LirBlock *block) {
    VECTOR_EACH (instruction, &block->instructions) {
        LirOpcode opcode = instruction->opcode;
        for (size_t i = 0; i < instruction->operands.count; i++)
            note_use(splitter, block, instruction->operands.items[i],
                     opcode == LIR_CALL || opcode == LIR_LOAD || (opcode == LIR_STORE && i == 0));
        VECTOR_EACH (edge, &instruction->edges)
            VECTOR_EACH (argument, &edge->arguments)
                note_use(splitter, block, *argument, false);
    }
}

static int64_t reserve(Splitter *splitter, uint64_t size) {
    int64_t offset = splitter->frame_size;
    splitter->frame_size += (int64_t)((size + WORD - 1) / WORD * WORD);
    return offset;
}

static void lay_out_frame(Splitter *splitter) {
    const LirSymbol *original = &splitter->original;
    VECTOR_EACH (block, &original->blocks)
        if (piece_number(splitter, *block) != NO_PIECE)
            note_definitions(splitter, *block);
    VECTOR_EACH (block, &original->blocks)
        if (piece_number(splitter, *block) != NO_PIECE)
            note_uses(splitter, *block);
    for (size_t i = 0; i < original->values.count; i++)
        if (splitter->values[i].is_kept)
            splitter->values[i].offset = reserve(splitter, WORD);
    for (size_t i = 0; i < original->slots.count; i++)
        if (splitter->slots[i].is_kept)
            splitter->slots[i].offset = reserve(splitter, original->slots.items[i].size);
}

// Writing the pieces

static void save(const Splitter *splitter, Piece *piece, int64_t offset, LirTerm value) {
    if (value.type == LIR_BOOL)
        value = lir_unary(&piece->builder, LIR_CONVERT, LIR_I64, value);
    lir_store(&piece->builder, (LirPlace){piece->frame, offset, value.type, splitter->region},
              value);
}

static LirTerm restore(const Splitter *splitter, Piece *piece, int64_t offset, LirType type) {
    LirPlace place = {piece->frame, offset, type == LIR_BOOL ? LIR_I64 : type, splitter->region};
    LirTerm value = lir_load(&piece->builder, place);
    return type == LIR_BOOL ? lir_binary(&piece->builder, LIR_NE, value, lir_int(0)) : value;
}

static LirTerm renamed(const Splitter *splitter, LirValue value) {
    return (LirTerm){type_of(splitter, value), .value = splitter->values[value].renamed};
}

static LirTerm fetch(const Splitter *splitter, Piece *piece, const LirBlock *user, LirValue value) {
    const ValueHome *home = &splitter->values[value];
    if (is_at_hand(splitter, value, user))
        return renamed(splitter, value);
    if (!is_constant(home->definition))
        return restore(splitter, piece, home->offset, type_of(splitter, value));
    return home->definition->opcode == LIR_ADDRESS
               ? lir_address(home->definition->symbol)
               : lir_constant(type_of(splitter, value), home->definition->integer);
}

static void fetch_all(const Splitter *splitter, Piece *piece, const LirBlock *user,
                      LirValues *values) {
    VECTOR_EACH (value, values)
        *value = lir_value_of(&piece->builder, fetch(splitter, piece, user, *value));
}

static void keep_if_needed(const Splitter *splitter, Piece *piece, LirValue value) {
    if (splitter->values[value].is_kept)
        save(splitter, piece, splitter->values[value].offset, renamed(splitter, value));
}

// Gives the block's piece an entrance that leads to it, if it has none yet.
static int64_t destination_of(Splitter *splitter, const LirBlock *block) {
    int64_t *destination = &splitter->destinations[block->index];
    if (*destination != DESTINATION_RETURN)
        return *destination;
    Piece *piece = &splitter->pieces[piece_number(splitter, block)];
    LirEdge entrance = {lir_new_block(&piece->builder), .match = (int64_t)piece->entrances.count};
    VECTOR_PUSH(splitter->scratch, &piece->entrances, entrance);
    piece->builder.block = entrance.target;
    LirTerms arguments = {0};
    VECTOR_EACH (parameter, &block->parameters)
        VECTOR_PUSH(splitter->scratch, &arguments,
                    restore(splitter, piece, WORD * (int64_t)arguments.count,
                            type_of(splitter, *parameter)));
    lir_jump(&piece->builder, splitter->copies[block->index], arguments);
    *destination = (int64_t)piece_number(splitter, block) << ENTRANCE_BITS | entrance.match;
    return *destination;
}

static void leave_for(Piece *piece, int64_t destination) {
    lir_return(&piece->builder, (LirTerms){(LirTerm[]){lir_int(destination)}, 1, 1});
}

// A block of this piece that takes the place of another's, and has its parameters.
static LirBlock *exit_to(Splitter *splitter, Piece *piece, const LirBlock *target) {
    LirBlock *exit = table_get(&piece->exits, TABLE_KEY(target->index));
    if (exit)
        return exit;
    LirBuilder *builder = &piece->builder;
    LirBlock *current = builder->block;
    exit = lir_new_block(builder);
    table_set(splitter->scratch, &piece->exits, TABLE_KEY(target->index), exit);
    builder->block = exit;
    for (size_t i = 0; i < target->parameters.count; i++) {
        lir_add_parameter(builder, exit, type_of(splitter, target->parameters.items[i]));
        save(splitter, piece, WORD * (int64_t)i, lir_parameter(builder, exit, i));
    }
    leave_for(piece, destination_of(splitter, target));
    builder->block = current;
    return exit;
}

static void redirect(Splitter *splitter, Piece *piece, const LirBlock *from, LirEdge *edge) {
    bool stays = piece_number(splitter, edge->target) == piece_number(splitter, from);
    fetch_all(splitter, piece, from, &edge->arguments);
    edge->target =
        stays ? splitter->copies[edge->target->index] : exit_to(splitter, piece, edge->target);
}

static LirTerm slot_address(const Splitter *splitter, Piece *piece, int64_t slot) {
    LirBuilder *builder = &piece->builder;
    if (splitter->slots[slot].is_kept)
        return lir_binary(builder, LIR_OFFSET, piece->frame, lir_int(splitter->slots[slot].offset));
    return lir_slot(builder, lir_add_slot(builder, splitter->original.slots.items[slot]));
}

static void rename_value(Splitter *splitter, Piece *piece, LirValue value) {
    LirSymbol *function = piece->builder.function;
    splitter->values[value].renamed = (LirValue)function->values.count;
    VECTOR_PUSH(splitter->module->arena, &function->values, splitter->original.values.items[value]);
}

// The copy takes over the original's lists of operands and edges.
static void move_instruction(Splitter *splitter, Piece *piece, const LirBlock *block,
                             LirInstruction instruction) {
    LirValue result = instruction.result;
    piece->builder.location = instruction.location;
    if (instruction.opcode == LIR_RETURN) {
        for (size_t i = 0; i < instruction.operands.count; i++)
            save(splitter, piece, WORD * (int64_t)i,
                 fetch(splitter, piece, block, instruction.operands.items[i]));
        leave_for(piece, DESTINATION_RETURN);
    } else if (instruction.opcode == LIR_SLOT) {
        splitter->values[result].renamed = slot_address(splitter, piece, instruction.integer).value;
    } else {
        fetch_all(splitter, piece, block, &instruction.operands);
        VECTOR_EACH (edge, &instruction.edges)
            redirect(splitter, piece, block, edge);
        instruction.result = (LirValue)piece->builder.function->values.count;
        for (uint32_t i = 0; i < instruction.result_count; i++)
            rename_value(splitter, piece, result + i);
        VECTOR_PUSH(splitter->module->arena, &piece->builder.block->instructions, instruction);
    }
    for (uint32_t i = 0; i < instruction.result_count; i++)
        keep_if_needed(splitter, piece, result + i);
}

static void move_block(Splitter *splitter, const LirBlock *block) {
    Piece *piece = &splitter->pieces[piece_number(splitter, block)];
    LirBlock *copy = splitter->copies[block->index];
    piece->builder.block = copy;
    VECTOR_EACH (parameter, &block->parameters) {
        rename_value(splitter, piece, *parameter);
        VECTOR_PUSH(splitter->module->arena, &copy->parameters,
                    splitter->values[*parameter].renamed);
        keep_if_needed(splitter, piece, *parameter);
    }
    VECTOR_EACH (instruction, &block->instructions)
        move_instruction(splitter, piece, block, *instruction);
}

// A piece takes the frame and the number of an entrance, and gives a destination.
static Piece begin_piece(const Splitter *splitter, uint32_t number) {
    LirModule *module = splitter->module;
    const char *name = string_format(module->arena, "%s#piece%u", splitter->original.name, number);
    LirSymbol *function = lir_add_symbol(module, LIR_FUNCTION, LIR_INTERNAL, name);
    bool repeats = splitter->is_repeated || splitter->division.repeats[number];
    function->attributes = LIR_NO_INLINE | (repeats ? 0 : LIR_ONCE);
    function->source_name = splitter->original.source_name;
    function->location = splitter->original.location;
    VECTOR_PUSH(module->arena, &function->signature.parameters, LIR_PTR);
    VECTOR_PUSH(module->arena, &function->signature.parameters, LIR_I64);
    VECTOR_PUSH(module->arena, &function->signature.results, LIR_I64);
    Piece piece = {.builder = lir_begin(module, function)};
    piece.frame = lir_parameter(&piece.builder, piece.builder.block, 0);
    return piece;
}

static void write_pieces(Splitter *splitter) {
    const LirSymbol *original = &splitter->original;
    for (uint32_t i = 0; i < splitter->division.count; i++)
        splitter->pieces[i] = begin_piece(splitter, i);
    VECTOR_EACH (block, &original->blocks) {
        splitter->destinations[(*block)->index] = DESTINATION_RETURN;
        if (piece_number(splitter, *block) == NO_PIECE)
            continue;
        LirBlock *copy = lir_new_block(&splitter->pieces[piece_number(splitter, *block)].builder);
        copy->label = (*block)->label;
        splitter->copies[(*block)->index] = copy;
    }
    destination_of(splitter, original->blocks.items[0]);
    for (size_t i = 1; i < splitter->dominance.order.count; i++)
        move_block(splitter, original->blocks.items[splitter->dominance.order.items[i] - 1]);
    for (Piece *piece = splitter->pieces; piece < splitter->pieces + splitter->division.count;
         piece++) {
        LirBuilder *builder = &piece->builder;
        builder->block = builder->function->blocks.items[0];
        builder->location = original->location;
        lir_switch(builder, lir_parameter(builder, builder->block, 1), piece->entrances.items,
                   piece->entrances.count);
    }
}

// Writing the function that runs the pieces

static void write_return(const Splitter *splitter, Piece *driver) {
    LirTerms results = {0};
    VECTOR_EACH (type, &splitter->original.signature.results)
        VECTOR_PUSH(
            splitter->scratch, &results,
            restore(splitter, driver, WORD * (int64_t)results.count, lir_value_type(*type)));
    lir_return(&driver->builder, results);
}

static void write_turn(const Splitter *splitter, Piece *driver, LirBlock *turn) {
    LirBuilder *builder = &driver->builder;
    LirEdge *edges = ARENA_ARRAY(splitter->scratch, LirEdge, splitter->division.count + 1);
    for (uint32_t i = 0; i <= splitter->division.count; i++)
        edges[i] = (LirEdge){lir_new_block(builder), .match = (int64_t)i - 1};
    builder->block = turn;
    LirTerm destination = lir_parameter(builder, turn, 0);
    LirTerm arguments[] = {driver->frame,
                           lir_binary(builder, LIR_AND, destination, lir_int(UINT32_MAX))};
    lir_switch(builder, lir_binary(builder, LIR_SAR, destination, lir_int(ENTRANCE_BITS)), edges,
               splitter->division.count + 1);
    for (uint32_t i = 0; i < splitter->division.count; i++) {
        LirSymbol *piece = splitter->pieces[i].builder.function;
        builder->block = edges[i + 1].target;
        lir_jump(
            builder, turn,
            lir_call(builder, lir_address(piece), &piece->signature, (LirTerms){arguments, 2, 2}));
    }
    builder->block = edges[0].target;
    write_return(splitter, driver);
}

static void write_driver(const Splitter *splitter, LirSymbol *function) {
    const LirSymbol empty = {0};
    function->values = empty.values;
    function->slots = empty.slots;
    function->blocks = empty.blocks;
    Piece driver = {.builder = lir_begin(splitter->module, function)};
    LirBuilder *builder = &driver.builder;
    driver.frame =
        lir_slot(builder, lir_add_slot(builder, (LirSlot){.size = (uint64_t)splitter->frame_size}));
    for (size_t i = 0; i < function->signature.parameters.count; i++)
        save(splitter, &driver, WORD * (int64_t)i, lir_parameter(builder, builder->block, i));
    LirBlock *turn = lir_new_block(builder);
    lir_add_parameter(builder, turn, LIR_I64);
    lir_jump(builder, turn, (LirTerms){(LirTerm[]){lir_int(splitter->destinations[0])}, 1, 1});
    write_turn(splitter, &driver, turn);
}

static void split_function(LirModule *module, LirSymbol *function, LirRegion region,
                           bool is_repeated) {
    Arena scratch = {0};
    Pieces division = pieces_choose(&scratch, module, function);
    Splitter splitter = {
        .module = module,
        .scratch = &scratch,
        .region = region,
        .original = *function,
        .is_repeated = is_repeated,
        .division = division,
        .pieces = ARENA_ARRAY(&scratch, Piece, division.count),
        .copies = ARENA_ARRAY(&scratch, LirBlock *, function->blocks.count),
        .values = ARENA_ARRAY(&scratch, ValueHome, function->values.count),
        .slots = ARENA_ARRAY(&scratch, SlotHome, function->slots.count),
        .destinations = ARENA_ARRAY(&scratch, int64_t, function->blocks.count),
        .frame_size = WORD * LIR_RESULT_LIMIT,
    };
    study_flow(&splitter);
    lay_out_frame(&splitter);
    write_pieces(&splitter);
    write_driver(&splitter, function);
    arena_free(&scratch);
}

static LirRegion find_unused_region(const LirModule *module) {
    LirRegion highest = LIR_ANY_REGION;
    VECTOR_EACH (symbol, &module->symbols)
        VECTOR_EACH (block, &(*symbol)->blocks)
            VECTOR_EACH (instruction, &(*block)->instructions)
                highest = instruction->region > highest ? instruction->region : highest;
    return highest + 1;
}

void lir_split_large_functions(LirModule *module) {
    Indices large = {0};
    VECTOR_EACH (symbol, &module->symbols)
        if (pieces_are_needed(*symbol))
            VECTOR_PUSH(module->arena, &large, (*symbol)->index);
    if (large.count == 0)
        return;
    LirRegion region = find_unused_region(module);
    const bool *is_repeated = lir_find_repeated(module->arena, module);
    VECTOR_EACH (index, &large)
        split_function(module, module->symbols.items[*index], region, is_repeated[*index]);
}
