// Calling a method by name. It has a file of its own so that only programs that do it need libffi.
#include "runtime/plugins/state.h"

#ifdef MIR14_HAVE_LIBFFI

#include <ffi.h>

enum {
    IN_PLACE_LIMIT = 8
};

typedef struct CallPlan {
    ffi_cif interface;
    ffi_type pair; // mir14_value, mir14_string and mir14_bytes are all two integer words.
    ffi_type *pair_members[3];
    size_t slot_count;
    bool returns_bool;
    ffi_type *types[];
} CallPlan;

static ffi_type *scalar_type(mir14_type_code code) {
    if (code == MIR14_TYPE_BOOL)
        return &ffi_type_uint8;
    return code == MIR14_TYPE_INT ? &ffi_type_sint64 : &ffi_type_double;
}

static bool is_scalar(mir14_type_code code) {
    return code == MIR14_TYPE_BOOL || code == MIR14_TYPE_INT || code == MIR14_TYPE_FLOAT;
}

static ffi_type *parameter_type(CallPlan *plan, const mir14_type *type) {
    if (is_scalar(type->code))
        return type->is_optional ? &ffi_type_pointer : scalar_type(type->code);
    return type->code == MIR14_TYPE_OWN_BOX ? &ffi_type_pointer : &plan->pair;
}

static ffi_type *result_type(CallPlan *plan, const mir14_type *type) {
    if (type->code == MIR14_TYPE_NULL)
        return &ffi_type_void;
    return is_scalar(type->code) && !type->is_optional ? scalar_type(type->code) : &plan->pair;
}

static CallPlan *make_plan(Runtime *runtime, const mir14_function_descriptor *method) {
    size_t most = method->parameter_count + 3;
    CallPlan *plan = mir14_zeroed_block(runtime, 1, sizeof(CallPlan) + most * sizeof(ffi_type *));
    plan->pair_members[0] = &ffi_type_uint64;
    plan->pair_members[1] = &ffi_type_uint64;
    plan->pair = (ffi_type){.type = FFI_TYPE_STRUCT, .elements = plan->pair_members};
    plan->slot_count = method->parameter_count + 1;
    unsigned count = 0;
    if (method->takes_context)
        plan->types[count++] = &ffi_type_pointer;
    plan->types[count++] = &ffi_type_pointer;
    for (size_t i = 0; i < method->parameter_count; i++)
        plan->types[count++] = parameter_type(plan, &method->parameters[i].type);
    ffi_type *result = result_type(plan, &method->result);
    if (method->raises && result != &ffi_type_void)
        plan->types[count++] = &ffi_type_pointer;
    if (method->raises)
        result = &ffi_type_uint;
    plan->returns_bool = result == &ffi_type_uint8;
    bool is_prepared =
        ffi_prep_cif(&plan->interface, FFI_DEFAULT_ABI, count, result, plan->types) == FFI_OK;
    return is_prepared ? plan : NULL;
}

// libffi widens a narrow result to a whole ffi_arg, which matters on a big-endian target.
static mir14_status dispatch_by_libffi(Callee *callee, mir14_slot *slots, mir14_slot *result) {
    const mir14_function_descriptor *method = callee->descriptor;
    CallPlan *plan = callee->plan;
    mir14_context *context = &callee->plugin->context;
    void *arguments[plan->slot_count + 2];
    arguments[0] = &context;
    for (size_t i = 0; i < plan->slot_count; i++)
        arguments[i + 1] = &slots[i];
    arguments[plan->slot_count + 1] = &result;
    ffi_arg narrow = MIR14_OK;
    void *returned = method->raises || plan->returns_bool ? (void *)&narrow : result;
    ffi_call(&plan->interface, method->address, returned, arguments + !method->takes_context);
    if (!plan->returns_bool)
        return (mir14_status)narrow;
    result->boolean = narrow != 0;
    return MIR14_OK;
}

// A plain method whose arguments are exactly its ints and floats is given their own payloads.
static bool call_in_place(const Callee *callee, const Value *arguments, Value *result) {
    const mir14_function_descriptor *method = callee->descriptor;
    CallPlan *plan = callee->plan;
    PluginBox *box = value_as_plugin_box(arguments[0]);
    if (method->takes_context || !plan || plan->slot_count > IN_PLACE_LIMIT || !box->state)
        return false;
    void *addresses[IN_PLACE_LIMIT];
    addresses[0] = (void *)&box->state;
    for (size_t i = 1; i < plan->slot_count; i++) {
        uint64_t tag = arguments[i].tag;
        if (tag != method->parameters[i - 1].type.code || tag == TAG_BOOL)
            return false;
        addresses[i] = (void *)&arguments[i].payload;
    }
    // The codes of null and the scalars are their tags, and libffi widens a bool.
    *result = (Value){method->result.code, 0};
    ffi_call(&plan->interface, method->address, &result->payload, addresses);
    return true;
}

static Dispatch prepare_dispatch(Runtime *runtime, Callee *callee) {
    if (!callee->plan && callee->descriptor->address)
        callee->plan = make_plan(runtime, callee->descriptor);
    return callee->plan ? dispatch_by_libffi : mir14_dispatch_by_thunk;
}

#else

static bool call_in_place(const Callee *callee, const Value *arguments, Value *result) {
    (void)callee;
    (void)arguments;
    (void)result;
    return false;
}

static Dispatch prepare_dispatch(Runtime *runtime, Callee *callee) {
    (void)runtime;
    (void)callee;
    return mir14_dispatch_by_thunk;
}

#endif

Value mir14_send_to_plugin(Runtime *runtime, const char *name, const Value *arguments,
                           uint64_t count) {
    if (!value_is_plugin_box(arguments[0]))
        return mir14_send_by_thunk(runtime, name, arguments, count);
    const BoxType *type = value_as_plugin_box(arguments[0])->descriptor;
    Plugins *plugins = runtime->plugins;
    CachedMethod *cached =
        &plugins->methods[((uintptr_t)name ^ (uintptr_t)name >> 7 ^ (uintptr_t)type >> 5) %
                          METHOD_CACHE_SIZE];
    if (cached->name != name || cached->type != type || cached->count != count) {
        Callee *callee = mir14_find_callee(type->plugin, type, name, count);
        if (!callee || !callee->has_receiver)
            return mir14_send_by_thunk(runtime, name, arguments, count);
        *cached = (CachedMethod){name, type, count, callee, prepare_dispatch(runtime, callee)};
    }
    Value result;
    if (call_in_place(cached->callee, arguments, &result))
        return result;
    return mir14_invoke(cached->callee, cached->dispatch, arguments, count);
}
