// Calls of C functions, through libffi.
#include "mir/c_calls.h"
#include "mir/externs.h"
#include "vm/machine.h"

#include <ffi.h>

struct Extern {
    const MirFunction *function;
    void *address;
    ffi_cif interface;           // Without any extra arguments.
    const char **callback_types; // By parameter.
};

typedef struct CValue {
    union {
        uint8_t bits8;
        uint16_t bits16;
        uint32_t bits32;
        uint64_t bits64;
        ffi_arg widened; // libffi extends a narrow result to this, by its own sign.
        float f32;
        double f64;
        const char *string;
    };
    char short_string[SHORT_STRING_LIMIT + 1];
    uint64_t lent; // The address of a closure that is to be recalled, or 0.
} CValue;

static ffi_type *ffi_type_of(MirTypeKind kind) {
    static ffi_type *const types[] = {
        [MIR_TYPE_NULL] = &ffi_type_void,     [MIR_TYPE_BOOL] = &ffi_type_uint8,
        [MIR_TYPE_I8] = &ffi_type_sint8,      [MIR_TYPE_I16] = &ffi_type_sint16,
        [MIR_TYPE_I32] = &ffi_type_sint32,    [MIR_TYPE_I64] = &ffi_type_sint64,
        [MIR_TYPE_U8] = &ffi_type_uint8,      [MIR_TYPE_U16] = &ffi_type_uint16,
        [MIR_TYPE_U32] = &ffi_type_uint32,    [MIR_TYPE_U64] = &ffi_type_uint64,
        [MIR_TYPE_F32] = &ffi_type_float,     [MIR_TYPE_F64] = &ffi_type_double,
        [MIR_TYPE_PTR] = &ffi_type_pointer,   [MIR_TYPE_CSTRING] = &ffi_type_pointer,
        [MIR_TYPE_BYTES] = &ffi_type_pointer, [MIR_TYPE_FUNC] = &ffi_type_pointer,
    };
    return types[kind];
}

// The module that add_mir_test() builds has pointers to functions that it may not export.
static void *find_function(Vm *vm, const char *name) {
    const Libraries *libraries = &vm->options.libraries;
    void **pointer = libraries_find(libraries, string_format(vm->arena, "mir14_extern_%s", name));
    return pointer ? *pointer : libraries_find(libraries, name);
}

Extern *vm_link_extern(Vm *vm, const MirFunction *function) {
    if (vm->externs[function->index])
        return vm->externs[function->index];
    Extern *linked = ARENA_NEW(vm->arena, Extern);
    linked->function = function;
    linked->address = find_function(vm, mir_symbol_of(function));
    if (!linked->address)
        fail_at(vm->program->session, function->location,
                "no library defines the C function '%s'; name one with -l and -L",
                mir_symbol_of(function));
    size_t count = function->parameters.count;
    ffi_type **types = ARENA_ARRAY(vm->arena, ffi_type *, count);
    linked->callback_types = ARENA_ARRAY(vm->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        const MirType *type = &function->parameters.items[i].type;
        types[i] = ffi_type_of(type->kind);
        linked->callback_types[i] = type->signature ? mir_c_type_text(vm->arena, type) : NULL;
    }
    if (ffi_prep_cif(&linked->interface, FFI_DEFAULT_ABI, (unsigned)count,
                     ffi_type_of(function->result.kind), types) != FFI_OK)
        fail_internally("libffi refuses the signature of '%s'", function->name);
    vm->externs[function->index] = linked;
    return linked;
}

static bool fits(MirTypeKind kind, Value value) {
    switch (kind) {
    case MIR_TYPE_ANY:
        return value.tag != TAG_BOX;
    case MIR_TYPE_BOOL:
        return value.tag == TAG_BOOL;
    case MIR_TYPE_F32:
    case MIR_TYPE_F64:
        return value_is_number(value);
    case MIR_TYPE_CSTRING:
        return value.tag == TAG_STRING || value.tag == TAG_NULL;
    case MIR_TYPE_BYTES:
        return value.tag == TAG_STRING || value.tag == TAG_NULL || value.tag == TAG_INT;
    case MIR_TYPE_PTR:
    case MIR_TYPE_FUNC:
        return value.tag == TAG_NULL || value.tag == TAG_INT;
    default:
        return value.tag == TAG_INT;
    }
}

// The type that an argument after `...` is passed as.
static MirTypeKind kind_of_extra(Value value) {
    if (value.tag == TAG_STRING)
        return MIR_TYPE_CSTRING;
    return value.tag == TAG_FLOAT ? MIR_TYPE_F64 : MIR_TYPE_I64;
}

