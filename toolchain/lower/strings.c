#include "lower/strings.h"

#include "lower/counts.h"
#include "lower/failure.h"
#include "lower/nodes.h"

// The low byte of a short string of one byte.
enum {
    ONE_BYTE = 1 << 1 | 1
};

static void add_literal(Lowering *lowering, Text text) {
    if (text.length <= SHORT_STRING_LIMIT || table_get(&lowering->literal_offsets, text))
        return;
    uint64_t *offset = ARENA_NEW(lowering->arena, uint64_t);
    *offset = lowering->instance_size;
    lowering->instance_size += 8;
    table_set(lowering->arena, &lowering->literal_offsets, text, offset);
    VECTOR_PUSH(lowering->arena, &lowering->literals, text);
}

static void collect_from(Lowering *lowering, const SsaNode *node, const Fact *fact) {
    VECTOR_EACH (use, &node->operands)
        if (use->node->literal && use->node->literal->kind == MIR_OPERAND_STRING)
            add_literal(lowering, use->node->literal->string);
    if (node->opcode == SSA_ENTRY)
        VECTOR_EACH (literal, node->mir->table)
            if (literal->kind == MIR_OPERAND_STRING)
                add_literal(lowering, literal->string);
    // A map's field is its key.
    if (node->opcode == SSA_FIELD_GET || node->opcode == SSA_FIELD_SET)
        VECTOR_EACH (target, &fact->targets)
            if (target->kind == TARGET_BUILTIN)
                add_literal(lowering, text_of(node->mir->name));
}

void collect_literals(Lowering *lowering) {
    VECTOR_EACH (shape, &lowering->typed->shapes)
        if ((*shape)->kind == SHAPE_RECORD)
            VECTOR_EACH (key, &(*shape)->keys)
                add_literal(lowering, key->name);
    VECTOR_EACH (clone, &lowering->plan->calls.order)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            if (fact_of(*clone, *node)->is_reached)
                collect_from(lowering, *node, fact_of(*clone, *node));
}

uint64_t literal_word(const Lowering *lowering, Text text) {
    if (text.length > SHORT_STRING_LIMIT)
        return *(const uint64_t *)table_get(&lowering->literal_offsets, text);
    uint64_t word = text.length << 1 | 1;
    for (size_t i = 0; i < text.length; i++)
        word |= (uint64_t)(unsigned char)text.bytes[i] << 8 * (i + 1);
    return word;
}

Lowered string_literal(Body *body, Text text) {
    int64_t word = (int64_t)literal_word(body->lowering, text);
    if (text.length <= SHORT_STRING_LIMIT)
        return value_of(body, KIND_STRING, lir_constant(LIR_PTR, word));
    LirPlace place = {body->runtime, word, LIR_PTR, REGION_CONSTANT};
    return value_of(body, KIND_STRING, lir_load(body->builder, place));
}

LirTerm string_is_long(Body *body, Lowered string) {
    if (string.is_short)
        return lir_bool(false);
    return emit(body, LIR_EQ, emit(body, LIR_AND, value_word(body, string), lir_int(1)),
                lir_int(0));
}

static Lowered short_string(Body *body, LirTerm word) {
    Lowered string = value_from_words(body, type_of_kinds(body->types, KIND_STRING), word, word);
    string.is_short = true;
    return string;
}

static Lowered call_for_string(Body *body, RuntimeCall call) {
    return call_for(body, call, type_of_kinds(body->types, KIND_STRING));
}

Lowered value_to_string(Body *body, const Builtin *builtin, const Lowered *operands) {
    Lowered value = operands[0];
    if (value.type->kinds == KIND_STRING)
        return take(body, value);
    if (value.type->kinds != KIND_INT)
        return call_builtin(body, builtin, operands);
    return call_for_string(body, call_to_string_from_int(body, value.payload));
}

static Lowered text_of_value(Body *body, Lowered value) {
    value.owner = NULL;
    return value_to_string(body, builtin_find(BUILTIN_ANY, "toString", 0), &value);
}

// Whether the current node adds to a variable that is carried round a loop, or past a branch.
static bool adds_to_accumulator(const Body *body) {
    const SsaNode *left = body->node->operands.items[0].node;
    return left->opcode == SSA_PARAMETER && !ssa_is_function_parameter(left) && is_optimised(body);
}

