#include "mir/resolve.h"

#include "mir/externs.h"
#include "mir/names.h"
#include "mir/placeholder.h"

#include <string.h>

typedef struct Resolver {
    MirProgram *program;
    Session *session;
    Arena *arena;
    Namespace boxes;
    Namespace functions;         // All but methods, which their boxes hold.
    const MirFunction *function; // The one whose names are being bound.
    const Source *file;
} Resolver;

// The numbers of arguments that the functions of one name take, and the best one for a call.
typedef struct Overloads {
    const MirInstruction *call;
    size_t given;
    MirFunction *function;
    const Builtin *builtin;
    size_t chosen_count;
    const char *counts; // For messages: "1 or 2". NULL if the name is unknown.
} Overloads;

// Declarations.

static void enter(Resolver *resolver, const MirFunction *function) {
    resolver->function = function;
    resolver->file = function->location.source;
}

// A plugin's C functions are named for its methods, so of those only births may share a name.
static bool can_overload(const MirFunction *left, const MirFunction *right) {
    bool are_defined = left->kind == MIR_FUNCTION_DEFINED && right->kind == MIR_FUNCTION_DEFINED;
    return (are_defined || mir_is_plugin_birth(left)) &&
           (left->parameters.count < mir_required_arguments(right) ||
            right->parameters.count < mir_required_arguments(left));
}

static void add_overload(Session *session, MirFunction *first, MirFunction *added) {
    for (MirFunction *other = first; other != added; other = other->next_overload) {
        if (!can_overload(other, added) || (other->is_exported && added->is_exported) ||
            string_equal(added->name, "main"))
            fail_duplicate(session, added->owner_name ? "method" : "function", added->name,
                           other->location, added->location);
        if (!other->next_overload)
            other->next_overload = added;
    }
    added->first_overload = first;
}

// The functions of one name are all public, or all private to one file.
static void declare_function(Resolver *resolver, MirFunction *function) {
    MirFunction *first =
        namespace_find(&resolver->functions, function->name, function->location.source);
    if (first && first->is_private == function->is_private)
        add_overload(resolver->session, first, function);
    else
        namespace_declare(&resolver->functions,
                          (Declaration){function->name, function, function->location,
                                        function->is_private, NULL});
}

static bool has_lost_owner(const Resolver *resolver, const MirFunction *method) {
    return mir_is_lost(resolver->program, method->owner_name) &&
           !namespace_find(&resolver->boxes, method->owner_name, method->location.source);
}

// As in C, several files may declare one extern or constant. The program keeps the first.
static void declare_functions(Resolver *resolver) {
    MirProgram *program = resolver->program;
    uint32_t count = 0;
    VECTOR_EACH (each, &program->functions) {
        MirFunction *function = *each;
        if (function->kind == MIR_FUNCTION_EXTERN)
            mir_check_extern(program->session, function);
        if (!function->owner_name) {
            const MirFunction *earlier =
                namespace_find(&resolver->functions, function->name, function->location.source);
            if (earlier && mir_repeats(earlier, function))
                continue;
            declare_function(resolver, function);
        } else if (has_lost_owner(resolver, function)) {
            continue;
        }
        function->index = count;
        program->functions.items[count++] = function;
    }
    program->functions.count = count;
}

static MirBox *require_box(const Resolver *resolver, const char *name, Location location) {
    MirBox *box = namespace_find(&resolver->boxes, name, resolver->file);
    if (box)
        return box;
    Suggestion suggestion = {.wanted = name};
    for (MirType type = {.kind = MIR_TYPE_NULL}; type.kind <= MIR_TYPE_ERROR; type.kind++)
        if (type.kind != MIR_TYPE_NAMED)
            suggestion_consider(&suggestion, mir_type_name(type));
    namespace_fail(&resolver->boxes, suggestion, resolver->file, location);
}

static void declare_method(Resolver *resolver, MirFunction *method) {
    Session *session = resolver->session;
    MirBox *box = require_box(resolver, method->owner_name, method->location);
    if (box->plugin != method->plugin)
        fail_at(session, method->location, "cannot add a method to '%s', which is a plugin's box",
                box->name);
    if (method->parameters.count == 0 && !method->plugin)
        fail_at(session, method->location, "method '%s' must take its receiver first, as in (%%me)",
                method->name);
    const MirFunction *plain = namespace_find(&resolver->functions, method->name, resolver->file);
    if (plain)
        fail_duplicate(session, "function", method->name, plain->location, method->location);
    method->owner = box;
    VECTOR_PUSH(resolver->arena, &box->methods, method);
    MirFunction *first = table_get(&box->methods_by_name, text_of(method->method_name));
    if (first)
        add_overload(session, first, method);
    else
        table_set(resolver->arena, &box->methods_by_name, text_of(method->method_name), method);
}

