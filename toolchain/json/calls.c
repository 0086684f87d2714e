#include "json/reader.h"

#include <string.h>

typedef struct Call {
    MirRegister result;
    const Json *arguments; // An array.
    const Json *callee;    // The name to blame.
} Call;

static const struct {
    const char *host;
    const char *builtin;
} host_functions[] = {
    {"env.console.log", "print"},
    {"nyash.console.log", "print"},
    {"nyash.builtin.print", "print"},
    {"env.console.warn", "print_error"},
    {"env.console.error", "print_error"},
    {"nyash.console.warn", "print_error"},
    {"nyash.console.error", "print_error"},
    {"error", "print_error"},
    {"env.get", "environment"},
    {"panic", "raise"},
};

// Hakorune has these built in; here they are in the standard library.
static const struct {
    const char *box;
    const char *path;
} library_boxes[] = {
    {"ConsoleBox", "std/console.hako"},
    {"MathBox", "std/math.hako"},
    {"FileBox", "std/file.hako"},
    {"PathBox", "std/path.hako"},
};

static Call start_call(Reader *reader, const Json *instruction, const Json *holder) {
    const Json *result = OPTIONAL(reader, instruction, "dst");
    return (Call){.result = result ? read_register(reader, result) : MIR_NO_REGISTER,
                  .arguments = json_list(reader->session, holder, "args"),
                  .callee = instruction};
}

// `first`, if given, goes before the arguments.
static void emit_call(Reader *reader, Call call, MirForm form, const char *name,
                      const Json *first) {
    MirOpcode opcode = form == MIR_BOXCALL_METHOD ? MIR_BOXCALL : MIR_CALL;
    MirInstruction *instruction = named(emit(reader, opcode, call.result, NULL, 0), form, name);
    instruction->name_column = column_of(reader, call.callee);
    if (first)
        mir_add_operand(reader->program, instruction, read_operand(reader, first));
    for (size_t i = 0; i < call.arguments->count; i++)
        mir_add_operand(reader->program, instruction,
                        read_operand(reader, &call.arguments->items[i]));
}

static void emit_value(Reader *reader, Call call, MirOperand value) {
    if (call.result != MIR_NO_REGISTER)
        EMIT(reader, MIR_COPY, call.result, value);
}

static MirOperand join(Reader *reader, MirOperand first, MirOperand second, MirOperand third) {
    MirOperand two = emit_operation(reader, OPERATOR_ADD, new_register(reader), first, second);
    return emit_operation(reader, OPERATOR_ADD, new_register(reader), two, third);
}

static MirOperand slice(Reader *reader, MirOperand text, MirOperand from, MirOperand to) {
    MirRegister result = new_register(reader);
    named(EMIT(reader, MIR_BOXCALL, result, text, from, to), MIR_BOXCALL_METHOD, "substring");
    return mir_register(result);
}

static MirOperand length(Reader *reader, MirOperand text) {
    MirRegister result = new_register(reader);
    named(EMIT(reader, MIR_BOXCALL, result, text), MIR_BOXCALL_METHOD, "length");
    return mir_register(result);
}

