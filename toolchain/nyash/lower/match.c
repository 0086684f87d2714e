// `match`: the arms are tried in turn. A pattern goes on if it matches, and else jumps.
#include "nyash/lower/builder.h"

typedef struct Arm {
    FunctionBuilder *builder;
    Table registers; // By Variable.
    VECTOR(const Variable *) bound;
} Arm;

static void lower_pattern(Arm *arm, const Node *pattern, MirOperand value, MirBlock *otherwise);

static void bind(Arm *arm, const Node *name, MirOperand value) {
    Arena *arena = arm->builder->session->arena;
    MirRegister *reg = table_get(&arm->registers, TABLE_KEY(name->variable));
    if (!reg) {
        reg = ARENA_NEW(arena, MirRegister);
        *reg = ny_variable_register(arm->builder, name->name);
        table_set(arena, &arm->registers, TABLE_KEY(name->variable), reg);
    }
    VECTOR_PUSH(arena, &arm->bound, name->variable);
    ny_emit_copy(arm->builder, name->location, *reg, value);
}

static void lower_alternatives(Arm *arm, const Node *pattern, MirOperand value,
                               MirBlock *otherwise) {
    FunctionBuilder *builder = arm->builder;
    MirBlock *matched = ny_new_block(builder, "matched");
    size_t before = arm->bound.count;
    for (size_t i = 0; i < pattern->children.count; i++) {
        const Node *alternative = child(pattern, i);
        bool is_last = i + 1 == pattern->children.count;
        MirBlock *next = is_last ? otherwise : ny_new_block(builder, "or");
        arm->bound.count = before;
        lower_pattern(arm, alternative, value, next);
        ny_emit_jump(builder, alternative->location, matched);
        ny_begin_block(builder, is_last ? matched : next);
    }
}

static void match_field(Arm *arm, const char *name, const Node *pattern, MirOperand value,
                        MirBlock *otherwise) {
    if (pattern->kind == PATTERN_ANY)
        return;
    MirOperand field = ny_read_any_field(arm->builder, pattern->location, name, value, ANYWHERE);
    lower_pattern(arm, pattern, field, otherwise);
}

// A variant's parentheses hold its payload, and a type's the value itself.
static void lower_named(Arm *arm, const Node *pattern, MirOperand value, MirBlock *otherwise) {
    FunctionBuilder *builder = arm->builder;
    Boxes variants = ny_find_variants(builder->nyash, pattern);
    if (variants.count > 0)
        ny_emit_require_one_of(builder, pattern->location, value, variants, otherwise);
    else
        ny_emit_require_type(builder, pattern->location, value,
                             ny_lower_type(ny_require_type(builder->nyash, pattern)), otherwise);
    for (size_t i = 0; i < pattern->children.count; i++) {
        const Node *part = child(pattern, i);
        if (pattern->kind == PATTERN_RECORD)
            match_field(arm, part->name, child(part, 0), value, otherwise);
        else if (variants.count > 0)
            match_field(arm, variants.items[0]->fields.items[i]->name, part, value, otherwise);
        else
            lower_pattern(arm, part, value, otherwise);
    }
}

static void lower_array_pattern(Arm *arm, const Node *pattern, MirOperand value,
                                MirBlock *otherwise) {
    FunctionBuilder *builder = arm->builder;
    Location at = pattern->location;
    size_t count = pattern->children.count;
    const Node *rest = count > 0 && child(pattern, count - 1)->kind == PATTERN_REST
                           ? child(pattern, --count)
                           : NULL;
    MirOperand wanted = mir_int((int64_t)count);
    ny_emit_require_type(builder, at, value, (MirType){.kind = MIR_TYPE_ARRAY}, otherwise);
    MirOperand length =
        ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "length", OPERANDS(value));
    ny_emit_require(
        builder, at,
        ny_emit_operation(builder, at, ANYWHERE, rest ? OPERATOR_GE : OPERATOR_EQ, length, wanted),
        otherwise);
    for (size_t i = 0; i < count; i++) {
        MirInstruction get = {MIR_ARRAYGET, .operands = OPERANDS(value, mir_int((int64_t)i))};
        lower_pattern(arm, child(pattern, i), ny_emit(builder, at, ANYWHERE, get), otherwise);
    }
    if (rest && child(rest, 0)->kind != PATTERN_ANY)
        bind(arm, child(rest, 0),
             ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "slice",
                          OPERANDS(value, wanted)));
}

