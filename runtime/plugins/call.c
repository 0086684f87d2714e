// Calling a plugin's function: from a program's values to C arguments, and back.
#include "runtime/plugins/state.h"

#include <assert.h>

struct PluginCall {
    mir14_slot result;
    Callee *callee;
    Frame frame;
};

struct PluginString {
    StringView view;
    StringScratch scratch;
};

static_assert(sizeof(PluginCall) == PLUGIN_CALL_SIZE, "layout.h");
static_assert(sizeof(PluginString) == PLUGIN_STRING_SIZE, "layout.h");

// Memory that an argument's slot points into, which must last for the call.
typedef union Backing {
    mir14_slot optional;
    StringScratch scratch;
} Backing;

static const char *owner_of(const Callee *callee) {
    return callee->box ? callee->box->descriptor->name : callee->plugin->descriptor->name;
}

#define RAISE_IN(callee, kind, format, ...)                                                        \
    mir14_raise((callee)->plugin->plugins->runtime, kind, "%s.%s: " format, owner_of(callee),      \
                (callee)->descriptor->name, __VA_ARGS__)

static const char *type_of(const Callee *callee, Value value) {
    return mir14_name_of_type(callee->plugin->plugins->runtime, value);
}

static bool fits(const Callee *callee, const mir14_type *type, Value value) {
    if (type->code == MIR14_TYPE_OWN_BOX && value.tag != TAG_NULL)
        return value_has_box_type(value, &callee->plugin->boxes[type->box]);
    return mir14_fits(callee->plugin->plugins->runtime, type, value);
}

static bool pass_receiver(const Callee *callee, Value receiver, mir14_slot *slot) {
    if (!value_has_box_type(receiver, callee->box)) {
        RAISE_IN(callee, "TypeError", "the receiver must be %s, not %s", owner_of(callee),
                 type_of(callee, receiver));
        return false;
    }
    slot->pointer = value_as_plugin_box(receiver)->state;
    if (slot->pointer || callee->descriptor->role == MIR14_ROLE_FINI)
        return true;
    RAISE_IN(callee, "StateError", "the %s is used after its fini", owner_of(callee));
    return false;
}

static void pass_scalar(mir14_type_code code, Value value, mir14_slot *slot) {
    if (code == MIR14_TYPE_BOOL)
        slot->boolean = value.payload;
    else if (code == MIR14_TYPE_INT)
        slot->integer = value_as_int(value);
    else
        slot->real = value_to_float(value);
}

static bool pass_string(const Callee *callee, const mir14_parameter *parameter, Value value,
                        mir14_slot *slot, Backing *backing) {
    StringView view = {NULL, 0};
    if (value.tag == TAG_STRING)
        view = string_c_view(callee->plugin->plugins->runtime, value.payload, &backing->scratch);
    if (parameter->type.code == MIR14_TYPE_BYTES) {
        slot->bytes = (mir14_bytes){(const uint8_t *)view.bytes, view.length};
        return true;
    }
    slot->string = (mir14_string){view.bytes, view.length};
    if (!view.bytes || strlen(view.bytes) == view.length)
        return true;
    RAISE_IN(callee, "ValueError", "parameter '%s' holds a NUL byte", parameter->name);
    return false;
}

uint64_t mir14_to_plugin_bytes(Runtime *runtime, Value value, PluginString *string) {
    if (value.tag != TAG_STRING)
        return false;
    string->view = string_c_view(runtime, value.payload, &string->scratch);
    return true;
}

uint64_t mir14_to_plugin_string(Runtime *runtime, Value value, PluginString *string) {
    return mir14_to_plugin_bytes(runtime, value, string) &&
           strlen(string->view.bytes) == string->view.length;
}

static bool pass_argument(const Callee *callee, const mir14_parameter *parameter, Value value,
                          mir14_slot *slot, Backing *backing) {
    const mir14_type *type = &parameter->type;
    if (!fits(callee, type, value)) {
        RAISE_IN(callee, "TypeError", "parameter '%s' must be %s%s, not %s", parameter->name,
                 type->name, type->is_optional ? " or null" : "", type_of(callee, value));
        return false;
    }
    bool is_null = value.tag == TAG_NULL;
    switch (type->code) {
    case MIR14_TYPE_BOOL:
    case MIR14_TYPE_INT:
    case MIR14_TYPE_FLOAT:
        pass_scalar(type->code, value, type->is_optional ? &backing->optional : slot);
        if (type->is_optional)
            slot->pointer = is_null ? NULL : &backing->optional;
        return true;
    case MIR14_TYPE_STRING:
    case MIR14_TYPE_BYTES:
        return pass_string(callee, parameter, value, slot, backing);
    case MIR14_TYPE_OWN_BOX:
        slot->pointer = is_null ? NULL : value_as_plugin_box(value)->state;
        if (is_null || slot->pointer)
            return true;
        RAISE_IN(callee, "StateError", "parameter '%s' is used after its fini", parameter->name);
        return false;
    default:
        slot->value = value_to_c(value);
        return true;
    }
}

