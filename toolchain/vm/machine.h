// The VM's own form of a program.
//
// Frames lie end to end on one stack of values. A frame holds the operation that called it, then
// its parameters, which it borrows, then the values that it owns. A slot whose value is dead holds
// nothing that is counted; so a new frame needs no clearing, and unwinding may release every slot.
#pragma once

#include "mir/sites.h"
#include "runtime/values/values.h"
#include "vm/vm.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct Extern Extern;
typedef struct Operation Operation;
typedef struct Switch Switch;

// Where a value is, in bytes: from the frame's start, or if negative from the constants' end.
typedef int32_t Slot;
typedef VECTOR(Slot) Slots;

enum {
    NO_SLOT = 0, // That of the calling operation, which is no value.
    SLOT_SIZE = sizeof(Value),
};

typedef struct Routine {
    const MirFunction *function;
    Operation *start;
    uint32_t frame_size; // In bytes.
    // A tail call may run it. It then starts by copying each parameter to a slot that owns it.
    bool owns_parameters;
} Routine;

// What a boxcall does for one type of receiver. Where no member is set, it raises a TypeError.
typedef struct Member {
    uint64_t key;            // The dispatch_key() of that type.
    uint32_t payload_offset; // Of a field.
    uint32_t tag_offset;
    const Routine *routine;
    const Builtin *builtin;
    const MirFunction *plugin_method;
} Member;

// For an operation that has met no receiver yet.
extern const Member vm_no_member;

enum {
    MEMBERS_PER_PAGE = 64
};

typedef struct MemberPage {
    _Atomic(const Member *) members[MEMBERS_PER_PAGE];
} MemberPage;

// The boxcalls of one name and number of arguments share what they have looked up.
typedef struct Selector {
    // The members by dispatch_key(), in pages, since most names belong to few of a program's
    // classes. NULL until it is first needed, as is each page and each member.
    _Atomic(_Atomic(MemberPage *) *) pages;
    Slot name; // For a field: as a key of a MapBox.
} Selector;

typedef struct Handler {
    Operation *start;
    Slot error;
    Slots survivors; // In rising order.
} Handler;

// All about an operation that its shortcut does not need.
typedef struct Site {
    const MirInstruction *instruction;
    const Routine *routine;
    const Handler *handler;
    uint32_t number; // In call stacks.
    union {
        Selector *selector;
        Extern *c_function;
        uint64_t class_id; // What `alloc` or `bind` makes.
    };
} Site;

typedef enum Code {
#define CODE(name) CODE_##name,
#include "vm/codes.def"
#undef CODE
} Code;

struct Operation {
    uint8_t code;
    uint8_t operation; // An Operator.
    bool takes_first;  // The first operand dies here, so its value may be taken.
    Slot result;       // For CODE_RETURN, the end of the parameters.
    Slot first;        // The first two of `operands` again, to save a load.
    Slot second;
    uint32_t frame_size; // Of the routine that it is in.
    uint32_t operand_count;
    const Slot *operands;
    const Slot *drops; // To be made once it is done. Ends with NO_SLOT, or is NULL.
    union {
        Operation *targets[2]; // If true, if false.
        const Routine *callee;
        const Switch *table;
        _Atomic(const Member *) cached; // For a recent receiver of a boxcall.
    };
    const Site *site;
};

// What the VM knows of a class beside the runtime's Class: one of the two pointers.
typedef struct ClassOrigin {
    const MirBox *box;
    const Routine *routine; // Of a closure, whose fields are its bound arguments.
    uint32_t field_count;
} ClassOrigin;

// Each thread that runs the program has a Vm. They share everything that comes before `runtime`.
typedef struct Vm {
    Program image; // First, so that a Runtime leads to its Vm.
    MirProgram *program;
    Arena *arena;
    Arena *scratch; // Emptied after each function is decoded. Then each thread has its own.
    VmOptions options;

    Routine *routines;  // By function index.
    Extern **externs;   // Likewise.
    uint64_t *class_of; // By box index.
    VECTOR(Class) classes;
    VECTOR(ClassOrigin) origins;
    VECTOR(MirOperand) literals;                // The constants, as written.
    Table constant_slots[MIR_OPERAND_REGISTER]; // By kind of literal.
    Table closure_classes;
    Table selectors;
    Sites sites;
    pthread_mutex_t *lock;  // For `arena` and the selectors, once the program is running.
    const struct Vm *blank; // As it was before that.

    Runtime *runtime;
    bool is_worker;
    Value *constants_end;
    ValueStack stack; // That of the running fiber.
    Operation *failed;
    Operation unwind;
    Operation runtime_call[2]; // Stands for a call that the runtime makes, and then leaves.
} Vm;

