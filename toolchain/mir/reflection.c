#include "mir/reflection.h"

#include "mir/builtin_types.h"
#include "mir/writer.h"

#include <stdlib.h>
#include <string.h>

// Each declared box gets one hidden method for each of these that the program needs.
typedef enum Hidden {
    HAS_FIELD,
    GET_FIELD,
    SET_FIELD,
    FIELD_NAMES,
    HAS_METHOD,
    CALL_METHOD,
    HIDDEN_COUNT,
} Hidden;

static const char *const hidden_names[] = {
    "mir14:has_field",   "mir14:get_field",  "mir14:set_field",
    "mir14:field_names", "mir14:has_method", "mir14:call_method",
};

typedef struct Reflection {
    MirProgram *program;
    Arena *arena;
    MirBox *root; // A hidden ancestor of every declared box, which tells those from other values.
    bool is_needed[HIDDEN_COUNT];
    MirFunction *has_method;
} Reflection;

// A function that is being written.
typedef struct Code {
    Reflection *reflection;
    MirWriter writer;
    MirOperand value; // The parameters.
    MirOperand name;
    MirOperand third;
} Code;

typedef struct Selector {
    const char *name;
    size_t count; // Of arguments.
} Selector;

typedef VECTOR(Selector) Selectors;

// Writing instructions.

static Code begin_function(Reflection *reflection, const char *owner, const char *name,
                           size_t parameter_count, const MirInstruction *place) {
    MirWriter writer = mir_write_function(reflection->program, owner, name, parameter_count, place);
    MirOperand parameters[BUILTIN_PARAMETER_LIMIT] = {0};
    for (size_t i = 0; i < parameter_count; i++)
        parameters[i] = mir_register(writer.function->parameters.items[i].reg);
    return (Code){reflection, writer, parameters[0], parameters[1], parameters[2]};
}

static MirOperand send(Code *code, const char *name, MirOperands operands) {
    return mir_write_send(&code->writer, name, operands);
}

static MirOperand send_last(Code *code, const char *name, MirOperands operands) {
    MirOperand result = send(code, name, operands);
    mir_terminator(code->writer.block)->is_tail = true;
    return result;
}

static const char *hidden(Code *code, Hidden method) {
    code->reflection->is_needed[method] = true;
    return hidden_names[method];
}

static MirOperand new_array(Code *code) {
    MirInstruction *alloc = mir_write(&code->writer, MIR_CALL, MIR_CALL_ALLOC, (MirOperands){0});
    alloc->type.kind = MIR_TYPE_ARRAY;
    alloc->name = mir_type_name(alloc->type);
    return mir_write_result(&code->writer, alloc);
}

static MirOperand typeop(Code *code, MirForm form, MirOperand value, MirType type) {
    MirInstruction *test = mir_write(&code->writer, MIR_TYPEOP, form, MIR_OPERANDS(value));
    test->type = type;
    return mir_write_result(&code->writer, test);
}

static void require(Code *code, MirOperand value, MirTypeKind kind) {
    typeop(code, MIR_TYPEOP_AS, value, (MirType){.kind = kind});
}

static MirBlock *when_named(Code *code, const char *name) {
    return mir_write_when_equal(&code->writer, code->name, mir_string(text_of(name)));
}

static MirBlock *when_kind(Code *code, MirTypeKind kind) {
    return mir_write_when(&code->writer,
                          typeop(code, MIR_TYPEOP_IS, code->value, (MirType){.kind = kind}));
}

static MirBlock *when_box(Code *code, MirBox *box) {
    MirType type = {.kind = MIR_TYPE_NAMED, .name = box->name, .box = box};
    return mir_write_when(&code->writer, typeop(code, MIR_TYPEOP_IS, code->value, type));
}

static void answer(Code *code, MirOperand value, MirBlock *next) {
    mir_write_return(&code->writer, value, next);
}

static void raise_by(Code *code, const char *builtin, MirOperands operands, MirBlock *next) {
    mir_write_builtin(&code->writer, builtin, operands);
    answer(code, mir_null(), next);
}

static void raise_no_field(Code *code) {
    raise_by(code, "std_no_field", MIR_OPERANDS(code->value, code->name), NULL);
}

// Methods.

static int compare_selectors(const void *left, const void *right) {
    const Selector *first = left;
    const Selector *second = right;
    int order = strcmp(first->name, second->name);
    return order != 0 ? order : (first->count > second->count) - (first->count < second->count);
}