static void number_plugins(MirProgram *program) {
    Namespace plugins = {program->session, program, .noun = "plugin"};
    uint32_t number = 0;
    VECTOR_EACH (each, &program->plugins) {
        MirPlugin *plugin = *each;
        namespace_declare(&plugins,
                          (Declaration){plugin->name, plugin, plugin->location, false, NULL});
        VECTOR_EACH (function, &plugin->functions)
            (*function)->plugin_number = number++;
    }
}

// Types and static boxes.

static void resolve_type(const Resolver *resolver, MirType *type, Location line) {
    if (type->kind != MIR_TYPE_NAMED)
        return;
    if (!namespace_find(&resolver->boxes, type->name, resolver->file))
        type->kind = mir_builtin_box(type->name);
    if (type->kind == MIR_TYPE_NAMED)
        type->box = require_box(resolver, type->name, mir_at_column(line, type->column));
}

static void resolve_annotation(const Resolver *resolver, MirType *type) {
    const MirFunction *function = resolver->function;
    resolve_type(resolver, type, function->location);
    bool is_unknown_to_c = type->box ? !type->box->plugin
                                     : type->kind >= MIR_TYPE_WEAK && type->kind <= MIR_TYPE_ERROR;
    if (function->plugin && is_unknown_to_c)
        fail_at(resolver->session, mir_at_column(function->location, type->column),
                "'%s' is not a plugin's box; an interface can take it as 'box' or 'any'",
                mir_type_name(*type));
}

static void resolve_statics(const Resolver *resolver, const MirOperands *operands, Location line) {
    VECTOR_EACH (operand, operands) {
        if (operand->kind != MIR_OPERAND_STATIC)
            continue;
        Location location = mir_at_column(line, operand->column);
        const char *name = operand->name;
        if (!namespace_find(&resolver->boxes, name, resolver->file) &&
            table_get(&resolver->function->register_names, text_of(name)))
            fail_at(resolver->session, location, "unknown box '%s'; did you mean '%%%s'?", name,
                    name);
        operand->box = require_box(resolver, name, location);
        if (!operand->box->is_static)
            fail_at(resolver->session, location, "box '%s' is not static, so its name is no value",
                    name);
    }
}

// Calls.

static Location name_location(const MirInstruction *call) {
    return mir_at_column(call->location, call->name_column);
}

// Says whether a candidate that takes from `least` to `most` arguments is the best so far. Among
// those that fit, the first wins, except that `bind` prefers fewer parameters.
static bool weigh(Arena *arena, Overloads *overloads, size_t least, size_t most) {
    const char *range = least == most      ? string_format(arena, "%zu", most)
                        : most == SIZE_MAX ? string_format(arena, "%zu or more", least)
                                           : string_format(arena, "%zu to %zu", least, most);
    overloads->counts =
        overloads->counts ? string_format(arena, "%s or %s", overloads->counts, range) : range;
    bool is_bind = overloads->call->form == MIR_CALL_BIND;
    if (overloads->given > most || (overloads->given < least && !is_bind))
        return false;
    if ((overloads->function || overloads->builtin) && most >= overloads->chosen_count)
        return false;
    overloads->chosen_count = most;
    return true;
}

// `implicit` counts the parameters that the call does not give: the receiver, for `new`.
static void weigh_function(Arena *arena, Overloads *overloads, MirFunction *function,
                           size_t implicit) {
    if (weigh(arena, overloads, mir_required_arguments(function) - implicit,
              function->is_variadic ? SIZE_MAX : function->parameters.count - implicit))
        overloads->function = function;
}

static void weigh_methods(Arena *arena, Overloads *overloads, const MirBox *box, const char *name,
                          size_t implicit) {
    VECTOR_EACH (member, &box->lineage) {
        MirFunction *method = table_get(&(*member)->methods_by_name, text_of(name));
        for (; method; method = method->next_overload)
            weigh_function(arena, overloads, method, implicit);
        if (overloads->function)
            return;
    }
}

