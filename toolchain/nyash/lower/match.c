// `match`: the arms are tried in turn. A pattern goes on if it matches, and else jumps.
#include "nyash/lower/builder.h"

#include <string.h>

typedef struct Binding {
    const Node *name;
    MirRegister reg;
    bool is_bound;
} Binding;

typedef struct Arm {
    FunctionBuilder *builder;
    Table bindings_by_name;
    VECTOR(Binding *) bound; // So far, on the way through the current alternatives.
} Arm;

static void lower_pattern(Arm *arm, const Node *pattern, MirOperand value, MirBlock *otherwise);

static bool has_shape(const Box *variant, const Node *pattern) {
    if (pattern->kind == PATTERN_TUPLE)
        return pattern->children.count == variant->fields.count;
    VECTOR_EACH (member, &pattern->children)
        if (!ny_find_field(variant, (*member)->name))
            return false;
    return true;
}

static bool have_same_fields(const Box *first, const Box *second) {
    for (size_t i = 0; i < first->fields.count; i++)
        if (!string_equal(first->fields.items[i]->name, second->fields.items[i]->name))
            return false;
    return true;
}

static Boxes qualified_variant(FunctionBuilder *builder, const Node *pattern,
                               const char *separator) {
    Arena *arena = builder->session->arena;
    const char *path = string_copy(arena, pattern->name, (size_t)(separator - pattern->name));
    Node name = {.name = separator + (*separator == ':' ? 2 : 1), .location = pattern->location};
    const Box *enumeration = ny_find_box(builder->nyash, path, NULL, pattern->location);
    Boxes variants = {0};
    if (enumeration && enumeration->kind == BOX_ENUM)
        VECTOR_PUSH(arena, &variants, ny_require_variant(builder, enumeration, &name));
    return variants;
}

// An unqualified name stands for that variant of every enum in which it has the pattern's shape.
static Boxes find_variants(FunctionBuilder *builder, const Node *pattern) {
    if (pattern->kind != NODE_NAME && pattern->kind != PATTERN_TUPLE &&
        pattern->kind != PATTERN_RECORD)
        return (Boxes){0};
    const char *separator = strstr(pattern->name, "::");
    if (!separator)
        separator = strrchr(pattern->name, '.');
    Boxes named = separator ? qualified_variant(builder, pattern, separator)
                            : boxes_with(&builder->nyash->variants, pattern->name);
    bool is_standard = ny_file_of(builder->nyash, pattern->location.source)->is_standard;
    Boxes fitting = {0};
    const Box *misfit = NULL;
    VECTOR_EACH (each, &named) {
        Box *variant = *each;
        if (is_standard && !variant->file->is_standard)
            continue;
        if (!has_shape(variant, pattern))
            misfit = variant;
        else if (fitting.count == 0 || pattern->kind != PATTERN_TUPLE ||
                 have_same_fields(variant, fitting.items[0]))
            VECTOR_PUSH(builder->session->arena, &fitting, variant);
        else
            fail_at(builder->session, pattern->location, "this may mean '%s' or '%s'; say which",
                    fitting.items[0]->name, variant->name);
    }
    if (fitting.count > 0 || !misfit)
        return fitting;
    if (pattern->kind == PATTERN_RECORD)
        VECTOR_EACH (member, &pattern->children)
            ny_require_field(builder, misfit, *member);
    fail_at(builder->session, pattern->location, "'%s' holds %zu value%s, not %zu", misfit->name,
            misfit->fields.count, misfit->fields.count == 1 ? "" : "s", pattern->children.count);
}

static bool is_binding(FunctionBuilder *builder, const Node *pattern) {
    if (pattern->kind != NODE_NAME || (pattern->name[0] >= 'A' && pattern->name[0] <= 'Z'))
        return false;
    return !strpbrk(pattern->name, ".:") && find_variants(builder, pattern).count == 0;
}

static void bind(Arm *arm, const Node *name, MirOperand value) {
    FunctionBuilder *builder = arm->builder;
    Arena *arena = builder->session->arena;
    Binding *binding = table_get(&arm->bindings_by_name, text_of(name->name));
    if (!binding) {
        binding = ARENA_NEW(arena, Binding);
        *binding = (Binding){name, ny_variable_register(builder, name->name), false};
        table_set(arena, &arm->bindings_by_name, text_of(name->name), binding);
    }
    if (binding->is_bound)
        fail_at(builder->session, name->location, "'%s' is bound twice in this pattern",
                name->name);
    binding->is_bound = true;
    VECTOR_PUSH(arena, &arm->bound, binding);
    ny_emit_copy(builder, name->location, binding->reg, value);
}

