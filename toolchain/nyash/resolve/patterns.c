// What the names in a pattern mean, and whether a `match` has enough arms.
#include "nyash/resolve/names.h"

#include <string.h>

static bool is_named(const Node *pattern) {
    return pattern->kind == NODE_NAME || pattern->kind == PATTERN_TUPLE ||
           pattern->kind == PATTERN_RECORD;
}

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

static Boxes qualified_variant(Nyash *nyash, const Node *pattern, const char *separator) {
    Arena *arena = nyash->session->arena;
    const char *path = string_copy(arena, pattern->name, (size_t)(separator - pattern->name));
    Node name = {.name = separator + (*separator == ':' ? 2 : 1), .location = pattern->location};
    const Box *enumeration = ny_find_box(nyash, path, NULL, pattern->location);
    Boxes variants = {0};
    if (enumeration && enumeration->kind == BOX_ENUM)
        VECTOR_PUSH(arena, &variants, ny_require_variant(nyash, enumeration, &name));
    return variants;
}

// An unqualified name stands for that variant of every enum in which it has the pattern's shape.
Boxes ny_find_variants(Nyash *nyash, const Node *pattern) {
    if (!is_named(pattern))
        return (Boxes){0};
    const char *separator = strstr(pattern->name, "::");
    if (!separator)
        separator = strrchr(pattern->name, '.');
    Boxes named = separator ? qualified_variant(nyash, pattern, separator)
                            : boxes_with(&nyash->variants, pattern->name);
    bool is_standard = ny_file_of(nyash, pattern->location.source)->is_standard;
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
            VECTOR_PUSH(nyash->session->arena, &fitting, variant);
        else
            fail_at(nyash->session, pattern->location, "this may mean '%s' or '%s'; say which",
                    fitting.items[0]->name, variant->name);
    }
    if (fitting.count > 0 || !misfit)
        return fitting;
    if (pattern->kind == PATTERN_RECORD)
        VECTOR_EACH (member, &pattern->children)
            ny_require_field(nyash, misfit, *member);
    fail_at(nyash->session, pattern->location, "'%s' holds %zu value%s, not %zu", misfit->name,
            misfit->fields.count, misfit->fields.count == 1 ? "" : "s", pattern->children.count);
}

bool ny_is_binding(Nyash *nyash, const Node *pattern) {
    if (pattern->kind != NODE_NAME || (pattern->name[0] >= 'A' && pattern->name[0] <= 'Z'))
        return false;
    return !strpbrk(pattern->name, ".:") && ny_find_variants(nyash, pattern).count == 0;
}

NyashType ny_require_type(Nyash *nyash, const Node *pattern) {
    NyashType type = ny_find_type(nyash, pattern->name, pattern->location);
    if (type.kind != MIR_TYPE_ANY)
        return type;
    Suggestion suggestion = {.wanted = pattern->name};
    VECTOR_EACH (file, &nyash->files)
        VECTOR_EACH (box, &(*file)->boxes)
            suggestion_consider(&suggestion, (*box)->variant ? (*box)->variant : (*box)->name);
    fail_at(nyash->session, pattern->location, "unknown variant or type '%s'%s", pattern->name,
            suggestion_text(nyash->session->arena, &suggestion));
}

void ny_check_pattern(Nyash *nyash, const Node *pattern) {
    if (!is_named(pattern) || ny_find_variants(nyash, pattern).count > 0)
        return;
    ny_require_type(nyash, pattern);
    if (pattern->kind == PATTERN_TUPLE && pattern->children.count > 1)
        fail_at(nyash->session, child(pattern, 1)->location, "a type's pattern names one value");
}

// Exhaustiveness.

typedef struct Coverage {
    Nyash *nyash;
    bool has_default;
    Table variants;
    Boxes enumerations;
} Coverage;

// A variant counts as named even if the patterns for its payload may fail.
static void cover(Coverage *coverage, const Node *pattern) {
    Arena *arena = coverage->nyash->session->arena;
    coverage->has_default |=
        pattern->kind == PATTERN_ANY || ny_is_binding(coverage->nyash, pattern);
    if (pattern->kind == PATTERN_EITHER)
        VECTOR_EACH (alternative, &pattern->children)
            cover(coverage, *alternative);
    Boxes variants = ny_find_variants(coverage->nyash, pattern);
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

void ny_check_exhaustive(Nyash *nyash, const Node *node) {
    Coverage coverage = {.nyash = nyash};
    for (size_t i = 1; i < node->children.count; i++) {
        const Node *guard = child(child(node, i), 1);
        if (guard->kind == NODE_LITERAL && guard->literal.kind == MIR_OPERAND_BOOL &&
            guard->literal.boolean)
            cover(&coverage, child(child(node, i), 0));
    }
    if (coverage.has_default)
        return;
    if (coverage.enumerations.count == 0)
        fail_at(nyash->session, node->location, "this match needs a last arm '_ => ...'");
    VECTOR_EACH (enumeration, &coverage.enumerations)
        if (!first_missing(&coverage, *enumeration))
            return;
    fail_at(nyash->session, node->location, "this match has no arm for '%s'",
            first_missing(&coverage, coverage.enumerations.items[0])->name);
}
