// The loop that runs operations. Each function here does one, and gives the next. A shortcut
// handles only the cases that are common and cannot fail, and leaves the rest to evaluate().
#include "vm/switches.h"

#define INLINE static inline __attribute__((always_inline))
#define OUTLINE static __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// A place in the running program.
typedef struct Position {
    Operation *operation;
    Value *frame;
} Position;

// Slots.

// Consumes `value`.
INLINE void assign(const Vm *vm, Value *frame, Slot slot, Value value) {
    Value *destination = frame_slot(frame, slot);
    Value old = *destination;
    *destination = value;
    if (UNLIKELY(old.tag >= TAG_STRING))
        value_release(vm->runtime, old);
}

INLINE Value take(Value *frame, Slot slot) {
    Value value = *frame_slot(frame, slot);
    frame_slot(frame, slot)->tag = TAG_NULL;
    return value;
}

INLINE Operation *drop(const Vm *vm, Operation *operation, Value *frame) {
    if (operation->drops) {
        const Slot *slot = operation->drops;
        do
            value_release(vm->runtime, take(frame, *slot));
        while (*++slot != NO_SLOT);
    }
    return operation + 1;
}

// Ends an operation that gave `result`, which is consumed.
INLINE Operation *finish(const Vm *vm, Operation *operation, Value *frame, Value result) {
    if (operation->result != NO_SLOT)
        assign(vm, frame, operation->result, result);
    else
        value_release(vm->runtime, result);
    return drop(vm, operation, frame);
}

// The general case.

OUTLINE Operation *evaluate(Vm *vm, Operation *operation, Value *frame) {
    Value operands[operation->operand_count + 1];
    for (size_t i = 0; i < operation->operand_count; i++)
        operands[i] = vm_read(vm, frame, operation->operands[i]);
    vm->stack.top = frame_slot(frame, (Slot)operation->frame_size);
    vm->stack.operation = operation;
    Value result = vm_evaluate(vm, operation->site, operands);
    if (vm->runtime->error) {
        vm->failed = operation;
        return &vm->unwind;
    }
    Operation *next = finish(vm, operation, frame, result);
    bool branches = operation->code == CODE_BRANCH || operation->code >= CODE_IF_EQ;
    return branches ? operation->targets[!result.payload] : next;
}

// Calls.

// Names the first function that is on the stack twice, from the top down. The search may end at a
// call from the runtime, and then the function that it called is part of the recursion.
OUTLINE _Noreturn void exhaust_stack(const Vm *vm, const Operation *caller, Value *frame,
                                     const Routine *routine) {
    bool *is_seen = ARENA_ARRAY(vm->scratch, bool, vm->program->functions.count);
    while (!is_seen[routine->function->index] && caller != vm->runtime_call) {
        is_seen[routine->function->index] = true;
        routine = caller->site->routine;
        caller = (const Operation *)(intptr_t)value_as_int(*frame);
        frame = frame_slot(frame, -(Slot)caller->frame_size);
    }
    mir14_recursion_too_deep(vm->runtime, routine->function->name);
}

// Starts a frame for the callee above the caller's, and gives it. The arguments follow.
INLINE Value *push_frame(const Vm *vm, Operation *caller, Value *frame, const Routine *callee) {
    Value *above = frame_slot(frame, (Slot)caller->frame_size);
    if (UNLIKELY((char *)vm->stack.end - (char *)above < (ptrdiff_t)callee->frame_size))
        exhaust_stack(vm, caller, frame, callee);
    *above = value_int((intptr_t)caller);
    return above;
}

// Gives back the borrowed parameters, which end at `end`, and goes to the calling operation.
INLINE Position pop_frame(Value *frame, Slot end) {
    for (Slot slot = SLOT_SIZE; slot < end; slot += SLOT_SIZE)
        take(frame, slot);
    Operation *caller = (Operation *)(intptr_t)value_as_int(*frame);
    return (Position){caller, frame_slot(frame, -(Slot)caller->frame_size)};
}

