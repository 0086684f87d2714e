// `match`: the arms are tried in turn. A pattern goes on if it matches, and else jumps.
#include "nyash/lower/builder.h"

#include <string.h>

typedef struct Binding {
    const Node *name;
    MirRegister reg;
    bool is_bound;
} Binding;

typedef struct Arm {
    Body *body;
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

static Boxes qualified_variant(Body *body, const Node *pattern, const char *separator) {
    Arena *arena = body->session->arena;
    const char *path = string_copy(arena, pattern->name, (size_t)(separator - pattern->name));
    Node name = {.name = separator + (*separator == ':' ? 2 : 1), .location = pattern->location};
    const Box *enumeration = ny_find_box(body->nyash, path, NULL, pattern->location);
    Boxes variants = {0};
    if (enumeration && enumeration->kind == BOX_ENUM)
        VECTOR_PUSH(arena, &variants, ny_require_variant(body, enumeration, &name));
    return variants;
}

// An unqualified name stands for that variant of every enum in which it has the pattern's shape.
static Boxes find_variants(Body *body, const Node *pattern) {
    if (pattern->kind != NODE_NAME && pattern->kind != PATTERN_TUPLE &&
        pattern->kind != PATTERN_RECORD)
        return (Boxes){0};
    const char *separator = strstr(pattern->name, "::");
    if (!separator)
        separator = strrchr(pattern->name, '.');
    Boxes named = separator ? qualified_variant(body, pattern, separator)
                            : boxes_with(&body->nyash->variants, pattern->name);
    bool is_standard = ny_file_of(body->nyash, pattern->location.source)->is_standard;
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
            VECTOR_PUSH(body->session->arena, &fitting, variant);
        else
            fail_at(body->session, pattern->location, "this may mean '%s' or '%s'; say which",
                    fitting.items[0]->name, variant->name);
    }
    if (fitting.count > 0 || !misfit)
        return fitting;
    if (pattern->kind == PATTERN_RECORD)
        VECTOR_EACH (member, &pattern->children)
            ny_require_field(body, misfit, *member);
    fail_at(body->session, pattern->location, "'%s' holds %zu value%s, not %zu", misfit->name,
            misfit->fields.count, misfit->fields.count == 1 ? "" : "s", pattern->children.count);
}

static bool is_binding(Body *body, const Node *pattern) {
    if (pattern->kind != NODE_NAME || (pattern->name[0] >= 'A' && pattern->name[0] <= 'Z'))
        return false;
    return !strpbrk(pattern->name, ".:") && find_variants(body, pattern).count == 0;
}

static void bind(Arm *arm, const Node *name, MirOperand value) {
    Body *body = arm->body;
    Arena *arena = body->session->arena;
    Binding *binding = table_get(&arm->bindings_by_name, text_of(name->name));
    if (!binding) {
        binding = ARENA_NEW(arena, Binding);
        *binding = (Binding){name, ny_variable_register(body, name->name), false};
        table_set(arena, &arm->bindings_by_name, text_of(name->name), binding);
    }
    if (binding->is_bound)
        fail_at(body->session, name->location, "'%s' is bound twice in this pattern", name->name);
    binding->is_bound = true;
    VECTOR_PUSH(arena, &arm->bound, binding);
    ny_emit_copy(body, name->location, binding->reg, value);
}

static void lower_alternatives(Arm *arm, const Node *pattern, MirOperand value,
                               MirBlock *otherwise) {
    Body *body = arm->body;
    MirBlock *matched = ny_new_block(body, "matched");
    size_t before = arm->bound.count;
    size_t first_count = 0;
    size_t known_count = 0;
    for (size_t i = 0; i < pattern->children.count; i++) {
        const Node *alternative = child(pattern, i);
        bool is_last = i + 1 == pattern->children.count;
        MirBlock *next = is_last ? otherwise : ny_new_block(body, "or");
        while (arm->bound.count > before)
            VECTOR_POP(&arm->bound)->is_bound = false;
        lower_pattern(arm, alternative, value, next);
        if (i == 0) {
            first_count = arm->bound.count;
            known_count = arm->bindings_by_name.count;
        }
        if (arm->bound.count != first_count || arm->bindings_by_name.count != known_count)
            fail_at(body->session, alternative->location,
                    "every alternative must bind the same names");
        ny_emit_jump(body, alternative->location, matched);
        ny_begin_block(body, is_last ? matched : next);
    }
}

