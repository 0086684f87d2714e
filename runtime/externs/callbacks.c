// Closures that C calls through a pointer. This is the general way, for any type of callback; an
// executable has code of its own for most of those that last only for one call.
//
// A callback runs only beneath a call of an extern, on that call's stack. Anywhere else the program
// is in the middle of something, and nothing could raise the callback's error.
#include "runtime/contract/builtins.h"
#include "runtime/externs/convention.h"
#include "runtime/externs/trampolines.h"
#include "runtime/values/values.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static_assert(offsetof(Runtime, c_call) == RUNTIME_C_CALL_OFFSET, "layout.h");
static_assert(offsetof(CCall, stack) == C_CALL_STACK_OFFSET, "layout.h");
static_assert(offsetof(CCall, failure) == C_CALL_FAILURE_OFFSET, "layout.h");
static_assert(sizeof(CCall) == C_CALL_SIZE, "layout.h");

enum {
    CALLBACK_ENDED = 1,        // For CCall.failure.
    STACK_RESERVE = 128 << 10, // Every stack goes at least this far below its limit.
};

typedef enum CType {
    C_VOID,
    C_BOOL,
    C_I8,
    C_I16,
    C_I32,
    C_I64,
    C_U8,
    C_U16,
    C_U32,
    C_U64,
    C_F32,
    C_F64,
    C_PTR,
    C_CSTRING,
} CType;

// The text of a callback's type.

static bool accept(const char **text, const char *word) {
    *text += strspn(*text, " ");
    bool is_there = strncmp(*text, word, strlen(word)) == 0;
    if (is_there)
        *text += strlen(word);
    return is_there;
}

// Gives C_VOID if there is none.
static CType read_c_type(const char **text) {
    static const char *const names[] = {"void", "bool", "i8",  "i16", "i32", "i64", "u8",
                                        "u16",  "u32",  "u64", "f32", "f64", "ptr", "cstring"};
    for (CType type = C_BOOL; type <= C_CSTRING; type++)
        if (accept(text, names[type]))
            return type;
    return C_VOID;
}

// "func" "(" type,* ")" (":" type)?
static bool read_callback_type(const char *text, CallbackType *type) {
    *type = (CallbackType){0};
    if (!accept(&text, "func") || !accept(&text, "("))
        return false;
    while (!accept(&text, ")")) {
        if (type->count == CALLBACK_PARAMETER_LIMIT || (type->count > 0 && !accept(&text, ",")))
            return false;
        type->parameters[type->count] = read_c_type(&text);
        if (type->parameters[type->count++] == C_VOID)
            return false;
    }
    if (accept(&text, ":")) {
        type->result = read_c_type(&text);
        if (type->result == C_VOID || type->result == C_CSTRING)
            return false;
    }
    return text[strspn(text, " ")] == '\0';
}

// Arguments and results.

typedef struct Arrival {
    const Trampoline *trampoline;
    const SavedRegisters *registers;
    const uint64_t *stack;
    size_t integer_count; // Of the registers that have been read.
    size_t float_count;
    uint64_t result;
} Arrival;

static uint64_t next_argument(Arrival *arrival, size_t position, bool is_float) {
    const SavedRegisters *registers = arrival->registers;
    if (convention.passing == PASSING_BY_POSITION) {
        if (position >= (is_float ? convention.float_registers : convention.integer_registers))
            return arrival->stack[position];
        return is_float ? registers->floats[position] : registers->integers[position];
    }
    if (is_float && arrival->float_count < convention.float_registers)
        return registers->floats[arrival->float_count++];
    bool takes_integer = !is_float || convention.passing == PASSING_BY_CLASS_THEN_I64;
    if (takes_integer && arrival->integer_count < convention.integer_registers)
        return registers->integers[arrival->integer_count++];
    return *arrival->stack++;
}

