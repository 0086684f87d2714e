#include "differential/shrink.h"

#include <string.h>

enum {
    LONGEST_RUN = 16
};

typedef struct Shrinker {
    Words lines;
    bool (*still_fails)(void *context, Text program);
    void *context;
} Shrinker;

// Tries without the lines from `first` to `last`, or without only those two.
static bool try_without(Shrinker *shrinker, size_t first, size_t last, bool keeps_middle) {
    Arena arena = {0};
    Words kept = {0};
    for (size_t i = 0; i < shrinker->lines.count; i++)
        if (i < first || i > last || (keeps_middle && i != first && i != last))
            VECTOR_PUSH(&arena, &kept, shrinker->lines.items[i]);
    bool fails =
        kept.count > 0 && shrinker->still_fails(shrinker->context, lines_join(&arena, kept));
    if (fails) {
        memcpy((void *)shrinker->lines.items, (void *)kept.items, kept.count * sizeof *kept.items);
        shrinker->lines.count = kept.count;
    }
    arena_free(&arena);
    return fails;
}

// The line that closes the braces which `first` leaves open; `first` if there are none.
static size_t closing_line(Words lines, size_t first) {
    int depth = 0;
    for (size_t i = first; i < lines.count; i++) {
        for (const char *letter = lines.items[i]; *letter; letter++)
            depth += (*letter == '{') - (*letter == '}');
        if (depth <= 0)
            return i;
    }
    return first;
}

static void remove_blocks(Shrinker *shrinker) {
    for (size_t i = 0; i < shrinker->lines.count;) {
        size_t last = closing_line(shrinker->lines, i);
        if (last == i ||
            !(try_without(shrinker, i, last, false) || try_without(shrinker, i, last, true)))
            i++;
    }
}

// From the end, as uses follow what they use.
static void remove_runs(Shrinker *shrinker, size_t length) {
    size_t stride = length > 2 ? length / 2 : 1;
    for (size_t end = shrinker->lines.count; end >= length;) {
        bool is_bound = false;
        for (size_t i = end - length; i < end; i++)
            is_bound |= strstr(shrinker->lines.items[i], "// bound") != NULL;
        end -= !is_bound && try_without(shrinker, end - length, end - 1, false) ? length : stride;
    }
}

Text shrink(Arena *arena, Text program, bool (*still_fails)(void *context, Text program),
            void *context) {
    Shrinker shrinker = {
        words_split(arena, string_copy(arena, program.bytes, program.length), "\n"), still_fails,
        context};
    for (size_t count = 0; count != shrinker.lines.count;) {
        count = shrinker.lines.count;
        remove_blocks(&shrinker);
        for (size_t length = LONGEST_RUN; length > 0; length /= 2)
            remove_runs(&shrinker, length);
    }
    return lines_join(arena, shrinker.lines);
}