// Hakorune's optimiser fuses string operations into these. Says whether the name is one.
static bool emit_string_helper(Reader *reader, Call call, const char *name) {
    static const char prefix[] = "nyash.string.";
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return false;
    const char *helper = name + strlen(prefix);
    bool is_joined_slice = IS_ONE_OF(helper, "substring_concat3_hhhii",
                                     "substring_concat3_publish_explicit_api_owned_hhhii");
    if (!is_joined_slice &&
        !IS_ONE_OF(helper, "substring_len_hii", "substring_hii", "concat3_hhh", "insert_hsi"))
        return false;
    size_t count = is_joined_slice ? 5 : 3;
    if (call.arguments->count != count)
        fail_at(reader->session, call.callee->location, "'%s' takes %zu arguments, not %zu", name,
                count, call.arguments->count);
    MirOperand given[5] = {0};
    for (size_t i = 0; i < count; i++)
        given[i] = read_operand(reader, &call.arguments->items[i]);

    MirOperand value;
    if (is_joined_slice) {
        value = slice(reader, join(reader, given[0], given[1], given[2]), given[3], given[4]);
    } else if (string_equal(helper, "concat3_hhh")) {
        value = join(reader, given[0], given[1], given[2]);
    } else if (string_equal(helper, "insert_hsi")) {
        MirOperand before = slice(reader, given[0], mir_int(0), given[2]);
        MirOperand after = slice(reader, given[0], given[2], length(reader, given[0]));
        value = join(reader, before, given[1], after);
    } else {
        value = slice(reader, given[0], given[1], given[2]);
    }
    emit_value(reader, call,
               string_equal(helper, "substring_len_hii") ? length(reader, value) : value);
    return true;
}

static const char *without_arity(Reader *reader, const char *name) {
    int arity = 0;
    return string_copy(reader->arena, name, split_arity(name, &arity));
}

// What is no host name is left for the resolver, which knows the other files and the built-ins.
static void emit_host_call(Reader *reader, Call call, const char *name) {
    name = without_arity(reader, name);
    if (!reader->is_literal) {
        if (IS_ONE_OF(name, "env.mirbuilder.emit", "env.codegen.emit_object"))
            fail_at(reader->session, call.callee->location,
                    "'%s' is a hook into Hakorune's own compiler, and is not supported", name);
        if (emit_string_helper(reader, call, name))
            return;
        for (size_t i = 0; i < COUNT_OF(host_functions); i++)
            name = string_equal(name, host_functions[i].host) ? host_functions[i].builtin : name;
    }
    emit_call(reader, call, MIR_CALL_FUNCTION, name, NULL);
}

static const MirFunction *find_function(Reader *reader, const char *name, size_t argument_count) {
    if (reader->is_literal)
        return NULL;
    const MirFunction *function = table_get(&reader->functions, text_of(name));
    // A method's /N leaves out the receiver.
    for (size_t skipped = 0; !function && skipped <= 1 && skipped <= argument_count; skipped++) {
        const char *counted =
            string_format(reader->arena, "%s/%zu", name, argument_count - skipped);
        function = table_get(&reader->functions, text_of(counted));
    }
    if (!function)
        function = table_get(&reader->functions, text_of(without_arity(reader, name)));
    if (!function && strncmp(name, "main.", strlen("main.")) == 0)
        return find_function(reader, string_format(reader->arena, "M%s", name + 1), argument_count);
    return function;
}

static void emit_global_call(Reader *reader, Call call, const char *name) {
    const MirFunction *function = find_function(reader, name, call.arguments->count);
    if (!function) {
        emit_host_call(reader, call, name);
        return;
    }
    if (function->owner_name && call.arguments->count > 0)
        note_loan(reader, call.arguments->items,
                  table_get(&reader->boxes, text_of(function->owner_name)));
    emit_call(reader, call, MIR_CALL_FUNCTION, function->name, NULL);
}

static bool is_foreign(Reader *reader, const char *box_name) {
    return !reader->is_literal && box_name && !table_get(&reader->boxes, text_of(box_name)) &&
           !string_equal(box_name, "RuntimeDataBox");
}

static void emit_method_call(Reader *reader, Call call, const Json *receiver,
                             const char *box_name) {
    const char *method = read_name(reader, call.callee);
    const char *known = known_box_name(reader, receiver);
    box_name = known ? known : box_name;
    if (is_foreign(reader, box_name) && string_equal(method, "birth")) {
        emit_value(reader, call, mir_null());
        return;
    }
    emit_call(reader, call, MIR_BOXCALL_METHOD, method, receiver);
    MirBlock *block = reader->body.block;
    if (is_foreign(reader, box_name) && reader->repeats_receivers && call.arguments->count > 0)
        VECTOR_PUSH(
            reader->arena, reader->loose,
            (JsonLooseCall){block, VECTOR_LAST(&block->instructions).operands.items, box_name});
}

