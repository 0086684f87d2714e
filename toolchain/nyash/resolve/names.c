#include "nyash/resolve/names.h"

#include <string.h>

typedef struct Symbol {
    File *file;
    Location location;
    void *entity;
    struct Symbol *next;
} Symbol;

// Files share one namespace, but the standard library and aliased files stand apart from it.
static bool may_share_name(const File *first, const File *second, const char *name) {
    if (first == second)
        return false;
    bool is_test_entry = string_equal(name, "Main") || string_equal(name, "main");
    return first->is_standard || second->is_standard || first->is_aliased || second->is_aliased ||
           (is_test_entry && (first->is_imported || second->is_imported));
}

static const char *describe(Nyash *nyash, Location location) {
    return string_format(nyash->session->arena, "%s:%u", location.source->path, location.line);
}

void ny_declare(Nyash *nyash, Namespace *space, const char *name, Location location, void *entity) {
    Arena *arena = nyash->session->arena;
    Symbol *symbol = ARENA_NEW(arena, Symbol);
    *symbol = (Symbol){ny_file_of(nyash, location.source), location, entity,
                       table_get(&space->symbols, text_of(name))};
    for (const Symbol *other = symbol->next; other; other = other->next) {
        if (may_share_name(symbol->file, other->file, name))
            continue;
        error_at(nyash->session, location, "'%s' is already declared at %s", name,
                 describe(nyash, other->location));
        // The other languages' names are declared again in MIR, where it would be a second error.
        if (!symbol->file->is_nyash || !other->file->is_nyash)
            session_abandon(nyash->session, EXIT_BAD_INPUT);
        set_add(nyash, &nyash->lost_names, name);
        return;
    }
    if (!symbol->next)
        VECTOR_PUSH(arena, &space->names, name);
    table_set(arena, &space->symbols, text_of(name), symbol);
}

bool ny_add_overload(Function *first, Function *added) {
    size_t count = ny_parameter_count(added);
    Function *last = NULL;
    for (Function *other = first; other; other = other->next_overload) {
        if (ny_accepts_arguments(other, count))
            return false;
        last = other;
    }
    last->next_overload = added;
    added->first_overload = first;
    return true;
}

void ny_declare_function(Nyash *nyash, Function *function) {
    const char *name = function->name;
    const File *file = ny_file_of(nyash, function->location.source);
    const Symbol *other = table_get(&nyash->functions.symbols, text_of(name));
    while (other && may_share_name(file, other->file, name))
        other = other->next;
    if (!other || string_equal(name, "main") || !ny_add_overload(other->entity, function))
        ny_declare(nyash, &nyash->functions, name, function->location, function);
}

// The standard library never sees a program's names.
static int nearness(const File *user, const File *owner) {
    if (user == owner)
        return 5;
    if (user->is_standard ? !owner->is_standard : owner->is_hidden)
        return 0;
    if (table_get(&user->imported, TABLE_KEY(owner)))
        return owner->is_standard ? 3 : 4;
    return owner->is_standard ? 1 : 2;
}

void *ny_look_up(Nyash *nyash, const Namespace *space, const char *name, Location at) {
    const Symbol *best = NULL;
    const Symbol *rival = NULL;
    int best_nearness = 0;
    for (const Symbol *symbol = table_get(&space->symbols, text_of(name)); symbol;
         symbol = symbol->next) {
        int found = nearness(ny_file_of(nyash, at.source), symbol->file);
        if (found > 0 && found >= best_nearness) {
            rival = found == best_nearness ? best : NULL;
            best = symbol;
            best_nearness = found;
        }
    }
    if (rival)
        fail_at(nyash->session, at, "'%s' may mean the one at %s or the one at %s; use an alias",
                name, describe(nyash, best->location), describe(nyash, rival->location));
    return best ? best->entity : NULL;
}

static void *look_up_in(const Namespace *space, const char *name, const File *file) {
    for (const Symbol *symbol = table_get(&space->symbols, text_of(name)); symbol;
         symbol = symbol->next)
        if (symbol->file == file)
            return symbol->entity;
    return NULL;
}

