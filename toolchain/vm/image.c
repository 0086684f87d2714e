// The program as the runtime sees it: classes, literals, plugins and the ways in.
#include "load/plugins.h"
#include "mir/closures.h"
#include "mir/print.h"
#include "vm/machine.h"

// Classes.

static uint64_t add_class(Vm *vm, Class class, ClassOrigin origin, Location location) {
    uint64_t class_id = CLASS_FIRST_OF_PROGRAM + vm->classes.count;
    if (class_id >= CLASS_LIMIT)
        fail_at(vm->program->session, location, "a program has at most %d kinds of box and closure",
                CLASS_LIMIT - CLASS_FIRST_OF_PROGRAM);
    size_t count = origin.field_count;
    CountedField *fields = ARENA_ARRAY(vm->arena, CountedField, count);
    for (size_t i = 0; i < count; i++)
        fields[i] = (CountedField){payload_offset(i), tag_offset(i, count)};
    class.counted_fields = fields;
    class.counted_field_count = count;
    class.size = count > 0 ? (tag_offset(count, count) + 7) / 8 * 8 : SMALLEST_CELL;
    class.may_be_in_cycle = count > 0 || class.kind == CLASS_KIND_PLUGIN;
    VECTOR_PUSH(vm->arena, &vm->classes, class);
    VECTOR_PUSH(vm->arena, &vm->origins, origin);
    return class_id;
}

static Value call_text_method(Runtime *runtime, Object *self, UNUSED const Value *arguments) {
    Vm *vm = vm_of(runtime);
    const MirFunction *method = mir_find_text_method(vm_origin(vm, self->class_id)->box);
    Value receiver = value_box(self);
    return vm_call(vm, &vm->routines[method->index], &receiver);
}

static void describe_box(Vm *vm, const MirBox *box) {
    Class class = {.name = box->name, .kind = box->plugin ? CLASS_KIND_PLUGIN : CLASS_KIND_USER};
    ClassOrigin origin = {.box = box};
    if (!box->plugin) {
        origin.field_count = (uint32_t)box->fields.count;
        class.entry = mir_find_text_method(box) ? call_text_method : NULL;
    }
    vm->class_of[box->index] = add_class(vm, class, origin, box->location);
}

void vm_describe_boxes(Vm *vm) {
    const MirProgram *program = vm->program;
    PluginImport *imports = ARENA_ARRAY(vm->arena, PluginImport, program->plugins.count);
    vm->class_of = ARENA_ARRAY(vm->arena, uint64_t, program->boxes.count);
    vm->image.plugins = imports;
    uint64_t function_count = 0;
    VECTOR_EACH (plugin, &program->plugins) {
        imports[vm->image.plugin_count++] = (PluginImport){
            .name = (*plugin)->name,
            .signature = mir_plugin_signature(vm->arena, *plugin),
            .linked_entry = (void (*)(void))linked_plugin_entry(program->session, *plugin,
                                                                &vm->options.libraries),
            .first_class = CLASS_FIRST_OF_PROGRAM + vm->classes.count,
            .first_function = function_count,
        };
        function_count += (*plugin)->functions.count;
        VECTOR_EACH (box, &(*plugin)->boxes)
            describe_box(vm, *box);
    }
    VECTOR_EACH (box, &program->boxes)
        if (!(*box)->plugin)
            describe_box(vm, *box);
}

static const uint64_t *list_arities(Vm *vm, MirOverloads overloads, size_t bound) {
    if (overloads.count == 1)
        return NULL;
    uint64_t *arities = ARENA_ARRAY(vm->arena, uint64_t, overloads.count);
    for (size_t i = 0; i < overloads.count; i++)
        arities[i] = overloads.items[i]->parameters.count - bound;
    return arities;
}

uint64_t vm_closure_class(Vm *vm, const MirInstruction *bind) {
    const MirFunction *function = bind->function;
    uint32_t bound = (uint32_t)bind->operands.count;
    uint32_t key[] = {function->index, bound};
    uint64_t *class_id = table_get(&vm->closure_classes, TABLE_KEY(key));
    if (!class_id) {
        MirOverloads overloads = mir_closure_overloads(vm->arena, function, bound);
        const MirFunction *longest = VECTOR_LAST(&overloads);
        Class class = {.name = function->name,
                       .kind = CLASS_KIND_CLOSURE,
                       .call = vm_call_closure,
                       .arity = longest->parameters.count - bound,
                       .arities = list_arities(vm, overloads, bound)};
        ClassOrigin origin = {.routine = &vm->routines[longest->index], .field_count = bound};
        class_id = ARENA_NEW(vm->arena, uint64_t);
        *class_id = add_class(vm, class, origin, bind->location);
        table_set(vm->arena, &vm->closure_classes, TABLE_KEY(key), class_id);
    }
    return *class_id;
}

// Constants.