static Value take_value(const Callee *callee, const mir14_slot *slot) {
    const mir14_type *type = &callee->descriptor->result;
    if (type->code == MIR14_TYPE_BOOL && !type->is_optional)
        return value_bool(slot->boolean);
    Value value = value_from_c(slot->value);
    if (value.tag != TAG_BOX && value.tag == type->code)
        return value_retain(value);
    if (!fits(callee, type, value)) {
        RAISE_IN(callee, "TypeError", "the plugin's result must be %s, not %s", type->name,
                 type_of(callee, value));
        return value_null();
    }
    if (type->code == MIR14_TYPE_FLOAT && value.tag == TAG_INT)
        return value_float(value_to_float(value));
    return value_retain(value);
}

// The slot of a function without a result must have been zeroed.
static inline Value take_result(const Callee *callee, const mir14_slot *slot) {
    if (callee->gives_payload)
        return (Value){callee->descriptor->result.code, (uint64_t)slot->integer};
    return take_value(callee, slot);
}

PluginBox *mir14_new_unborn_box(const BoxType *type) {
    Plugins *plugins = type->plugin->plugins;
    PluginBox *box = mir14_foreign_new(plugins->runtime, type->class_id, type->descriptor->name,
                                       type->descriptor->field_count);
    box->descriptor = type;
    return box;
}

static inline void begin_call(Runtime *runtime, Callee *callee, const Value *arguments,
                              size_t count, PluginCall *call) {
    if ((uintptr_t)__builtin_frame_address(0) < runtime->stack_limit)
        mir14_stack_exhausted(runtime);
    call->result.value = value_to_c(value_null());
    call->callee = callee;
    if (callee->has_receiver)
        frame_enter(runtime->plugins, &call->frame, arguments[0], arguments + 1, count - 1);
    else
        frame_enter(runtime->plugins, &call->frame, value_null(), arguments, count);
}

void *mir14_begin_plugin_call(Runtime *runtime, uint64_t number, const Value *arguments,
                              uint64_t count, PluginCall *call) {
    Callee *callee = ((const Plugins *)runtime->plugins)->numbered[number];
    begin_call(runtime, callee, arguments, count, call);
    return &callee->plugin->context;
}

// After the C function has returned, raises the error or resumes the ending that its frame saved.
// Returns true if the call succeeded.
static bool settle(const Callee *callee, const Frame *frame, mir14_status status) {
    Runtime *runtime = callee->plugin->plugins->runtime;
    if (frame->has_ended)
        mir14_leave(runtime, runtime->ending);
    // A function that has no status cannot have handled an error.
    bool is_handled = status == MIR14_OK && !frame->is_fault && callee->descriptor->raises;
    if (frame->error && is_handled)
        object_release(runtime, frame->error);
    else if (frame->error)
        mir14_error_throw(runtime, frame->error);
    else if (status != MIR14_OK)
        RAISE_IN(callee, "PluginError", "it gave the status %d without calling mir14_fail()",
                 (int)status);
    return !runtime->error;
}

// Kept out of line, so that the usual end of a call saves no registers.
__attribute__((noinline)) static Value end_eventful_call(Plugins *plugins, PluginCall *call,
                                                         mir14_status status) {
    Value result = value_null();
    if (settle(call->callee, &call->frame, status))
        result = take_result(call->callee, &call->result);
    mir14_release_temporaries(plugins, call->frame.scope);
    return result;
}

Value mir14_end_plugin_call(Runtime *runtime, PluginCall *call, uint64_t status) {
    Plugins *plugins = runtime->plugins;
    const Frame *frame = &call->frame;
    plugins->frame = frame->outer;
    if (status != MIR14_OK || frame->error || frame->has_ended ||
        plugins->temporary_count > frame->scope)
        return end_eventful_call(plugins, call, (mir14_status)status);
    return take_result(call->callee, &call->result);
}

// The box is made first, so that the birth can set its fields.
static Value finish_birth(Plugins *plugins, PluginCall *call, Dispatch dispatch,
                          mir14_slot *slots) {
    Frame *frame = &call->frame;
    frame->self = mir14_hold(plugins, value_box(mir14_new_unborn_box(call->callee->box)));
    mir14_status status = dispatch(call->callee, slots, &call->result);
    plugins->frame = frame->outer;
    void *state = call->result.pointer;
    if (status == MIR14_OK && state)
        mir14_give_state(value_as_plugin_box(frame->self), state);
    bool is_born = settle(call->callee, frame, status);
    if (is_born && !state)
        mir14_leave(plugins->runtime, ENDING_MEMORY);
    Value result = is_born ? value_retain(frame->self) : value_null();
    mir14_release_temporaries(plugins, frame->scope);
    return result;
}

