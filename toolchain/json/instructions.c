#include "json/reader.h"

#include <strings.h>

// Beside these, each operator's name in .mir serves, in any case.
static const char *const operator_spellings[][3] = {
    [OPERATOR_NEG] = {"-"},
    [OPERATOR_NOT] = {"!"},
    [OPERATOR_BITNOT] = {"~"},
    [OPERATOR_ADD] = {"+"},
    [OPERATOR_SUB] = {"-"},
    [OPERATOR_MUL] = {"*"},
    [OPERATOR_DIV] = {"/"},
    [OPERATOR_MOD] = {"%"},
    [OPERATOR_AND] = {"&", "bitand", "&&"},
    [OPERATOR_OR] = {"|", "bitor", "||"},
    [OPERATOR_XOR] = {"^", "bitxor"},
    [OPERATOR_SHL] = {"<<"},
    [OPERATOR_SHR] = {">>"},
    [OPERATOR_EQ] = {"=="},
    [OPERATOR_NE] = {"!="},
    [OPERATOR_LT] = {"<"},
    [OPERATOR_LE] = {"<="},
    [OPERATOR_GT] = {">"},
    [OPERATOR_GE] = {">="},
};

MirOperand operand_at(Reader *reader, const Json *instruction, const char *key) {
    return read_operand(reader, REQUIRED(reader, instruction, key));
}

MirRegister result_of(Reader *reader, const Json *instruction) {
    return read_register(reader, REQUIRED(reader, instruction, "dst"));
}

MirInstruction *named(MirInstruction *instruction, MirForm form, const char *name) {
    instruction->form = form;
    instruction->name = name;
    return instruction;
}

MirOperand emit_operation(Reader *reader, Operator operation, MirRegister result, MirOperand left,
                          MirOperand right) {
    MirOpcode opcode = operation >= OPERATOR_EQ ? MIR_COMPARE : MIR_BINOP;
    EMIT(reader, opcode, result, left, right)->operation = operation;
    return mir_register(result);
}

static MirOperand emit_cast(Reader *reader, MirOperand value, MirTypeKind kind) {
    MirRegister result = new_register(reader);
    EMIT(reader, MIR_CAST, result, value)->type.kind = kind;
    return mir_register(result);
}

static void emit_set(Reader *reader, MirOperand box, const char *field, MirOperand value) {
    named(EMIT(reader, MIR_BOXCALL, MIR_NO_REGISTER, box, value), MIR_BOXCALL_SET, field);
}

static MirOperand emit_get(Reader *reader, MirRegister result, MirOperand box, const char *field) {
    named(EMIT(reader, MIR_BOXCALL, result, box), MIR_BOXCALL_GET, field);
    return mir_register(result);
}

// Goes to `target` if the value is a boolean, and else on in a new block.
static void leave_if_bool(Reader *reader, MirOperand value, MirBlock *target) {
    MirRegister is_bool = new_register(reader);
    named(EMIT(reader, MIR_TYPEOP, is_bool, value), MIR_TYPEOP_IS, NULL)->type.kind = MIR_TYPE_BOOL;
    MirBlock *next = new_block(reader);
    emit_branch(reader, mir_register(is_bool), target, next);
    reader->body.block = next;
}

static Operator read_operator(Reader *reader, const Json *instruction, Operator first,
                              Operator last) {
    const Json *value = REQUIRED(reader, instruction, "operation", "op_kind", "cmp", "kind");
    const char *spelling = read_name(reader, value);
    for (Operator operation = first; operation <= last; operation++) {
        const char *const *others = operator_spellings[operation];
        bool matches = strcasecmp(spelling, mir_operator_name(operation)) == 0;
        for (size_t i = 0; i < COUNT_OF(*operator_spellings) && others[i]; i++)
            matches |= strcasecmp(spelling, others[i]) == 0;
        if (matches)
            return operation;
    }
    fail_at(reader->session, value->location, "unknown operation '%s'", spelling);
}

