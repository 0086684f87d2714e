#include "editor/answers/repair.h"

#include "mir/build.h"
#include "mir/parse.h"
#include "nyash/syntax/parse.h"

enum {
    MOST_CLOSED_BRACKETS = 4
};

typedef struct Trial {
    Session *session;
    Source source;
    Language language;
} Trial;

static void parse_trial(void *data) {
    Trial *trial = data;
    if (trial->language == LANGUAGE_MIR)
        mir_parse(mir_program_new(trial->session), &trial->source);
    else
        ny_parse(trial->session, &(File){.source = &trial->source});
}

static size_t count_errors(const Page *page, Text text) {
    Trial trial = {session_open("mirls"), {.path = page->path, .text = text}, page->language};
    bool is_read = session_try(trial.session, parse_trial, &trial);
    size_t count = is_read ? trial.session->errors.count : SIZE_MAX - 1;
    session_close(trial.session);
    return count;
}

static Text with_insertion(Arena *arena, Text text, size_t offset, const char *insertion) {
    size_t length = text.length + strlen(insertion);
    char *bytes = ARENA_ARRAY(arena, char, length + 1);
    char *rest = mempcpy(mempcpy(bytes, text.bytes, offset), insertion, strlen(insertion));
    memcpy(rest, text.bytes + offset, text.length - offset);
    return (Text){bytes, length};
}

typedef struct Repair {
    Text text;
    size_t error_count;
} Repair;

static void consider(Repair *best, const Page *page, Text text) {
    size_t count = best->error_count > 0 ? count_errors(page, text) : 0;
    if (count < best->error_count)
        *best = (Repair){text, count};
}

// The line may also be the head of an `if` or a loop, which lacks its block.
static void consider_closing(Repair *best, const Page *page, Scan scan, const char *filler) {
    for (size_t closed = 0; closed <= MOST_CLOSED_BRACKETS; closed++) {
        consider(best, page, with_insertion(scan.arena, scan.text, scan.offset, filler));
        consider(best, page,
                 with_insertion(scan.arena, scan.text, scan.offset,
                                string_format(scan.arena, "%s {}", filler)));
        if (scan.open.count == 0 || best->error_count == 0)
            return;
        filler = string_format(scan.arena, "%s%c", filler, VECTOR_POP(&scan.open).closer);
    }
}

// The second try takes the line for a pattern in a `match`.
Index *index_repaired(const Query *query, const Page *page, size_t offset, const char *filler) {
    Scan scan = {query->arena, page_text(page), 0, {0}};
    scan_up_to(&scan, offset);
    Repair best = {page_text(page), SIZE_MAX};
    consider_closing(&best, page, scan, filler);
    consider_closing(&best, page, scan, string_format(query->arena, "%s => null", filler));
    return query_patched_index(query, best.text);
}