INLINE Position call(const Vm *vm, Operation *operation, Value *frame, const Routine *callee) {
    Value *above = push_frame(vm, operation, frame, callee);
    for (size_t i = 0; i < operation->operand_count; i++)
        above[1 + i] = vm_read(vm, frame, operation->operands[i]);
    return (Position){callee->start, above};
}

// Gives where the closure's other arguments go.
static Value *pass_bound_arguments(const ClassOrigin *origin, const Object *closure, Value *frame) {
    size_t count = origin->field_count;
    for (size_t i = 0; i < count; i++)
        frame[1 + i] = field_load(closure, payload_offset(i), tag_offset(i, count));
    return frame + 1 + count;
}

// The routine that the call of a closure runs, or NULL if the call fails.
INLINE const Routine *closure_routine(Vm *vm, Value callee, size_t given) {
    if (!value_is_closure(vm->runtime, callee))
        return NULL;
    uint64_t class_id = value_as_object(callee)->class_id;
    const ClassOrigin *origin = vm_origin(vm, class_id);
    if (runtime_class(vm->runtime, class_id)->arity == given)
        return origin->routine;
    const MirFunction *overload =
        mir_closure_target(origin->routine->function, origin->field_count + given);
    return overload ? &vm->routines[overload->index] : NULL;
}

OUTLINE Position call_closure(Vm *vm, Operation *operation, Value *frame) {
    Value callee = vm_read(vm, frame, operation->first);
    const Object *closure = value_as_object(callee);
    const Routine *routine = closure_routine(vm, callee, operation->operand_count - 1);
    if (!routine)
        return (Position){evaluate(vm, operation, frame), frame};
    const ClassOrigin *origin = vm_origin(vm, closure->class_id);
    Value *above = push_frame(vm, operation, frame, routine);
    Value *arguments = pass_bound_arguments(origin, closure, above);
    for (size_t i = 1; i < operation->operand_count; i++)
        arguments[i - 1] = vm_read(vm, frame, operation->operands[i]);
    return (Position){routine->start, above};
}

// A worker replaces nothing in the cache, since threads that took turns at that would stall.
OUTLINE const Member *miss_member(Vm *vm, Operation *operation, Value receiver) {
    const Member *member = vm_find_member(vm, operation->site, receiver);
    if (!vm->is_worker || operation->cached == &vm_no_member)
        atomic_store_explicit(&operation->cached, member, memory_order_release);
    return member;
}

INLINE const Member *find_member(Vm *vm, Operation *operation, Value receiver) {
    const Member *cached = atomic_load_explicit(&operation->cached, memory_order_acquire);
    return LIKELY(cached->key == dispatch_key(receiver)) ? cached
                                                         : miss_member(vm, operation, receiver);
}

INLINE Position call_method(Vm *vm, Operation *operation, Value *frame) {
    const Member *method = find_member(vm, operation, vm_read(vm, frame, operation->first));
    if (method->routine)
        return call(vm, operation, frame, method->routine);
    return (Position){evaluate(vm, operation, frame), frame};
}

// Makes the call as usual, and then moves the new frame's arguments down into the caller's place.
// By now the caller owns nothing but its operands.
OUTLINE Position tail_call(Vm *vm, Operation *operation, Value *frame) {
    const MirInstruction *instruction = operation->site->instruction;
    Value first = vm_read(vm, frame, operation->first);
    const Routine *callee = operation->callee;
    if (instruction->form == MIR_BOXCALL_METHOD)
        callee = find_member(vm, operation, first)->routine;
    else if (instruction->form == MIR_CALL_CLOSURE)
        callee = closure_routine(vm, first, operation->operand_count - 1);
    if (!callee)
        return (Position){evaluate(vm, operation, frame), frame};
    Value *above = instruction->form == MIR_CALL_CLOSURE ? call_closure(vm, operation, frame).frame
                                                         : call(vm, operation, frame, callee).frame;
    size_t count = callee->function->parameters.count;
    Value arguments[count + 1];
    for (size_t i = 0; i < count; i++)
        arguments[i] = value_retain(take(above + 1, (Slot)i * SLOT_SIZE));
    Slot owned = end_of_parameters(operation->site->routine->function);
    for (size_t i = 0; i < operation->operand_count; i++)
        if (operation->operands[i] >= owned)
            value_release(vm->runtime, take(frame, operation->operands[i]));
    pop_frame(frame, owned);
    for (size_t i = 0; i < count; i++)
        *frame_slot(frame, callee->start[i].result) = arguments[i];
    return (Position){callee->start + count, frame};
}