// Adds the way on which two short strings make a short one, as runtime/values/join.c does it.
static void join_short_strings(Body *body, Merge *merge, Lowered left, Lowered right) {
    LirTerm head = value_word(body, left);
    LirTerm tail = value_word(body, right);
    LirTerm head_size = emit(body, LIR_AND, head, lir_int(0xfe));
    LirTerm tail_size = emit(body, LIR_AND, tail, lir_int(0xfe));
    LirTerm are_short = emit(body, LIR_AND, emit(body, LIR_AND, head, tail), lir_int(1));
    LirTerm fits = emit(body, LIR_LE, emit(body, LIR_ADD, head_size, tail_size),
                        lir_int(2 * (int64_t)SHORT_STRING_LIMIT));
    fits = emit(body, LIR_AND, emit(body, LIR_NE, are_short, lir_int(0)), fits);
    LirBlock *longer = lir_if(body->builder, fits, LIR_EITHER);
    LirTerm bytes = emit(body, LIR_AND, tail, lir_int(~INT64_C(0xff)));
    bytes = emit(body, LIR_SHL, bytes, emit(body, LIR_SHL, head_size, lir_int(2)));
    LirTerm word = emit(body, LIR_ADD, emit(body, LIR_ADD, head, tail_size), bytes);
    merge_add(body, merge, owned(body, short_string(body, word)), longer);
}

// An append consumes `left`.
static Lowered join(Body *body, bool appends, Lowered left, Lowered right) {
    Lowered head = value_within(body, appends ? handed_on(body, left) : left, KIND_STRING);
    Lowered tail = value_within(body, right, KIND_STRING);
    Merge merge = {0};
    if (adds_to_accumulator(body))
        join_short_strings(body, &merge, head, tail);
    RuntimeCall call = appends ? call_to_string_append(body, head.payload, tail.payload)
                               : call_to_string_join(body, head.payload, tail.payload);
    return merge_end(body, &merge, call_for_string(body, call));
}

// `left` is a string, and `right` is not null. This is the node's only way, so it may take `left`.
static Lowered extend(Body *body, Lowered left, Lowered right) {
    bool is_text = right.type->kinds == KIND_STRING;
    Lowered tail = is_text ? right : text_of_value(body, right);
    Lowered result = join(body, left.owner, left.owner ? take(body, left) : left, tail);
    if (!is_text)
        release(body, tail);
    return result;
}

Lowered concatenate(Body *body, Lowered left, Lowered right) {
    if (left.type->kinds == KIND_INT && right.type->kinds == KIND_STRING)
        return join(body, true, text_of_value(body, left), right);
    bool is_only_way = type_is_within(left.type, KIND_STRING | KIND_NULL);
    Kinds fast_kinds = is_only_way ? KIND_ANY & ~KIND_NULL : KIND_STRING;
    LirTerm is_fast = value_is(body, left, KIND_STRING);
    is_fast = emit(body, LIR_AND, is_fast, value_is(body, right, fast_kinds));
    Merge merge = {0};
    LirBlock *other = lir_if(body->builder, is_fast, LIR_LIKELY);
    Lowered text = value_within(body, left, KIND_STRING);
    if (is_reachable(body))
        text = is_only_way ? extend(body, text, value_within(body, right, fast_kinds))
                           : join(body, false, text, right);
    merge_add(body, &merge, text, other);
    RuntimeCall call = operator_call(body, OPERATOR_ADD, left, right);
    if (is_only_way)
        return merge_end(body, &merge, raise_by(body, call));
    return merge_end(body, &merge,
                     call_checked(body, call, type_of_kinds(body->types, KIND_STRING)));
}

static LirTerm call_on_strings(Body *body, RuntimeCall (*call_to)(Body *, LirTerm, LirTerm),
                               Lowered left, Lowered right) {
    LirTerm first = value_within(body, left, KIND_STRING).payload;
    LirTerm second = value_within(body, right, KIND_STRING).payload;
    return make_call(body, call_to(body, first, second)).items[0];
}

static LirTerm long_length(Body *body, Lowered string) {
    LirPlace place = {string.payload, STRING_LENGTH_OFFSET, LIR_I64, REGION_STRING};
    return lir_load(body->builder, place);
}

void compare_long_strings(Body *body, Merge *merge, Lowered left, Lowered right) {
    if (!(left.type->kinds & right.type->kinds & KIND_STRING) || right.payload.is_constant)
        return;
    LirTerm are_long = both_are(body, left, right, KIND_STRING);
    are_long = emit(body, LIR_AND, are_long, string_is_long(body, left));
    are_long = emit(body, LIR_AND, are_long, string_is_long(body, right));
    LirTerm differ = emit(body, LIR_NE, value_word(body, left), value_word(body, right));
    LirBlock *other = lir_if(body->builder, emit(body, LIR_AND, are_long, differ), LIR_EITHER);
    LirTerm length = long_length(body, value_within(body, left, KIND_STRING));
    LirTerm are_as_long =
        emit(body, LIR_EQ, length, long_length(body, value_within(body, right, KIND_STRING)));
    LirBlock *unlike = lir_if(body->builder, are_as_long, LIR_EITHER);
    LirTerm equal = call_on_strings(body, call_to_string_equal, left, right);
    merge_add(body, merge, value_of(body, KIND_BOOL, emit(body, LIR_NE, equal, lir_int(0))),
              unlike);
    merge_add(body, merge, value_of(body, KIND_BOOL, lir_bool(false)), other);
}