static inline Vm *vm_of(const Runtime *runtime) {
    return (Vm *)runtime->program;
}

static inline const ClassOrigin *vm_origin(const Vm *vm, uint64_t class_id) {
    return &vm->origins.items[class_id - CLASS_FIRST_OF_PROGRAM];
}

// NULL for anything but a box that the program or a plugin's interface declares.
static inline const MirBox *vm_declaration(const Vm *vm, Value value) {
    if (value.tag != TAG_BOX || value_as_object(value)->class_id < CLASS_FIRST_OF_PROGRAM)
        return NULL;
    return vm_origin(vm, value_as_object(value)->class_id)->box;
}

// Tells apart all values that may have different members.
static inline uint64_t dispatch_key(Value value) {
    return value.tag == TAG_BOX ? value.tag + value_as_object(value)->class_id : value.tag;
}

static inline Slot end_of_parameters(const MirFunction *function) {
    return (Slot)(1 + function->parameters.count) * SLOT_SIZE;
}

static inline Value *frame_slot(Value *frame, Slot slot) {
    return (Value *)((char *)frame + slot);
}

static inline Value vm_read(const Vm *vm, Value *frame, Slot slot) {
    return *frame_slot(slot < 0 ? vm->constants_end : frame, slot);
}

// A user box or closure is its header, its fields' payloads, then a byte for each one's tag.

static inline uint32_t payload_offset(size_t field) {
    return (uint32_t)(sizeof(Object) + field * sizeof(uint64_t));
}

static inline uint32_t tag_offset(size_t field, size_t field_count) {
    return (uint32_t)(payload_offset(field_count) + field);
}

static inline Value field_load(const Object *object, uint32_t payload, uint32_t tag) {
    const uint8_t *bytes = (const uint8_t *)object;
    return (Value){bytes[tag], *(const uint64_t *)(bytes + payload)};
}

// Does no counting.
static inline void field_store(Object *object, uint32_t payload, uint32_t tag, Value value) {
    uint8_t *bytes = (uint8_t *)object;
    bytes[tag] = (uint8_t)value.tag;
    *(uint64_t *)(bytes + payload) = value.payload;
}

static inline void field_assign(Runtime *runtime, Object *box, const Member *field, Value value) {
    Value old = field_load(box, field->payload_offset, field->tag_offset);
    field_store(box, field->payload_offset, field->tag_offset, value_retain(value));
    value_release(runtime, old);
}

// Makes a user box or closure whose fields are null.
static inline Object *vm_allocate(Runtime *runtime, uint64_t class_id) {
    uint64_t size = runtime_class(runtime, class_id)->size;
    Object *object = object_new(runtime, class_id, size);
    memset(object + 1, 0, size - sizeof(Object));
    return object;
}

// image.c

void vm_describe_boxes(Vm *vm);
uint64_t vm_closure_class(Vm *vm, const MirInstruction *bind);
Slot vm_constant(Vm *vm, MirOperand literal);
// The reverse. The pointer is good until the next constant is added.
const MirOperand *vm_literal(const Vm *vm, Slot constant);
// Completes `image`, once every function is decoded.
void vm_finish_image(Vm *vm);

// decode.c

void vm_decode(Vm *vm, MirFunction *function);

// evaluate.c

// The result of an instruction that neither moves control nor runs a function of the program. It
// is meaningless if an error is pending.
Value vm_evaluate(Vm *vm, const Site *site, const Value *operands);
const Member *vm_find_member(Vm *vm, const Site *site, Value receiver);

// native.c

// The kind of receiver that a value is for builtin_find().
BuiltinKind vm_builtin_kind(const Runtime *runtime, Value value);
// A method's receiver is the first of the operands.
Value vm_call_builtin(Runtime *runtime, const Builtin *builtin, const Value *operands);

// extern.c

// Fails if no library has the function.
Extern *vm_link_extern(Vm *vm, const MirFunction *function);
Value vm_call_extern(Runtime *runtime, const Site *site, const Value *operands);

// interpret.c

// These run a function for the runtime. A failure leaves an error pending.
Value vm_call(Vm *vm, const Routine *routine, const Value *arguments);
Value vm_call_closure(Runtime *runtime, Object *closure, const Value *arguments, uint64_t count);
// As ValueStack.each_held.
void vm_each_held(const ValueStack *stack, HoldingVisitor visit, void *context);
void vm_trace_frames(const ValueStack *stack, Runtime *runtime);

// trace.c

void vm_trace(const Vm *vm, const Operation *operation, Value *frame);