INLINE Position return_to_caller(Vm *vm, const Operation *operation, Value *frame) {
    Value result = operation->takes_first ? take(frame, operation->first)
                                          : value_retain(vm_read(vm, frame, operation->first));
    Position caller = pop_frame(frame, operation->result);
    return (Position){finish(vm, caller.operation, caller.frame, result), caller.frame};
}

// Errors.

// Releases what the frame owns, except for what the handler, if there is one, still needs.
static void release_frame(const Vm *vm, const Site *site, Value *frame) {
    Slots survivors = site->handler ? site->handler->survivors : (Slots){0};
    size_t kept = 0;
    for (Slot slot = end_of_parameters(site->routine->function);
         slot < (Slot)site->routine->frame_size; slot += SLOT_SIZE) {
        if (kept < survivors.count && survivors.items[kept] == slot)
            kept++;
        else
            value_release(vm->runtime, take(frame, slot));
    }
}

// Goes to the nearest handler, or else out to the runtime.
OUTLINE Position unwind(Vm *vm, Value *frame) {
    Position at = {vm->failed, frame};
    while (at.operation != vm->runtime_call) {
        const Site *site = at.operation->site;
        mir14_error_trace(vm->runtime, site->number);
        release_frame(vm, site, at.frame);
        if (site->handler) {
            assign(vm, at.frame, site->handler->error, value_box(mir14_error_catch(vm->runtime)));
            return (Position){site->handler->start, at.frame};
        }
        at = pop_frame(at.frame, end_of_parameters(site->routine->function));
    }
    return (Position){at.operation + 1, at.frame};
}

// Shortcuts.

INLINE Operation *get_field(Vm *vm, Operation *operation, Value *frame) {
    Value box = vm_read(vm, frame, operation->first);
    const Member *field = find_member(vm, operation, box);
    if (UNLIKELY(field->payload_offset == 0))
        return evaluate(vm, operation, frame);
    Value value = field_load(value_as_object(box), field->payload_offset, field->tag_offset);
    return finish(vm, operation, frame, value_retain(value));
}

INLINE Operation *set_field(Vm *vm, Operation *operation, Value *frame) {
    Value box = vm_read(vm, frame, operation->first);
    const Member *field = find_member(vm, operation, box);
    if (UNLIKELY(field->payload_offset == 0))
        return evaluate(vm, operation, frame);
    field_assign(vm->runtime, value_as_object(box), field, vm_read(vm, frame, operation->second));
    return drop(vm, operation, frame);
}

INLINE bool is_in_array(Value array, Value index) {
    return value_has_class(array, CLASS_ARRAY) && index.tag == TAG_INT &&
           index.payload < value_as_array(array)->length && value_as_array(array)->tags;
}

// These serve arrayget and arrayset, and the methods get() and set().

OUTLINE Position index_otherwise(Vm *vm, Operation *operation, Value *frame) {
    if (operation->site->instruction->opcode == MIR_BOXCALL)
        return call_method(vm, operation, frame);
    return (Position){evaluate(vm, operation, frame), frame};
}

INLINE Position get_element(Vm *vm, Operation *operation, Value *frame) {
    Value receiver = vm_read(vm, frame, operation->first);
    Value index = vm_read(vm, frame, operation->second);
    if (UNLIKELY(!is_in_array(receiver, index)))
        return index_otherwise(vm, operation, frame);
    const Array *array = value_as_array(receiver);
    Value element = {array->tags[index.payload], array->payloads[index.payload]};
    return (Position){finish(vm, operation, frame, value_retain(element)), frame};
}