static void lower_map_pattern(Arm *arm, const Node *pattern, MirOperand value,
                              MirBlock *otherwise) {
    FunctionBuilder *builder = arm->builder;
    Location at = pattern->location;
    ny_emit_require_type(builder, at, value, (MirType){.kind = MIR_TYPE_MAP}, otherwise);
    for (size_t i = 0; i < pattern->children.count; i += 2) {
        MirOperands operands = OPERANDS(value, child(pattern, i)->literal);
        ny_emit_require(builder, at,
                        ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "has", operands),
                        otherwise);
        lower_pattern(arm, child(pattern, i + 1),
                      ny_emit_call(builder, at, ANYWHERE, MIR_BOXCALL_METHOD, "get", operands),
                      otherwise);
    }
}

static void lower_pattern(Arm *arm, const Node *pattern, MirOperand value, MirBlock *otherwise) {
    FunctionBuilder *builder = arm->builder;
    Location at = pattern->location;
    if (pattern->kind == NODE_LITERAL)
        ny_emit_require(
            builder, at,
            ny_emit_operation(builder, at, ANYWHERE, OPERATOR_EQ, value, pattern->literal),
            otherwise);
    else if (pattern->kind == PATTERN_EITHER)
        lower_alternatives(arm, pattern, value, otherwise);
    else if (pattern->kind == PATTERN_ARRAY)
        lower_array_pattern(arm, pattern, value, otherwise);
    else if (pattern->kind == PATTERN_MAP)
        lower_map_pattern(arm, pattern, value, otherwise);
    else if (pattern->variable)
        bind(arm, pattern, value);
    else if (pattern->kind != PATTERN_ANY)
        lower_named(arm, pattern, value, otherwise);
}

static Scope declare_bindings(Arm *arm) {
    Scope scope = ny_open_scope(arm->builder);
    VECTOR_EACH (variable, &arm->bound) {
        const MirRegister *reg = table_get(&arm->registers, TABLE_KEY(*variable));
        ny_declare_local(arm->builder, *variable, *reg);
    }
    return scope;
}

static void lower_arm(FunctionBuilder *builder, const Node *node, MirOperand subject,
                      MirBlock *otherwise, MirRegister into) {
    Arm arm = {.builder = builder};
    lower_pattern(&arm, child(node, 0), subject, otherwise);
    Scope scope = declare_bindings(&arm);
    ny_lower_require(builder, child(node, 1), otherwise);
    ny_lower_into(builder, child(node, 2), into);
    ny_close_scope(builder, scope, node->location);
}

static MirOperand lower_subject(FunctionBuilder *builder, const Node *node) {
    for (size_t i = 1; i < node->children.count; i++)
        if (child(child(node, i), 1)->assigns)
            return ny_lower_before(builder, child(node, 0), node);
    return ny_lower_value(builder, child(node, 0));
}

MirOperand ny_lower_match(FunctionBuilder *builder, const Node *node, MirRegister into) {
    Location at = node->location;
    into = ny_merge_register(builder, into);
    MirOperand subject = lower_subject(builder, node);
    MirBlock *end = ny_new_block(builder, "end");
    for (size_t i = 1; i < node->children.count; i++) {
        MirBlock *next = ny_new_block(builder, "arm");
        lower_arm(builder, child(node, i), subject, next, into);
        ny_emit_jump(builder, child(node, i)->location, end);
        ny_begin_block(builder, next);
    }
    ny_emit_type_error(builder, at, "no arm matches this ", subject);
    ny_emit_return(builder, at, mir_null());
    ny_begin_block(builder, end);
    return value_in(into);
}
