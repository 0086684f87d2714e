// What the names in an expression refer to, where they are not variables.
#include "nyash/resolve/names.h"

enum {
    LONGEST_DOTTED_NAME = 8
};

const char *ny_dotted_name(Nyash *nyash, const Node *node) {
    if (node->height >= LONGEST_DOTTED_NAME)
        return NULL;
    if (node->kind == NODE_FIELD) {
        const char *prefix = ny_dotted_name(nyash, child(node, 0));
        return prefix ? string_format(nyash->session->arena, "%s.%s", prefix, node->name) : NULL;
    }
    if (node->kind != NODE_NAME || node->variable ||
        ny_look_up(nyash, &nyash->globals, node->name, node->location))
        return NULL;
    return node->name;
}

Box *ny_named_box(Nyash *nyash, const Node *node, const char *member) {
    const char *path = ny_dotted_name(nyash, node);
    return path ? ny_find_box(nyash, path, member, node->location) : NULL;
}

Box *ny_require_variant(Nyash *nyash, const Box *enumeration, const Node *node) {
    Box *found = table_get(&enumeration->variants_by_name, text_of(node->name));
    if (found)
        return found;
    Suggestion suggestion = {.wanted = node->name};
    VECTOR_EACH (variant, &enumeration->variants)
        suggestion_consider(&suggestion, (*variant)->variant);
    fail_at(nyash->session, node->location, "'%s' has no variant '%s'%s", enumeration->name,
            node->name, suggestion_text(nyash->session->arena, &suggestion));
}

const Field *ny_require_field(Nyash *nyash, const Box *box, const Node *node) {
    const Field *field = ny_find_field(box, node->name);
    if (field)
        return field;
    Suggestion suggestion = {.wanted = node->name};
    ny_suggest_fields(&suggestion, box);
    fail_at(nyash->session, node->location, "'%s' has no field '%s'%s", box->name, node->name,
            suggestion_text(nyash->session->arena, &suggestion));
}

static bool is_top_level_local(const File *file, const char *name) {
    VECTOR_EACH (statement, &file->statements)
        if ((*statement)->kind == NODE_GROUP)
            VECTOR_EACH (part, &(*statement)->children)
                if ((*part)->kind == NODE_LOCAL && string_equal((*part)->name, name))
                    return true;
    return false;
}

void ny_fail_unknown_name(Nyash *nyash, const Box *box, const Node *name, const char *advice) {
    if (box && (ny_find_field(box, name->name) || ny_find_method(box, name->name)))
        fail_at(nyash->session, name->location, "unknown name '%s'; did you mean 'me.%s'?",
                name->name, name->name);
    if (is_top_level_local(ny_file_of(nyash, name->location.source), name->name))
        fail_at(nyash->session, name->location,
                "unknown name '%s'; only the statements after a top-level 'local' see it, and "
                "functions see a 'global' or a 'const'",
                name->name);
    Suggestion suggestion = {.wanted = name->name};
    ny_suggest_variables(&suggestion, name);
    VECTOR_EACH (import, &ny_file_of(nyash, name->location.source)->imports)
        if (import->alias)
            suggestion_consider(&suggestion, import->alias);
    ny_suggest_from(&suggestion, &nyash->globals);
    ny_suggest_from(&suggestion, &nyash->boxes);
    ny_suggest_from(&suggestion, &nyash->functions);
    const char *better = ny_name_advice(nyash, &suggestion);
    fail_at(nyash->session, name->location, "unknown name '%s'%s", name->name,
            *better ? better : advice);
}