static void match_field(Arm *arm, const char *name, const Node *pattern, MirOperand value,
                        MirBlock *otherwise) {
    if (pattern->kind == PATTERN_ANY)
        return;
    MirOperand field = ny_read_any_field(arm->body, pattern->location, name, value, ANYWHERE);
    lower_pattern(arm, pattern, field, otherwise);
}

static MirType require_known_type(Body *body, const Node *pattern) {
    MirType type = ny_find_type(body->nyash, pattern->name, pattern->location);
    if (type.kind != MIR_TYPE_ANY)
        return type;
    Suggestion suggestion = {.wanted = pattern->name};
    VECTOR_EACH (file, &body->nyash->files)
        VECTOR_EACH (box, &(*file)->boxes)
            suggestion_consider(&suggestion, (*box)->variant ? (*box)->variant : (*box)->name);
    fail_at(body->session, pattern->location, "unknown variant or type '%s'%s", pattern->name,
            suggestion_text(body->session->arena, &suggestion));
}

// A variant's parentheses hold its payload, and a type's the value itself.
static void lower_named(Arm *arm, const Node *pattern, MirOperand value, MirBlock *otherwise) {
    Body *body = arm->body;
    Boxes variants = find_variants(body, pattern);
    if (variants.count > 0)
        ny_emit_require_one_of(body, pattern->location, value, variants, otherwise);
    else
        ny_emit_require_type(body, pattern->location, value, require_known_type(body, pattern),
                             otherwise);
    for (size_t i = 0; i < pattern->children.count; i++) {
        const Node *part = child(pattern, i);
        if (pattern->kind == PATTERN_RECORD)
            match_field(arm, part->name, child(part, 0), value, otherwise);
        else if (variants.count > 0)
            match_field(arm, variants.items[0]->fields.items[i]->name, part, value, otherwise);
        else if (i == 0)
            lower_pattern(arm, part, value, otherwise);
        else
            fail_at(body->session, part->location, "a type's pattern names one value");
    }
}

static void lower_array_pattern(Arm *arm, const Node *pattern, MirOperand value,
                                MirBlock *otherwise) {
    Body *body = arm->body;
    Location at = pattern->location;
    size_t count = pattern->children.count;
    const Node *rest = count > 0 && child(pattern, count - 1)->kind == PATTERN_REST
                           ? child(pattern, --count)
                           : NULL;
    MirOperand wanted = mir_int((int64_t)count);
    ny_emit_require_type(body, at, value, (MirType){.kind = MIR_TYPE_ARRAY}, otherwise);
    MirOperand length =
        ny_emit_call(body, at, ANYWHERE, MIR_BOXCALL_METHOD, "length", OPERANDS(value));
    ny_emit_require(
        body, at,
        ny_emit_operation(body, at, ANYWHERE, rest ? OPERATOR_GE : OPERATOR_EQ, length, wanted),
        otherwise);
    for (size_t i = 0; i < count; i++) {
        MirInstruction get = {MIR_ARRAYGET, .operands = OPERANDS(value, mir_int((int64_t)i))};
        lower_pattern(arm, child(pattern, i), ny_emit(body, at, ANYWHERE, get), otherwise);
    }
    if (rest && child(rest, 0)->kind != PATTERN_ANY)
        bind(
            arm, child(rest, 0),
            ny_emit_call(body, at, ANYWHERE, MIR_BOXCALL_METHOD, "slice", OPERANDS(value, wanted)));
}

static void lower_map_pattern(Arm *arm, const Node *pattern, MirOperand value,
                              MirBlock *otherwise) {
    Body *body = arm->body;
    Location at = pattern->location;
    ny_emit_require_type(body, at, value, (MirType){.kind = MIR_TYPE_MAP}, otherwise);
    for (size_t i = 0; i < pattern->children.count; i += 2) {
        MirOperands operands = OPERANDS(value, child(pattern, i)->literal);
        ny_emit_require(body, at,
                        ny_emit_call(body, at, ANYWHERE, MIR_BOXCALL_METHOD, "has", operands),
                        otherwise);
        lower_pattern(arm, child(pattern, i + 1),
                      ny_emit_call(body, at, ANYWHERE, MIR_BOXCALL_METHOD, "get", operands),
                      otherwise);
    }
}