static void lower_alternatives(Arm *arm, const Node *pattern, MirOperand value,
                               MirBlock *otherwise) {
    FunctionBuilder *builder = arm->builder;
    MirBlock *matched = ny_new_block(builder, "matched");
    size_t before = arm->bound.count;
    size_t first_count = 0;
    size_t known_count = 0;
    for (size_t i = 0; i < pattern->children.count; i++) {
        const Node *alternative = child(pattern, i);
        bool is_last = i + 1 == pattern->children.count;
        MirBlock *next = is_last ? otherwise : ny_new_block(builder, "or");
        while (arm->bound.count > before)
            VECTOR_POP(&arm->bound)->is_bound = false;
        lower_pattern(arm, alternative, value, next);
        if (i == 0) {
            first_count = arm->bound.count;
            known_count = arm->bindings_by_name.count;
        }
        if (arm->bound.count != first_count || arm->bindings_by_name.count != known_count)
            fail_at(builder->session, alternative->location,
                    "every alternative must bind the same names");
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

static MirType require_known_type(FunctionBuilder *builder, const Node *pattern) {
    MirType type = ny_find_type(builder->nyash, pattern->name, pattern->location);
    if (type.kind != MIR_TYPE_ANY)
        return type;
    Suggestion suggestion = {.wanted = pattern->name};
    VECTOR_EACH (file, &builder->nyash->files)
        VECTOR_EACH (box, &(*file)->boxes)
            suggestion_consider(&suggestion, (*box)->variant ? (*box)->variant : (*box)->name);
    fail_at(builder->session, pattern->location, "unknown variant or type '%s'%s", pattern->name,
            suggestion_text(builder->session->arena, &suggestion));
}

// A variant's parentheses hold its payload, and a type's the value itself.
static void lower_named(Arm *arm, const Node *pattern, MirOperand value, MirBlock *otherwise) {
    FunctionBuilder *builder = arm->builder;
    Boxes variants = find_variants(builder, pattern);
    if (variants.count > 0)
        ny_emit_require_one_of(builder, pattern->location, value, variants, otherwise);
    else
        ny_emit_require_type(builder, pattern->location, value,
                             require_known_type(builder, pattern), otherwise);
    for (size_t i = 0; i < pattern->children.count; i++) {
        const Node *part = child(pattern, i);
        if (pattern->kind == PATTERN_RECORD)
            match_field(arm, part->name, child(part, 0), value, otherwise);
        else if (variants.count > 0)
            match_field(arm, variants.items[0]->fields.items[i]->name, part, value, otherwise);
        else if (i == 0)
            lower_pattern(arm, part, value, otherwise);
        else
            fail_at(builder->session, part->location, "a type's pattern names one value");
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
    else if (is_binding(builder, pattern))
        bind(arm, pattern, value);
    else if (pattern->kind != PATTERN_ANY)
        lower_named(arm, pattern, value, otherwise);
}

static Scope declare_bindings(Arm *arm) {
    Scope scope = ny_open_scope(arm->builder);
    VECTOR_EACH (binding, &arm->bound)
        ny_declare_variable(arm->builder, (*binding)->name->name, (*binding)->reg,
                            (*binding)->name->location);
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

// Exhaustiveness.

typedef struct Coverage {
    FunctionBuilder *builder;
    bool has_default;
    Table variants;
    Boxes enumerations;
} Coverage;

// A variant counts as named even if the patterns for its payload may fail.
static void cover(Coverage *coverage, const Node *pattern) {
    Arena *arena = coverage->builder->session->arena;
    coverage->has_default |= pattern->kind == PATTERN_ANY || is_binding(coverage->builder, pattern);
    if (pattern->kind == PATTERN_EITHER)
        VECTOR_EACH (alternative, &pattern->children)
            cover(coverage, *alternative);
    Boxes variants = find_variants(coverage->builder, pattern);
    VECTOR_EACH (variant, &variants) {
        Box *enumeration = (*variant)->enumeration;
        if (!table_get(&coverage->variants, TABLE_KEY(enumeration)))
            VECTOR_PUSH(arena, &coverage->enumerations, enumeration);
        table_set(arena, &coverage->variants, TABLE_KEY(enumeration), enumeration);
        table_set(arena, &coverage->variants, TABLE_KEY(*variant), *variant);
    }
}

static const Box *first_missing(const Coverage *coverage, const Box *enumeration) {
    VECTOR_EACH (variant, &enumeration->variants)
        if (!table_get(&coverage->variants, TABLE_KEY(*variant)))
            return *variant;
    return NULL;
}

static void check_exhaustive(FunctionBuilder *builder, const Node *node) {
    Coverage coverage = {.builder = builder};
    for (size_t i = 1; i < node->children.count; i++) {
        const Node *guard = child(child(node, i), 1);
        if (guard->kind == NODE_LITERAL && guard->literal.kind == MIR_OPERAND_BOOL &&
            guard->literal.boolean)
            cover(&coverage, child(child(node, i), 0));
    }
    if (coverage.has_default)
        return;
    if (coverage.enumerations.count == 0)
        fail_at(builder->session, node->location, "this match needs a last arm '_ => ...'");
    VECTOR_EACH (enumeration, &coverage.enumerations)
        if (!first_missing(&coverage, *enumeration))
            return;
    fail_at(builder->session, node->location, "this match has no arm for '%s'",
            first_missing(&coverage, coverage.enumerations.items[0])->name);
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
    check_exhaustive(builder, node);
    ny_emit_type_error(builder, at, "no arm matches this ", subject);
    ny_emit_return(builder, at, mir_null());
    ny_begin_block(builder, end);
    return value_in(into);
}
