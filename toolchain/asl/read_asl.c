// Names may be used before they are declared, so uses are noted while parsing and resolved after.
#include "asl/number.h"
#include "asl/read.h"
#include "support/suggestion.h"
#include "support/table.h"
#include "support/utf8.h"

#include <ctype.h>

typedef struct Name {
    const char *text;
    Location location;
} Name;

typedef struct Declaration {
    Name name;
    size_t index;
} Declaration;

typedef struct Scope {
    const char *noun;
    Table table;
    VECTOR(const char *) names;
} Scope;

typedef enum Relation {
    RELATION_USES,
    RELATION_READS,
    RELATION_AFTER,
    RELATION_BY,
    RELATION_STORED_IN,
    RELATION_OUTPUT
} Relation;

typedef struct Reference {
    Relation relation;
    size_t subject; // An operation; for RELATION_STORED_IN, a value.
    Name object;
    int64_t number; // An amount, or an offset in time.
    bool is_from_start;
} Reference;

typedef struct Reader {
    Session *session;
    Cursor cursor; // Always at a token.
    AslProblem problem;
    Scope resources;
    Scope operations;
    Scope values;
    VECTOR(Reference) references;
} Reader;

// Text that is copied from a page or a document brings these, and they look like spaces or nothing.
static bool is_invisible(const char *text) {
    static const char *const characters[] = {"\u00a0", "\u200b", "\u202f", "\u3000", "\ufeff"};
    for (size_t i = 0; i < COUNT_OF(characters); i++) {
        if (strncmp(text, characters[i], strlen(characters[i])) == 0)
            return true;
    }
    return false;
}

static void skip_space(Reader *reader) {
    cursor_skip(&reader->cursor, " \t\r\n");
    while (cursor_accept(&reader->cursor, "//")) {
        cursor_skip_line(&reader->cursor);
        cursor_skip(&reader->cursor, " \t\r\n");
    }
    if (is_invisible(reader->cursor.next))
        fail_at(reader->session, cursor_location(&reader->cursor),
                "there is an invisible character here, such as a no-break space; use a plain one");
}

static bool continues_name(const char *text) {
    unsigned char byte = (unsigned char)*text;
    return isalnum(byte) || byte == '_' || (byte >= 0x80 && !is_invisible(text));
}

static _Noreturn void fail_expecting(Reader *reader, const char *what) {
    Cursor *cursor = &reader->cursor;
    unsigned char byte = (unsigned char)*cursor->next;
    if (cursor->next != cursor->end && iscntrl(byte) && !isspace(byte))
        fail_at(reader->session, cursor_location(cursor), "expected %s, not the byte 0x%02x", what,
                byte);
    fail_at(reader->session, cursor_location(cursor), "expected %s", what);
}

static bool accept(Reader *reader, const char *token) {
    Cursor ahead = reader->cursor;
    if (!cursor_accept(&ahead, token) || (continues_name(token) && continues_name(ahead.next)))
        return false;
    reader->cursor = ahead;
    skip_space(reader);
    return true;
}

static void expect(Reader *reader, const char *token) {
    if (!accept(reader, token))
        fail_expecting(reader, string_format(reader->session->arena, "'%s'", token));
}

static int64_t read_number(Reader *reader, const char *what) {
    int64_t number = asl_read_number(&reader->cursor, what);
    skip_space(reader);
    return number;
}

static int64_t read_count_or_one(Reader *reader) {
    return isdigit((unsigned char)*reader->cursor.next) ? read_number(reader, "a count") : 1;
}

static bool is_utf8(Text text) {
    while (text.length > 0) {
        size_t length = utf8_character_length(text);
        if (length == 0)
            return false;
        text = (Text){text.bytes + length, text.length - length};
    }
    return true;
}

static bool is_quotable(char byte) {
    return byte != '"' && byte != '\\' && !iscntrl((unsigned char)byte);
}

