#include "mir/names.h"

#include "mir/placeholder.h"
#include "support/diagnostic.h"

void fail_duplicate(Session *session, const char *noun, const char *name, Location first,
                    Location second) {
    Diagnostic *error = error_at(session, second, "%s '%s' is already defined at %s:%u", noun, name,
                                 first.source ? first.source->path : session->tool, first.line);
    diagnostic_note(session, error, first, "the first definition is here");
    session_abandon(session, EXIT_BAD_INPUT);
}

void namespace_declare(Namespace *names, Declaration declaration) {
    Arena *arena = names->session->arena;
    declaration.namesake = table_get(&names->by_name, text_of(declaration.name));
    for (const Declaration *other = declaration.namesake; other; other = other->namesake) {
        bool both_are_public = !other->is_private && !declaration.is_private;
        if (both_are_public || other->location.source == declaration.location.source)
            fail_duplicate(names->session, names->noun, declaration.name, other->location,
                           declaration.location);
    }
    Declaration *kept = arena_copy(arena, &declaration, 1, sizeof(Declaration));
    table_set(arena, &names->by_name, text_of(declaration.name), kept);
    VECTOR_PUSH(arena, &names->in_order, kept);
}

void *namespace_find(const Namespace *names, const char *name, const Source *file) {
    void *public_item = NULL;
    const Declaration *declaration = table_get(&names->by_name, text_of(name));
    for (; declaration; declaration = declaration->namesake) {
        if (!declaration->is_private)
            public_item = declaration->item;
        else if (declaration->location.source == file)
            return declaration->item;
    }
    return public_item;
}

void namespace_fail(const Namespace *names, Suggestion suggestion, const Source *file,
                    Location location) {
    if (mir_is_lost(names->program, suggestion.wanted))
        session_abandon(names->session, EXIT_BAD_INPUT);
    const Declaration *hidden = table_get(&names->by_name, text_of(suggestion.wanted));
    if (hidden)
        fail_at(names->session, location, "%s '%s' is private to %s", names->noun, hidden->name,
                hidden->location.source->path);
    VECTOR_EACH (declaration, &names->in_order)
        if (!(*declaration)->is_private || (*declaration)->location.source == file)
            suggestion_consider(&suggestion, (*declaration)->name);
    fail_at(names->session, location, "unknown %s '%s'%s", names->noun, suggestion.wanted,
            suggestion_text(names->session->arena, &suggestion));
}
