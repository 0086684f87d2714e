// What the instructions mean. Operands are borrowed and results are owned. The rules for operators
// and built-ins, and all messages, are the runtime's, which compiled code shares.
#include "vm/machine.h"

// Types.

static Tag tag_of(MirTypeKind kind) {
    static const Tag tags[] = {
        [MIR_TYPE_NULL] = TAG_NULL,   [MIR_TYPE_BOOL] = TAG_BOOL,     [MIR_TYPE_INT] = TAG_INT,
        [MIR_TYPE_FLOAT] = TAG_FLOAT, [MIR_TYPE_STRING] = TAG_STRING, [MIR_TYPE_BOX] = TAG_BOX,
    };
    return tags[kind];
}

static bool has_type(const Vm *vm, Value value, MirType type) {
    switch (type.kind) {
    case MIR_TYPE_NAMED:
        return vm_declaration(vm, value) && mir_box_is_a(vm_declaration(vm, value), type.box);
    case MIR_TYPE_FUNC:
        return value_is_closure(vm->runtime, value);
    case MIR_TYPE_ARRAY:
        return value_has_class(value, CLASS_ARRAY);
    case MIR_TYPE_MAP:
        return value_has_class(value, CLASS_MAP);
    case MIR_TYPE_WEAK:
        return value_has_class(value, CLASS_WEAK);
    case MIR_TYPE_FIBER:
        return value_has_class(value, CLASS_FIBER);
    case MIR_TYPE_ERROR:
        return value_has_class(value, CLASS_ERROR);
    default:
        return value.tag == tag_of(type.kind);
    }
}

static Value evaluate_typeop(const Vm *vm, const MirInstruction *typeop, Value value) {
    bool matches = has_type(vm, value, typeop->type);
    if (typeop->form == MIR_TYPEOP_IS)
        return value_bool(matches);
    if (matches)
        return value_retain(value);
    mir14_raise_type(vm->runtime, mir_type_name(typeop->type), value);
    return value_null();
}

// Calls.

static Value allocate(const Vm *vm, const Site *site) {
    if (site->instruction->type.kind == MIR_TYPE_ARRAY)
        return value_box(mir14_array_new(vm->runtime, STORAGE_TAGGED));
    if (site->instruction->type.kind == MIR_TYPE_MAP)
        return value_box(mir14_map_new(vm->runtime));
    return value_box(vm_allocate(vm->runtime, site->class_id));
}

static Value bind(const Vm *vm, const Site *site, const Value *arguments) {
    size_t count = site->instruction->operands.count;
    Object *closure = vm_allocate(vm->runtime, site->class_id);
    for (size_t i = 0; i < count; i++)
        field_store(closure, payload_offset(i), tag_offset(i, count), value_retain(arguments[i]));
    return value_box(closure);
}

static Value evaluate_call(const Vm *vm, const Site *site, const Value *operands) {
    const MirInstruction *call = site->instruction;
    if (call->form == MIR_CALL_ALLOC)
        return allocate(vm, site);
    if (call->form == MIR_CALL_BIND)
        return bind(vm, site, operands);
    if (call->form == MIR_CALL_CLOSURE) { // One that can be called does not come here.
        mir14_raise_not_callable(vm->runtime, operands[0], call->operands.count - 1);
        return value_null();
    }
    if (call->builtin)
        return vm_call_builtin(vm->runtime, call->builtin, operands);
    if (call->function->kind == MIR_FUNCTION_EXTERN)
        return vm_call_extern(vm->runtime, site, operands);
    return mir14_call_plugin(vm->runtime, call->function->plugin_number, operands,
                             call->operands.count);
}

// Boxcalls.

static Member find_field(const MirBox *box, const char *name) {
    ptrdiff_t field = box && !box->plugin ? mir_find_field(box, name) : -1;
    if (field < 0)
        return (Member){0};
    return (Member){.payload_offset = payload_offset((size_t)field),
                    .tag_offset = tag_offset((size_t)field, box->fields.count)};
}

static Member find_method(const Vm *vm, Value receiver, const char *name, size_t count) {
    const MirBox *box = vm_declaration(vm, receiver);
    const MirFunction *method = box ? mir_find_method(box, name, count) : NULL;
    if (value_is_plugin_box(receiver))
        return (Member){.plugin_method = method};
    if (method)
        return (Member){.routine = &vm->routines[method->index]};
    return (Member){.builtin = builtin_find(vm_builtin_kind(vm->runtime, receiver), name, count)};
}

const Member vm_no_member = {.key = UINT64_MAX};

