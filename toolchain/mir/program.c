#include "mir/program.h"

Location mir_at_column(Location location, uint32_t column) {
    if (column > 0)
        location.column = column;
    return location;
}

const char *mir_opcode_name(MirOpcode opcode) {
    static const char *const names[] = {
#define OPCODE(name, spelling) spelling,
#include "mir/opcodes.def"
#undef OPCODE
    };
    return names[opcode];
}

const char *mir_operator_name(Operator operation) {
    static const char *const names[] = {
#define OPERATOR(name, spelling, symbol) spelling,
#include "runtime/contract/operators.def"
#undef OPERATOR
    };
    return names[operation];
}

bool mir_is_terminator(const MirInstruction *instruction) {
    return instruction->opcode == MIR_RET || mir_edge_count(instruction) > 0;
}

size_t mir_edge_count(const MirInstruction *instruction) {
    if (instruction->opcode == MIR_BRANCH)
        return 2;
    return instruction->opcode == MIR_JUMP ? 1 : 0;
}

bool mir_can_fail(const MirInstruction *instruction) {
    switch (instruction->opcode) {
    case MIR_CONST:
    case MIR_COPY:
    case MIR_PHI:
    case MIR_JUMP:
    case MIR_RET:
        return false;
    default:
        return instruction->form != MIR_CALL_DROP && instruction->form != MIR_CALL_ENTRY;
    }
}

const char *mir_type_name(MirType type) {
    static const char *const names[] = {
        [MIR_TYPE_ANY] = "any",         [MIR_TYPE_NULL] = "null",
        [MIR_TYPE_BOOL] = "bool",       [MIR_TYPE_INT] = "int",
        [MIR_TYPE_FLOAT] = "float",     [MIR_TYPE_STRING] = "string",
        [MIR_TYPE_FUNC] = "func",       [MIR_TYPE_BOX] = "box",
        [MIR_TYPE_ARRAY] = "ArrayBox",  [MIR_TYPE_MAP] = "MapBox",
        [MIR_TYPE_WEAK] = "WeakRef",    [MIR_TYPE_ERROR] = "ErrorBox",
        [MIR_TYPE_BYTES] = "bytes",     [MIR_TYPE_I8] = "i8",
        [MIR_TYPE_I16] = "i16",         [MIR_TYPE_I32] = "i32",
        [MIR_TYPE_I64] = "i64",         [MIR_TYPE_U8] = "u8",
        [MIR_TYPE_U16] = "u16",         [MIR_TYPE_U32] = "u32",
        [MIR_TYPE_U64] = "u64",         [MIR_TYPE_F32] = "f32",
        [MIR_TYPE_F64] = "f64",         [MIR_TYPE_PTR] = "ptr",
        [MIR_TYPE_CSTRING] = "cstring", [MIR_TYPE_FIBER] = "FiberBox",
    };
    return type.kind == MIR_TYPE_NAMED ? type.name : names[type.kind];
}

MirTypeKind mir_builtin_box(const char *name) {
    for (MirType type = {.kind = MIR_TYPE_ARRAY}; type.kind <= MIR_TYPE_ERROR; type.kind++)
        if (string_equal(mir_type_name(type), name))
            return type.kind;
    return MIR_TYPE_NAMED;
}

bool mir_calls_builtin(const MirProgram *program, const char *name) {
    VECTOR_EACH (function, &program->functions)
        VECTOR_EACH (block, &(*function)->blocks)
            VECTOR_EACH (instruction, &(*block)->instructions)
                if (instruction->builtin && string_equal(instruction->builtin->name, name))
                    return true;
    return false;
}

size_t mir_required_arguments(const MirFunction *function) {
    size_t count = function->parameters.count;
    while (count > 0 && function->parameters.items[count - 1].type.is_optional)
        count--;
    return count;
}

bool mir_accepts(const MirFunction *function, size_t argument_count) {
    return argument_count >= mir_required_arguments(function) &&
           (argument_count <= function->parameters.count || function->is_variadic);
}

static bool is_plain_type(MirType type) {
    return !type.is_optional && type.kind >= MIR_TYPE_BOOL && type.kind <= MIR_TYPE_FLOAT;
}

bool mir_is_plain(const MirFunction *function) {
    const MirBox *owner = function->owner;
    if (function->raises || mir_is_plugin_birth(function) || (owner && owner->own_fields.count > 0))
        return false;
    for (size_t i = owner ? 1 : 0; i < function->parameters.count; i++)
        if (!is_plain_type(function->parameters.items[i].type))
            return false;
    return function->result.kind == MIR_TYPE_NULL || is_plain_type(function->result);
}

const MirFunction *mir_closure_target(const MirFunction *function, size_t argument_count) {
    if (function->first_overload)
        function = function->first_overload;
    while (function && function->parameters.count != argument_count)
        function = function->next_overload;
    return function;
}

bool mir_is_plugin_birth(const MirFunction *function) {
    return function->plugin && function->method_name &&
           string_equal(function->method_name, "birth");
}

bool mir_box_is_a(const MirBox *box, const MirBox *ancestor) {
    VECTOR_EACH (member, &box->lineage)
        if (*member == ancestor)
            return true;
    return false;
}

ptrdiff_t mir_find_field(const MirBox *box, const char *name) {
    const char **field = (const char **)table_get(&box->fields_by_name, text_of(name));
    return field ? field - box->fields.items : -1;
}

MirFunction *mir_find_method(const MirBox *box, const char *name, size_t argument_count) {
    VECTOR_EACH (member, &box->lineage) {
        MirFunction *method = table_get(&(*member)->methods_by_name, text_of(name));
        for (; method; method = method->next_overload)
            if (mir_accepts(method, argument_count + 1) && !mir_is_plugin_birth(method))
                return method;
    }
    return NULL;
}

bool mir_holds_constant(const MirBox *box) {
    return box->is_static && mir_find_field(box, MIR_DEFINED_FIELD) >= 0;
}

MirFunction *mir_find_text_method(const MirBox *box) {
    MirFunction *method = mir_find_method(box, "toString", 0);
    return method ? method : mir_find_method(box, "str", 0);
}

bool mir_same_literal(MirOperand left, MirOperand right) {
    if (left.kind != right.kind)
        return false;
    if (left.kind == MIR_OPERAND_STRING)
        return text_equal(left.string, right.string);
    if (left.kind == MIR_OPERAND_BOOL)
        return left.boolean == right.boolean;
    return left.kind == MIR_OPERAND_NULL || left.integer == right.integer; // Or a float's bits.
}