// For a literal that needs no runtime; others give null.
static Value scalar_value(MirOperand literal) {
    if (literal.kind == MIR_OPERAND_BOOL)
        return value_bool(literal.boolean);
    if (literal.kind == MIR_OPERAND_INT)
        return value_int(literal.integer);
    return literal.kind == MIR_OPERAND_FLOAT ? value_float(literal.real) : value_null();
}

Slot vm_constant(Vm *vm, MirOperand literal) {
    uint64_t word = scalar_value(literal).payload;
    if (literal.kind == MIR_OPERAND_STATIC)
        word = literal.box->index;
    Text key = literal.kind == MIR_OPERAND_STRING ? literal.string : TABLE_KEY(word);
    Table *slots = &vm->constant_slots[literal.kind];
    Slot *slot = table_get(slots, key);
    if (!slot) {
        VECTOR_PUSH(vm->arena, &vm->literals, literal);
        slot = ARENA_NEW(vm->arena, Slot);
        *slot = -(Slot)vm->literals.count * SLOT_SIZE;
        table_set(vm->arena, slots, key, slot);
    }
    return *slot;
}

const MirOperand *vm_literal(const Vm *vm, Slot constant) {
    return &vm->literals.items[-constant / SLOT_SIZE - 1];
}

static Value static_instance(const Vm *vm, const MirBox *box) {
    const Class *class = runtime_class(vm->runtime, vm->class_of[box->index]);
    return value_box((char *)vm->runtime + class->static_offset);
}

// The constants borrow the strings and static boxes that the runtime has made.
static void make_constants(Vm *vm) {
    size_t count = vm->literals.count;
    Value *constant = ARENA_ARRAY(vm->scratch, Value, count) + count;
    vm->constants_end = constant;
    const StringWord *string = runtime_literals(vm->runtime);
    VECTOR_EACH (literal, &vm->literals) {
        if (literal->kind == MIR_OPERAND_STRING)
            *--constant = value_string(*string++);
        else if (literal->kind == MIR_OPERAND_STATIC)
            *--constant = static_instance(vm, literal->box);
        else
            *--constant = scalar_value(*literal);
    }
}

// The ways in.

static void bear(Vm *vm, const MirBox *box, const MirFunction *birth) {
    Runtime *runtime = vm->runtime;
    Value instance = static_instance(vm, box);
    if (mir14_begin_birth(runtime, mir_holds_constant(box) ? value_as_object(instance) : NULL))
        value_release(runtime, vm_call(vm, &vm->routines[birth->index], &instance));
    mir14_end_birth(runtime);
}

static Value start(Runtime *runtime, UNUSED Object *self, UNUSED const Value *arguments) {
    Vm *vm = vm_of(runtime);
    vm->runtime = runtime;
    runtime->value_stack = &vm->stack;
    make_constants(vm);
    VECTOR_EACH (box, &vm->program->boxes) {
        const MirFunction *birth = (*box)->is_static ? mir_find_method(*box, "birth", 0) : NULL;
        if (birth && !runtime->error)
            bear(vm, *box, birth);
    }
    return value_null();
}

static Value call_main(Runtime *runtime, UNUSED Object *self, const Value *arguments) {
    Vm *vm = vm_of(runtime);
    return vm_call(vm, &vm->routines[vm->program->main->index], arguments);
}

static const uint64_t *list_constants(const Vm *vm) {
    uint64_t *class_ids = ARENA_ARRAY(vm->arena, uint64_t, vm->program->boxes.count + 1);
    size_t count = 0;
    VECTOR_EACH (box, &vm->program->boxes)
        if (mir_holds_constant(*box))
            class_ids[count++] = vm->class_of[(*box)->index];
    return class_ids;
}

void vm_finish_image(Vm *vm) {
    Program *image = &vm->image;
    Literal *strings = ARENA_ARRAY(vm->arena, Literal, vm->literals.count);
    VECTOR_EACH (literal, &vm->literals)
        if (literal->kind == MIR_OPERAND_STRING)
            strings[image->literal_count++] =
                (Literal){literal->string.bytes, literal->string.length};
    image->literals = strings;

    image->instance_size = RUNTIME_GLOBALS_OFFSET + image->literal_count * sizeof(StringWord);
    VECTOR_EACH (box, &vm->program->boxes) {
        if (!(*box)->is_static)
            continue;
        Class *class = &vm->classes.items[vm->class_of[(*box)->index] - CLASS_FIRST_OF_PROGRAM];
        class->static_offset = image->instance_size;
        image->instance_size += class->size;
    }
    image->classes = vm->classes.items;
    image->class_count = vm->classes.count;
    image->site_ranges = vm->sites.ranges.items;
    image->site_names = vm->sites.names.items;
    image->version = MIR14_RUNTIME_VERSION;
    image->collect_cycles = mir14_collect_cycles;
    image->start = start;
    image->main = call_main;
    image->make_arguments = mir14_arguments;
    image->load_plugins = mir14_load_plugins;
    image->constants = list_constants(vm);
}