// The value of a constant 0 or 1 that has no hint, and so may stand for a boolean; else -1.
static int unhinted_bit(Reader *reader, const Json *operand) {
    const Json *definition = reader->is_literal ? NULL : defined_by(reader, operand, "const");
    if (!definition)
        return -1;
    MirOperand constant = read_constant(reader, definition);
    const Slot *slot =
        slot_numbered(reader, read_number(reader, REQUIRED(reader, definition, "dst")));
    bool is_bit = constant.kind == MIR_OPERAND_INT && (uint64_t)constant.integer <= 1;
    return is_bit && !slot->hint ? (int)constant.integer : -1;
}

static bool may_be_bool(Reader *reader, const Json *operand) {
    const Json *constant = defined_by(reader, operand, "const");
    if (constant)
        return read_constant(reader, constant).kind == MIR_OPERAND_BOOL;
    const Json *binop = defined_by(reader, operand, "binop");
    Operator operation =
        binop ? read_operator(reader, binop, OPERATOR_ADD, OPERATOR_SHR) : OPERATOR_AND;
    return !reader->is_literal && operation >= OPERATOR_AND && operation <= OPERATOR_XOR;
}

static void read_const(Reader *reader, const Json *json) {
    EMIT(reader, MIR_CONST, result_of(reader, json), read_constant(reader, json));
}

static void read_copy(Reader *reader, const Json *json) {
    MirOperand source = read_operand(reader, REQUIRED(reader, json, "src", "box_val"));
    EMIT(reader, MIR_COPY, result_of(reader, json), source);
}

static void read_unop(Reader *reader, const Json *json) {
    Operator operation = read_operator(reader, json, OPERATOR_NEG, OPERATOR_BITNOT);
    MirOperand source = operand_at(reader, json, "src");
    EMIT(reader, MIR_UNARY, result_of(reader, json), source)->operation = operation;
}

// Hakorune writes logical operators as bitwise ones, so a boolean operand makes a boolean result.
static void read_binop(Reader *reader, const Json *json) {
    Operator operation = read_operator(reader, json, OPERATOR_ADD, OPERATOR_SHR);
    const Json *sides[] = {REQUIRED(reader, json, "lhs"), REQUIRED(reader, json, "rhs")};
    MirOperand operands[] = {read_operand(reader, sides[0]), read_operand(reader, sides[1])};
    MirRegister result = result_of(reader, json);
    MirBlock *logical = NULL;
    bool is_bitwise = !reader->is_literal && operation >= OPERATOR_AND && operation <= OPERATOR_XOR;
    for (size_t i = 0; i < 2 && is_bitwise; i++) {
        if (!may_be_bool(reader, sides[i]))
            continue;
        logical = logical ? logical : new_block(reader);
        leave_if_bool(reader, operands[i], logical);
    }
    emit_operation(reader, operation, result, operands[0], operands[1]);
    if (!logical)
        return;
    MirBlock *done = new_block(reader);
    emit_jump(reader, done);
    reader->body.block = logical;
    for (size_t i = 0; i < 2; i++)
        operands[i] =
            emit_cast(reader, emit_cast(reader, operands[i], MIR_TYPE_BOOL), MIR_TYPE_INT);
    MirOperand bit =
        emit_operation(reader, operation, new_register(reader), operands[0], operands[1]);
    emit_operation(reader, OPERATOR_NE, result, bit, mir_int(0));
    emit_jump(reader, done);
    reader->body.block = done;
}

// A boolean equals a 0 or 1 that has no hint, since that may have been a boolean too.
static void read_compare(Reader *reader, const Json *json) {
    Operator operation = read_operator(reader, json, OPERATOR_EQ, OPERATOR_GE);
    const Json *sides[] = {REQUIRED(reader, json, "lhs"), REQUIRED(reader, json, "rhs")};
    MirOperand operands[] = {read_operand(reader, sides[0]), read_operand(reader, sides[1])};
    MirRegister result = result_of(reader, json);
    size_t other = unhinted_bit(reader, sides[1]) >= 0 ? 0 : 1;
    int bit = operation <= OPERATOR_NE ? unhinted_bit(reader, sides[1 - other]) : -1;
    if (bit < 0 || !may_be_bool(reader, sides[other])) {
        emit_operation(reader, operation, result, operands[0], operands[1]);
        return;
    }
    MirBlock *logical = new_block(reader);
    MirBlock *done = new_block(reader);
    leave_if_bool(reader, operands[other], logical);
    emit_operation(reader, operation, result, operands[0], operands[1]);
    emit_jump(reader, done);
    reader->body.block = logical;
    emit_operation(reader, operation, result, operands[other], mir_bool(bit == 1));
    emit_jump(reader, done);
    reader->body.block = done;
}

