// Calls of built-ins. Each line of builtins.def becomes a function that unwraps the operands for
// the runtime's function, and wraps its result.
#include "runtime/contract/builtins.h"
#include "vm/machine.h"

#define UNWRAP_NONE(value)
#define UNWRAP_BOOL(value) , (value).payload
#define UNWRAP_INT(value) , value_as_int(value)
#define UNWRAP_FLOAT(value) , value_to_float(value)
#define UNWRAP_STRING(value) , (value).payload
#define UNWRAP_ARRAY(value)                                                                        \
    , takes_listing ? value_as_array(value) : array_finish(runtime, value_as_array(value))
#define UNWRAP_MAP(value) , value_as_map(value)
#define UNWRAP_WEAK(value) , value_as_object(value)
#define UNWRAP_ERROR(value) , value_as_object(value)
#define UNWRAP_FIBER(value) , value_as_object(value)
#define UNWRAP_FUNC(value) , value_as_object(value)
#define UNWRAP_ANY(value) , (value)
#define UNWRAP_SHOWN(value) , (value)
#define UNWRAP_PROBE(value) , (value)
#define UNWRAP_ELEMENT(value) , (value)
#define UNWRAP_KEY(value) , (value)
#define UNWRAP_ESCAPING(value) , (value)
#define UNWRAP_SENT(value) , (value)
#define UNWRAP_YIELDED(value) , (value)

#define WRAP_VOID(call) ((call), value_null())
#define WRAP_NEVER(call) ((call), value_null())
#define WRAP_BOOL(call) value_bool(call)
#define WRAP_INT(call) value_int(call)
#define WRAP_FLOAT(call) value_float(call)
#define WRAP_STRING(call) value_string(call)
#define WRAP_OPTIONAL_INT(call) (call)
#define WRAP_OPTIONAL_FLOAT(call) (call)
#define WRAP_OPTIONAL_STRING(call) (call)
#define WRAP_FOREIGN(call) (call)
#define WRAP_ELEMENT(call) (call)
#define WRAP_ELEMENTS(call) value_box(call)
#define WRAP_KEYS(call) value_box(call)
#define WRAP_STRINGS(call) value_box(call)
#define WRAP_INTS(call) value_box(call)
#define WRAP_WEAK(call) value_box(call)
#define WRAP_FIBER(call) value_box(call)
#define WRAP_SENT(call) (call)
#define WRAP_YIELDED(call) (call)
#define WRAP_OUTCOME(call) (call)

// Several lines may share a function of the runtime, so adapters are named for their lines.
#define JOIN(left, right) left##right
#define ADAPTER(line) JOIN(adapter_, line)

// A method's receiver lies just before `arguments`.
#define BUILTIN(receiver, name, function, result, effect, first, second, third)                    \
    static Value ADAPTER(__LINE__)(Runtime * runtime, UNUSED const Value *arguments) {             \
        UNUSED bool takes_listing = builtin_takes_listing("mir14_" #function);                     \
        return WRAP_##result(                                                                      \
            mir14_##function(runtime UNWRAP_##receiver(arguments[-1]) UNWRAP_##first(arguments[0]) \
                                 UNWRAP_##second(arguments[1]) UNWRAP_##third(arguments[2])));     \
    }
#include "runtime/contract/builtins.def"
#undef BUILTIN

static Value (*const adapters[])(Runtime *, const Value *) = {
#define BUILTIN(...) ADAPTER(__LINE__),
#include "runtime/contract/builtins.def"
#undef BUILTIN
};

BuiltinKind vm_builtin_kind(const Runtime *runtime, Value value) {
    static const BuiltinKind kinds[TAG_BOX + CLASS_FIRST_OF_PROGRAM] = {
        [TAG_BOOL] = BUILTIN_BOOL,
        [TAG_INT] = BUILTIN_INT,
        [TAG_FLOAT] = BUILTIN_FLOAT,
        [TAG_STRING] = BUILTIN_STRING,
        [TAG_BOX + CLASS_ARRAY] = BUILTIN_ARRAY,
        [TAG_BOX + CLASS_MAP] = BUILTIN_MAP,
        [TAG_BOX + CLASS_WEAK] = BUILTIN_WEAK,
        [TAG_BOX + CLASS_ERROR] = BUILTIN_ERROR,
        [TAG_BOX + CLASS_FIBER] = BUILTIN_FIBER,
    };
    uint64_t key = dispatch_key(value);
    if (key < COUNT_OF(kinds) && kinds[key] != BUILTIN_NONE)
        return kinds[key];
    return value_is_closure(runtime, value) ? BUILTIN_FUNC : BUILTIN_ANY;
}

static bool fits(const Runtime *runtime, BuiltinKind parameter, Value argument) {
    if (parameter >= BUILTIN_ANY)
        return true;
    if (parameter == BUILTIN_FLOAT)
        return value_is_number(argument);
    return vm_builtin_kind(runtime, argument) == parameter;
}

Value vm_call_builtin(Runtime *runtime, const Builtin *builtin, const Value *operands) {
    const Value *arguments = builtin->receiver == BUILTIN_NONE ? operands : operands + 1;
    for (size_t i = 0; i < builtin->parameter_count; i++) {
        if (!fits(runtime, builtin->parameters[i], arguments[i])) {
            mir14_raise_argument(runtime, builtin->name, i + 1,
                                 builtin_expected(builtin->parameters[i]), arguments[i]);
            return value_null();
        }
    }
    return adapters[builtin - builtins](runtime, arguments);
}