static LirTerm is_one_byte(Body *body, LirTerm word) {
    return emit(body, LIR_EQ, emit(body, LIR_AND, word, lir_int(0xff)), lir_int(ONE_BYTE));
}

static LirTerm long_byte(Body *body, Lowered string, LirTerm index) {
    LirPlace bytes = {string.payload, STRING_BYTES_OFFSET, LIR_PTR, REGION_STRING};
    LirTerm address = emit(body, LIR_OFFSET, lir_load(body->builder, bytes), index);
    return lir_load(body->builder, (LirPlace){address, 0, LIR_U8, REGION_STRING});
}

// Beside a string of one byte, another is in the order of its first byte and then of its length.
// The low 16 bits of a short string are just those.
static LirTerm order_beside_byte(Body *body, Lowered string) {
    string = value_within(body, string, KIND_STRING);
    Merge merge = {0};
    LirBlock *is_short = lir_if(body->builder, string_is_long(body, string), LIR_UNLIKELY);
    LirTerm first = emit(body, LIR_SHL, long_byte(body, string, lir_int(0)), lir_int(8));
    LirTerm key = emit(body, LIR_OR, first, lir_int(0xff));
    merge_add(body, &merge, value_of(body, KIND_INT, key), is_short);
    key = emit(body, LIR_AND, value_word(body, string), lir_int(0xffff));
    return merge_end(body, &merge, value_of(body, KIND_INT, key)).payload;
}

static bool is_literal_byte(Lowered string) {
    return string.payload.is_constant && (string.payload.constant & 0xff) == ONE_BYTE;
}

// Strings of one byte, which scanners compare, are in the order of their words.
Lowered order_strings(Body *body, LirOpcode opcode, Lowered left, Lowered right) {
    if (is_literal_byte(left) || is_literal_byte(right)) {
        LirTerm key = order_beside_byte(body, left);
        return value_of(body, KIND_BOOL, emit(body, opcode, key, order_beside_byte(body, right)));
    }
    LirTerm first = value_word(body, left);
    LirTerm second = value_word(body, right);
    LirTerm are_bytes = is_one_byte(body, first);
    are_bytes = emit(body, LIR_AND, are_bytes, is_one_byte(body, second));
    Merge merge = {0};
    LirBlock *other = lir_if(body->builder, are_bytes, LIR_EITHER);
    merge_add(body, &merge, value_of(body, KIND_BOOL, emit(body, opcode, first, second)), other);
    LirTerm order = call_on_strings(body, call_to_string_compare, left, right);
    return merge_end(body, &merge,
                     value_of(body, KIND_BOOL, emit(body, opcode, order, lir_int(0))));
}

static LirTerm short_length(Body *body, Lowered string) {
    LirTerm low_byte = emit(body, LIR_AND, value_word(body, string), lir_int(0xff));
    return emit(body, LIR_SHR, low_byte, lir_int(1));
}

Lowered string_length(Body *body, const Builtin *builtin, const Lowered *operands) {
    (void)builtin;
    Merge merge = {0};
    LirBlock *is_short = lir_if(body->builder, string_is_long(body, operands[0]), LIR_EITHER);
    merge_add(body, &merge, value_of(body, KIND_INT, long_length(body, operands[0])), is_short);
    return merge_end(body, &merge, value_of(body, KIND_INT, short_length(body, operands[0])));
}

Lowered string_is_empty(Body *body, const Builtin *builtin, const Lowered *operands) {
    (void)builtin;
    LirTerm empty = value_word(body, string_literal(body, text_of("")));
    return value_of(body, KIND_BOOL, emit(body, LIR_EQ, value_word(body, operands[0]), empty));
}

static LirBlock *if_below(Body *body, LirTerm index, LirTerm length) {
    return lir_if(body->builder, emit(body, LIR_BELOW, index, length), LIR_LIKELY);
}

