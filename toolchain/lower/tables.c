#include "lower/tables.h"

#include "lower/counts.h"
#include "lower/runtime_calls.h"
#include "lower/strings.h"

enum {
    MOST_COMPARED_CLASSES = 4
};

typedef VECTOR(LirDatum) Data;

static void add_number(Body *body, Data *data, LirType type, int64_t number) {
    VECTOR_PUSH(body->arena, data, (LirDatum){type, .integer = number});
}

// Tables with the same contents are one symbol.
static LirSymbol *intern_table(Body *body, const Data *data) {
    Lowering *lowering = body->lowering;
    int64_t *numbers = ARENA_ARRAY(body->arena, int64_t, data->count + 1);
    for (size_t i = 0; i < data->count; i++)
        numbers[i] = data->items[i].integer;
    numbers[data->count] = data->items[0].type;
    Text key = {(const char *)numbers, (data->count + 1) * sizeof *numbers};
    LirSymbol *table = table_get(&lowering->tables, key);
    if (table)
        return table;
    table = add_constant(lowering, "table");
    table->data.items = arena_copy(lowering->arena, data->items, data->count, sizeof(LirDatum));
    table->data.count = data->count;
    table->data.capacity = data->count;
    table_set(lowering->arena, &lowering->tables, key, table);
    return table;
}

static LirTerm read_table(Body *body, const Data *data, LirTerm position) {
    LirType type = data->items[0].type;
    LirTerm offset = emit(body, LIR_MUL, position, lir_int(lir_type_size(type)));
    LirTerm address = emit(body, LIR_OFFSET, lir_address(intern_table(body, data)), offset);
    return lir_load(body->builder, (LirPlace){address, 0, type, REGION_CONSTANT});
}

// A table holds a long string as its offset in the Runtime, which is even. A short string is odd.
static LirTerm long_string_at(Body *body, LirTerm offset) {
    LirTerm address = emit(body, LIR_OFFSET, body->runtime, offset);
    return lir_load(body->builder, (LirPlace){address, 0, LIR_PTR, REGION_CONSTANT});
}

static int64_t table_word(Body *body, const MirOperand *literal) {
    switch (literal->kind) {
    case MIR_OPERAND_NULL:
        return 0;
    case MIR_OPERAND_BOOL:
        return literal->boolean;
    case MIR_OPERAND_INT:
        return literal->integer;
    case MIR_OPERAND_FLOAT:
        return lir_float(literal->real).constant;
    default:
        return (int64_t)literal_word(body->lowering, literal->string);
    }
}

Lowered lower_entry(Body *body, Lowered position) {
    static const Tag tags_of_literals[] = {[MIR_OPERAND_NULL] = TAG_NULL,
                                           [MIR_OPERAND_BOOL] = TAG_BOOL,
                                           [MIR_OPERAND_INT] = TAG_INT,
                                           [MIR_OPERAND_FLOAT] = TAG_FLOAT,
                                           [MIR_OPERAND_STRING] = TAG_STRING};
    const Type *type = current_fact(body)->type;
    Data words = {0};
    Data tags = {0};
    VECTOR_EACH (literal, body->node->mir->table) {
        add_number(body, &words, LIR_I64, table_word(body, literal));
        add_number(body, &tags, LIR_U8, tags_of_literals[literal->kind]);
    }
    LirTerm word = read_table(body, &words, position.payload);
    LirTerm tag = count_tags(type->kinds) > 1 ? read_table(body, &tags, position.payload)
                                              : lir_int(tags.items[0].integer);
    Lowered entry = value_from_words(body, type, tag, word);
    if (!(type->kinds & KIND_STRING))
        return entry;
    LirTerm is_even = emit(body, LIR_EQ, emit(body, LIR_AND, word, lir_int(1)), lir_int(0));
    LirTerm is_long = emit(body, LIR_AND, emit(body, LIR_EQ, tag, lir_int(TAG_STRING)), is_even);
    Merge merge = {0};
    LirBlock *is_whole = lir_if(body->builder, is_long, LIR_EITHER);
    merge_add(body, &merge, value_of(body, KIND_STRING, long_string_at(body, word)), is_whole);
    return retain(body, merge_end(body, &merge, entry));
}

