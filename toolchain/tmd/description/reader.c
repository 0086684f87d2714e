#include "tmd/description/reader.h"

#include "support/suggestion.h"

#include <inttypes.h>

void reader_expect(MachineReader *reader, const char *text) {
    if (!reader_accept(reader, text))
        tmd_fail_expected(reader->session, reader->next,
                          string_format(reader->arena, "'%s'", text));
}

const TmdToken *reader_word(MachineReader *reader, const char *what) {
    if (reader->next->kind != TMD_TOKEN_WORD)
        tmd_fail_expected(reader->session, reader->next, what);
    return reader->next++;
}

int64_t reader_number(MachineReader *reader, int64_t least, int64_t most) {
    int64_t number = 0;
    if (!tmd_token_number(reader->next, &number) || number < least || number > most)
        tmd_fail_expected(
            reader->session, reader->next,
            string_format(reader->arena, "a number from %" PRId64 " to %" PRId64, least, most));
    reader->next++;
    return number;
}

static const char *name_of(const void *things, size_t index, size_t size) {
    return *(const char *const *)((const char *)things + index * size);
}

unsigned reader_choice(MachineReader *reader, const char *what, const void *things, size_t count,
                       size_t size) {
    const TmdToken *word = reader_word(reader, "a name");
    for (unsigned i = 0; i < count; i++)
        if (name_of(things, i, size) && string_equal(name_of(things, i, size), word->text))
            return i;
    Suggestion suggestion = {.wanted = word->text};
    for (unsigned i = 0; i < count; i++)
        if (name_of(things, i, size))
            suggestion_consider(&suggestion, name_of(things, i, size));
    fail_at(reader->session, word->location, "unknown %s '%s'%s", what, word->text,
            suggestion_text(reader->arena, &suggestion));
}

const char *reader_new_name(MachineReader *reader, const char *what, const void *things,
                            size_t count, size_t size, size_t limit) {
    const TmdToken *word = reader_word(reader, "a name");
    for (size_t i = 0; i < count; i++)
        if (name_of(things, i, size) && string_equal(name_of(things, i, size), word->text))
            fail_at(reader->session, word->location, "'%s' is declared twice", word->text);
    if (count == limit)
        fail_at(reader->session, word->location, "there may be at most %zu %s", limit, what);
    return word->text;
}