void ny_suggest_from(Suggestion *suggestion, const Namespace *space) {
    VECTOR_EACH (name, &space->names)
        suggestion_consider(suggestion, *name);
}

const Import *ny_find_alias(Nyash *nyash, const char *name, Location at) {
    const File *file = ny_file_of(nyash, at.source);
    const Import *import = table_get(&file->aliases, text_of(name));
    const Import *rival = import ? import->rival : NULL;
    if (!import && !file->is_standard) {
        import = table_get(&nyash->aliases, text_of(name));
        rival = table_get(&nyash->rival_aliases, text_of(name));
    }
    if (import && rival && !table_get(&nyash->doubted_imports, TABLE_KEY(import))) {
        table_set(nyash->session->arena, &nyash->doubted_imports, TABLE_KEY(import), import);
        Diagnostic *warning = warn_at(nyash->session, WARNING_AMBIGUOUS_ALIAS, at,
                                      "'%s' is taken to mean '%s'", name, import->target);
        diagnostic_note(nyash->session, warning, rival->location, "it is also the alias of '%s'",
                        rival->target);
    }
    if (import && !import->file)
        fail_at(nyash->session, at, "'%s' stands for '%s', which was not found", name,
                import->target);
    return import;
}

// Splits `Alias.rest`, and gives the alias's file.
static const File *find_qualifier(Nyash *nyash, const char *path, const char **rest, Location at) {
    const char *dot = strchr(path, '.');
    if (!dot)
        return NULL;
    *rest = dot + 1;
    const Import *import =
        ny_find_alias(nyash, string_copy(nyash->session->arena, path, (size_t)(dot - path)), at);
    return import ? import->file : NULL;
}

static int suitability(const Box *box, const char *alias, const char *member) {
    if (box->enumeration || box->kind == BOX_GLOBAL || box->kind == BOX_INTERFACE)
        return 0;
    bool has_member = member && (ny_find_method(box, member) || ny_find_field(box, member));
    bool is_fitting_kind = (box->kind == BOX_STATIC) == (member != NULL);
    return 1 + 8 * has_member + 4 * string_equal(box->name, alias) + 2 * is_fitting_kind +
           !string_equal(box->name, "Main");
}

// From a member's name to the boxes of the file that have it and that an alias can stand for.
static const Table *member_owners(Nyash *nyash, const File *file) {
    Arena *arena = nyash->session->arena;
    Table *owners = table_get(&nyash->member_owners, TABLE_KEY(file));
    if (owners)
        return owners;
    owners = ARENA_NEW(arena, Table);
    table_set(arena, &nyash->member_owners, TABLE_KEY(file), owners);
    VECTOR_EACH (box, &file->boxes) {
        if (suitability(*box, "", NULL) == 0)
            continue;
        VECTOR_EACH (ancestor, &(*box)->lineage) {
            VECTOR_EACH (method, &(*ancestor)->methods)
                ny_index_box(nyash, owners, (*method)->name, *box);
            VECTOR_EACH (field, &(*ancestor)->fields)
                ny_index_box(nyash, owners, (*field)->name, *box);
        }
    }
    return owners;
}

static Box *box_for_alias(Nyash *nyash, const File *file, const char *alias, const char *member) {
    Arena *arena = nyash->session->arena;
    Boxes candidates = member ? boxes_with(member_owners(nyash, file), member) : (Boxes){0};
    const char *owned = candidates.count > 0 ? member : "";
    Text key =
        text_of(string_format(arena, "%s\n%s\n%d%s", file->source->path, alias, !member, owned));
    Box *best = table_get(&nyash->alias_boxes, key);
    if (best)
        return best;
    int highest = 0;
    if (candidates.count == 0)
        candidates = file->boxes;
    VECTOR_EACH (box, &candidates) {
        int found = suitability(*box, alias, member);
        if (found > highest) {
            best = *box;
            highest = found;
        }
    }
    table_set(arena, &nyash->alias_boxes, key, best);
    return best;
}