static void read_select(Reader *reader, const Json *json) {
    MirBlock *next = new_block(reader);
    VECTOR_PUSH(reader->arena, &next->parameters, result_of(reader, json));
    MirEdge *edges = emit_branch(reader, operand_at(reader, json, "cond"), next, next);
    VECTOR_PUSH(reader->arena, &edges[0].arguments, operand_at(reader, json, "then_val"));
    VECTOR_PUSH(reader->arena, &edges[1].arguments, operand_at(reader, json, "else_val"));
    reader->body.block = next;
}

static void read_typeop(Reader *reader, const Json *json) {
    const Json *operation = REQUIRED(reader, json, "operation", "op_kind");
    const char *name = read_name(reader, operation);
    bool is_test = IS_ONE_OF(name, "check", "Check", "is");
    if (!is_test && !IS_ONE_OF(name, "cast", "Cast", "as"))
        fail_at(reader->session, operation->location, "unknown operation '%s'", name);
    MirOperand source = read_operand(reader, REQUIRED(reader, json, "src", "value"));
    MirRegister result = result_of(reader, json);
    if (!is_test && !read_flag(reader, json, "checked")) {
        EMIT(reader, MIR_COPY, result, source);
        return;
    }
    MirType type = read_tested_type(reader, REQUIRED(reader, json, "target_type", "ty"));
    MirForm form = is_test ? MIR_TYPEOP_IS : MIR_TYPEOP_AS;
    named(EMIT(reader, MIR_TYPEOP, result, source), form, NULL)->type = type;
}

static void read_convert(Reader *reader, const Json *json) {
    const Json *target = REQUIRED(reader, json, "target_type");
    MirType type = read_tested_type(reader, target);
    if (type.kind < MIR_TYPE_BOOL || type.kind > MIR_TYPE_STRING)
        fail_at(reader->session, target->location, "expected Integer, Float, Bool or String");
    MirOperand source = operand_at(reader, json, "src");
    EMIT(reader, MIR_CAST, result_of(reader, json), source)->type = type;
}

static MirOperand read_field_owner(Reader *reader, const Json *json, const char **field) {
    const Json *box = REQUIRED(reader, json, "box", "reference");
    *field = read_name(reader, REQUIRED(reader, json, "field"));
    note_field(reader, box, *field);
    return read_operand(reader, box);
}

static void read_field_get(Reader *reader, const Json *json) {
    const char *field = NULL;
    MirOperand box = read_field_owner(reader, json, &field);
    emit_get(reader, result_of(reader, json), box, field);
}

static void read_field_set(Reader *reader, const Json *json) {
    const char *field = NULL;
    MirOperand box = read_field_owner(reader, json, &field);
    emit_set(reader, box, field, operand_at(reader, json, "value"));
}

static void read_weak_new(Reader *reader, const Json *json) {
    MirOperand box = operand_at(reader, json, "box_val");
    named(EMIT(reader, MIR_CALL, result_of(reader, json), box), MIR_CALL_FUNCTION, "weak");
}

static void read_weak_load(Reader *reader, const Json *json) {
    MirOperand weak = operand_at(reader, json, "weak_ref");
    named(EMIT(reader, MIR_BOXCALL, result_of(reader, json), weak), MIR_BOXCALL_METHOD,
          "weak_to_strong");
}

static void read_release(Reader *reader, const Json *json) {
    const Json *values = json_expect(reader->session, REQUIRED(reader, json, "values"), JSON_ARRAY);
    for (const Json *value = values->items; value != values->items + values->count; value++) {
        if (defined_by(reader, value, "const") || defined_by(reader, value, "compare"))
            continue;
        MirOperand held = read_operand(reader, value);
        named(EMIT(reader, MIR_CALL, MIR_NO_REGISTER, held), MIR_CALL_FUNCTION, "keep");
    }
}