INLINE Position set_element(Vm *vm, Operation *operation, Value *frame) {
    Value receiver = vm_read(vm, frame, operation->first);
    Value index = vm_read(vm, frame, operation->second);
    if (UNLIKELY(!is_in_array(receiver, index)))
        return index_otherwise(vm, operation, frame);
    Array *array = value_as_array(receiver);
    Value old = {array->tags[index.payload], array->payloads[index.payload]};
    array_store(array, index.payload, value_retain(vm_read(vm, frame, operation->operands[2])));
    value_release(vm->runtime, old);
    return (Position){finish(vm, operation, frame, value_null()), frame};
}

// Whether the operation adds to a first operand that dies, and cannot fail if that is a string.
static bool appends(const Vm *vm, const Operation *operation, Value *frame) {
    if (!operation->takes_first || operation->first == operation->second)
        return false;
    uint64_t tag = vm_read(vm, frame, operation->second).tag;
    return tag != TAG_NULL && tag != TAG_BOX;
}

// A string that dies here can be extended in place.
OUTLINE Operation *add_otherwise(Vm *vm, Operation *operation, Value *frame) {
    Value left = vm_read(vm, frame, operation->first);
    Value right = vm_read(vm, frame, operation->second);
    if (left.tag != TAG_STRING || !appends(vm, operation, frame))
        return evaluate(vm, operation, frame);
    take(frame, operation->first);
    StringWord text = mir14_string_append_value(vm->runtime, left.payload, right);
    return finish(vm, operation, frame, value_string(text));
}

INLINE uint64_t calculate_ints(Operator operation, uint64_t left, uint64_t right) {
    switch (operation) {
    case OPERATOR_ADD:
        return left + right;
    case OPERATOR_SUB:
        return left - right;
    case OPERATOR_MUL:
        return left * right;
    case OPERATOR_DIV:
        return (uint64_t)((int64_t)left / (int64_t)right);
    default:
        return (uint64_t)((int64_t)left % (int64_t)right);
    }
}

INLINE double calculate_floats(Operator operation, double left, double right) {
    switch (operation) {
    case OPERATOR_ADD:
        return left + right;
    case OPERATOR_SUB:
        return left - right;
    case OPERATOR_MUL:
        return left * right;
    default:
        return left / right;
    }
}

INLINE Operation *calculate(Vm *vm, Operation *operation, Value *frame, Operator which) {
    Value left = vm_read(vm, frame, operation->first);
    Value right = vm_read(vm, frame, operation->second);
    bool divides = which == OPERATOR_DIV || which == OPERATOR_MOD;
    Value result;
    if (LIKELY(left.tag == TAG_INT && right.tag == TAG_INT) &&
        (!divides || value_as_int(right) > 0))
        result = (Value){TAG_INT, calculate_ints(which, left.payload, right.payload)};
    else if (LIKELY(left.tag == TAG_FLOAT && right.tag == TAG_FLOAT) && which != OPERATOR_MOD)
        result = value_float(calculate_floats(which, value_as_float(left), value_as_float(right)));
    else
        return (which == OPERATOR_ADD ? add_otherwise : evaluate)(vm, operation, frame);
    assign(vm, frame, operation->result, result);
    return operation + 1;
}

INLINE Operation *combine_bits(Vm *vm, Operation *operation, Value *frame) {
    Value left = vm_read(vm, frame, operation->first);
    Value right = vm_read(vm, frame, operation->second);
    if (UNLIKELY(left.tag != TAG_INT || right.tag != TAG_INT))
        return evaluate(vm, operation, frame);
    assign(vm, frame, operation->result,
           mir14_calculate(vm->runtime, operation->operation, left, right));
    return operation + 1;
}

#define HOLDS(which, left, right)                                                                  \
    ((which) == OPERATOR_EQ   ? (left) == (right)                                                  \
     : (which) == OPERATOR_NE ? (left) != (right)                                                  \
     : (which) == OPERATOR_LT ? (left) < (right)                                                   \
     : (which) == OPERATOR_LE ? (left) <= (right)                                                  \
     : (which) == OPERATOR_GT ? (left) > (right)                                                   \
                              : (left) >= (right))