static _Noreturn void reject_count(const Resolver *resolver, const Overloads *overloads) {
    const MirInstruction *call = overloads->call;
    if (mir_is_lost(resolver->program, call->form == MIR_CALL_NEW ? "birth" : call->name))
        session_abandon(resolver->session, EXIT_BAD_INPUT);
    fail_at(resolver->session, name_location(call), "'%s%s' takes %s argument%s, but is given %zu",
            call->form == MIR_CALL_NEW ? "new " : "", call->name, overloads->counts,
            string_equal(overloads->counts, "1") ? "" : "s", overloads->given);
}

static _Noreturn void reject_unknown_callee(const Resolver *resolver, const MirInstruction *call) {
    if (namespace_find(&resolver->boxes, call->name, resolver->file) ||
        mir_builtin_box(call->name) != MIR_TYPE_NAMED)
        fail_at(resolver->session, name_location(call), "'%s' is a box; did you mean 'new %s'?",
                call->name, call->name);
    Suggestion suggestion = {.wanted = call->name};
    builtin_suggest_functions(&suggestion);
    VECTOR_EACH (function, &resolver->program->functions)
        if ((*function)->owner)
            suggestion_consider(&suggestion, (*function)->name);
    namespace_fail(&resolver->functions, suggestion, resolver->file, name_location(call));
}

// A quoted name may hold dots of its own, so each dot is tried as the one after the box.
static void weigh_qualified(const Resolver *resolver, Overloads *overloads, const char *name) {
    for (const char *dot = strchr(name, '.'); dot && !overloads->counts;
         dot = strchr(dot + 1, '.')) {
        const char *owner = string_copy(resolver->arena, name, (size_t)(dot - name));
        const MirBox *box = namespace_find(&resolver->boxes, owner, resolver->file);
        if (box)
            weigh_methods(resolver->arena, overloads, box, dot + 1, 0);
    }
}

static void weigh_builtins(Arena *arena, Overloads *overloads, const char *name) {
    for (const Builtin *builtin = builtins; builtin < builtins + builtin_count; builtin++)
        if (builtin->receiver == BUILTIN_NONE && string_equal(builtin->name, name) &&
            weigh(arena, overloads, builtin->parameter_count, builtin->parameter_count))
            overloads->builtin = builtin;
}

static void resolve_callee(const Resolver *resolver, MirInstruction *call) {
    Overloads overloads = {.call = call, .given = call->operands.count};
    MirFunction *plain = namespace_find(&resolver->functions, call->name, resolver->file);
    for (MirFunction *function = plain; function; function = function->next_overload)
        weigh_function(resolver->arena, &overloads, function, 0);
    if (!plain)
        weigh_qualified(resolver, &overloads, call->name);
    if (!overloads.counts)
        weigh_builtins(resolver->arena, &overloads, call->name);
    if (!overloads.counts)
        reject_unknown_callee(resolver, call);
    if (!overloads.function && !overloads.builtin)
        reject_count(resolver, &overloads);
    if (overloads.function && mir_is_plugin_birth(overloads.function))
        fail_at(resolver->session, name_location(call), "only 'new %s' runs a plugin's birth",
                overloads.function->owner_name);
    call->function = overloads.function;
    call->builtin = overloads.builtin;
}

// Why `new` or `alloc` cannot make the type, or NULL.
static const char *obstacle_to_making(const MirInstruction *call) {
    const MirBox *box = call->type.box;
    if (call->type.kind == MIR_TYPE_WEAK)
        return "weak() makes one";
    if (call->type.kind == MIR_TYPE_FIBER)
        return "fiber() makes one";
    if (call->type.kind == MIR_TYPE_ERROR)
        return "raise() makes one";
    if (box && box->is_static)
        return "it is static, and its name is its one instance";
    if (box && box->plugin && !table_get(&box->methods_by_name, text_of("birth")))
        return "it has no birth, so only its plugin makes one";
    if (box && box->plugin && call->form == MIR_CALL_ALLOC)
        return "a plugin's box cannot skip its birth";
    return NULL;
}