static void read_print(Reader *reader, const Json *json) {
    MirOperand value = operand_at(reader, json, "value");
    named(EMIT(reader, MIR_CALL, MIR_NO_REGISTER, value), MIR_CALL_FUNCTION, "print");
}

// Enum values and futures are boxes, declared when first made. Their value is the "payload".
static MirOperand emit_carrier(Reader *reader, const char *box_name, MirOperand payload) {
    declare_field(reader, find_or_add_box(reader, box_name, reader->body.location), "payload");
    MirRegister box = new_register(reader);
    named(emit(reader, MIR_CALL, box, NULL, 0), MIR_CALL_ALLOC, box_name);
    emit_set(reader, mir_register(box), "payload", payload);
    return mir_register(box);
}

static MirOperand read_tag(Reader *reader, const Json *json) {
    return mir_int(read_number(reader, REQUIRED(reader, json, "tag")));
}

static void read_variant_make(Reader *reader, const Json *json) {
    const char *name = read_name(reader, REQUIRED(reader, json, "enum"));
    const Json *payload = OPTIONAL(reader, json, "payload");
    declare_field(reader, find_or_add_box(reader, name, json->location), "tag");
    MirOperand box =
        emit_carrier(reader, name, payload ? read_operand(reader, payload) : mir_null());
    emit_set(reader, box, "tag", read_tag(reader, json));
    EMIT(reader, MIR_COPY, result_of(reader, json), box);
}

static void read_variant_tag(Reader *reader, const Json *json) {
    emit_get(reader, result_of(reader, json), operand_at(reader, json, "value"), "tag");
}

static void read_variant_project(Reader *reader, const Json *json) {
    MirOperand value = operand_at(reader, json, "value");
    MirOperand tag = emit_get(reader, new_register(reader), value, "tag");
    MirOperand matches =
        emit_operation(reader, OPERATOR_EQ, new_register(reader), tag, read_tag(reader, json));
    MirBlock *right = new_block(reader);
    MirBlock *wrong = new_block(reader);
    emit_branch(reader, matches, right, wrong);

    reader->body.block = wrong;
    const char *message = string_format(reader->arena, "expected the variant %s::%s",
                                        read_name(reader, REQUIRED(reader, json, "enum")),
                                        read_name(reader, REQUIRED(reader, json, "variant")));
    named(EMIT(reader, MIR_CALL, MIR_NO_REGISTER, mir_string(text_of("TypeError")),
               mir_string(text_of(message))),
          MIR_CALL_FUNCTION, "raise");
    EMIT(reader, MIR_RET, MIR_NO_REGISTER, mir_null());
    reader->body.block = right;
    emit_get(reader, result_of(reader, json), value, "payload");
}

static void read_future_new(Reader *reader, const Json *json) {
    MirOperand future = emit_carrier(reader, "FutureBox", operand_at(reader, json, "value"));
    EMIT(reader, MIR_COPY, result_of(reader, json), future);
}

static void read_future_set(Reader *reader, const Json *json) {
    MirOperand future = operand_at(reader, json, "future");
    emit_set(reader, future, "payload", operand_at(reader, json, "value"));
}

static void read_await(Reader *reader, const Json *json) {
    emit_get(reader, result_of(reader, json), operand_at(reader, json, "future"), "payload");
}

static MirRegister read_cell(Reader *reader, const Json *json) {
    int64_t number = read_number(reader, REQUIRED(reader, json, "ptr"));
    Slot *slot = slot_numbered(reader, number);
    if (slot->cell == MIR_NO_REGISTER)
        slot->cell = mir_add_register(reader->program, reader->body.function,
                                      string_format(reader->arena, "cell%lld", (long long)number));
    return slot->cell;
}

static void read_load(Reader *reader, const Json *json) {
    MirOperand cell = mir_register(read_cell(reader, json));
    EMIT(reader, MIR_COPY, result_of(reader, json), cell);
}

static void read_store(Reader *reader, const Json *json) {
    MirOperand value = operand_at(reader, json, "value");
    EMIT(reader, MIR_COPY, read_cell(reader, json), value);
}