static const Member *add_member(Vm *vm, const Site *site, Value receiver) {
    const MirInstruction *boxcall = site->instruction;
    Selector *selector = site->selector;
    pthread_mutex_lock(vm->lock);
    size_t key_count = TAG_BOX + CLASS_FIRST_OF_PROGRAM + vm->classes.count;
    if (!selector->pages)
        selector->pages =
            ARENA_ARRAY(vm->arena, _Atomic(MemberPage *), 1 + key_count / MEMBERS_PER_PAGE);
    Member *member = ARENA_NEW(vm->arena, Member);
    *member = boxcall->form == MIR_BOXCALL_METHOD
                  ? find_method(vm, receiver, boxcall->name, boxcall->operands.count - 1)
                  : find_field(vm_declaration(vm, receiver), boxcall->name);
    member->key = dispatch_key(receiver);
    _Atomic(MemberPage *) *page = &selector->pages[member->key / MEMBERS_PER_PAGE];
    if (!*page)
        *page = ARENA_NEW(vm->arena, MemberPage);
    (*page)->members[member->key % MEMBERS_PER_PAGE] = member;
    pthread_mutex_unlock(vm->lock);
    return member;
}

const Member *vm_find_member(Vm *vm, const Site *site, Value receiver) {
    uint64_t key = dispatch_key(receiver);
    _Atomic(MemberPage *) *pages = site->selector->pages;
    MemberPage *page = pages ? pages[key / MEMBERS_PER_PAGE] : NULL;
    const Member *member = page ? page->members[key % MEMBERS_PER_PAGE] : NULL;
    return member ? member : add_member(vm, site, receiver);
}

static const char *hint_of(const Site *site) {
    return site->instruction->hint ? site->instruction->hint : "";
}

static Value call_method(Vm *vm, const Site *site, const Value *operands) {
    const Member *method = vm_find_member(vm, site, operands[0]);
    const char *name = site->instruction->name;
    size_t count = site->instruction->operands.count;
    if (method->builtin)
        return vm_call_builtin(vm->runtime, method->builtin, operands);
    if (method->plugin_method)
        return mir14_call_plugin(vm->runtime, method->plugin_method->plugin_number, operands,
                                 count);
    if (value_is_plugin_box(operands[0]))
        return mir14_send_to_plugin(vm->runtime, name, operands, count);
    mir14_raise_no_method_hinted(vm->runtime, operands[0], name, count - 1, hint_of(site));
    return value_null();
}

static Value access_field(Vm *vm, const Site *site, const Value *operands) {
    Value receiver = operands[0];
    const Member *field = vm_find_member(vm, site, receiver);
    Value key = *frame_slot(vm->constants_end, site->selector->name);
    bool is_read = site->instruction->form == MIR_BOXCALL_GET;
    if (value_has_class(receiver, CLASS_MAP)) {
        if (is_read)
            return mir14_map_get(vm->runtime, value_as_map(receiver), key);
        mir14_map_set(vm->runtime, value_as_map(receiver), key, operands[1]);
    } else if (field->payload_offset > 0) {
        Object *box = value_as_object(receiver);
        if (is_read)
            return value_retain(field_load(box, field->payload_offset, field->tag_offset));
        field_assign(vm->runtime, box, field, operands[1]);
    } else {
        mir14_raise_no_field_hinted(vm->runtime, receiver, site->instruction->name, hint_of(site));
    }
    return value_null();
}

Value vm_evaluate(Vm *vm, const Site *site, const Value *operands) {
    Runtime *runtime = vm->runtime;
    const MirInstruction *instruction = site->instruction;
    switch (instruction->opcode) {
    case MIR_CONST:
    case MIR_COPY:
        return value_retain(operands[0]);
    case MIR_UNARY:
        return mir14_unary(runtime, instruction->operation, operands[0]);
    case MIR_BINOP:
        return mir14_calculate(runtime, instruction->operation, operands[0], operands[1]);
    case MIR_COMPARE:
        return value_bool(mir14_order(runtime, instruction->operation, operands[0], operands[1]));
    case MIR_TYPEOP:
        return evaluate_typeop(vm, instruction, operands[0]);
    case MIR_CAST:
        return mir14_cast(runtime, tag_of(instruction->type.kind), operands[0]);
    case MIR_ARRAYGET:
        return mir14_index_get(runtime, operands[0], operands[1]);
    case MIR_ARRAYSET:
        mir14_index_set(runtime, operands);
        return value_null();
    case MIR_CALL:
        return evaluate_call(vm, site, operands);
    case MIR_BOXCALL:
        if (instruction->form == MIR_BOXCALL_METHOD)
            return call_method(vm, site, operands);
        return access_field(vm, site, operands);
    case MIR_BRANCH:
        return value_bool(mir14_truth(runtime, operands[0]));
    default:
        fail_internally("'%s' has no value", mir_opcode_name(instruction->opcode));
    }
}