INLINE Operation *compare(Vm *vm, Operation *operation, Value *frame) {
    Value left = vm_read(vm, frame, operation->first);
    Value right = vm_read(vm, frame, operation->second);
    if (left.tag != TAG_INT || right.tag != TAG_INT)
        return evaluate(vm, operation, frame);
    bool holds = HOLDS(operation->operation, value_as_int(left), value_as_int(right));
    assign(vm, frame, operation->result, value_bool(holds));
    return operation + 1;
}

INLINE Operation *go_if(const Operation *operation, bool condition) {
    // As a real branch, which the processor predicts, rather than as a choice between two loads.
    if (condition)
        return *(Operation *const volatile *)&operation->targets[0];
    return operation->targets[1];
}

INLINE Operation *compare_and_branch(Vm *vm, Operation *operation, Value *frame, Operator which) {
    Value left = vm_read(vm, frame, operation->first);
    Value right = vm_read(vm, frame, operation->second);
    if (LIKELY(left.tag == TAG_INT && right.tag == TAG_INT))
        return go_if(operation, HOLDS(which, value_as_int(left), value_as_int(right)));
    if (left.tag == TAG_FLOAT && right.tag == TAG_FLOAT)
        return go_if(operation, HOLDS(which, value_as_float(left), value_as_float(right)));
    if (which != OPERATOR_EQ && which != OPERATOR_NE)
        return evaluate(vm, operation, frame);
    bool is_equal = mir14_equal(left, right);
    drop(vm, operation, frame);
    return go_if(operation, is_equal == (which == OPERATOR_EQ));
}

// Nyash asks whether it has an array or a map before each `for`, and before a call of a method that
// the library also gives to those.
INLINE Operation *test_and_branch(Vm *vm, Operation *operation, Value *frame) {
    MirTypeKind kind = operation->site->instruction->type.kind;
    if (kind != MIR_TYPE_ARRAY && kind != MIR_TYPE_MAP)
        return evaluate(vm, operation, frame);
    bool passes = value_has_class(vm_read(vm, frame, operation->first),
                                  kind == MIR_TYPE_ARRAY ? CLASS_ARRAY : CLASS_MAP);
    drop(vm, operation, frame);
    return go_if(operation, passes);
}

INLINE Operation *branch(Vm *vm, Operation *operation, Value *frame) {
    Value condition = vm_read(vm, frame, operation->first);
    if (LIKELY(condition.tag == TAG_BOOL))
        return go_if(operation, condition.payload);
    return evaluate(vm, operation, frame);
}

// The loop.

INLINE Operation *step_within_frame(Vm *vm, Operation *operation, Value *frame, Code code) {
    switch (code) {
    case CODE_DROP:
        return drop(vm, operation, frame);
    case CODE_JUMP:
        drop(vm, operation, frame);
        return operation->targets[0];
    case CODE_BRANCH:
        return branch(vm, operation, frame);
    case CODE_COPY:
        return finish(vm, operation, frame, value_retain(vm_read(vm, frame, operation->first)));
    case CODE_MOVE:
        return finish(vm, operation, frame, take(frame, operation->first));
    case CODE_ALLOCATE:
        return finish(vm, operation, frame,
                      value_box(vm_allocate(vm->runtime, operation->site->class_id)));
    case CODE_GET_FIELD:
        return get_field(vm, operation, frame);
    case CODE_SET_FIELD:
        return set_field(vm, operation, frame);
    case CODE_ADD ... CODE_MOD:
        return calculate(vm, operation, frame, OPERATOR_ADD + (code - CODE_ADD));
    case CODE_BITWISE:
        return combine_bits(vm, operation, frame);
    case CODE_COMPARE:
        return compare(vm, operation, frame);
    case CODE_IF_EQ ... CODE_IF_GE:
        return compare_and_branch(vm, operation, frame, OPERATOR_EQ + (code - CODE_IF_EQ));
    case CODE_IF_IS:
        return test_and_branch(vm, operation, frame);
    case CODE_SWITCH:
        return vm_switch(vm, operation->table, vm_read(vm, frame, operation->first));
    case CODE_TRACE:
    case CODE_TRACE_RESULT:
        vm_trace(vm, operation, frame);
        return operation + 1;
    default:
        return evaluate(vm, operation, frame);
    }
}

