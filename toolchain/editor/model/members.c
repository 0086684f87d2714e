#include "editor/model/members.h"

#include "editor/model/builder.h"
#include "editor/workspace/brackets.h"
#include "nyash/resolve/names.h"

// Built-ins.

static const char *kind_name(BuiltinKind kind) {
    static const struct {
        BuiltinKind kind;
        const char *name;
    } names[] = {
        {BUILTIN_BOOL, "bool"},
        {BUILTIN_INT, "int"},
        {BUILTIN_FLOAT, "float"},
        {BUILTIN_STRING, "string"},
        {BUILTIN_ARRAY, "ArrayBox"},
        {BUILTIN_MAP, "MapBox"},
        {BUILTIN_WEAK, "WeakRef"},
        {BUILTIN_ERROR, "ErrorBox"},
        {BUILTIN_FIBER, "FiberBox"},
        {BUILTIN_FUNC, "func"},
        {BUILTIN_VOID, "null"},
        {BUILTIN_NEVER, "never"},
        {BUILTIN_OPTIONAL_INT, "int | null"},
        {BUILTIN_OPTIONAL_FLOAT, "float | null"},
        {BUILTIN_OPTIONAL_STRING, "string | null"},
        {BUILTIN_ELEMENTS, "ArrayBox"},
        {BUILTIN_KEYS, "ArrayBox"},
        {BUILTIN_STRINGS, "ArrayBox<string>"},
        {BUILTIN_INTS, "ArrayBox<int>"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].kind == kind)
            return names[i].name;
    return "any";
}

static Symbol *declare_builtin(Index *index, SymbolKind kind, BuiltinKind receiver,
                               const char *name) {
    const char *owner = receiver ? kind_name(receiver) : NULL;
    return declare(index,
                   (Symbol){kind, name,
                            owner ? string_format(index->arena, "%s.%s", owner, name) : name,
                            .fixity = kind == SYMBOL_FIELD ? "is a map's key" : "is built in"});
}

static Symbol *builtin_symbol(Index *index, const Builtin *builtin) {
    Symbol *symbol = symbol_of_entity(index, builtin);
    if (symbol)
        return symbol;
    symbol = declare_builtin(index, builtin->receiver ? SYMBOL_METHOD : SYMBOL_FUNCTION,
                             builtin->receiver, builtin->name);
    for (size_t i = 0; i < builtin->parameter_count; i++)
        VECTOR_PUSH(index->arena, &symbol->parameters,
                    (SymbolParameter){.annotation = kind_name(builtin->parameters[i])});
    symbol->least_arguments = builtin->parameter_count;
    symbol->annotation = kind_name(builtin->result);
    tie_entity(index, builtin, symbol);
    return symbol;
}

// What Nyash has beside MIR's. Lowering turns these into other code.
static const Builtin nyash_builtins[] = {
    {BUILTIN_NONE, "assert", .result = BUILTIN_VOID, .parameters = {BUILTIN_BOOL}, 1},
    {BUILTIN_NONE, "assert", .result = BUILTIN_VOID, .parameters = {BUILTIN_BOOL, BUILTIN_ANY}, 2},
    {BUILTIN_NONE, "error", .result = BUILTIN_VOID, .parameters = {BUILTIN_ANY}, 1},
    {BUILTIN_NONE, "isType", .result = BUILTIN_BOOL, .parameters = {BUILTIN_ANY, BUILTIN_STRING},
     2},
    {BUILTIN_NONE, "panic", .result = BUILTIN_NEVER, .parameters = {BUILTIN_ANY}, 1},
    {BUILTIN_NONE, "str", .result = BUILTIN_STRING, .parameters = {BUILTIN_ANY}, 1},
    {BUILTIN_SHOWN, "as", .result = BUILTIN_ANY, .parameters = {BUILTIN_STRING}, 1},
    {BUILTIN_SHOWN, "is", .result = BUILTIN_BOOL, .parameters = {BUILTIN_STRING}, 1},
};

Symbols builtin_symbols(Index *index, BuiltinKind receiver, const char *name) {
    Symbols symbols = {0};
    bool has_nyash = index->analysis->checked.loaded.nyash->files.count > 0;
    for (size_t i = 0; i < builtin_count + (has_nyash ? COUNT_OF(nyash_builtins) : 0); i++) {
        const Builtin *builtin =
            i < builtin_count ? &builtins[i] : &nyash_builtins[i - builtin_count];
        bool fits =
            builtin->receiver == receiver || (receiver && builtin->receiver == BUILTIN_SHOWN);
        if (fits &&
            (name ? string_equal(builtin->name, name) : strncmp(builtin->name, "std_", 4) != 0))
            VECTOR_PUSH(index->arena, &symbols, builtin_symbol(index, builtin));
    }
    return symbols;
}