static void add_own_selectors(Arena *arena, Selectors *selectors, const MirBox *box) {
    VECTOR_EACH (method, &box->methods)
        for (size_t count = mir_required_arguments(*method);
             count <= (*method)->parameters.count && !mir_is_plugin_birth(*method); count++)
            VECTOR_PUSH(arena, selectors, (Selector){(*method)->method_name, count - 1});
    if (box->plugin)
        VECTOR_PUSH(arena, selectors, (Selector){"fini", 0});
}

// What a box, or else a value of a built-in kind, answers to: sorted, and each once.
static Selectors find_selectors(Arena *arena, const MirBox *box, BuiltinKind kind) {
    Selectors all = {0};
    for (const Builtin *method = builtins; method < builtins + builtin_count; method++)
        if (method->receiver == kind || method->receiver >= BUILTIN_ANY)
            VECTOR_PUSH(arena, &all, (Selector){method->name, method->parameter_count});
    for (size_t i = 0; box && i < box->lineage.count; i++)
        add_own_selectors(arena, &all, box->lineage.items[i]);
    qsort(all.items, all.count, sizeof(Selector), compare_selectors);
    Selectors distinct = {0};
    VECTOR_EACH (selector, &all)
        if (selector == all.items || compare_selectors(selector - 1, selector) != 0)
            VECTOR_PUSH(arena, &distinct, *selector);
    return distinct;
}

// The selectors at the start of the list that have one name, which are then taken off it.
static Selectors take_overloads(Selectors *selectors) {
    Selectors overloads = {.items = selectors->items};
    while (overloads.count < selectors->count &&
           string_equal(selectors->items[overloads.count].name, overloads.items->name))
        overloads.count++;
    selectors->items += overloads.count;
    selectors->count -= overloads.count;
    return overloads;
}

// The third parameter is a number of arguments, or null for any.
static void write_has_method(Code *code, Selectors selectors, MirBlock *next) {
    while (selectors.count > 0) {
        Selectors overloads = take_overloads(&selectors);
        MirBlock *other_name = when_named(code, overloads.items->name);
        answer(code, mir_bool(true), mir_write_when_equal(&code->writer, code->third, mir_null()));
        VECTOR_EACH (selector, &overloads)
            answer(code, mir_bool(true),
                   mir_write_when_equal(&code->writer, code->third,
                                        mir_int((int64_t)selector->count)));
        answer(code, mir_bool(false), other_name);
    }
    answer(code, mir_bool(false), next);
}

static MirOperand send_spread(Code *code, Selector selector) {
    MirOperands operands = {0};
    VECTOR_PUSH(code->reflection->arena, &operands, code->value);
    for (size_t i = 0; i < selector.count; i++) {
        MirInstruction *get = mir_write(&code->writer, MIR_ARRAYGET, MIR_FORM_NONE,
                                        MIR_OPERANDS(code->third, mir_int((int64_t)i)));
        VECTOR_PUSH(code->reflection->arena, &operands, mir_write_result(&code->writer, get));
    }
    return send_last(code, selector.name, operands);
}

// The third parameter is the array of arguments.
static void write_call_method(Code *code, Selectors selectors, MirBlock *next) {
    MirOperand count = send(code, "length", MIR_OPERANDS(code->third));
    MirOperands missing = MIR_OPERANDS(code->value, code->name, count);
    while (selectors.count > 0) {
        Selectors overloads = take_overloads(&selectors);
        MirBlock *other_name = when_named(code, overloads.items->name);
        VECTOR_EACH (selector, &overloads) {
            MirBlock *other_count =
                mir_write_when_equal(&code->writer, count, mir_int((int64_t)selector->count));
            answer(code, send_spread(code, *selector), other_count);
        }
        raise_by(code, "std_no_method", missing, other_name);
    }
    raise_by(code, "std_no_method", missing, next);
}

// Ends the function with one part for each kind of value that is no declared box.
static void write_for_other_values(Code *code, void (*write)(Code *, Selectors, MirBlock *)) {
    Arena *arena = code->reflection->arena;
    for (BuiltinKind kind = BUILTIN_BOOL; kind <= BUILTIN_FUNC; kind++)
        write(code, find_selectors(arena, NULL, kind), when_kind(code, builtin_type(kind)));
    VECTOR_EACH (plugin, &code->reflection->program->plugins)
        VECTOR_EACH (box, &(*plugin)->boxes)
            write(code, find_selectors(arena, *box, BUILTIN_ANY), when_box(code, *box));
    write(code, find_selectors(arena, NULL, BUILTIN_ANY), NULL);
}