Box *ny_find_box(Nyash *nyash, const char *path, const char *member, Location at) {
    const char *rest = NULL;
    const File *qualifier = find_qualifier(nyash, path, &rest, at);
    Box *box = qualifier ? look_up_in(&nyash->boxes, rest, qualifier) : NULL;
    if (box)
        return box;
    const File *file = ny_file_of(nyash, at.source);
    const Import *own = table_get(&file->aliases, text_of(path));
    if (!own || !own->alias || look_up_in(&nyash->boxes, path, file))
        box = ny_look_up(nyash, &nyash->boxes, path, at);
    const Import *import = box ? NULL : ny_find_alias(nyash, path, at);
    if (import)
        box = box_for_alias(nyash, import->file, path, member);
    return box ? box : ny_look_up(nyash, &nyash->boxes, path, at);
}

const Box *ny_find_aliased_global(Nyash *nyash, const char *path, Location at) {
    const char *rest = NULL;
    const File *qualifier = find_qualifier(nyash, path, &rest, at);
    return qualifier ? look_up_in(&nyash->globals, rest, qualifier) : NULL;
}

Function *ny_find_function(Nyash *nyash, const char *path, Location at) {
    const char *rest = NULL;
    const File *qualifier = find_qualifier(nyash, path, &rest, at);
    Function *function = qualifier ? look_up_in(&nyash->functions, rest, qualifier) : NULL;
    if (function || !qualifier)
        return function ? function : ny_look_up(nyash, &nyash->functions, path, at);
    VECTOR_EACH (plugin, &nyash->program->plugins)
        if (!function && (*plugin)->location.source == qualifier->source)
            function = look_up_in(
                &nyash->functions,
                string_format(nyash->session->arena, "%s.%s", (*plugin)->name, rest), qualifier);
    return function ? function : ny_look_up(nyash, &nyash->functions, path, at);
}

// The symbols of a name are listed from the last one declared, and those that come first in MIR's
// namespace are declared first.
Function *ny_find_foremost_function(const Nyash *nyash, const char *name) {
    const Symbol *symbol = table_get(&nyash->functions.symbols, text_of(name));
    while (symbol && symbol->next)
        symbol = symbol->next;
    return symbol ? symbol->entity : NULL;
}

Function *ny_find_method(const Box *box, const char *name) {
    VECTOR_EACH (ancestor, &box->lineage) {
        Function *method = table_get(&(*ancestor)->methods_by_name, text_of(name));
        if (method)
            return method;
    }
    return NULL;
}

const Function *ny_choose_overload(const Function *function, size_t argument_count) {
    for (const Function *other = function; other; other = other->next_overload)
        if (ny_accepts_arguments(other, argument_count))
            return other;
    return NULL;
}

const Function *ny_choose_method(const Box *box, const char *name, size_t argument_count) {
    VECTOR_EACH (ancestor, &box->lineage) {
        const Function *method = ny_choose_overload(
            table_get(&(*ancestor)->methods_by_name, text_of(name)), argument_count);
        if (method)
            return method;
    }
    return ny_find_method(box, name);
}

Function *ny_find_birth(const Box *box, size_t argument_count) {
    VECTOR_EACH (ancestor, &box->lineage)
        VECTOR_EACH (birth, &(*ancestor)->births)
            if (ny_accepts_arguments(*birth, argument_count))
                return *birth;
    return NULL;
}

Field *ny_find_field(const Box *box, const char *name) {
    Field *stored = NULL;
    VECTOR_EACH (ancestor, &box->lineage) {
        Field *field = table_get(&(*ancestor)->fields_by_name, text_of(name));
        if (field && field->kind != FIELD_STORED)
            return field;
        stored = stored ? stored : field;
    }
    return stored;
}

Box *ny_find_static_owner(const Box *box, const char *field) {
    VECTOR_EACH (ancestor, &box->lineage) {
        const Field *found = table_get(&(*ancestor)->fields_by_name, text_of(field));
        if (found && found->is_static)
            return *ancestor;
    }
    return NULL;
}

