#include "lower/loops.h"

#include "lower/arrays.h"
#include "lower/boxes.h"
#include "lower/elements.h"
#include "lower/nodes.h"
#include "lower/strings.h"

// Searching fewer tags than this would cost more than testing each where it is read.
enum {
    FEWEST_SEARCHED = 8
};

typedef struct Test {
    Body *body;
    const CountedLoop *loop;
    LirBlock *refused;
    LirTerm first; // The counter's first value, and the farthest that it can go.
    LirTerm last;
    LirTerm counter; // The value that it is taken to have.
    bool has_read_counter;
} Test;

static void require(Test *test, LirTerm condition) {
    LirBuilder *builder = test->body->builder;
    LirBlock *fails = lir_if(builder, condition, LIR_LIKELY);
    LirBlock *holds = builder->block;
    builder->block = fails;
    lir_jump(builder, test->refused, (LirTerms){0});
    builder->block = holds;
}

static Lowered evaluate(Test *test, const SsaNode *node);

static void remember(Test *test, const SsaNode *node, Lowered value) {
    Body *body = test->body;
    if (node->block && !test->has_read_counter)
        table_set(body->arena, &body->hoisted, TABLE_KEY(node),
                  arena_copy(body->arena, &value, 1, sizeof value));
}

static Lowered evaluate_as(Test *test, const SsaNode *node, const Type *wanted) {
    Body *body = test->body;
    bool had_read_counter = test->has_read_counter;
    test->has_read_counter = false;
    Lowered value = evaluate(test, node);
    const Type *type = type_intersection(body->types, value.type, wanted);
    require(test, value_has_type(body, value, type));
    value = value_as(body, value, type_is_empty(type) ? wanted : type);
    remember(test, node, value);
    test->has_read_counter |= had_read_counter;
    return value;
}

static LirTerm evaluate_int(Test *test, const SsaNode *node) {
    return evaluate_as(test, node, type_of_kinds(test->body->types, KIND_INT)).payload;
}

static Lowered evaluate_receiver(Test *test, const SsaNode *node) {
    const CallTarget *target = fact_of(test->body->clone, node)->targets.items;
    return evaluate_as(test, node->operands.items[0].node, target->receiver);
}

static Lowered length_of(Body *body, Lowered sequence) {
    return sequence.type->kinds == KIND_STRING ? string_length(body, NULL, &sequence)
                                               : array_length(body, NULL, &sequence);
}

static LirTerm is_index_of(Body *body, LirTerm index, Lowered sequence) {
    return emit(body, LIR_BELOW, index, length_of(body, sequence).payload);
}

static Lowered evaluate_read(Test *test, const SsaNode *node) {
    Body *body = test->body;
    Lowered holder = evaluate_receiver(test, node);
    const Fact *fact = fact_of(body->clone, node);
    if (fact->targets.items->kind == TARGET_READ)
        return value_as(body, read_field(body, holder.payload, fact->targets.items->field),
                        fact->type);
    if (node->operands.count == 1)
        return length_of(body, holder);
    LirTerm index = evaluate_int(test, node->operands.items[1].node);
    require(test, is_index_of(body, index, holder));
    return load_element(body, holder, index);
}

// Works a node out ahead of time, and refuses the unchecked copy where the node would fail.
static Lowered evaluate(Test *test, const SsaNode *node) {
    Body *body = test->body;
    const Lowered *known = table_get(&body->hoisted, TABLE_KEY(node));
    if (known)
        return *known;
    if (node == test->loop->counter) {
        test->has_read_counter = true;
        return value_of(body, KIND_INT, test->counter);
    }
    if (!node->block || body->plan->loops.of_block[node->block->index] != test->loop)
        return read_use(body, &(SsaUse){.node = (SsaNode *)node});
    if (node->opcode != SSA_BINOP)
        return evaluate_read(test, node);
    Lowered left = value_of(body, KIND_INT, evaluate_int(test, node->operands.items[0].node));
    Lowered right = value_of(body, KIND_INT, evaluate_int(test, node->operands.items[1].node));
    return lower_binop(body, node->mir->operation, left, right);
}

static LirTerm index_at(Test *test, const LoopAccess *access, LirTerm counter) {
    test->counter = counter;
    LirTerm index = evaluate_int(test, access->node->operands.items[1].node);
    test->has_read_counter = false;
    return index;
}

static bool index_rises(const Test *test, const LoopAccess *access) {
    return test->loop->rises == (access->slope > 0);
}