static void lower_pattern(Arm *arm, const Node *pattern, MirOperand value, MirBlock *otherwise) {
    Body *body = arm->body;
    Location at = pattern->location;
    if (pattern->kind == NODE_LITERAL)
        ny_emit_require(body, at,
                        ny_emit_operation(body, at, ANYWHERE, OPERATOR_EQ, value, pattern->literal),
                        otherwise);
    else if (pattern->kind == PATTERN_EITHER)
        lower_alternatives(arm, pattern, value, otherwise);
    else if (pattern->kind == PATTERN_ARRAY)
        lower_array_pattern(arm, pattern, value, otherwise);
    else if (pattern->kind == PATTERN_MAP)
        lower_map_pattern(arm, pattern, value, otherwise);
    else if (is_binding(body, pattern))
        bind(arm, pattern, value);
    else if (pattern->kind != PATTERN_ANY)
        lower_named(arm, pattern, value, otherwise);
}

static Scope declare_bindings(Arm *arm) {
    Scope scope = ny_open_scope(arm->body);
    VECTOR_EACH (binding, &arm->bound)
        ny_declare_variable(arm->body, (*binding)->name->name, (*binding)->reg,
                            (*binding)->name->location);
    return scope;
}

static void lower_arm(Body *body, const Node *node, MirOperand subject, MirBlock *otherwise,
                      MirRegister into) {
    Arm arm = {.body = body};
    lower_pattern(&arm, child(node, 0), subject, otherwise);
    Scope scope = declare_bindings(&arm);
    ny_lower_require(body, child(node, 1), otherwise);
    ny_lower_into(body, child(node, 2), into);
    ny_close_scope(body, scope, node->location);
}

// Exhaustiveness.

typedef struct Coverage {
    Body *body;
    bool has_default;
    Table variants;
    Boxes enumerations;
} Coverage;

// A variant counts as named even if the patterns for its payload may fail.
static void cover(Coverage *coverage, const Node *pattern) {
    Arena *arena = coverage->body->session->arena;
    coverage->has_default |= pattern->kind == PATTERN_ANY || is_binding(coverage->body, pattern);
    if (pattern->kind == PATTERN_EITHER)
        VECTOR_EACH (alternative, &pattern->children)
            cover(coverage, *alternative);
    Boxes variants = find_variants(coverage->body, pattern);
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

static void check_exhaustive(Body *body, const Node *node) {
    Coverage coverage = {.body = body};
    for (size_t i = 1; i < node->children.count; i++) {
        const Node *guard = child(child(node, i), 1);
        if (guard->kind == NODE_LITERAL && guard->literal.kind == MIR_OPERAND_BOOL &&
            guard->literal.boolean)
            cover(&coverage, child(child(node, i), 0));
    }
    if (coverage.has_default)
        return;
    if (coverage.enumerations.count == 0)
        fail_at(body->session, node->location, "this match needs a last arm '_ => ...'");
    VECTOR_EACH (enumeration, &coverage.enumerations)
        if (!first_missing(&coverage, *enumeration))
            return;
    fail_at(body->session, node->location, "this match has no arm for '%s'",
            first_missing(&coverage, coverage.enumerations.items[0])->name);
}

static MirOperand lower_subject(Body *body, const Node *node) {
    for (size_t i = 1; i < node->children.count; i++)
        if (child(child(node, i), 1)->assigns)
            return ny_lower_before(body, child(node, 0), node);
    return ny_lower_value(body, child(node, 0));
}

MirOperand ny_lower_match(Body *body, const Node *node, MirRegister into) {
    Location at = node->location;
    into = ny_merge_register(body, into);
    MirOperand subject = lower_subject(body, node);
    MirBlock *end = ny_new_block(body, "end");
    for (size_t i = 1; i < node->children.count; i++) {
        MirBlock *next = ny_new_block(body, "arm");
        lower_arm(body, child(node, i), subject, next, into);
        ny_emit_jump(body, child(node, i)->location, end);
        ny_begin_block(body, next);
    }
    check_exhaustive(body, node);
    ny_emit_type_error(body, at, "no arm matches this ", subject);
    ny_emit_return(body, at, mir_null());
    ny_begin_block(body, end);
    return value_in(into);
}