static Value call_with_slots(Callee *callee, Dispatch dispatch, mir14_slot *slots,
                             const Value *arguments, size_t count) {
    const mir14_function_descriptor *function = callee->descriptor;
    Plugins *plugins = callee->plugin->plugins;
    if (!function->takes_context) {
        mir14_slot result = {.integer = 0};
        dispatch(callee, slots, &result);
        return take_result(callee, &result);
    }
    if (function->role == MIR14_ROLE_FINI) {
        mir14_finish_box(plugins, value_as_plugin_box(arguments[0]));
        return value_null();
    }
    PluginCall call;
    begin_call(plugins->runtime, callee, arguments, count, &call);
    if (function->role == MIR14_ROLE_BIRTH)
        return finish_birth(plugins, &call, dispatch, slots);
    return mir14_end_plugin_call(plugins->runtime, &call, dispatch(callee, slots, &call.result));
}

Value mir14_invoke(Callee *callee, Dispatch dispatch, const Value *arguments, size_t count) {
    const mir14_function_descriptor *function = callee->descriptor;
    size_t first = callee->has_receiver;
    mir14_slot slots[function->parameter_count + 1];
    Backing backings[function->parameter_count + 1];
    if (first && !pass_receiver(callee, arguments[0], &slots[0]))
        return value_null();
    for (size_t i = 0; i < function->parameter_count; i++) {
        const mir14_parameter *parameter = &function->parameters[i];
        Value value = first + i < count ? arguments[first + i] : value_null();
        if (value.tag == parameter->type.code && is_passed_as_payload(&parameter->type))
            slots[first + i].integer = (int64_t)value.payload;
        else if (!pass_argument(callee, parameter, value, &slots[first + i], &backings[i]))
            return value_null();
    }
    return call_with_slots(callee, dispatch, slots, arguments, count);
}

mir14_status mir14_dispatch_by_thunk(Callee *callee, mir14_slot *slots, mir14_slot *result) {
    return callee->descriptor->thunk(&callee->plugin->context, slots, result);
}

Value mir14_call_plugin(Runtime *runtime, uint64_t number, const Value *arguments, uint64_t count) {
    const Plugins *plugins = runtime->plugins;
    return mir14_invoke(plugins->numbered[number], mir14_dispatch_by_thunk, arguments, count);
}

Callee *mir14_find_callee(const Plugin *plugin, const BoxType *box, const char *name,
                          size_t count) {
    for (size_t i = 0; i < plugin->descriptor->function_count; i++) {
        Callee *callee = &plugin->callees[i];
        if (callee->box == box && strcmp(callee->descriptor->name, name) == 0 &&
            callee_accepts(callee, count))
            return callee;
    }
    return NULL;
}

static Value call_method_missing(Runtime *runtime, Callee *callee, const char *name,
                                 const Value *arguments, size_t count) {
    Value passed[] = {arguments[0], value_string(mir14_string_new(runtime, name, strlen(name))),
                      value_box(mir14_array_new(runtime, STORAGE_TAGGED))};
    for (size_t i = 1; i < count; i++)
        mir14_array_push(runtime, value_as_array(passed[2]), arguments[i]);
    Value result = mir14_invoke(callee, mir14_dispatch_by_thunk, passed, 3);
    value_release(runtime, passed[1]);
    value_release(runtime, passed[2]);
    return result;
}

Value mir14_send_by_thunk(Runtime *runtime, const char *name, const Value *arguments,
                          size_t count) {
    if (value_is_plugin_box(arguments[0])) {
        PluginBox *box = value_as_plugin_box(arguments[0]);
        const BoxType *type = box->descriptor;
        if (count == 1 && strcmp(name, "fini") == 0) {
            mir14_finish_box(runtime->plugins, box);
            return value_null();
        }
        Callee *callee = mir14_find_callee(type->plugin, type, name, count);
        if (callee && callee->has_receiver)
            return mir14_invoke(callee, mir14_dispatch_by_thunk, arguments, count);
        if (count == 1 && strcmp(name, "toString") == 0)
            return value_string(mir14_to_string(runtime, arguments[0]));
        if (type->method_missing)
            return call_method_missing(runtime, type->method_missing, name, arguments, count);
    }
    mir14_raise_no_method(runtime, arguments[0], name, count - 1);
    return value_null();
}