// The hidden methods of a box. The caller has made sure that the member exists.

static void write_field_access(Code *code, const MirBox *box, Hidden method) {
    VECTOR_EACH (field, &box->fields) {
        MirBlock *other = when_named(code, *field);
        MirOperand result = method == HAS_FIELD ? mir_bool(true) : mir_null();
        if (method == GET_FIELD)
            result = mir_write_result(&code->writer,
                                      mir_write_boxcall(&code->writer, MIR_BOXCALL_GET, *field,
                                                        MIR_OPERANDS(code->value)));
        else if (method == SET_FIELD)
            mir_write_boxcall(&code->writer, MIR_BOXCALL_SET, *field,
                              MIR_OPERANDS(code->value, code->third));
        answer(code, result, other);
    }
    if (method == HAS_FIELD)
        answer(code, mir_bool(false), NULL);
    else
        raise_no_field(code);
}

static void write_field_names(Code *code, const MirBox *box) {
    MirOperand names = new_array(code);
    VECTOR_EACH (field, &box->fields)
        mir_write_boxcall(&code->writer, MIR_BOXCALL_METHOD, "push",
                          MIR_OPERANDS(names, mir_string(text_of(*field))));
    answer(code, names, NULL);
}

static void add_hidden_method(Reflection *reflection, MirBox *box, Hidden method) {
    static const size_t parameter_counts[] = {2, 2, 3, 1, 3, 3};
    const char *name = hidden_names[method];
    Code code = begin_function(reflection, box->name, name, parameter_counts[method],
                               &(MirInstruction){.location = box->location});
    code.writer.function->owner = box;
    table_set(reflection->arena, &box->methods_by_name, text_of(name), code.writer.function);
    if (method == FIELD_NAMES)
        write_field_names(&code, box);
    else if (method == HAS_METHOD)
        write_has_method(&code, find_selectors(reflection->arena, box, BUILTIN_ANY), NULL);
    else if (method == CALL_METHOD)
        write_call_method(&code, find_selectors(reflection->arena, box, BUILTIN_ANY), NULL);
    else
        write_field_access(&code, box, method);
}

// The built-ins. Each call gets a function of its own, so that an error has the call's place.

static void expand_has_field(Code *code) {
    MirOperands operands = MIR_OPERANDS(code->value, code->name);
    MirBlock *other = when_box(code, code->reflection->root);
    answer(code, send(code, hidden(code, HAS_FIELD), operands), other);
    other = when_kind(code, MIR_TYPE_MAP);
    answer(code, send(code, "has", operands), other);
    answer(code, mir_bool(false), NULL);
}

static void expand_access(Code *code, Hidden method, const char *of_map, MirOperands operands) {
    MirBlock *other = when_box(code, code->reflection->root);
    MirOperand is_present =
        send(code, hidden(code, HAS_FIELD), MIR_OPERANDS(code->value, code->name));
    MirBlock *absent = mir_write_when(&code->writer, is_present);
    answer(code, send(code, hidden(code, method), operands), absent);
    raise_no_field(code);
    code->writer.block = other;
    other = when_kind(code, MIR_TYPE_MAP);
    answer(code, send(code, of_map, operands), other);
    raise_no_field(code);
}

static void expand_get_field(Code *code) {
    expand_access(code, GET_FIELD, "get", MIR_OPERANDS(code->value, code->name));
}

static void expand_set_field(Code *code) {
    expand_access(code, SET_FIELD, "set", MIR_OPERANDS(code->value, code->name, code->third));
}

static void expand_field_names(Code *code) {
    MirBlock *other = when_box(code, code->reflection->root);
    answer(code, send(code, hidden(code, FIELD_NAMES), MIR_OPERANDS(code->value)), other);
    other = when_kind(code, MIR_TYPE_MAP);
    answer(code, send(code, "keys", MIR_OPERANDS(code->value)), other);
    answer(code, new_array(code), NULL);
}