const Field *ny_find_constant(Nyash *nyash, const char *name, Location at) {
    const Box *box = ny_look_up(nyash, &nyash->globals, name, at);
    return box && box->fields.items[0]->is_constant ? box->fields.items[0] : NULL;
}

void ny_suggest_methods(Suggestion *suggestion, const Box *box) {
    VECTOR_EACH (ancestor, &box->lineage)
        VECTOR_EACH (method, &(*ancestor)->methods)
            suggestion_consider(suggestion, (*method)->name);
}

void ny_suggest_fields(Suggestion *suggestion, const Box *box) {
    VECTOR_EACH (ancestor, &box->lineage)
        VECTOR_EACH (field, &(*ancestor)->fields)
            suggestion_consider(suggestion, (*field)->name);
}

size_t ny_parameter_count(const Function *function) {
    if (function->body || !function->mir)
        return function->parameters.count;
    bool has_receiver = function->box && !mir_is_plugin_birth(function->mir);
    return function->mir->parameters.count - has_receiver;
}

bool ny_accepts_arguments(const Function *function, size_t count) {
    if (function->body)
        return count == function->parameters.count;
    return mir_accepts(function->mir,
                       count + (function->box && !mir_is_plugin_birth(function->mir)));
}

static MirTypeKind find_builtin_type(const char *name) {
    static const struct {
        MirTypeKind kind;
        const char *spellings[6];
    } types[] = {
        {MIR_TYPE_NULL, {"null", "void", "Null", "Void", "NullBox", "VoidBox"}},
        {MIR_TYPE_BOOL, {"bool", "Bool", "Boolean", "BoolBox"}},
        {MIR_TYPE_INT, {"int", "i64", "integer", "Int", "Integer", "IntegerBox"}},
        {MIR_TYPE_FLOAT, {"float", "f64", "Float", "FloatBox"}},
        {MIR_TYPE_STRING, {"string", "String", "StringBox"}},
        {MIR_TYPE_FUNC, {"func", "Function", "FunctionBox"}},
        {MIR_TYPE_BOX, {"box"}},
        {MIR_TYPE_ARRAY, {"Array", "ArrayBox"}},
        {MIR_TYPE_MAP, {"Map", "MapBox"}},
        {MIR_TYPE_WEAK, {"WeakRef"}},
        {MIR_TYPE_FIBER, {"FiberBox"}},
        {MIR_TYPE_ERROR, {"ErrorBox"}},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        for (size_t j = 0; j < COUNT_OF(types[i].spellings) && types[i].spellings[j]; j++)
            if (string_equal(name, types[i].spellings[j]))
                return types[i].kind;
    return MIR_TYPE_ANY;
}

NyashType ny_find_type(Nyash *nyash, const char *name, Location at) {
    NyashType builtin = {.kind = find_builtin_type(name)};
    const Box *box = builtin.kind == MIR_TYPE_ANY ? ny_find_box(nyash, name, NULL, at)
                                                  : ny_look_up(nyash, &nyash->boxes, name, at);
    bool hides_builtin = box && box->kind != BOX_STATIC;
    if (box && box->kind != BOX_INTERFACE && (builtin.kind == MIR_TYPE_ANY || hides_builtin))
        return (NyashType){MIR_TYPE_NAMED, box};
    return builtin;
}

typedef struct Guess {
    Nyash *nyash;
    const char *name;
    Location at;
    NyashType type;
} Guess;

static void run_guess(void *data) {
    Guess *guess = data;
    guess->type = ny_find_type(guess->nyash, guess->name, guess->at);
}

NyashType ny_guess_type(Nyash *nyash, const char *name, Location at) {
    Guess guess = {nyash, name, at, {.kind = MIR_TYPE_ANY}};
    bool is_parameter = set_has(&ny_file_of(nyash, at.source)->type_parameters, name);
    if (!is_parameter && !session_try(nyash->session, run_guess, &guess))
        nyash->session->errors.count--;
    return guess.type;
}