// Goes on with the byte at an index, or else where `outside` is set to. Text that is read byte by
// byte is mostly long, so that way has one test of the form and one of the index.
static LirTerm byte_within(Body *body, Lowered string, LirTerm index, LirBlock **outside) {
    *outside = NULL;
    if (is_known_in_range(body))
        return long_byte(body, string, index);
    LirBuilder *builder = body->builder;
    Merge inside = {0};
    Merge beyond = {0};
    LirBlock *is_short = lir_if(builder, string_is_long(body, string), LIR_LIKELY);
    LirBlock *past = if_below(body, index, long_length(body, string));
    merge_add(body, &inside, value_of(body, KIND_INT, long_byte(body, string, index)), past);
    merge_add(body, &beyond, value_null(body), is_short);

    past = if_below(body, index, short_length(body, string));
    LirTerm shift = emit(body, LIR_SHL, emit(body, LIR_ADD, index, lir_int(1)), lir_int(3));
    LirTerm word = emit(body, LIR_SHR, value_word(body, string), shift);
    Lowered byte = value_of(body, KIND_INT, emit(body, LIR_AND, word, lir_int(0xff)));
    merge_add(body, &inside, byte, past);
    merge_end(body, &beyond, value_null(body));
    *outside = builder->block;
    builder->block = NULL;
    return merge_end(body, &inside, byte).payload;
}

Lowered string_byte_at(Body *body, const Builtin *builtin, const Lowered *operands) {
    (void)builtin;
    Merge merge = {0};
    LirBlock *outside = NULL;
    LirTerm byte = byte_within(body, operands[0], operands[1].payload, &outside);
    merge_add(body, &merge, value_of(body, KIND_INT, byte), outside);
    follow_null(body);
    return merge_end(body, &merge, value_null(body));
}

static LirTerm one_byte_word(Body *body, LirTerm byte) {
    return emit(body, LIR_OR, emit(body, LIR_SHL, byte, lir_int(8)), lir_int(ONE_BYTE));
}

Lowered string_get(Body *body, const Builtin *builtin, const Lowered *operands) {
    (void)builtin;
    Merge merge = {0};
    LirBlock *outside = NULL;
    LirTerm byte = byte_within(body, operands[0], operands[1].payload, &outside);
    merge_add(body, &merge, owned(body, short_string(body, one_byte_word(body, byte))), outside);
    follow_null(body);
    return merge_end(body, &merge, value_null(body));
}

// For each byte, its first position in the text plus one, or zero if it is not there.
static LirSymbol *position_table(Lowering *lowering, Text text) {
    char *table = ARENA_ARRAY(lowering->arena, char, UINT8_MAX + 1);
    for (size_t i = text.length; i > 0; i--)
        table[(uint8_t)text.bytes[i - 1]] = (char)i;
    return c_string(lowering, (Text){table, UINT8_MAX + 1});
}

// For contains and indexOf. Scanners test a character by searching a literal for it, as in
// `"0123456789".contains(c)`, which becomes a look-up in a table.
Lowered string_search(Body *body, const Builtin *builtin, const Lowered *operands) {
    const MirOperand *literal = body->node->operands.items[0].node->literal;
    if (!literal || literal->kind != MIR_OPERAND_STRING || literal->string.length > UINT8_MAX)
        return call_builtin(body, builtin, operands);
    LirTerm table = lir_address(position_table(body->lowering, literal->string));
    LirTerm wanted = value_word(body, operands[1]);
    LirBlock *other = lir_if(body->builder, is_one_byte(body, wanted), LIR_LIKELY);
    LirTerm address = emit(body, LIR_OFFSET, table, emit(body, LIR_SHR, wanted, lir_int(8)));
    LirTerm place = lir_load(body->builder, (LirPlace){address, 0, LIR_U8, REGION_CONSTANT});
    Merge merge = {0};
    if (builtin->result == BUILTIN_BOOL)
        merge_add(body, &merge, value_of(body, KIND_BOOL, emit(body, LIR_NE, place, lir_int(0))),
                  other);
    else
        merge_add(body, &merge, value_of(body, KIND_INT, emit(body, LIR_SUB, place, lir_int(1))),
                  other);
    return merge_end(body, &merge, call_builtin(body, builtin, operands));
}

// For charAt and substring: a slice of one byte is made in line.
Lowered string_slice(Body *body, const Builtin *builtin, const Lowered *operands) {
    LirTerm start = operands[1].payload;
    LirTerm is_single = lir_bool(true);
    if (builtin->parameter_count == 2 && !is_known_in_range(body))
        is_single = emit(body, LIR_EQ, emit(body, LIR_SUB, operands[2].payload, start), lir_int(1));
    LirBlock *longer = lir_if(body->builder, is_single, LIR_EITHER);
    LirBlock *outside = NULL;
    LirTerm byte = byte_within(body, operands[0], start, &outside);
    LirTerm word = one_byte_word(body, byte);
    // Merged as integers, so that the back end sees that the result is short, and never counted.
    Merge words = {0};
    merge_add(body, &words, value_of(body, KIND_INT, word), outside);
    LirTerm empty = value_word(body, string_literal(body, text_of("")));
    word = merge_end(body, &words, value_of(body, KIND_INT, empty)).payload;
    Merge merge = {0};
    merge_add(body, &merge, owned(body, short_string(body, word)), longer);
    return merge_end(body, &merge, call_builtin(body, builtin, operands));
}
