#include "tmd/select/selector.h"

static const Tree *in_bank(Reducer *reducer, const Tree *tree, Bank bank) {
    if (tree->bank == bank)
        return tree;
    return operation_tree(reducer, bank == BANK_F64 ? TMD_BITS_F64 : TMD_BITS_I64, tree, NULL);
}

// The moves that put arguments or results where the convention wants them.
static Moves pass(Selector *selector, Passages passages, const LirTypes *types,
                  const LirValue *values) {
    Reducer *reducer = &selector->reducer;
    Moves moves = {0};
    for (size_t i = 0; i < types->count; i++) {
        LirType type = types->items[i];
        Passage passage = next_passage(&passages, type);
        const Tree *tree = selector_take(selector, values[i]);
        if (type >= LIR_I8)
            tree = operation_tree(reducer, TMD_PASS_I8 + (type - LIR_I8), tree, NULL);
        Place from = reduce_to_place(reducer, in_bank(reducer, tree, passage.bank));
        VECTOR_PUSH(selector->arena, &moves, {passage.place, from, passage.bank});
    }
    return moves;
}

// The LIR value of what arrived in `raw` as a `type`.
static const Tree *widen(Reducer *reducer, uint32_t raw, LirType type, bool is_result) {
    const Tree *tree = in_bank(reducer, value_tree(reducer, raw), bank_of(type));
    if (type == LIR_F32 && is_result)
        return operation_tree(reducer, TMD_RESULT_F32, tree, NULL);
    if (type >= LIR_I8)
        return operation_tree(reducer, TMD_RECEIVE_I8 + (type - LIR_I8), tree, NULL);
    return tree;
}

// Appends `code`, with moves that fetch arguments or results, and then widens those.
static void receive(Selector *selector, Code code, Passages passages, const LirTypes *types,
                    const LirValue *values, bool from_c) {
    Reducer *reducer = &selector->reducer;
    Moves *moves = passages.are_results ? &code.result_moves : &code.moves;
    const Tree **widened = ARENA_ARRAY(selector->arena, const Tree *, types->count);
    for (size_t i = 0; i < types->count; i++) {
        // C leaves all but the lowest byte of a bool unspecified.
        LirType type = from_c && types->items[i] == LIR_BOOL ? LIR_U8 : types->items[i];
        Passage passage = next_passage(&passages, type);
        uint32_t raw = values[i];
        if (selector->values[raw].count == 0)
            continue;
        if (type >= LIR_I8 || passage.bank != bank_of(type)) {
            raw = reducer_new_value(reducer, passage.bank);
            widened[i] = widen(reducer, raw, type, passages.are_results);
        }
        VECTOR_PUSH(selector->arena, moves, {{PLACE_VALUE, raw}, passage.place, passage.bank});
    }
    append_moves(reducer, code);
    for (size_t i = 0; i < types->count; i++)
        if (widened[i])
            reduce_into(reducer, widened[i], values[i]);
}

void select_parameters(Selector *selector, const LirBlock *entry) {
    const LirSymbol *source = selector->source;
    Passages passages = {selector->function->machine, .in_callee = true};
    receive(selector, (Code){.kind = CODE_MOVES}, passages, &source->signature.parameters,
            entry->parameters.items, selector->is_c_function[source->index]);
}

void select_call(Selector *selector, const LirInstruction *call) {
    const Machine *machine = selector->function->machine;
    const LirSignature *signature = lir_call_signature(call);
    Code code = {.kind = CODE_CALL,
                 .callee = call->symbol,
                 .site = call->site,
                 .is_variadic = signature->fixed_count > 0};
    if (code.is_variadic && machine->steps[STEP_CALL_VARIADIC].count == 0)
        fail_at(selector->function->session, machine->location,
                "step 'call.variadic' is missing, and the program calls '%s'", call->symbol->name);
    Passages arguments = {.machine = machine, .fixed_count = signature->fixed_count};
    code.moves = pass(selector, arguments, &signature->parameters,
                      call->symbol ? call->operands.items : call->operands.items + 1);
    if (!call->symbol) {
        Place to = {PLACE_REGISTER, machine->convention.indirect.items[0]};
        Place from =
            reduce_to_place(&selector->reducer, selector_take(selector, call->operands.items[0]));
        VECTOR_PUSH(selector->arena, &code.moves, {to, from, BANK_I64});
    }
    selector_flush(selector, &selector->deferred);

    LirValue results[LIR_RESULT_LIMIT] = {0};
    for (uint32_t i = 0; i < call->result_count; i++)
        results[i] = call->result + i;
    receive(selector, code, (Passages){.machine = machine, .are_results = true},
            &signature->results, results,
            !call->symbol || selector->is_c_function[call->symbol->index]);
}

void select_return(Selector *selector, const LirInstruction *instruction) {
    Passages passages = {selector->function->machine, .are_results = true, .in_callee = true};
    Moves moves =
        pass(selector, passages, &selector->source->signature.results, instruction->operands.items);
    append_moves(&selector->reducer, (Code){.kind = CODE_MOVES, .moves = moves});
    selector->reducer.block->exit = EXIT_RETURN;
    selector->reducer.block->location = instruction->location;
}