INLINE Position step(Vm *vm, Operation *operation, Value *frame, Code code) {
    switch (code) {
    case CODE_CALL:
        return call(vm, operation, frame, operation->callee);
    case CODE_CALL_CLOSURE:
        return call_closure(vm, operation, frame);
    case CODE_CALL_METHOD:
        return call_method(vm, operation, frame);
    case CODE_TAIL_CALL:
        return tail_call(vm, operation, frame);
    case CODE_RETURN:
        return return_to_caller(vm, operation, frame);
    case CODE_UNWIND:
        return unwind(vm, frame);
    case CODE_GET_ELEMENT:
        return get_element(vm, operation, frame);
    case CODE_SET_ELEMENT:
        return set_element(vm, operation, frame);
    default:
        return (Position){step_within_frame(vm, operation, frame, code), frame};
    }
}

// Each code has its own copy of step(), cut down to that code, and its own jump to the next.
static void interpret(Vm *vm, Position at) {
    static const void *const labels[] = {
#define CODE(name) &&do_##name,
#include "vm/codes.def"
#undef CODE
    };
    goto *labels[at.operation->code];
#define CODE(name)                                                                                 \
    do_##name : if (CODE_##name == CODE_LEAVE) return;                                             \
    at = step(vm, at.operation, at.frame, CODE_##name);                                            \
    goto *labels[at.operation->code];
#include "vm/codes.def"
#undef CODE
}

// Calls from the runtime. Each is made from a small frame, whose one slot receives the result.

static Value *push_runtime_frames(Vm *vm, const Routine *routine) {
    if ((uintptr_t)__builtin_frame_address(0) < vm->runtime->stack_limit)
        mir14_recursion_too_deep(vm->runtime, routine->function->name);
    return push_frame(vm, vm->runtime_call, vm->stack.top, routine);
}

static Value run_for_runtime(Vm *vm, const Routine *routine, Value *frame) {
    Value *base = vm->stack.top;
    const Operation *caller = vm->stack.operation;
    *base = value_int((intptr_t)caller);
    *frame_slot(base, vm->runtime_call->result) = value_null();
    interpret(vm, (Position){routine->start, frame});
    vm->stack.top = base;
    vm->stack.operation = caller;
    return take(base, vm->runtime_call->result);
}

Value vm_call(Vm *vm, const Routine *routine, const Value *arguments) {
    Value *frame = push_runtime_frames(vm, routine);
    for (size_t i = 0; i < routine->function->parameters.count; i++)
        frame[1 + i] = arguments[i];
    return run_for_runtime(vm, routine, frame);
}

Value vm_call_closure(Runtime *runtime, Object *closure, const Value *arguments, uint64_t count) {
    Vm *vm = vm_of(runtime);
    const Routine *routine = closure_routine(vm, value_box(closure), count);
    Value *frame = push_runtime_frames(vm, routine);
    Value *unbound = pass_bound_arguments(vm_origin(vm, closure->class_id), closure, frame);
    for (size_t i = 0; i < count; i++)
        unbound[i] = arguments[i];
    return run_for_runtime(vm, routine, frame);
}

// The small frame of a call from the runtime has no site, and owns nothing.
void vm_each_held(const ValueStack *stack, HoldingVisitor visit, void *context) {
    Value *end = stack->top;
    for (const Operation *operation = stack->operation; operation;) {
        Value *frame = frame_slot(end, -(Slot)operation->frame_size);
        const Site *site = operation->site;
        Value *owned = site ? frame_slot(frame, end_of_parameters(site->routine->function)) : end;
        for (; owned < end; owned++)
            if (value_is_counted(*owned))
                visit(value_as_object(*owned), context);
        operation = (const Operation *)(intptr_t)value_as_int(*frame);
        end = frame;
    }
}

void vm_trace_frames(const ValueStack *stack, Runtime *runtime) {
    Value *frame = stack->top;
    for (const Operation *operation = stack->operation; operation;) {
        frame = frame_slot(frame, -(Slot)operation->frame_size);
        if (operation->site)
            mir14_error_trace(runtime, operation->site->number);
        operation = (const Operation *)(intptr_t)value_as_int(*frame);
    }
}