// Old files use the array ops as moves, on a register that is a constant or is never assigned.
static bool holds_no_array(Reader *reader, const Json *array) {
    return !reader->is_literal && array->kind == JSON_NUMBER &&
           (slot_numbered(reader, read_number(reader, array))->assignment_count == 0 ||
            defined_by(reader, array, "const"));
}

static void read_array_get(Reader *reader, const Json *json) {
    const Json *holder = REQUIRED(reader, json, "array");
    MirOperand array = read_operand(reader, holder);
    MirRegister result = result_of(reader, json);
    if (holds_no_array(reader, holder))
        EMIT(reader, MIR_COPY, result, array);
    else
        EMIT(reader, MIR_ARRAYGET, result, array, operand_at(reader, json, "index"));
}

static void read_array_set(Reader *reader, const Json *json) {
    const Json *holder = REQUIRED(reader, json, "array");
    MirOperand array = read_operand(reader, holder);
    MirOperand value = operand_at(reader, json, "value");
    if (holds_no_array(reader, holder))
        EMIT(reader, MIR_COPY, array.reg, value);
    else
        EMIT(reader, MIR_ARRAYSET, MIR_NO_REGISTER, array, operand_at(reader, json, "index"),
             value);
}

static void refuse_closure(Reader *reader, const Json *json) {
    fail_at(reader->session, json->location, "'new_closure' is not supported: Hakorune retired it");
}

static const struct {
    const char *op;
    void (*read)(Reader *, const Json *); // NULL for an op without effect on results.
} ops[] = {
    {"copy", read_copy},
    {"const", read_const},
    {"binop", read_binop},
    {"compare", read_compare},
    {"unop", read_unop},
    {"select", read_select},
    {"typeop", read_typeop},
    {"convert", read_convert},
    {"mir_call", read_call},
    {"call", read_call},
    {"boxcall", read_boxcall},
    {"externcall", read_externcall},
    {"newbox", read_newbox},
    {"field_get", read_field_get},
    {"field_set", read_field_set},
    {"array_get", read_array_get},
    {"array_set", read_array_set},
    {"weak_new", read_weak_new},
    {"weak_load", read_weak_load},
    {"release_strong", read_release},
    {"keepalive", read_release},
    {"variant_make", read_variant_make},
    {"variant_tag", read_variant_tag},
    {"variant_project", read_variant_project},
    {"load", read_load},
    {"store", read_store},
    {"ref_new", read_copy},
    {"ref_get", read_field_get},
    {"ref_set", read_field_set},
    {"future_new", read_future_new},
    {"future_set", read_future_set},
    {"await", read_await},
    {"print", read_print},
    {"new_closure", refuse_closure},
    {"nop", NULL},
    {"safepoint", NULL},
    {"barrier", NULL},
    {"debug", NULL},
    {"debug_log", NULL},
};

// In Hakorune's own files the key is free to mean something else.
static void read_hint(Reader *reader, const Json *instruction) {
    const Json *hint = reader->is_literal ? OPTIONAL(reader, instruction, "hint") : NULL;
    MirBlock *block = reader->body.block;
    if (hint && block->instructions.count > 0 &&
        VECTOR_LAST(&block->instructions).opcode == MIR_BOXCALL)
        VECTOR_LAST(&block->instructions).hint = read_name(reader, hint);
}

static void read_tail(Reader *reader, const Json *instruction) {
    MirBlock *block = reader->body.block;
    if (reader->is_literal && block->instructions.count > 0 &&
        read_flag(reader, instruction, "tail"))
        VECTOR_LAST(&block->instructions).is_tail = true;
}

void read_instruction(Reader *reader, const char *op, const Json *instruction) {
    for (size_t i = 0; i < COUNT_OF(ops); i++) {
        if (!string_equal(op, ops[i].op))
            continue;
        if (ops[i].read)
            ops[i].read(reader, instruction);
        read_hint(reader, instruction);
        read_tail(reader, instruction);
        return;
    }
    fail_at(reader->session, REQUIRED(reader, instruction, "op")->location, "unknown op '%s'", op);
}