// Cuts a word down to an integer type, and extends it again.
static int64_t wrap(CType type, uint64_t word) {
    bool is_signed = type <= C_I64;
    unsigned unused_bits = type == C_PTR ? 0 : 64 - (8U << (type - (is_signed ? C_I8 : C_U8)));
    word <<= unused_bits;
    return is_signed ? (int64_t)word >> unused_bits : (int64_t)(word >> unused_bits);
}

typedef union Single {
    uint32_t bits;
    float number;
} Single;

static Value from_c(Runtime *runtime, CType type, uint64_t word) {
    switch (type) {
    case C_BOOL:
        return value_bool((uint8_t)word != 0);
    case C_F32:
        return value_float((Single){.bits = (uint32_t)word}.number);
    case C_F64:
        return (Value){TAG_FLOAT, word};
    case C_CSTRING:
        return mir14_from_cstring(runtime, (const char *)(uintptr_t)word);
    default:
        return value_int(wrap(type, word));
    }
}

// A word as its target's result register must hold it.
static uint64_t place_result(CType type, uint64_t word) {
#if defined __riscv
    if (type == C_U32)
        return (uint64_t)wrap(C_I32, word);
    return type == C_F32 ? word | ~(uint64_t)UINT32_MAX : word;
#elif defined __sparc__
    return type == C_F32 ? word << 32 : word;
#else
    (void)type;
    return word;
#endif
}

void mir14_reject_callback_result(Runtime *runtime, const char *expected, Value result) {
    const char *found = mir14_name_of_type(runtime, result);
    mir14_raise(runtime, "TypeError", "result of a callback: expected %s, found %s", expected,
                found);
    value_release(runtime, result);
}

// Consumes the result.
static uint64_t to_c(Runtime *runtime, CType type, Value result) {
    const char *expected = "int";
    if (type == C_VOID) {
        value_release(runtime, result);
        return 0;
    }
    if (type == C_BOOL) {
        if (result.tag == TAG_BOOL)
            return result.payload;
        expected = "bool";
    } else if (type == C_F32 || type == C_F64) {
        if (value_is_number(result))
            return type == C_F32 ? (Single){.number = (float)value_to_float(result)}.bits
                                 : value_float(value_to_float(result)).payload;
        expected = "float";
    } else if (result.tag == TAG_INT || (result.tag == TAG_NULL && type == C_PTR)) {
        return (uint64_t)wrap(type, result.payload);
    }
    mir14_reject_callback_result(runtime, expected, result);
    return 0;
}

// Calls from C.

// The closure may release its own callback, so this copies what it needs of the trampoline.
static void run_closure(Runtime *runtime, void *data) {
    Arrival *arrival = data;
    CallbackType type = arrival->trampoline->type;
    Object *closure = value_as_object(value_retain(arrival->trampoline->box->held[0]));
    Value arguments[CALLBACK_PARAMETER_LIMIT];
    for (size_t i = 0; i < type.count; i++) {
        bool is_float = type.parameters[i] == C_F32 || type.parameters[i] == C_F64;
        arguments[i] = from_c(runtime, type.parameters[i], next_argument(arrival, i, is_float));
    }
    Value result = closure_call(runtime, closure, arguments, type.count);
    if (!runtime->error)
        arrival->result = to_c(runtime, type.result, result);
    for (size_t i = 0; i < type.count; i++)
        value_release(runtime, arguments[i]);
    object_release(runtime, closure);
}

// No instance can be trusted here, so this ends the process.
static _Noreturn void die(const char *message, const char *detail) {
    (void)fflush(stdout);
    (void)fprintf(stderr, "error: %s%s\n", message, detail);
    _exit(1);
}

static bool is_beneath_c_call(const Runtime *runtime, uintptr_t lowest) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    const CCall *call = runtime->c_call;
    return call && runtime->ending == ENDING_NONE && here >= lowest && here < call->stack;
}

