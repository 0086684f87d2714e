#include "format/format.h"

#include "format/layout.h"

typedef Words WordReader(Session *, const Source *);

static Words read_words(Session *session, const Source *source, WordReader *read) {
    size_t errors = session->errors.count;
    size_t warnings = session->warnings.count;
    Words words = read(session, source);
    session->warnings.count = warnings;
    if (session->errors.count > errors)
        session_abandon(session, EXIT_BAD_INPUT);
    return words;
}

// Line breaks and spaces can change how a source is parsed, so the result is parsed too. A fault in
// the layout then costs the user nothing.
static void check_same_words(Session *session, const Source *source, Words before, Words after) {
    for (size_t i = 0; i < before.count; i++) {
        const Word *old = &before.items[i];
        const Word *new = &after.items[i];
        if (!text_equal(old->text, new->text) || old->place != new->place)
            fail_at(session, source_locate(source, (size_t)(old->text.bytes - source->text.bytes)),
                    "formatting would change what this means");
    }
}

static Text format(Session *session, const Source *source, WordReader *read) {
    Words words = read_words(session, source, read);
    Source *result = ARENA_NEW(session->arena, Source);
    result->path = string_format(session->arena, "%s, once formatted", source->path);
    result->text = lay_out(session->arena, source, words);
    if (!text_equal(result->text, source->text))
        check_same_words(session, source, words, read_words(session, result, read));
    return result->text;
}

Text format_nyash(Session *session, const Source *source) {
    return format(session, source, nyash_words);
}

Text format_mir(Session *session, const Source *source) {
    return format(session, source, mir_words);
}
