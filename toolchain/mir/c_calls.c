#include "mir/c_calls.h"

#include "mir/build.h"
#include "mir/externs.h"
#include "mir/flow.h"

typedef VECTOR(MirFunction *) Methods;

typedef struct Expander {
    MirProgram *program;
    Methods address_methods;
    Methods function_methods;
} Expander;

// A function that is being written for one call of an extern. Its errors are located at that call.
typedef struct Helper {
    MirProgram *program;
    const MirInstruction *call;
    MirFunction *function;
    MirBlock *block;
} Helper;

static Helper begin_helper(MirProgram *program, const MirInstruction *call, const char *purpose) {
    const char *name = string_format(program->session->arena, "%s:%s%zu", call->function->name,
                                     purpose, program->functions.count);
    MirFunction *function = mir_add_function(program, NULL, name, call->location);
    function->is_private = true;
    return (Helper){program, call, function, mir_add_block(program, function, "entry")};
}

static MirOperand add_parameter(Helper *helper) {
    MirParameter parameter = {.reg = mir_add_register(helper->program, helper->function, NULL)};
    VECTOR_PUSH(helper->program->session->arena, &helper->function->parameters, parameter);
    return mir_register(parameter.reg);
}

// Appends an instruction that has a result and a first operand.
static MirInstruction *append(Helper *helper, MirOpcode opcode, MirForm form, MirOperand operand) {
    MirInstruction *made = mir_append_like(helper->program, helper->block, opcode, helper->call);
    made->form = form;
    made->result = mir_add_register(helper->program, helper->function, NULL);
    mir_add_operand(helper->program, made, operand);
    return made;
}

static MirOperand append_typeop(Helper *helper, MirForm form, MirOperand value, MirType type) {
    MirInstruction *typeop = append(helper, MIR_TYPEOP, form, value);
    typeop->type = type;
    return mir_register(typeop->result);
}

static MirOperand append_call(Helper *helper, MirForm form, MirFunction *callee, MirOperand first) {
    MirInstruction *call = append(helper, MIR_CALL, form, first);
    call->function = callee;
    call->name = callee->name;
    return mir_register(call->result);
}

static void append_return(Helper *helper, MirOperand value) {
    mir_add_operand(helper->program,
                    mir_append_like(helper->program, helper->block, MIR_RET, helper->call), value);
}

// Goes on where the value has the type, and gives the block where it does not.
static MirBlock *if_is(Helper *helper, MirOperand value, MirType type) {
    MirOperand condition = append_typeop(helper, MIR_TYPEOP_IS, value, type);
    MirBlock *yes = mir_add_block(helper->program, helper->function, "yes");
    MirBlock *no = mir_add_block(helper->program, helper->function, "no");
    MirInstruction *branch =
        mir_append_like(helper->program, helper->block, MIR_BRANCH, helper->call);
    mir_add_operand(helper->program, branch, condition);
    branch->edges[0].target = yes;
    branch->edges[1].target = no;
    helper->block = yes;
    return no;
}

static MirTypeKind kind_from_c(MirTypeKind kind) {
    if (kind == MIR_TYPE_F32 || kind == MIR_TYPE_F64)
        return MIR_TYPE_FLOAT;
    return kind == MIR_TYPE_BOOL ? MIR_TYPE_BOOL : MIR_TYPE_INT;
}

// Inference knows nothing of what C passes to a closure. The checks here never fail, but tell it.
static MirFunction *write_adapter(MirProgram *program, const MirInstruction *call,
                                  const MirFunction *callback) {
    Helper helper = begin_helper(program, call, "callback");
    MirOperand closure = add_parameter(&helper);
    MirOperands arguments = {0};
    VECTOR_EACH (parameter, &callback->parameters) {
        MirOperand argument = add_parameter(&helper);
        if (parameter->type.kind != MIR_TYPE_CSTRING)
            argument = append_typeop(&helper, MIR_TYPEOP_AS, argument,
                                     (MirType){.kind = kind_from_c(parameter->type.kind)});
        VECTOR_PUSH(program->session->arena, &arguments, argument);
    }
    MirInstruction *inner = append(&helper, MIR_CALL, MIR_CALL_CLOSURE, closure);
    VECTOR_EACH (argument, &arguments)
        mir_add_operand(program, inner, *argument);
    append_return(&helper, mir_register(inner->result));
    return helper.function;
}