static Name read_name(Reader *reader) {
    Cursor *cursor = &reader->cursor;
    Location location = cursor_location(cursor);
    bool is_quoted = cursor_accept(cursor, "\"");
    const char *first = cursor->next;
    while (is_quoted ? is_quotable(*cursor->next) : continues_name(cursor->next))
        cursor_advance(cursor);
    size_t length = (size_t)(cursor->next - first);
    if (is_quoted && !cursor_accept(cursor, "\""))
        fail_expecting(reader, "'\"'; a name holds no backslash or control character");
    if (length == 0 || (!is_quoted && isdigit((unsigned char)*first)))
        fail_at(reader->session, location, "expected a name");
    char *text = string_copy(reader->session->arena, first, length);
    if (!is_utf8(text_of(text)))
        fail_at(reader->session, location, "this name is not UTF-8; save the file as UTF-8");
    skip_space(reader);
    return (Name){text, location};
}

// Reads the name of the next member of a scope.
static Name declare(Reader *reader, Scope *scope) {
    Arena *arena = reader->session->arena;
    Name name = read_name(reader);
    if (*reader->cursor.next == '-')
        fail_at(reader->session, name.location, "a name that holds '-' needs double quotes");
    const Declaration *earlier = table_get(&scope->table, text_of(name.text));
    if (earlier)
        fail_at(reader->session, name.location, "'%s' is already declared on line %u", name.text,
                earlier->name.location.line);
    Declaration *declaration = ARENA_NEW(arena, Declaration);
    *declaration = (Declaration){name, scope->names.count};
    table_set(arena, &scope->table, text_of(name.text), declaration);
    VECTOR_PUSH(arena, &scope->names, name.text);
    return name;
}

static Reference *refer(Reader *reader, Relation relation, size_t subject, Name object) {
    Reference reference = {.relation = relation, .subject = subject, .object = object};
    VECTOR_PUSH(reader->session->arena, &reader->references, reference);
    return &VECTOR_LAST(&reader->references);
}

// NAME, ... in STORE
static void read_values(Reader *reader, size_t producer) {
    size_t first = reader->problem.values.count;
    do {
        Name name = declare(reader, &reader->values);
        asl_add_value(&reader->problem, name.text, ASL_NONE, producer);
        VECTOR_LAST(&reader->problem.values).location = name.location;
    } while (accept(reader, ","));
    expect(reader, "in");
    Name store = read_name(reader);
    for (size_t value = first; value < reader->problem.values.count; value++)
        refer(reader, RELATION_STORED_IN, value, store);
}

// NAME [.start | .end] [+ N | - N]
static void read_moment(Reader *reader, Reference *reference) {
    if (accept(reader, ".")) {
        reference->is_from_start = accept(reader, "start");
        if (!reference->is_from_start && !accept(reader, "end"))
            fail_expecting(reader, "'start' or 'end'");
    }
    if (accept(reader, "+"))
        reference->number = read_number(reader, "a time");
    else if (accept(reader, "-"))
        reference->number = -read_number(reader, "a time");
}

static void read_references(Reader *reader, Relation relation, size_t subject) {
    do {
        int64_t amount = relation == RELATION_USES ? read_count_or_one(reader) : 0;
        bool is_moment = relation == RELATION_AFTER || relation == RELATION_BY;
        if (is_moment && isdigit((unsigned char)*reader->cursor.next))
            fail_expecting(reader, "an operation to count from, as in 'first.start + 10'");
        Reference *reference = refer(reader, relation, subject, read_name(reader));
        reference->number = amount;
        if (is_moment)
            read_moment(reader, reference);
    } while (accept(reader, ","));
}

static void read_clause(Reader *reader, size_t operation) {
    if (accept(reader, "uses"))
        read_references(reader, RELATION_USES, operation);
    else if (accept(reader, "reads"))
        read_references(reader, RELATION_READS, operation);
    else if (accept(reader, "makes"))
        read_values(reader, operation);
    else if (accept(reader, "after"))
        read_references(reader, RELATION_AFTER, operation);
    else if (accept(reader, "by"))
        read_references(reader, RELATION_BY, operation);
    else
        fail_expecting(reader, "'uses', 'reads', 'makes', 'after', 'by' or '}'");
}

// operation NAME takes N { CLAUSE... }
static void read_operation(Reader *reader) {
    Name name = declare(reader, &reader->operations);
    if (reader->problem.operations.count == ASL_MOST_OPERATIONS)
        fail_at(reader->session, name.location, "a problem may have at most %d operations",
                ASL_MOST_OPERATIONS);
    expect(reader, "takes");
    AslTime duration = read_number(reader, "a duration");
    size_t operation = asl_add_operation(&reader->problem, name.text, duration);
    reader->problem.operations.items[operation].location = name.location;
    expect(reader, "{");
    while (!accept(reader, "}"))
        read_clause(reader, operation);
}