static LirTerm lowest_index(Test *test, const LoopAccess *access) {
    return index_at(test, access, index_rises(test, access) ? test->first : test->last);
}

static LirTerm highest_index(Test *test, const LoopAccess *access) {
    return index_at(test, access, index_rises(test, access) ? test->last : test->first);
}

static void require_in_range(Test *test, const LoopAccess *access) {
    Body *body = test->body;
    Lowered sequence = evaluate_receiver(test, access->node);
    LirTerm highest = highest_index(test, access);
    LirTerm fits = is_index_of(body, highest, sequence);
    if (access->slope != 0) {
        LirTerm wraps = emit(body, LIR_BELOW, highest, lowest_index(test, access));
        fits = emit(body, LIR_AND, fits, lir_not(body->builder, wraps));
    }
    require(test, fits);
    if (sequence.type->kinds == KIND_STRING)
        require(test, string_is_long(body, sequence));
    else if (!test->loop->may_append)
        hoist_planes(body, access->node, sequence);
}

// In `row[j] = row[j - 1] + 1`, every turn but the first reads what the loop has stored. Gives how
// many of the first `turns` do not.
static LirTerm turns_before_store(Test *test, const LoopAccess *read, const LoopAccess *store,
                                  LirTerm turns) {
    Body *body = test->body;
    LirTerm is_same = emit(body, LIR_EQ, evaluate_receiver(test, read->node).payload,
                           evaluate_receiver(test, store->node).payload);
    LirTerm from = index_at(test, read, test->first);
    LirTerm to = index_at(test, store, test->first);
    LirTerm lead =
        index_rises(test, read) ? emit(body, LIR_SUB, to, from) : emit(body, LIR_SUB, from, to);
    LirTerm least = lir_int(store->node->index < read->node->index ? 0 : 1);
    LirTerm helps =
        emit(body, LIR_AND, emit(body, LIR_LE, least, lead), emit(body, LIR_LT, lead, turns));
    return lir_select(body->builder, emit(body, LIR_AND, is_same, helps), lead, turns);
}

static void require_no_null(Test *test, const LoopAccess *read) {
    Body *body = test->body;
    LirTerm lowest = lowest_index(test, read);
    LirTerm end = emit(body, LIR_ADD, highest_index(test, read), lir_int(1));
    LirTerm turns = emit(body, LIR_SUB, end, lowest);
    require(test, emit(body, LIR_LE, lir_int(FEWEST_SEARCHED), turns));
    VECTOR_EACH (store, &test->loop->accesses)
        if (store->is_steady_store && store->slope == read->slope)
            turns = turns_before_store(test, read, store, turns);
    LirTerm start = index_rises(test, read) ? lowest : emit(body, LIR_SUB, end, turns);
    require(test, lacks_nulls(body, evaluate_receiver(test, read->node), start, turns));
}

// Gives the farthest that the counter can go, far enough from the end of the ints not to wrap.
static LirTerm require_steady_counter(Test *test) {
    const int64_t margin = (int64_t)1 << 61;
    Body *body = test->body;
    const CountedLoop *loop = test->loop;
    LirTerm bound = evaluate_int(test, loop->bound);
    LirTerm step = evaluate_int(test, loop->step);
    require(test, emit(body, LIR_BELOW, emit(body, LIR_SUB, step, lir_int(1)), lir_int(margin)));
    require(test, emit(body, LIR_BELOW, emit(body, LIR_ADD, bound, lir_int(margin)),
                       lir_int(2 * margin)));
    return emit(body, loop->rises ? LIR_SUB : LIR_ADD, bound, lir_int(!loop->reaches_bound));
}

LirBlock *test_before_loop(Body *body, const CountedLoop *loop, LirTerm first) {
    Test test = {
        .body = body, .loop = loop, .refused = lir_new_block(body->builder), .first = first};
    body->hoisted = (Table){0};
    body->hoisted_planes = (Table){0};
    test.last = require_steady_counter(&test);
    VECTOR_EACH (node, &loop->never_null) {
        const Type *type = fact_of(body->clone, *node)->type;
        evaluate_as(&test, *node, type_within(body->types, type, ~KIND_NULL));
    }
    VECTOR_EACH (access, &loop->accesses)
        require_in_range(&test, access);
    VECTOR_EACH (access, &loop->accesses)
        if (body->plan->loops.skips_tag[access->node->index])
            require_no_null(&test, access);
    return test.refused;
}

const Lowered *hoisted_value(const Body *body, const SsaNode *node) {
    return body->is_unchecked ? table_get(&body->hoisted, TABLE_KEY(node)) : NULL;
}
