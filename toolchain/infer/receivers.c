// Sorts a receiver's type into the cases that a call or an access must tell apart.
//
// If n places each chose among n classes, every later pass and the code itself would take n^2. So
// where many classes answer, the place calls a *dispatcher* instead: a made-up function that holds
// only that one instruction, and that all such places share. Its switch is the method's table.
#include "infer/flow.h"
#include "mir/build.h"
#include "ssa/build.h"

enum {
    // Places with different classes get different dispatchers, so that their types do not mix; but
    // only so many for one name, since each may have a case for every class.
    MOST_DISPATCHERS = 8
};

typedef struct Dispatchers {
    const Shape *oldest[MOST_DISPATCHERS]; // Of the receivers for which each was made.
    const SsaFunction *functions[MOST_DISPATCHERS];
    size_t count;
} Dispatchers;

static const Shape *first_shape(const Type *type) {
    return type->shapes.count > 0 ? type->shapes.items[0] : NULL;
}

// Where the shapes of a split box are gathered, or NULL if the case is no such shape.
static Types *gathered(const Inference *inference, const Type *receiver) {
    const MirBox *box = first_shape(receiver) ? first_shape(receiver)->box : NULL;
    return box && inference->splits.boxes[box->index] ? &inference->same_box[box->index] : NULL;
}

// All the shapes of one declared box are one case.
static Types find_cases(Inference *inference, const Type *type) {
    const Types *classes = type_cases(inference->types, type);
    bool has_split_box = false;
    VECTOR_EACH (each, classes) {
        Types *all = gathered(inference, *each);
        if (all)
            VECTOR_PUSH(inference->arena, all, *each);
        has_split_box |= all != NULL;
    }
    if (!has_split_box)
        return *classes;
    Types cases = {0};
    VECTOR_EACH (each, classes) {
        Types *all = gathered(inference, *each);
        if (!all || all->count > 0)
            VECTOR_PUSH(inference->arena, &cases,
                        all ? type_union_all(inference->types, *all) : *each);
        if (all)
            all->count = 0;
    }
    return cases;
}

// Whether the program's own code answers the node, for a declared box or a closure.
static bool answers(const Shape *shape, const SsaNode *node) {
    size_t count = node->operands.count - 1;
    if (shape->kind == SHAPE_CLOSURE)
        return node->opcode == SSA_CALL_CLOSURE &&
               mir_closure_target(shape->function, shape->slot_count + count);
    if (node->opcode == SSA_METHOD)
        return mir_find_method(shape->box, node->mir->name, count) != NULL;
    return (node->opcode == SSA_FIELD_GET || node->opcode == SSA_FIELD_SET) &&
           mir_find_field(shape->box, node->mir->name) >= 0;
}

// Classes that do not answer all get the same built-in method, if there is one, and else fail.
static void add_silent(Inference *inference, Receivers *receivers, BuiltinKind kind, Types silent) {
    const SsaNode *node = inference->current.node;
    if (silent.count > 0 && node->opcode == SSA_METHOD &&
        builtin_find(kind, node->mir->name, node->operands.count - 1))
        VECTOR_PUSH(inference->arena, &receivers->cases, type_union_all(inference->types, silent));
}

static Receivers sort_cases(Inference *inference, const Types *cases) {
    Arena scratch = {0};
    Receivers receivers = {0};
    Types answering = {0};
    Types silent_boxes = {0};
    Types silent_closures = {0};
    VECTOR_EACH (each, cases) {
        const Shape *shape = first_shape(*each);
        if (!shape || shape_is_tuple(shape) ||
            (shape->kind != SHAPE_USER && shape->kind != SHAPE_CLOSURE))
            VECTOR_PUSH(inference->arena, &receivers.cases, *each);
        else if (answers(shape, inference->current.node))
            VECTOR_PUSH(&scratch, &answering, *each);
        else
            VECTOR_PUSH(&scratch, shape->kind == SHAPE_USER ? &silent_boxes : &silent_closures,
                        *each);
    }
    add_silent(inference, &receivers, BUILTIN_ANY, silent_boxes);
    add_silent(inference, &receivers, BUILTIN_FUNC, silent_closures);
    if (answering.count > MOST_CLASSES_IN_PLACE)
        receivers.dispatched = type_union_all(inference->types, answering);
    else
        VECTOR_EACH (each, &answering)
            VECTOR_PUSH(inference->arena, &receivers.cases, *each);
    arena_free(&scratch);
    return receivers;
}

// The bytes that stand for what the current node asks of its receiver, and for one more number.
static Text selector_key(Inference *inference, uint32_t number) {
    const SsaNode *node = inference->current.node;
    const char *name = node->opcode != SSA_CALL_CLOSURE && node->mir->name ? node->mir->name : "";
    return text_of(string_format(inference->arena, "%u %d %d %zu %s", number, node->opcode,
                                 node->mir->is_tail, node->operands.count, name));
}

static const SsaFunction *make_dispatcher(const Inference *inference) {
    const SsaNode *site = inference->current.node;
    MirProgram program = {.session = inference->typed->program->session};
    const char *name = site->opcode == SSA_CALL_CLOSURE ? "closure" : site->mir->name;
    // At line 0, a debugger steps through it.
    Location nowhere = {.source = mir_origin(site->mir).source};
    MirFunction *function = mir_add_function(
        &program, NULL, string_format(inference->arena, "dispatch:%s", name), nowhere);
    function->is_dispatcher = true;
    MirBlock *block = mir_add_block(&program, function, "entry");
    MirInstruction *access = mir_append(&program, block, site->mir->opcode, nowhere);
    access->form = site->mir->form;
    access->name = site->mir->name;
    access->is_tail = site->mir->is_tail;
    for (size_t i = 0; i < site->operands.count; i++) {
        MirParameter parameter = {.reg = mir_add_register(&program, function, NULL)};
        VECTOR_PUSH(inference->arena, &function->parameters, parameter);
        mir_add_operand(&program, access, mir_register(parameter.reg));
    }
    MirRegister result = mir_add_register(&program, function, "result");
    access->result = result;
    mir_add_operand(&program, mir_append(&program, block, MIR_RET, nowhere), mir_register(result));
    return ssa_build(inference->arena, function, false);
}

static const SsaFunction *choose_dispatcher(Inference *inference, const Shape *oldest) {
    Text key = selector_key(inference, 0);
    Dispatchers *made = table_get(&inference->dispatchers, key);
    if (!made) {
        made = ARENA_NEW(inference->arena, Dispatchers);
        table_set(inference->arena, &inference->dispatchers, key, made);
    }
    for (size_t i = 0; i < made->count; i++)
        if (made->oldest[i] == oldest || i + 1 == MOST_DISPATCHERS)
            return made->functions[i];
    made->oldest[made->count] = oldest;
    made->functions[made->count] = make_dispatcher(inference);
    return made->functions[made->count++];
}

Receivers receivers_sort(Inference *inference, const Type *type) {
    if (type->shapes.count <= MOST_CLASSES_IN_PLACE ||
        inference->current.clone->function->mir->is_dispatcher)
        return (Receivers){.cases = find_cases(inference, type)};
    Text key = selector_key(inference, type->index);
    Receivers *receivers = table_get(&inference->receivers, key);
    if (receivers)
        return *receivers;
    Types cases = find_cases(inference, type);
    receivers = ARENA_NEW(inference->arena, Receivers);
    *receivers = sort_cases(inference, &cases);
    if (receivers->dispatched)
        receivers->dispatcher = choose_dispatcher(inference, first_shape(receivers->dispatched));
    table_set(inference->arena, &inference->receivers, key, receivers);
    return *receivers;
}