void mir14_refuse_callback(Runtime *runtime, uint64_t is_released) {
    if (is_released)
        die("C called a callback after its release",
            "; a closure lasts for one call, and a Callback until release()");
    if (!is_beneath_c_call(runtime, runtime->stack_limit - STACK_RESERVE))
        die("C called a callback from another thread, or outside any call of an extern", "");
    mir14_stack_exhausted(runtime);
}

static void exhaust_stack(Runtime *runtime, UNUSED void *data) {
    mir14_stack_exhausted(runtime);
}

static uint64_t handle_call(const Trampoline *trampoline, const SavedRegisters *registers,
                            const uint64_t *stack) {
    Runtime *runtime = trampoline->runtime;
    if (!runtime)
        mir14_refuse_callback(NULL, true);
    CType result = trampoline->type.result;
    CCall *call = runtime->c_call;
    bool has_room = is_beneath_c_call(runtime, runtime->stack_limit);
    if (call && call->failure == CALLBACK_ENDED)
        return place_result(result, 0);
    if (!has_room && !is_beneath_c_call(runtime, runtime->stack_limit - STACK_RESERVE))
        mir14_refuse_callback(runtime, false);
    if (call->failure)
        return place_result(result, 0);

    Arrival arrival = {trampoline, registers, stack, 0, 0, 0};
    void (*body)(Runtime *, void *) = has_room ? run_closure : exhaust_stack;
    uintptr_t caller_stack = call->stack;
    call->stack = 0;
    // An executable ends at once. The host of a library goes on, so its C code must return.
    if (!runtime->stack_top)
        body(runtime, &arrival);
    else if (!mir14_guard(runtime, body, &arrival))
        call->failure = CALLBACK_ENDED;
    if (runtime->error && !call->failure) {
        call->failure = (uintptr_t)runtime->error;
        runtime->error = NULL;
    }
    runtime->c_call = call;
    call->stack = caller_stack;
    return place_result(result, arrival.result);
}

void mir14_resume_failure(Runtime *runtime, uint64_t failure) {
    if (failure == CALLBACK_ENDED)
        mir14_leave(runtime, runtime->ending);
    runtime->error = (Object *)(uintptr_t)failure;
}

// Making and releasing them.

static void release_trampoline(UNUSED Runtime *runtime, UNUSED PluginBox *box, void *code) {
    mir14_trampoline_release(trampoline_at(code));
}

static PluginBox *new_callback(Runtime *runtime, Object *closure, CallbackType type) {
    PluginBox *box = mir14_foreign_new(runtime, CLASS_FOREIGN, "C callback", 1);
    Trampoline *trampoline = mir14_trampoline_new(handle_call);
    if (!trampoline)
        die("cannot map the code of a callback: ", strerror(errno));
    trampoline->type = type;
    trampoline->box = box;
    trampoline->runtime = runtime;
    box->held[0] = value_retain(value_box(closure));
    box->state = trampoline_code(trampoline);
    box->finaliser = release_trampoline;
    return box;
}

uint64_t mir14_lend_callback(Runtime *runtime, uint64_t closure, const char *type_text) {
    if (!closure)
        return 0;
    CallbackType type;
    read_callback_type(type_text, &type);
    return (uintptr_t)new_callback(runtime, (Object *)(uintptr_t)closure, type)->state;
}

void mir14_recall_callback(Runtime *runtime, uint64_t address) {
    if (address)
        object_release(runtime, &trampoline_at((void *)(uintptr_t)address)->box->header);
}

Value mir14_c_callback(Runtime *runtime, Value closure, StringWord type_text) {
    StringScratch scratch;
    const char *text = string_c_view(runtime, type_text, &scratch).bytes;
    CallbackType type;
    if (!read_callback_type(text, &type)) {
        mir14_raise(runtime, "ValueError", "'%s' is not the type of a callback", text);
        return value_null();
    }
    if (!value_is_callable(runtime, closure, type.count)) {
        mir14_raise_not_callable(runtime, closure, type.count);
        return value_null();
    }
    return value_box(new_callback(runtime, value_as_object(closure), type));
}