static void return_address(Helper *helper, MirOperand box, const MirFunction *method,
                           const MirType *type) {
    MirBlock *other =
        if_is(helper, box, (MirType){MIR_TYPE_NAMED, .name = method->owner_name, method->owner});
    MirInstruction *send = append(helper, MIR_BOXCALL, MIR_BOXCALL_METHOD, box);
    send->name = method->method_name;
    if (type->signature)
        mir_add_operand(
            helper->program, send,
            mir_string(text_of(mir_c_type_text(helper->program->session->arena, type))));
    append_return(helper, append_typeop(helper, MIR_TYPEOP_AS, mir_register(send->result),
                                        (MirType){.kind = MIR_TYPE_INT}));
    helper->block = other;
}

// The function that gives the proxy of one argument.
static MirFunction *write_converter(MirProgram *program, const MirInstruction *call,
                                    const MirType *type, Methods methods) {
    Helper helper = begin_helper(program, call, "argument");
    MirOperand argument = add_parameter(&helper);
    if (type->signature) {
        MirFunction *adapter = write_adapter(program, call, type->signature);
        MirBlock *other = if_is(&helper, argument, (MirType){.kind = MIR_TYPE_FUNC});
        append_return(&helper, append_call(&helper, MIR_CALL_BIND, adapter, argument));
        helper.block = other;
    }
    VECTOR_EACH (method, &methods)
        return_address(&helper, argument, *method, type);
    append_return(&helper, mir_null());
    return helper.function;
}

// `caller` writes what comes just before the call.
static MirOperand append_proxy(const Expander *expander, Helper *caller, size_t position) {
    const MirType *type = mir_c_argument_type(caller->call->function, position);
    MirOperand argument = caller->call->operands.items[position];
    Methods methods = type->signature ? expander->function_methods : expander->address_methods;
    bool may_be_box = argument.kind == MIR_OPERAND_REGISTER || argument.kind == MIR_OPERAND_STATIC;
    if (!may_be_box || !mir_is_c_pointer(type) || (methods.count == 0 && !type->signature))
        return mir_null();
    expander->program->has_callbacks |= type->signature != NULL;
    MirFunction *converter = write_converter(expander->program, caller->call, type, methods);
    return append_call(caller, MIR_CALL_FUNCTION, converter, argument);
}

static bool has_proxies(const MirInstruction *call) {
    const MirFunction *callee = call->function;
    if (call->form != MIR_CALL_FUNCTION || !callee || callee->kind != MIR_FUNCTION_EXTERN)
        return false;
    VECTOR_EACH (parameter, &callee->parameters)
        if (mir_is_c_pointer(&parameter->type))
            return true;
    return callee->is_variadic;
}

size_t mir_c_argument_count(const MirInstruction *call) {
    return has_proxies(call) ? call->operands.count / 2 : call->operands.count;
}

static void expand_block(const Expander *expander, MirFunction *function, MirBlock *block) {
    MirProgram *program = expander->program;
    Arena *arena = program->session->arena;
    bool calls_c = false;
    VECTOR_EACH (instruction, &block->instructions) {
        calls_c |= has_proxies(instruction);
        program->has_callbacks |=
            instruction->builtin && string_equal(instruction->builtin->name, "std_c_callback");
    }
    if (!calls_c)
        return;
    MirBlock rebuilt = {0};
    VECTOR_EACH (instruction, &block->instructions) {
        MirInstruction expanded = *instruction;
        if (has_proxies(instruction)) {
            Helper caller = {program, instruction, function, &rebuilt};
            expanded.operands = (MirOperands){0};
            VECTOR_EACH (argument, &instruction->operands)
                mir_add_operand(program, &expanded, *argument);
            for (size_t i = 0; i < instruction->operands.count; i++)
                mir_add_operand(program, &expanded, append_proxy(expander, &caller, i));
        }
        VECTOR_PUSH(arena, &rebuilt.instructions, expanded);
    }
    block->instructions = rebuilt.instructions;
}

static Methods methods_named(const MirProgram *program, const char *name, size_t argument_count) {
    Methods methods = {0};
    VECTOR_EACH (box, &program->boxes) {
        MirFunction *method = mir_find_method(*box, name, argument_count);
        if (method && method->owner == *box)
            VECTOR_PUSH(program->session->arena, &methods, method);
    }
    return methods;
}

void mir_add_proxies(MirProgram *program) {
    Expander expander = {program, methods_named(program, MIR_ADDRESS_METHOD, 0),
                         methods_named(program, MIR_FUNCTION_METHOD, 1)};
    size_t function_count = program->functions.count;
    for (size_t i = 0; i < function_count; i++) {
        MirFunction *function = program->functions.items[i];
        VECTOR_EACH (block, &function->blocks)
            expand_block(&expander, function, *block);
    }
}
