// The methods of closures, and keep().
#include "runtime/values/values.h"

int64_t mir14_closure_arity(Runtime *runtime, Object *closure) {
    return (int64_t)runtime_class(runtime, closure->class_id)->arity;
}

Value mir14_closure_apply(Runtime *runtime, Object *closure, Value list) {
    if (!value_has_class(list, CLASS_ARRAY)) {
        mir14_raise_argument(runtime, "apply", 1, "ArrayBox", list);
        return value_null();
    }
    const Array *array = array_finish(runtime, value_as_array(list));
    uint64_t count = array->length;
    if (!value_is_callable(runtime, value_box(closure), count)) {
        mir14_raise_not_callable(runtime, value_box(closure), count);
        return value_null();
    }
    // The arguments live through the call, even if it changes the array or suspends.
    Value arguments[count + 1];
    arguments[count] = value_null();
    for (uint64_t index = 0; index < count; index++) {
        arguments[index] = value_retain(array_at(array, index));
    }
    HeldValues held = {runtime->held_values, arguments, count};
    runtime->held_values = &held;
    Value result = closure_call(runtime, closure, arguments, count);
    runtime->held_values = held.outer;
    for (uint64_t index = 0; index < count; index++) {
        value_release(runtime, arguments[index]);
    }
    return runtime->error ? value_null() : result;
}

void mir14_keep(UNUSED Runtime *runtime, UNUSED Value value) {
}