static void to_c(Runtime *runtime, MirTypeKind kind, Value value, CValue *out) {
    size_t size = ffi_type_of(kind)->size;
    if (value.tag == TAG_STRING)
        out->string = kind == MIR_TYPE_BYTES
                          ? mir14_to_c_bytes(runtime, value.payload, out->short_string)
                          : mir14_to_cstring(runtime, value, out->short_string);
    else if (kind == MIR_TYPE_F32)
        out->f32 = (float)value_to_float(value);
    else if (kind == MIR_TYPE_F64)
        out->f64 = value_to_float(value);
    else if (size == sizeof out->bits8)
        out->bits8 = (uint8_t)value.payload;
    else if (size == sizeof out->bits16)
        out->bits16 = (uint16_t)value.payload;
    else if (size == sizeof out->bits32)
        out->bits32 = (uint32_t)value.payload;
    else
        out->bits64 = value.payload;
}

static Value from_c(Runtime *runtime, MirTypeKind kind, const CValue *result) {
    switch (kind) {
    case MIR_TYPE_NULL:
        return value_null();
    case MIR_TYPE_BOOL:
        return value_bool(result->widened != 0);
    case MIR_TYPE_F32:
        return value_float(result->f32);
    case MIR_TYPE_F64:
        return value_float(result->f64);
    case MIR_TYPE_CSTRING:
        return mir14_from_cstring(runtime, result->string);
    default:
        return value_int((int64_t)result->widened);
    }
}

typedef struct ExternCall {
    Extern *callee;
    const Value *arguments; // Their proxies follow them.
    size_t count;
    CValue *converted;
    void **addresses;
    ffi_type **types;
} ExternCall;

static void convert_argument(Runtime *runtime, const ExternCall *call, size_t position) {
    const MirFunction *function = call->callee->function;
    const MirType *type = mir_c_argument_type(function, position);
    Value value = call->arguments[position];
    MirTypeKind kind = type->kind == MIR_TYPE_ANY ? kind_of_extra(value) : type->kind;
    CValue *converted = &call->converted[position];
    call->types[position] = ffi_type_of(kind);
    call->addresses[position] = converted;
    if (fits(type->kind, value))
        to_c(runtime, kind, value, converted);
    else if (mir_is_c_pointer(type) && call->arguments[call->count + position].tag != TAG_NULL)
        converted->bits64 = call->arguments[call->count + position].payload;
    else
        mir14_raise_argument(runtime, function->name, position + 1, mir_c_expected(type), value);
}

static void lend_closures(Runtime *runtime, const ExternCall *call) {
    for (size_t i = 0; i < call->callee->function->parameters.count; i++) {
        const char *type = call->callee->callback_types[i];
        CValue *converted = &call->converted[i];
        converted->lent = 0;
        if (type && call->arguments[call->count + i].tag == TAG_BOX) {
            converted->lent = mir14_lend_callback(runtime, converted->bits64, type);
            converted->bits64 = converted->lent;
        }
    }
}

static void call_c(const ExternCall *call, CValue *result) {
    Extern *callee = call->callee;
    ffi_cif variadic;
    if (callee->function->is_variadic &&
        ffi_prep_cif_var(&variadic, FFI_DEFAULT_ABI, callee->interface.nargs, (unsigned)call->count,
                         callee->interface.rtype, call->types) != FFI_OK)
        fail_internally("libffi refuses the arguments of '%s'", callee->function->name);
    ffi_call(callee->function->is_variadic ? &variadic : &callee->interface,
             FFI_FN(callee->address), result, call->addresses);
}

Value vm_call_extern(Runtime *runtime, const Site *site, const Value *operands) {
    const MirFunction *function = site->c_function->function;
    size_t count = mir_c_argument_count(site->instruction);
    CValue converted[count + 1];
    void *addresses[count + 1];
    ffi_type *types[count + 1];
    ExternCall call = {site->c_function, operands, count, converted, addresses, types};
    for (size_t i = 0; i < count && !runtime->error; i++)
        convert_argument(runtime, &call, i);
    if (runtime->error)
        return value_null();

    lend_closures(runtime, &call);
    CCall *outer = runtime->c_call;
    CCall frame = {.stack = (uintptr_t)__builtin_frame_address(0)};
    CValue result;
    runtime->c_call = &frame;
    call_c(&call, &result);
    runtime->c_call = outer;
    for (size_t i = 0; i < function->parameters.count; i++)
        mir14_recall_callback(runtime, converted[i].lent);
    if (!frame.failure)
        return from_c(runtime, function->result.kind, &result);
    mir14_resume_failure(runtime, frame.failure);
    return value_null();
}