static void read_method_callee(Reader *reader, Call call, const Json *callee) {
    const Json *receiver = OPTIONAL(reader, callee, "receiver");
    const Json *box = OPTIONAL(reader, callee, "box_name");
    const char *box_name = box ? read_name(reader, box) : NULL;
    call.callee = REQUIRED(reader, callee, "name", "method");
    if (receiver) {
        emit_method_call(reader, call, receiver, box_name);
    } else if (box_name) {
        const char *method = read_name(reader, call.callee);
        emit_global_call(reader, call, string_format(reader->arena, "%s.%s", box_name, method));
    } else if (call.arguments->count > 0) {
        const Json *all = call.arguments;
        call.arguments =
            &(Json){.kind = JSON_ARRAY, .items = all->items + 1, .count = all->count - 1};
        emit_method_call(reader, call, all->items, NULL);
    } else {
        fail_at(reader->session, callee->location, "this method call has no receiver");
    }
}

// Says whether the name is that of a box which only wraps a plain value.
static bool emit_wrapper(Reader *reader, Call call, const char *name) {
    const struct {
        const char *box;
        MirOperand empty;
    } wrappers[] = {
        {"StringBox", mir_string(text_of(""))},
        {"IntegerBox", mir_int(0)},
        {"FloatBox", mir_float(0)},
        {"BoolBox", mir_bool(false)},
        {"NullBox", mir_null()},
        {"VoidBox", mir_null()},
    };
    for (size_t i = 0; i < COUNT_OF(wrappers); i++) {
        if (!string_equal(name, wrappers[i].box))
            continue;
        bool is_given = call.arguments->count > 0;
        emit_value(reader, call,
                   is_given ? read_operand(reader, call.arguments->items) : wrappers[i].empty);
        return true;
    }
    return false;
}

// A box of this file is only allocated, as a call of its birth follows. Any other may be a
// plugin's, which cannot be made in two steps: it is made whole, and that call is left out.
static void emit_allocation(Reader *reader, Call call) {
    const char *name = read_name(reader, call.callee);
    if (!is_foreign(reader, name)) {
        call.arguments = &(Json){.kind = JSON_ARRAY};
        emit_call(reader, call, MIR_CALL_ALLOC, name, NULL);
    } else if (!emit_wrapper(reader, call, name)) {
        for (size_t i = 0; i < COUNT_OF(library_boxes); i++)
            if (string_equal(name, library_boxes[i].box))
                VECTOR_PUSH(reader->arena, &reader->program->imports,
                            (MirImport){library_boxes[i].path, call.callee->location});
        emit_call(reader, call, MIR_CALL_NEW, name, NULL);
    }
}

static void read_constructor_callee(Reader *reader, Call call, const Json *callee) {
    call.callee = REQUIRED(reader, callee, "box_type", "box_name", "name");
    if (read_flag(reader, callee, "birth"))
        emit_call(reader, call, MIR_CALL_NEW, read_name(reader, call.callee), NULL);
    else
        emit_allocation(reader, call);
}

static _Noreturn void refuse_closure(Reader *reader, const Json *callee) {
    fail_at(reader->session, callee->location,
            "this closure is not supported: Hakorune leaves its body out of the file");
}

static void read_closure_callee(Reader *reader, Call call, const Json *callee) {
    call.callee = OPTIONAL(reader, callee, "name");
    if (!call.callee)
        refuse_closure(reader, callee);
    const char *name = read_name(reader, call.callee);
    const MirFunction *function = find_function(reader, name, call.arguments->count);
    emit_call(reader, call, MIR_CALL_BIND, function ? function->name : without_arity(reader, name),
              NULL);
}

