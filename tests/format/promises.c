// Holds the formatter to its promises on each file that is given, and on disturbed copies of it.
#include "format/format.h"
#include "format/words.h"
#include "load/load.h"
#include "mir/print.h"
#include "support/capture.h"

#include <fnmatch.h>
#include <stdlib.h>

enum {
    SCATTERED_COPIES = 4
};

typedef struct Trial {
    Session *session;
    const Source *source;
    bool is_mir;
    Words words; // Of the source last given to parses().
} Trial;

typedef struct Tally {
    const char *path;
    size_t formatted;
    size_t compared; // By their MIR.
    size_t scattered;
} Tally;

static void require(const Trial *trial, bool condition, const char *complaint) {
    if (!condition)
        fail_at(trial->session, (Location){0}, "%s: %s", trial->source->path, complaint);
}

static Trial with_text(const Trial *trial, Text text) {
    Source *source = ARENA_NEW(trial->session->arena, Source);
    *source = (Source){trial->source->path, .text = text};
    return (Trial){trial->session, source, .is_mir = trial->is_mir};
}

static void read_words(void *data) {
    Trial *trial = data;
    trial->words = (trial->is_mir ? mir_words : nyash_words)(trial->session, trial->source);
    session_stop_on_errors(trial->session);
}

static bool parses(Trial *trial) {
    bool succeeded = session_try(trial->session, read_words, trial);
    trial->session->errors.count = 0;
    return succeeded;
}

static Text format(const Trial *trial) {
    return (trial->is_mir ? format_mir : format_nyash)(trial->session, trial->source);
}

static Text without(Arena *arena, Text text, const char *unwanted) {
    Capture capture;
    FILE *stream = capture_begin(&capture);
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] == '\0' || !strchr(unwanted, text.bytes[i]))
            fputc(text.bytes[i], stream);
    return capture_end(&capture, arena);
}

static Text check_text(const Trial *trial) {
    Arena *arena = trial->session->arena;
    Trial once = with_text(trial, format(trial));
    Text text = once.source->text;
    require(trial, text_equal(format(&once), text), "formatting again changes it");
    const char *spaces = " \t\r\n\f\v;\xc2\xa0\xe3\x80";
    require(trial,
            text_equal(without(arena, text, spaces), without(arena, trial->source->text, spaces)),
            "a comment or a token is lost");
    return text;
}

static bool find_source(void *context, const char *path, Text *text) {
    const Source *source = context;
    *text = source->text;
    return string_equal(path, source->path);
}

// The program's MIR without its `loc` lines, or nothing if it does not load by itself.
static Text lower(const Trial *trial) {
    Session *session = session_open("format_promises");
    session->overlay = (Overlay){(void *)trial->source, find_source};
    const char *path = trial->source->path;
    const char *folder = GRAMMAR_FOLDER;
    LoadRequest request = {{&path, 1, 1}, .include_paths = {&folder, 1, 1}};
    const MirProgram *program = load_despite_errors(session, &request).program;
    Capture capture;
    FILE *stream = capture_begin(&capture);
    if (program && session->errors.count == 0)
        mir_print(stream, program);
    char *printed = (char *)capture_end(&capture, session->arena).bytes;
    stream = capture_begin(&capture);
    for (const char *line; (line = strsep(&printed, "\n"));)
        if (strncmp(line + strspn(line, " "), "loc ", 4) != 0)
            fputs(line, stream);
    session_close(session);
    return capture_end(&capture, trial->session->arena);
}

// Puts what `choose` gives before each word.
static Trial disturb(const Trial *trial, const char *(*choose)(char before, unsigned *seed),
                     unsigned seed) {
    Capture capture;
    FILE *stream = capture_begin(&capture);
    const char *start = trial->source->text.bytes;
    const char *next = start;
    VECTOR_EACH (word, &trial->words) {
        fwrite(next, 1, (size_t)(word->text.bytes - next), stream);
        next = word->text.bytes;
        if (next > start)
            fputs(choose(next[-1], &seed), stream);
    }
    return with_text(trial, capture_end(&capture, trial->session->arena));
}

static const char *more_space(char before, unsigned *seed) {
    return before != ' ' && before != '\n' ? "" : rand_r(seed) % 2 ? "\t" : "   ";
}

static const char *stray_layout(char before, unsigned *seed) {
    static const char *const strays[] = {"\n",       "\n\n\n",  " // c\n", "\n// c\n", " ",
                                         " /* c */", "/*\n*/ ", ";",       "\r\n"};
    (void)before;
    size_t choice = (size_t)rand_r(seed) % (8 * COUNT_OF(strays));
    return choice < COUNT_OF(strays) ? strays[choice] : "";
}

static int check_file(Session *session, void *data) {
    Tally *tally = data;
    Trial trial = {session, session_read(session, tally->path, (Location){0}),
                   .is_mir = fnmatch("*.mir", tally->path, 0) == 0};
    Text mir = lower(&trial);
    if (!parses(&trial)) {
        require(&trial, mir.length == 0, "the formatter refuses a good program");
        return 0;
    }
    Trial formatted = with_text(&trial, check_text(&trial));
    require(&trial, text_equal(lower(&formatted), mir), "its MIR changes");
    Trial spaced = disturb(&trial, more_space, 0);
    require(&trial, text_equal(format(&spaced), formatted.source->text), "its spaces matter");
    tally->formatted++;
    tally->compared += mir.length > 0;
    for (unsigned seed = 1; seed <= SCATTERED_COPIES; seed++) {
        Trial scattered = disturb(&trial, stray_layout, seed + (unsigned)trial.words.count);
        if (parses(&scattered)) {
            check_text(&scattered);
            tally->scattered++;
        }
    }
    return 0;
}

int main(int count, char **arguments) {
    Tally tally = {0};
    int status = 0;
    for (int i = 1; i < count; i++) {
        tally.path = arguments[i];
        status |= session_run("format_promises", stderr, check_file, &tally);
    }
    printf("%zu of %d files formatted, %zu compared as MIR, %zu scattered copies\n",
           tally.formatted, count - 1, tally.compared, tally.scattered);
    return status || 2 * tally.compared < (size_t)count - 1 || tally.scattered == 0;
}