static void resolve_construction(const Resolver *resolver, MirInstruction *call) {
    call->type = (MirType){.kind = MIR_TYPE_NAMED, .column = call->name_column, .name = call->name};
    resolve_type(resolver, &call->type, call->location);
    const char *obstacle = obstacle_to_making(call);
    if (obstacle)
        fail_at(resolver->session, name_location(call), "cannot make '%s': %s", call->name,
                obstacle);
    if (call->form == MIR_CALL_ALLOC)
        return;
    Overloads overloads = {.call = call, .given = call->operands.count};
    const MirBox *box = call->type.box;
    if (box)
        weigh_methods(resolver->arena, &overloads, box, "birth", box->plugin ? 0 : 1);
    bool fits =
        overloads.counts ? overloads.function != NULL : weigh(resolver->arena, &overloads, 0, 0);
    if (!fits)
        reject_count(resolver, &overloads);
    call->function = overloads.function;
}

static void resolve_instruction(const Resolver *resolver, MirInstruction *instruction) {
    resolve_statics(resolver, &instruction->operands, instruction->location);
    for (size_t i = 0; i < mir_edge_count(instruction); i++)
        resolve_statics(resolver, &instruction->edges[i].arguments, instruction->location);
    if (instruction->opcode == MIR_TYPEOP)
        resolve_type(resolver, &instruction->type, instruction->location);
    else if (instruction->form == MIR_CALL_FUNCTION || instruction->form == MIR_CALL_BIND)
        resolve_callee(resolver, instruction);
    else if (instruction->form == MIR_CALL_NEW || instruction->form == MIR_CALL_ALLOC)
        resolve_construction(resolver, instruction);
}

typedef struct Attempt {
    const Resolver *resolver;
    MirType *annotation;
    MirInstruction *instruction; // If there is no annotation.
} Attempt;

static void run_attempt(void *data) {
    const Attempt *attempt = data;
    if (attempt->annotation)
        resolve_annotation(attempt->resolver, attempt->annotation);
    else
        resolve_instruction(attempt->resolver, attempt->instruction);
}

static void try_annotation(const Resolver *resolver, MirType *type) {
    if (!session_try(resolver->session, run_attempt, &(Attempt){resolver, .annotation = type}))
        *type = (MirType){.kind = MIR_TYPE_ANY};
}

// Gives false if it has an error, and no placeholder can take its place.
static bool try_instruction(const Resolver *resolver, MirInstruction *instruction) {
    if (session_try(resolver->session, run_attempt,
                    &(Attempt){resolver, .instruction = instruction}))
        return true;
    if (mir_is_terminator(instruction) || instruction->opcode == MIR_PHI)
        return false;
    MirInstruction placeholder = mir_placeholder(resolver->arena);
    placeholder.result = instruction->result;
    placeholder.location = instruction->location;
    *instruction = placeholder;
    return true;
}

static void resolve_function(Resolver *resolver, MirFunction *function) {
    enter(resolver, function);
    VECTOR_EACH (parameter, &function->parameters)
        try_annotation(resolver, &parameter->type);
    try_annotation(resolver, &function->result);
    bool is_whole = true;
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (instruction, &(*block)->instructions)
            is_whole &= try_instruction(resolver, instruction);
    if (!is_whole)
        mir_discard_body(resolver->program, function);
}

static void find_main(Resolver *resolver) {
    MirFunction *main = namespace_find(&resolver->functions, "main", NULL);
    if (main && main->kind != MIR_FUNCTION_DEFINED)
        fail_at(resolver->session, main->location, "'main' cannot be an extern");
    if (main && main->parameters.count > 1)
        fail_at(resolver->session, main->location,
                "'main' takes no parameter, or one for the array of arguments");
    resolver->program->main = main;
}

void mir_resolve(MirProgram *program) {
    Session *session = program->session;
    number_plugins(program);
    Resolver resolver = {.program = program,
                         .session = session,
                         .arena = session->arena,
                         .boxes = resolve_boxes(program),
                         .functions = {session, program, .noun = "function"}};
    declare_functions(&resolver);
    VECTOR_EACH (function, &program->functions) {
        enter(&resolver, *function);
        if ((*function)->owner_name)
            declare_method(&resolver, *function);
    }
    VECTOR_EACH (function, &program->functions)
        resolve_function(&resolver, *function);
    find_main(&resolver);
}

void mir_require_main(const MirProgram *program) {
    Session *session = program->session;
    if (program->main)
        return;
    VECTOR_EACH (function, &program->functions)
        if (string_equal((*function)->name, "main"))
            fail_at(session, (*function)->location, "the program's 'main' cannot be private");
    Location start = {session->sources.count > 0 ? session->sources.items[0] : NULL, 1, 1};
    fail_at(session, start, "the program has no function 'main'");
}