static void read_value_callee(Reader *reader, Call call, const Json *callee) {
    const Json *closure = REQUIRED(reader, callee, "value", "func", "function_value");
    if (!reader->is_literal && closure->kind == JSON_NUMBER &&
        slot_numbered(reader, read_number(reader, closure))->assignment_count == 0)
        refuse_closure(reader, callee);
    emit_call(reader, call, MIR_CALL_CLOSURE, NULL, closure);
}

static void read_call_by_register(Reader *reader, Call call, const Json *instruction) {
    call.callee = REQUIRED(reader, instruction, "func", "callee");
    if (call.callee->kind == JSON_STRING) {
        emit_global_call(reader, call, read_name(reader, call.callee));
        return;
    }
    const Json *definition = defined_by(reader, call.callee, "const");
    MirOperand name = definition ? read_constant(reader, definition) : mir_null();
    if (name.kind != MIR_OPERAND_STRING || strlen(name.string.bytes) != name.string.length)
        fail_at(reader->session, call.callee->location,
                "without a \"callee\", this register must hold a function's name as a constant");
    emit_global_call(reader, call, name.string.bytes);
}

void read_call(Reader *reader, const Json *instruction) {
    const Json *nested = OPTIONAL(reader, instruction, "mir_call");
    const Json *holder = nested ? nested : instruction;
    Call call = start_call(reader, instruction, holder);
    const Json *callee = OPTIONAL(reader, holder, "callee");
    if (!callee) {
        read_call_by_register(reader, call, holder);
        return;
    }
    const Json *type = REQUIRED(reader, callee, "type");
    if (json_is(type, "Method")) {
        read_method_callee(reader, call, callee);
    } else if (json_is(type, "Constructor")) {
        read_constructor_callee(reader, call, callee);
    } else if (json_is(type, "Closure")) {
        read_closure_callee(reader, call, callee);
    } else if (json_is(type, "Value")) {
        read_value_callee(reader, call, callee);
    } else if (IS_ONE_OF(read_name(reader, type), "Global", "ModuleFunction", "Extern")) {
        call.callee = REQUIRED(reader, callee, "name");
        (json_is(type, "Extern") ? emit_host_call
                                 : emit_global_call)(reader, call, read_name(reader, call.callee));
    } else {
        fail_at(reader->session, type->location, "unknown kind of callee '%s'", type->text.bytes);
    }
}

void read_boxcall(Reader *reader, const Json *instruction) {
    Call call = start_call(reader, instruction, instruction);
    call.callee = REQUIRED(reader, instruction, "method");
    emit_method_call(reader, call, REQUIRED(reader, instruction, "box"), NULL);
}

void read_externcall(Reader *reader, const Json *instruction) {
    Call call = start_call(reader, instruction, instruction);
    call.callee = REQUIRED(reader, instruction, "func");
    emit_host_call(reader, call, read_name(reader, call.callee));
}

void read_newbox(Reader *reader, const Json *instruction) {
    Call call = start_call(reader, instruction, instruction);
    call.callee = REQUIRED(reader, instruction, "type");
    emit_allocation(reader, call);
}

void json_settle_calls(MirProgram *program, JsonLooseCalls loose) {
    Arena *arena = program->session->arena;
    Table methods = {0};
    for (size_t i = 0; loose.count > 0 && i < program->functions.count; i++)
        table_set(arena, &methods, text_of(program->functions.items[i]->name),
                  program->functions.items[i]);
    MirInstruction *call = NULL;
    VECTOR_EACH (site, &loose) {
        // They are in order, so the search in one block goes on from the last.
        if (!call || site[-1].block != site->block)
            call = site->block->instructions.items;
        while (call->operands.items != site->operands)
            call++;
        const char *name = string_format(arena, "%s.%s", site->box_name, call->name);
        const MirFunction *method = table_get(&methods, text_of(name));
        MirOperands *operands = &call->operands;
        if (!method || operands->count != method->parameters.count + 1)
            continue;
        operands->count--;
        memmove(operands->items + 1, operands->items + 2,
                (operands->count - 1) * sizeof(MirOperand));
    }
}