// unit NAME [N]  |  store NAME N [reusing]
static void read_resource(Reader *reader, AslResourceKind kind) {
    Name name = declare(reader, &reader->resources);
    int64_t capacity =
        kind == ASL_UNIT ? read_count_or_one(reader) : read_number(reader, "a number of slots");
    if (kind == ASL_STORE && accept(reader, "reusing"))
        kind = ASL_REUSING_STORE;
    asl_add_resource(&reader->problem, name.text, kind, capacity);
    VECTOR_LAST(&reader->problem.resources).location = name.location;
}

static void read_declaration(Reader *reader) {
    if (accept(reader, "unit"))
        read_resource(reader, ASL_UNIT);
    else if (accept(reader, "store"))
        read_resource(reader, ASL_STORE);
    else if (accept(reader, "input"))
        read_values(reader, ASL_NONE);
    else if (accept(reader, "output"))
        read_references(reader, RELATION_OUTPUT, ASL_NONE);
    else if (accept(reader, "operation"))
        read_operation(reader);
    else
        fail_expecting(reader, "'unit', 'store', 'input', 'output' or 'operation'");
}

static size_t look_up(Reader *reader, const Scope *scope, Name name) {
    const Declaration *declaration = table_get(&scope->table, text_of(name.text));
    if (declaration)
        return declaration->index;
    Suggestion suggestion = {.wanted = name.text};
    VECTOR_EACH (candidate, &scope->names)
        suggestion_consider(&suggestion, *candidate);
    fail_at(reader->session, name.location, "unknown %s '%s'%s", scope->noun, name.text,
            suggestion_text(reader->session->arena, &suggestion));
}

static size_t look_up_resource(Reader *reader, Name name, bool wants_unit) {
    size_t index = look_up(reader, &reader->resources, name);
    const AslResource *resource = &reader->problem.resources.items[index];
    if ((resource->kind == ASL_UNIT) != wants_unit)
        fail_at(reader->session, name.location, "'%s' is a %s, where a %s is needed", name.text,
                asl_resource_noun(resource), wants_unit ? "unit" : "store");
    return index;
}

static void resolve_moment(Reader *reader, const Reference *reference) {
    AslProblem *problem = &reader->problem;
    size_t other = look_up(reader, &reader->operations, reference->object);
    AslTime offset = reference->number;
    if (!reference->is_from_start)
        offset += problem->operations.items[other].duration;
    if (reference->relation == RELATION_AFTER)
        asl_add_dependence(problem, other, reference->subject, offset);
    else
        asl_add_dependence(problem, reference->subject, other, -offset);
}

static void resolve(Reader *reader, const Reference *reference) {
    AslProblem *problem = &reader->problem;
    Name object = reference->object;
    size_t dependence_count = problem->dependences.count;
    switch (reference->relation) {
    case RELATION_USES:
        asl_add_use(problem, reference->subject, look_up_resource(reader, object, true),
                    reference->number);
        break;
    case RELATION_READS:
        asl_add_reader(problem, look_up(reader, &reader->values, object), reference->subject);
        break;
    case RELATION_AFTER:
    case RELATION_BY:
        resolve_moment(reader, reference);
        break;
    case RELATION_STORED_IN:
        problem->values.items[reference->subject].store = look_up_resource(reader, object, false);
        break;
    case RELATION_OUTPUT:
        problem->values.items[look_up(reader, &reader->values, object)].is_output = true;
        break;
    }
    if (problem->dependences.count > dependence_count)
        VECTOR_LAST(&problem->dependences).location = object.location;
}

AslProblem asl_read(Session *session, const Source *source) {
    Reader reader = {.session = session,
                     .cursor = cursor_new(session, source),
                     .problem.arena = session->arena,
                     .resources.noun = "unit or store",
                     .operations.noun = "operation",
                     .values.noun = "value"};
    skip_space(&reader);
    while (reader.cursor.next != reader.cursor.end)
        read_declaration(&reader);
    if (reader.problem.operations.count == 0)
        fail_expecting(&reader, "at least one operation");
    VECTOR_EACH (reference, &reader.references)
        resolve(&reader, reference);
    return reader.problem;
}