// It cannot fail, so one serves all calls.
static MirFunction *shared_has_method(Reflection *reflection, const MirInstruction *place) {
    if (reflection->has_method)
        return reflection->has_method;
    Code code = begin_function(reflection, NULL, hidden_names[HAS_METHOD], 3, place);
    MirOperands operands = MIR_OPERANDS(code.value, code.name, code.third);
    MirBlock *other = when_box(&code, reflection->root);
    answer(&code, send(&code, hidden(&code, HAS_METHOD), operands), other);
    write_for_other_values(&code, write_has_method);
    reflection->has_method = code.writer.function;
    return code.writer.function;
}

static void expand_has_method(Code *code) {
    if (code->third.kind == MIR_OPERAND_REGISTER)
        require(code, code->third, MIR_TYPE_INT);
    MirFunction *shared = shared_has_method(code->reflection, &code->writer.place);
    MirInstruction *call = mir_write(&code->writer, MIR_CALL, MIR_CALL_FUNCTION,
                                     MIR_OPERANDS(code->value, code->name, code->third));
    call->name = shared->name;
    call->function = shared;
    answer(code, mir_write_result(&code->writer, call), NULL);
}

static void expand_call_method(Code *code) {
    require(code, code->third, MIR_TYPE_ARRAY);
    MirBlock *other = when_box(code, code->reflection->root);
    MirOperands asked =
        MIR_OPERANDS(code->value, code->name, send(code, "length", MIR_OPERANDS(code->third)));
    MirBlock *absent = mir_write_when(&code->writer, send(code, hidden(code, HAS_METHOD), asked));
    MirOperands operands = MIR_OPERANDS(code->value, code->name, code->third);
    answer(code, send_last(code, hidden(code, CALL_METHOD), operands), absent);
    raise_by(code, "std_no_method", asked, other);
    write_for_other_values(code, write_call_method);
}

// With a literal name, reading or writing a field is just the instruction for that.
static bool become_boxcall(Arena *arena, MirInstruction *call) {
    bool reads = string_equal(call->builtin->name, "get_field");
    bool writes = string_equal(call->builtin->name, "set_field") && call->result == MIR_NO_REGISTER;
    MirOperand *name = call->operands.items + 1;
    if (!(reads || writes) || name->kind != MIR_OPERAND_STRING ||
        memchr(name->string.bytes, '\0', name->string.length))
        return false;
    call->opcode = MIR_BOXCALL;
    call->form = reads ? MIR_BOXCALL_GET : MIR_BOXCALL_SET;
    call->name = string_copy(arena, name->string.bytes, name->string.length);
    call->builtin = NULL;
    call->is_tail = false;
    *name = VECTOR_POP(&call->operands);
    return true;
}

static void expand_call(Reflection *reflection, MirInstruction *call) {
    static const struct {
        const char *name;
        void (*expand)(Code *code);
    } expansions[] = {
        {"has_field", expand_has_field},   {"get_field", expand_get_field},
        {"set_field", expand_set_field},   {"field_names", expand_field_names},
        {"has_method", expand_has_method}, {"call_method", expand_call_method},
    };
    const char *name = call->builtin->name;
    if (become_boxcall(reflection->arena, call))
        return;
    if (!reflection->root)
        reflection->root = mir_add_box(reflection->program, "mir14:box", call->location);
    Code code = begin_function(reflection, NULL, name, call->operands.count, call);
    if (call->operands.count > 1)
        require(&code, code.name, MIR_TYPE_STRING);
    for (size_t i = 0; i < COUNT_OF(expansions); i++)
        if (string_equal(name, expansions[i].name))
            expansions[i].expand(&code);
    call->builtin = NULL;
    call->function = code.writer.function;
}

static void equip_box(Reflection *reflection, MirBox *box) {
    VECTOR_PUSH(reflection->arena, &box->lineage, reflection->root);
    for (Hidden method = 0; method < HIDDEN_COUNT && box != reflection->root; method++)
        if (reflection->is_needed[method])
            add_hidden_method(reflection, box, method);
}

void mir_expand_reflection(MirProgram *program) {
    Reflection reflection = {.program = program, .arena = program->session->arena};
    size_t function_count = program->functions.count;
    for (size_t i = 0; i < function_count; i++)
        VECTOR_EACH (block, &program->functions.items[i]->blocks)
            VECTOR_EACH (call, &(*block)->instructions)
                if (call->builtin && call->builtin->effect == EFFECT_EXPANDS)
                    expand_call(&reflection, call);
    VECTOR_EACH (box, &program->boxes)
        if (reflection.root && !(*box)->plugin)
            equip_box(&reflection, *box);
}
