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

// Those of the `named` variants that have the pattern's shape.
static Boxes fitting_variants(Nyash *nyash, const Node *pattern, Boxes named, bool is_standard) {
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

// All that fitting_variants() depends on, for an unqualified name.
static Text shape_key(Arena *arena, const Node *pattern, bool is_standard) {
    VECTOR(char) key = {0};
    const char *head = string_format(arena, "%s %d %d %zu", pattern->name, is_standard,
                                     (int)pattern->kind, pattern->children.count);
    size_t member_count = pattern->kind == PATTERN_RECORD ? pattern->children.count : 0;
    for (size_t i = 0; i <= member_count; i++) {
        for (const char *letter = i == 0 ? head : child(pattern, i - 1)->name; *letter; letter++)
            VECTOR_PUSH(arena, &key, *letter);
        VECTOR_PUSH(arena, &key, ' ');
    }
    return (Text){key.items, key.count};
}

// An unqualified name stands for that variant of every enum in which it has the pattern's shape.
// Those may be many, so each answer is kept.
Boxes ny_find_variants(Nyash *nyash, const Node *pattern) {
    if (!is_named(pattern))
        return (Boxes){0};
    bool is_standard = ny_file_of(nyash, pattern->location.source)->is_standard;
    const char *separator = strstr(pattern->name, "::");
    if (!separator)
        separator = strrchr(pattern->name, '.');
    Boxes named = separator ? qualified_variant(nyash, pattern, separator)
                            : boxes_with(&nyash->variants, pattern->name);
    if (named.count <= 1)
        return fitting_variants(nyash, pattern, named, is_standard);
    Arena *arena = nyash->session->arena;
    Text key = shape_key(arena, pattern, is_standard);
    const Boxes *known = table_get(&nyash->fitting_variants, key);
    if (known)
        return *known;
    Boxes fitting = fitting_variants(nyash, pattern, named, is_standard);
    table_set(arena, &nyash->fitting_variants, key, arena_copy(arena, &fitting, 1, sizeof fitting));
    return fitting;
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

// Exhaustiveness. A variant counts as named even if the patterns for its payload may fail.

typedef struct Coverage {
    Nyash *nyash;
    bool has_default;
    Nodes patterns;     // Those that name variants.
    Table variants;     // The set of those that a pattern names alone.
    Table shared_names; // To a pattern that names the variants of several enums, by their name.
} Coverage;

static void cover(Coverage *coverage, Node *pattern) {
    Arena *arena = coverage->nyash->session->arena;
    coverage->has_default |= pattern->kind == PATTERN_ANY || pattern->variable;
    if (pattern->kind == PATTERN_EITHER)
        VECTOR_EACH (alternative, &pattern->children)
            cover(coverage, *alternative);
    Boxes variants = ny_find_variants(coverage->nyash, pattern);
    if (variants.count == 0)
        return;
    VECTOR_PUSH(arena, &coverage->patterns, pattern);
    if (variants.count == 1) {
        table_set(arena, &coverage->variants, TABLE_KEY(variants.items[0]), pattern);
        return;
    }
    Nodes *namesakes = table_get(&coverage->shared_names, text_of(pattern->name));
    if (!namesakes) {
        namesakes = ARENA_NEW(arena, Nodes);
        table_set(arena, &coverage->shared_names, text_of(pattern->name), namesakes);
    }
    VECTOR_PUSH(arena, namesakes, pattern);
}

static bool is_covered(const Coverage *coverage, const Box *variant) {
    const Nodes *namesakes = table_get(&coverage->shared_names, text_of(variant->variant));
    for (size_t i = 0; namesakes && i < namesakes->count; i++)
        if (has_shape(variant, namesakes->items[i]))
            return true;
    return table_get(&coverage->variants, TABLE_KEY(variant)) != NULL;
}

static const Box *first_missing(const Coverage *coverage, const Box *enumeration) {
    VECTOR_EACH (variant, &enumeration->variants)
        if (!is_covered(coverage, *variant))
            return *variant;
    return NULL;
}

// The patterns take turns to offer an enum. So a name that many enums have, such as `None`, is not
// followed through all of them when another pattern tells which is meant.
static bool covers_an_enum(const Coverage *coverage) {
    Table tried = {0};
    for (size_t rank = 0, left = 1; left > 0; rank++) {
        left = 0;
        VECTOR_EACH (pattern, &coverage->patterns) {
            Boxes variants = ny_find_variants(coverage->nyash, *pattern);
            if (rank >= variants.count)
                continue;
            left++;
            const Box *enumeration = variants.items[rank]->enumeration;
            if (!table_get(&tried, TABLE_KEY(enumeration)) && !first_missing(coverage, enumeration))
                return true;
            table_set(coverage->nyash->session->arena, &tried, TABLE_KEY(enumeration), enumeration);
        }
    }
    return false;
}

void ny_check_exhaustive(Nyash *nyash, const Node *match) {
    Coverage coverage = {.nyash = nyash};
    for (size_t i = 1; i < match->children.count; i++)
        if (!ny_has_guard(child(match, i)) || child(child(match, i), 0)->is_broken)
            cover(&coverage, child(child(match, i), 0));
    if (coverage.has_default || covers_an_enum(&coverage))
        return;
    if (coverage.patterns.count == 0) {
        error_at(nyash->session, match->location, "this match needs a last arm '_ => ...'");
        return;
    }
    const Box *first = ny_find_variants(nyash, coverage.patterns.items[0]).items[0];
    error_at(nyash->session, match->location, "this match has no arm for '%s'",
             first_missing(&coverage, first->enumeration)->name);
}