static void jump_with(Body *body, LirBlock *target, LirTerm *arguments, size_t count) {
    lir_jump(body->builder, target, (LirTerms){arguments, count, count});
}

// A binary search, whose loop has the bounds of the range that is left.
LirTerm search_long_strings(Body *body, LirTerm string, const Text *literals, size_t count) {
    LirBuilder *builder = body->builder;
    Data offsets = {0};
    for (size_t i = 0; i < count; i++)
        add_number(body, &offsets, LIR_I64, (int64_t)literal_word(body->lowering, literals[i]));
    LirBlock *loop = lir_new_block(builder);
    lir_add_parameter(builder, loop, LIR_I64);
    lir_add_parameter(builder, loop, LIR_I64);
    jump_with(body, loop, (LirTerm[]){lir_int(0), lir_int((int64_t)count)}, 2);
    builder->block = loop;
    LirTerm low = lir_parameter(builder, loop, 0);
    LirTerm high = lir_parameter(builder, loop, 1);
    Merge merge = {0};
    LirBlock *goes_on = lir_if(builder, emit(body, LIR_EQ, low, high), LIR_EITHER);
    merge_add(body, &merge, value_of(body, KIND_INT, lir_int(-1)), goes_on);

    LirTerm middle = emit(body, LIR_SHR, emit(body, LIR_ADD, low, high), lir_int(1));
    LirTerm literal = long_string_at(body, read_table(body, &offsets, middle));
    LirTerm order = make_call(body, call_to_string_compare(body, string, literal)).items[0];
    LirBlock *is_found = lir_if(builder, emit(body, LIR_NE, order, lir_int(0)), LIR_EITHER);
    LirTerm is_before = emit(body, LIR_LT, order, lir_int(0));
    low = lir_select(builder, is_before, low, emit(body, LIR_ADD, middle, lir_int(1)));
    high = lir_select(builder, is_before, middle, high);
    jump_with(body, loop, (LirTerm[]){low, high}, 2);
    builder->block = is_found;
    return merge_end(body, &merge, value_of(body, KIND_INT, middle)).payload;
}

static int64_t class_of(const Body *body, const Shape *shape) {
    return layout_of(body->lowering, shape)->class_id;
}

static LirSymbol *class_bits(Body *body, const Type *boxes) {
    Lowering *lowering = body->lowering;
    const char *name = string_format(body->arena, "mir14.class_set.%u", boxes->index);
    LirSymbol *table = lir_find_symbol(lowering->module, name);
    if (table)
        return table;
    size_t size = (CLASS_FIRST_OF_PROGRAM + lowering->typed->shapes.count) / 8 + 1;
    char *bits = ARENA_ARRAY(lowering->arena, char, size);
    VECTOR_EACH (shape, &boxes->shapes)
        bits[class_of(body, *shape) / 8] |= (char)(1 << class_of(body, *shape) % 8);
    table = lir_add_symbol(lowering->module, LIR_CONSTANT, LIR_INTERNAL,
                           string_copy(lowering->arena, name, strlen(name)));
    VECTOR_PUSH(lowering->arena, &table->data, (LirDatum){LIR_U8, .bytes = {bits, size}});
    return table;
}

LirTerm class_is_among(Body *body, LirTerm class_id, const Type *boxes) {
    const Types *cases = type_cases(body->types, boxes);
    if (cases->count > MOST_COMPARED_CLASSES) {
        LirTerm address = emit(body, LIR_OFFSET, lir_address(class_bits(body, boxes)),
                               emit(body, LIR_SHR, class_id, lir_int(3)));
        LirTerm byte = lir_load(body->builder, (LirPlace){address, 0, LIR_U8, REGION_CONSTANT});
        LirTerm bit = emit(body, LIR_SHR, byte, emit(body, LIR_AND, class_id, lir_int(7)));
        return emit(body, LIR_NE, emit(body, LIR_AND, bit, lir_int(1)), lir_int(0));
    }
    LirTerm holds = lir_bool(false);
    VECTOR_EACH (each, cases) {
        LirTerm wanted = lir_int(class_of(body, (*each)->shapes.items[0]));
        holds = emit(body, LIR_OR, holds, emit(body, LIR_EQ, class_id, wanted));
    }
    return holds;
}