Symbol *builtin_function(Index *index, const char *name) {
    Symbols overloads = builtin_symbols(index, BUILTIN_NONE, name);
    return overloads.count > 0 ? overloads.items[0] : NULL;
}

// Its module is read only if the program has a call of it.
static Symbol *library_symbol(Index *index, const LibraryMethod *method, BuiltinKind receiver) {
    const Box *box =
        table_get(&index->analysis->checked.loaded.nyash->standard_boxes, text_of(method->box));
    const Symbol *owner = box ? symbol_declared_at(index, box->location) : NULL;
    Symbol *symbol = owner ? member_of_box(owner, method->name, method->argument_count + 1) : NULL;
    if (!symbol)
        symbol = symbol_of_entity(index, method);
    if (symbol)
        return symbol;
    symbol =
        declare_builtin(index, SYMBOL_METHOD,
                        method->receiver == MIR_TYPE_ANY ? BUILTIN_ANY : receiver, method->name);
    tie_entity(index, method, symbol);
    symbol->least_arguments = method->argument_count;
    for (size_t i = 0; i < method->argument_count; i++)
        VECTOR_PUSH(index->arena, &symbol->parameters, (SymbolParameter){.annotation = "any"});
    return symbol;
}

static bool library_serves(const LibraryMethod *method, BuiltinKind receiver) {
    return method->receiver == MIR_TYPE_ANY ||
           receiver == (method->receiver == MIR_TYPE_ARRAY ? BUILTIN_ARRAY : BUILTIN_MAP);
}

// Members.

static bool fits(const Symbol *member, size_t argument_count) {
    if (argument_count == NO_ARGUMENTS)
        return member->kind != SYMBOL_METHOD;
    return member->kind == SYMBOL_METHOD && symbol_takes(member, argument_count);
}

// A box has each field that it assigns, so the furthest ancestor is the one that declares it.
Symbol *member_of_box(const Symbol *box, const char *name, size_t argument_count) {
    Symbol *found = NULL;
    VECTOR_EACH (ancestor, &box->lineage)
        for (size_t i = (*ancestor)->members.count; i-- > 0;) {
            Symbol *member = (*ancestor)->members.items[i];
            if (!string_equal(member->name, name))
                continue;
            if (fits(member, argument_count) && member->kind != SYMBOL_FIELD)
                return member;
            if (fits(member, argument_count) || !found)
                found = member;
        }
    return found;
}

Receivers receivers_of_box(Index *index, const Symbol *box) {
    Receivers receivers = {0};
    VECTOR_PUSH(index->arena, &receivers, (Receiver){BUILTIN_NONE, .box = box->location});
    return receivers;
}

// A declared box has only the built-in methods of every value.
static BuiltinKind builtin_kind_of(Receiver receiver) {
    return receiver.builtin ? receiver.builtin : BUILTIN_ANY;
}

static Symbol *builtin_member(Index *index, Mention *mention, BuiltinKind kind, size_t count) {
    if (count == NO_ARGUMENTS)
        return kind == BUILTIN_MAP ? declare_builtin(index, SYMBOL_FIELD, kind, mention->name)
                                   : NULL;
    Symbols overloads = builtin_symbols(index, kind, mention->name);
    VECTOR_EACH (overload, &overloads)
        if (symbol_takes(*overload, count))
            return *overload;
    for (size_t i = 0; i < library_method_count; i++)
        if (string_equal(library_methods[i].name, mention->name) &&
            library_serves(&library_methods[i], kind)) {
            Symbol *symbol = library_symbol(index, &library_methods[i], kind);
            mention->argument_shift = symbol->container != NULL;
            return symbol;
        }
    return overloads.count > 0 ? overloads.items[0] : NULL;
}

static bool is_member(const Symbol *symbol) {
    return symbol->kind == SYMBOL_METHOD || symbol->kind == SYMBOL_FIELD;
}

static void guess_member(Index *index, Mention *mention, size_t argument_count) {
    mention->is_guess = true;
    Symbols namesakes = symbols_named(index, mention->name);
    VECTOR_EACH (symbol, &namesakes)
        if (is_member(*symbol) && fits(*symbol, argument_count))
            add_meaning(index, mention, *symbol);
    for (BuiltinKind kind = BUILTIN_BOOL; kind <= BUILTIN_FUNC && argument_count != NO_ARGUMENTS;
         kind++) {
        Symbol *built_in = builtin_member(index, mention, kind, argument_count);
        if (built_in && symbol_takes(built_in, argument_count + (size_t)mention->argument_shift))
            add_meaning(index, mention, built_in);
    }
}

