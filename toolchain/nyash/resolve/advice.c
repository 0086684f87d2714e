// What to tell the author of a name that means nothing.
#include "nyash/resolve/names.h"

// Each unknown member is compared with every known one, and a program that keeps its records in
// maps may have thousands of both. Past this many comparisons, the rest go without advice.
enum {
    COMPARISON_LIMIT = 250000
};

static void add_member(Nyash *nyash, Members *members, const char *name) {
    if (set_has(&members->known, name))
        return;
    set_add(nyash, &members->known, name);
    VECTOR_PUSH(nyash->session->arena, &members->names, name);
}

void ny_gather_members(Nyash *nyash) {
    VECTOR_EACH (function, &nyash->program->functions)
        if ((*function)->method_name)
            add_member(nyash, &nyash->methods, (*function)->method_name);
    VECTOR_EACH (box, &nyash->all_boxes)
        VECTOR_EACH (method, &(*box)->methods)
            if ((*method)->is_linked)
                add_member(nyash, &nyash->methods, (*method)->name);
    for (size_t i = 0; i < builtin_count; i++)
        if (builtins[i].receiver != BUILTIN_NONE)
            add_member(nyash, &nyash->methods, builtins[i].name);
    for (size_t i = 0; i < library_method_count; i++)
        add_member(nyash, &nyash->methods, library_methods[i].name);
    VECTOR_EACH (box, &nyash->all_boxes)
        VECTOR_EACH (field, &(*box)->fields)
            add_member(nyash, &nyash->fields, (*field)->name);
}

static const char *nearest_member(Nyash *nyash, Members *members, const char *name) {
    const char *advice = table_get(&members->advice, text_of(name));
    if (advice)
        return advice;
    if (members->comparisons > COMPARISON_LIMIT)
        return "";
    members->comparisons += members->names.count;
    Suggestion suggestion = {.wanted = name};
    VECTOR_EACH (member, &members->names)
        suggestion_consider(&suggestion, *member);
    advice = suggestion_text(nyash->session->arena, &suggestion);
    table_set(nyash->session->arena, &members->advice, text_of(name), advice);
    return advice;
}

// A plugin's box may answer to names that no source declares.
static bool may_meet_plugin(const Nyash *nyash) {
    return nyash->program->plugins.count > 0 || set_has(&nyash->mentions, "load_plugin");
}

const char *ny_member_advice(Nyash *nyash, const char *name, bool is_method) {
    Members *members = is_method ? &nyash->methods : &nyash->fields;
    if (set_has(&members->known, name) || (is_method && may_meet_plugin(nyash)))
        return "";
    if (!is_method && set_has(&nyash->methods.known, name))
        return string_format(nyash->session->arena, "; did you mean '%s()'?", name);
    return nearest_member(nyash, members, name);
}

typedef struct Pair {
    const char *name;
    const char *meaning;
} Pair;

static const Pair library_modules[] = {
    {"Arrays", "collections"},
    {"Assert", "assert"},
    {"Buffer", "c"},
    {"Bytes", "bytes"},
    {"C", "c"},
    {"Callback", "c"},
    {"Channel", "task"},
    {"Csv", "csv"},
    {"CsvWriter", "csv"},
    {"Date", "time"},
    {"DateTime", "datetime"},
    {"Deque", "collections"},
    {"Event", "task"},
    {"Heap", "collections"},
    {"HttpError", "server"},
    {"IO", "io"},
    {"Json", "json"},
    {"JsonEncoder", "json"},
    {"Math", "math"},
    {"Options", "options"},
    {"Out", "c"},
    {"Process", "process"},
    {"Random", "random"},
    {"Request", "server"},
    {"Response", "server"},
    {"SecureRandom", "secrets"},
    {"Server", "server"},
    {"Set", "collections"},
    {"Signals", "signal"},
    {"Stopwatch", "time"},
    {"StringBuilder", "text"},
    {"Struct", "c"},
    {"System", "system"},
    {"Task", "task"},
    {"Text", "text"},
    {"Time", "time"},
    {"TimeZone", "zone"},
    {"Unicode", "unicode"},
    {"Worker", "worker"},
};

static const Pair other_languages_words[] = {
    {"let", "local"},    {"var", "local"},     {"class", "box"},    {"struct", "box"},
    {"def", "function"}, {"func", "function"}, {"elif", "else if"}, {"switch", "match"},
    {"nil", "null"},     {"True", "true"},     {"False", "false"},  {"super", "from Parent"},
};

static const char *meaning_of(const Pair *pairs, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (string_equal(pairs[i].name, name))
            return pairs[i].meaning;
    return NULL;
}

const char *ny_name_advice(Nyash *nyash, const Suggestion *suggestion) {
    Arena *arena = nyash->session->arena;
    const char *name = suggestion->wanted;
    const char *module = meaning_of(library_modules, COUNT_OF(library_modules), name);
    if (module)
        return string_format(arena, "; add 'using std.%s'", module);
    if (string_equal(name, "const"))
        return "; a constant is written 'const name = value'";
    const char *word = meaning_of(other_languages_words, COUNT_OF(other_languages_words), name);
    if (word && !suggestion->best)
        return string_format(arena, "; in Nyash that is '%s'", word);
    return suggestion_text(arena, suggestion);
}

const char *ny_import_advice(Nyash *nyash, const char *target) {
    Arena *arena = nyash->session->arena;
    Suggestion suggestion = {.wanted = target};
    for (size_t i = 0; i < COUNT_OF(library_modules); i++)
        suggestion_consider(&suggestion,
                            string_format(arena, "std.%s", library_modules[i].meaning));
    return suggestion_text(arena, &suggestion);
}
