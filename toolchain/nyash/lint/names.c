// Names of types and of kinds of error that nothing declares. None is an error: an annotation is
// not enforced, a test for such a type fails, and a `catch` of such a kind takes nothing.
#include "nyash/lint/linter.h"

enum {
    LIKELY_DISTANCE = 2 // Letters by which a misspelling differs.
};

// Those of the runtime, the library and the shipped plugins.
static const char *const shipped_kinds[] = {
    "AssertionError", "CancelledError", "DatabaseError", "DeadlockError", "DivisionByZero",
    "Error",          "Exception",      "IOError",       "IndexError",    "KeyError",
    "LimitError",     "LinkError",      "OverflowError", "PluginError",   "StateError",
    "TimeoutError",   "TypeError",      "UsageError",    "ValueError",    "WorkerError",
};

// What an annotation may say, though no test can ask for it.
static const char *const vague_types[] = {
    "any",    "Any",    "Box",    "Bytes",  "bytes", "Error", "Exception", "Fn",    "fn",  "Future",
    "Number", "number", "Object", "Option", "Self",  "str",   "Result",    "array", "map", "i8",
    "i16",    "i32",    "isize",  "u8",     "u16",   "u32",   "u64",       "usize", "f32",
};

static const char *const common_types[] = {"Array",   "Bool", "Boolean", "Float", "Function",
                                           "Integer", "Map",  "Null",    "String"};

static bool is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (string_equal(name, names[i]))
            return true;
    return false;
}

static const char *string_in(const Node *node) {
    bool is_string = node->kind == NODE_LITERAL && node->literal.kind == MIR_OPERAND_STRING;
    return is_string ? node->literal.string.bytes : NULL;
}

static bool calls(const Node *call, const char *function) {
    const Node *callee = child(call, 0);
    return callee->kind == NODE_NAME && !callee->variable && string_equal(callee->name, function);
}

void lint_note_raise(Linter *linter, const Node *call) {
    if (call->children.count == 3 && calls(call, "raise") && string_in(child(call, 1)))
        VECTOR_PUSH(linter->arena, &linter->raised, string_in(child(call, 1)));
}

// Types.

static bool is_type(Linter *linter, const char *name, Location at) {
    Nyash *nyash = linter->nyash;
    return ny_guess_type(nyash, name, at).kind != MIR_TYPE_ANY ||
           table_get(&nyash->boxes.symbols, text_of(name)) || ny_is_lost(nyash, name);
}

static void suggest_types(Linter *linter, Suggestion *suggestion) {
    for (size_t i = 0; i < COUNT_OF(common_types); i++) {
        suggestion_consider(suggestion, common_types[i]);
        suggestion_consider(suggestion,
                            string_format(linter->session->arena, "%sBox", common_types[i]));
    }
    ny_suggest_from(suggestion, &linter->nyash->boxes);
}

static void warn_of_type(Linter *linter, const char *name, Location at, const char *consequence) {
    Suggestion suggestion = {.wanted = name};
    suggest_types(linter, &suggestion);
    Diagnostic *warning = warn_at(linter->session, WARNING_UNKNOWN_TYPE, at, "unknown type '%s'%s",
                                  name, consequence);
    diagnostic_suggest(linter->session, warning, &suggestion);
}

void lint_type_test(Linter *linter, const Node *call) {
    bool is_method = call->kind == NODE_METHOD;
    if (call->children.count != (is_method ? 2 : 3))
        return;
    const Node *written = VECTOR_LAST(&call->children);
    const char *name = string_in(written);
    bool tests = is_method ? string_equal(call->name, "is") : calls(call, "isType");
    bool checks = is_method ? string_equal(call->name, "as") : calls(call, "asType");
    // A box may have a method `is` of its own.
    if (!name || (!tests && !checks) || (checks && linter->catch_depth > 0) ||
        (is_method && set_has(&linter->nyash->methods.known, call->name)) ||
        is_type(linter, name, written->location))
        return;
    warn_of_type(linter, name, written->location, ", which no value has");
}

void lint_annotations(Linter *linter, const File *file) {
    VECTOR_EACH (each, &file->annotations) {
        const char *name = (*each)->name;
        bool is_parameter = strlen(name) == 1 || set_has(&file->type_parameters, name);
        if (!is_parameter && !is_among(name, vague_types, COUNT_OF(vague_types)) &&
            !is_type(linter, name, (*each)->location))
            warn_of_type(linter, name, (*each)->location, "");
    }
}

// Kinds of error.

static Suggestion suggest_kind(const Linter *linter, const char *name) {
    Suggestion suggestion = {.wanted = name};
    VECTOR_EACH (kind, &linter->raised)
        suggestion_consider(&suggestion, *kind);
    for (size_t i = 0; i < COUNT_OF(shipped_kinds); i++)
        suggestion_consider(&suggestion, shipped_kinds[i]);
    return suggestion;
}

static bool is_likely(const Suggestion *suggestion) {
    return suggestion->best && suggestion->distance <= LIKELY_DISTANCE;
}

static void warn_of_kind(Linter *linter, Location at, const Suggestion *suggestion) {
    SourceRange range = {.start = at};
    range_of_word(at, suggestion->wanted, &range);
    Diagnostic *warning = warn_at(linter->session, WARNING_UNKNOWN_ERROR_KIND, range.start,
                                  "nothing raises an error of the kind '%s'", suggestion->wanted);
    diagnostic_suggest(linter->session, warning, suggestion);
}

// Any string may be passed on to raise(). A plugin has kinds that no source shows, so with one it
// takes a likely misspelling.
static void check_clause(Linter *linter, const Node *clause) {
    Nyash *nyash = linter->nyash;
    const char *name = clause->name;
    if (!name || is_among(name, shipped_kinds, COUNT_OF(shipped_kinds)) ||
        set_has(&linter->strings, name) || is_type(linter, name, clause->location))
        return;
    Suggestion suggestion = suggest_kind(linter, name);
    suggest_types(linter, &suggestion);
    bool sees_all = linter->is_whole && nyash->program->plugins.count == 0 &&
                    !set_has(&nyash->mentions, "load_plugin");
    if (sees_all || is_likely(&suggestion))
        warn_of_kind(linter, clause->location, &suggestion);
}

void lint_note_kind_test(Linter *linter, const Node *comparison) {
    const Node *call = child(comparison, 0);
    if (call->kind == NODE_METHOD && string_equal(call->name, "kind") &&
        table_get(&linter->errors, TABLE_KEY(child(call, 0)->variable)) &&
        string_in(child(comparison, 1)))
        VECTOR_PUSH(linter->arena, &linter->kinds, child(comparison, 1));
}

static void check_kind_test(Linter *linter, const Node *string) {
    const char *name = string_in(string);
    Suggestion suggestion = suggest_kind(linter, name);
    if (is_likely(&suggestion) && !is_among(name, shipped_kinds, COUNT_OF(shipped_kinds)) &&
        !is_among(name, linter->raised.items, linter->raised.count))
        warn_of_kind(linter, string->location, &suggestion);
}

void lint_error_kinds(Linter *linter) {
    VECTOR_EACH (clause, &linter->clauses)
        check_clause(linter, *clause);
    VECTOR_EACH (string, &linter->kinds)
        check_kind_test(linter, *string);
}