void resolve_member(Index *index, Mention *mention, Receivers receivers, size_t argument_count) {
    if (!mention)
        return;
    mention->receivers = receivers;
    bool has_map = false;
    VECTOR_EACH (receiver, &receivers) {
        if (receiver->builtin == BUILTIN_ANY) {
            guess_member(index, mention, argument_count);
            continue;
        }
        if (receiver->builtin == BUILTIN_MAP && has_map)
            continue;
        has_map |= receiver->builtin == BUILTIN_MAP;
        const Symbol *box = symbol_declared_at(index, receiver->box);
        Symbol *member = box ? member_of_box(box, mention->name, argument_count) : NULL;
        if (!member)
            member = builtin_member(index, mention, builtin_kind_of(*receiver), argument_count);
        add_meaning(index, mention, member);
    }
}

Symbols members_of(Index *index, Receiver receiver) {
    Arena *arena = index->arena;
    Symbols members = {0};
    const Symbol *box = symbol_declared_at(index, receiver.box);
    for (size_t i = 0; box && i < box->lineage.count; i++)
        VECTOR_EACH (member, &box->lineage.items[i]->members)
            VECTOR_PUSH(arena, &members, *member);
    if (receiver.builtin == BUILTIN_ANY)
        VECTOR_EACH (symbol, &index->symbols)
            if (is_member(*symbol) && (*symbol)->container && !(*symbol)->span.page->is_standard)
                VECTOR_PUSH(arena, &members, *symbol);
    VECTOR_EACH (key, &receiver.keys)
        VECTOR_PUSH(arena, &members, declare_builtin(index, SYMBOL_FIELD, BUILTIN_MAP, *key));
    BuiltinKind kind = builtin_kind_of(receiver);
    Symbols built_in = builtin_symbols(index, kind, NULL);
    VECTOR_EACH (member, &built_in)
        VECTOR_PUSH(arena, &members, *member);
    for (size_t i = 0; i < library_method_count; i++)
        if (library_serves(&library_methods[i], kind))
            VECTOR_PUSH(arena, &members, library_symbol(index, &library_methods[i], kind));
    return members;
}

void join_overrides(Index *index, const Symbol *box) {
    Table first = {0};
    VECTOR_EACH (ancestor, &box->lineage)
        VECTOR_EACH (member, &(*ancestor)->members) {
            Text key = text_of(
                string_format(index->arena, "%d %s", (int)(*member)->kind, (*member)->name));
            join_families(table_get(&first, key), *member);
            table_set(index->arena, &first, key, *member);
        }
}

// Uses that do not spell the member's name.

bool is_reflection(const char *function) {
    for (size_t i = 0; i < builtin_count; i++)
        if (builtins[i].effect == EFFECT_EXPANDS && string_equal(builtins[i].name, function))
            return true;
    return false;
}

void note_reflection(Index *index, Span call, const char *function, const Type *receiver,
                     const char *member) {
    if (!is_reflection(function))
        return;
    SymbolKind kind = ny_reflects_on_methods(function) ? SYMBOL_METHOD : SYMBOL_FIELD;
    Mention *hidden = mention_apart(index, call, function, SPELLING_HIDDEN);
    Receivers receivers = receivers_of(index->arena, receiver);
    VECTOR_EACH (each, &receivers) {
        Symbols members =
            each->builtin == BUILTIN_ANY && !member ? (Symbols){0} : members_of(index, *each);
        VECTOR_EACH (symbol, &members)
            if ((*symbol)->kind == kind && (*symbol)->span.page &&
                (!member || string_equal((*symbol)->name, member)))
                add_meaning(index, hidden, *symbol);
    }
}

// The fields that Nyash reads by itself are named in patterns, or have names that are fixed.
static bool is_hidden(const Index *index, const Send *send, Span span) {
    if (!span.page || span.page->language == LANGUAGE_MIR)
        return false;
    const Mention *written = mention_of_span(index, span);
    return (send->argument_count != NO_ARGUMENTS || span.page->is_standard) &&
           !(written && string_equal(written->name, send->name));
}

void note_hidden_sends(Index *index) {
    VECTOR_EACH (each, &index->inferred->sends) {
        const Send *send = *each;
        Span span = span_at(index->analysis, send->location);
        if (!is_hidden(index, send, span))
            continue;
        span.end = word_end(page_text(span.page), span.start);
        Mention *hidden = NULL;
        Receivers receivers = receivers_of(index->arena, send->receiver);
        VECTOR_EACH (receiver, &receivers) {
            const Symbol *box = symbol_declared_at(index, receiver->box);
            Symbol *member = box ? member_of_box(box, send->name, send->argument_count) : NULL;
            if (member && !hidden && !member->span.page->is_standard)
                hidden = mention_apart(index, span, send->name, SPELLING_HIDDEN);
            add_meaning(index, hidden, member);
        }
    }
}
