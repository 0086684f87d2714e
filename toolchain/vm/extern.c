// Calls of C functions, through libffi.
#include "vm/machine.h"

#include <ffi.h>

struct Extern {
    const MirFunction *function;
    void *address;
    ffi_cif interface;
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
} CValue;

static ffi_type *ffi_type_of(MirTypeKind kind) {
    static ffi_type *const types[] = {
        [MIR_TYPE_NULL] = &ffi_type_void,   [MIR_TYPE_BOOL] = &ffi_type_uint8,
        [MIR_TYPE_I8] = &ffi_type_sint8,    [MIR_TYPE_I16] = &ffi_type_sint16,
        [MIR_TYPE_I32] = &ffi_type_sint32,  [MIR_TYPE_I64] = &ffi_type_sint64,
        [MIR_TYPE_U8] = &ffi_type_uint8,    [MIR_TYPE_U16] = &ffi_type_uint16,
        [MIR_TYPE_U32] = &ffi_type_uint32,  [MIR_TYPE_U64] = &ffi_type_uint64,
        [MIR_TYPE_F32] = &ffi_type_float,   [MIR_TYPE_F64] = &ffi_type_double,
        [MIR_TYPE_PTR] = &ffi_type_pointer, [MIR_TYPE_CSTRING] = &ffi_type_pointer,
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
    linked->address = find_function(vm, function->name);
    if (!linked->address)
        fail_at(vm->program->session, function->location,
                "no library defines the C function '%s'; name one with -l and -L", function->name);
    size_t count = function->parameters.count;
    ffi_type **types = ARENA_ARRAY(vm->arena, ffi_type *, count);
    for (size_t i = 0; i < count; i++)
        types[i] = ffi_type_of(function->parameters.items[i].type.kind);
    if (ffi_prep_cif(&linked->interface, FFI_DEFAULT_ABI, (unsigned)count,
                     ffi_type_of(function->result.kind), types) != FFI_OK)
        fail_internally("libffi refuses the signature of '%s'", function->name);
    vm->externs[function->index] = linked;
    return linked;
}

// What a parameter expects, if the value is not that; else NULL.
static const char *mismatch(MirTypeKind kind, Value value) {
    switch (kind) {
    case MIR_TYPE_BOOL:
        return value.tag == TAG_BOOL ? NULL : "bool";
    case MIR_TYPE_F32:
    case MIR_TYPE_F64:
        return value_is_number(value) ? NULL : "float";
    case MIR_TYPE_CSTRING:
        return value.tag == TAG_STRING || value.tag == TAG_NULL ? NULL : "string";
    default:
        return value.tag == TAG_INT ? NULL : "int";
    }
}

static void to_c(Runtime *runtime, MirTypeKind kind, Value value, CValue *out) {
    size_t size = ffi_type_of(kind)->size;
    if (kind == MIR_TYPE_CSTRING)
        out->string = mir14_to_cstring(runtime, value, out->short_string);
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

Value vm_call_extern(Runtime *runtime, Extern *c_function, const Value *arguments) {
    const MirFunction *function = c_function->function;
    size_t count = function->parameters.count;
    CValue converted[count + 1];
    void *addresses[count + 1];
    for (size_t i = 0; i < count; i++) {
        MirTypeKind kind = function->parameters.items[i].type.kind;
        const char *expected = mismatch(kind, arguments[i]);
        if (expected)
            mir14_raise_argument(runtime, function->name, i + 1, expected, arguments[i]);
        else
            to_c(runtime, kind, arguments[i], &converted[i]);
        if (runtime->error)
            return value_null();
        addresses[i] = &converted[i];
    }
    CValue result;
    ffi_call(&c_function->interface, FFI_FN(c_function->address), &result, addresses);
    return from_c(runtime, function->result.kind, &result);
}
