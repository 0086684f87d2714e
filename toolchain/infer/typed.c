#include "infer/typed.h"

// A test cannot rule the unknown value out, though it may tell its kind. And code that was explored
// although no run reaches it has proofs that no value meets.
static const Type *explored_type(const TypedProgram *typed, const Type *type, Proof proof) {
    const Type *proved = type_proved(typed->types, type, proof);
    if (type_is_unknown(type)) {
        Kinds left = KIND_ANY & ~proof.excluded;
        bool is_told = !(left & KIND_BOX) && (count_tags(left) == 1 || left == KIND_NUMBER);
        return type_union(typed->types, proved,
                          is_told ? type_of_kinds(typed->types, left) : typed->unknown->type);
    }
    if (!type_is_empty(proved) || type_is_empty(type))
        return proved;
    // An operation that has failed on the value, such as `if box`, has proved nothing of its kind.
    proof.excluded = KIND_NULL | (proof.box_type ? ~KIND_BOX : 0);
    proved = type_proved(typed->types, type, proof);
    return type_is_empty(proved) ? typed->unknown->type : proved;
}

const Type *use_type(const TypedProgram *typed, const Clone *clone, const SsaUse *use) {
    const MirOperand *literal = use->node->literal;
    if (!literal && typed->unknown)
        return explored_type(typed, fact_of(clone, use->node)->type, use->proof);
    if (!literal)
        return type_proved(typed->types, fact_of(clone, use->node)->type, use->proof);
    // A static box has a shape only if some reachable code names it.
    const Shape *box =
        literal->kind == MIR_OPERAND_STATIC ? typed->box_shapes[literal->box->index] : NULL;
    return box ? box->type : type_of_kinds(typed->types, ssa_literal_kinds(literal));
}

const Type *operand_type(const TypedProgram *typed, const Clone *clone, const SsaNode *node,
                         size_t position) {
    return use_type(typed, clone, &node->operands.items[position]);
}

const Type *builtin_argument_type(const TypedProgram *typed, const Clone *clone,
                                  const SsaNode *node, const Builtin *builtin, size_t position) {
    size_t first = node->operands.count - builtin->parameter_count;
    return operand_type(typed, clone, node, first + position);
}

const Type *slot_type(const TypedProgram *typed, const Type *holders, size_t slot) {
    Types *types = &typed->types->scratch_types;
    types->count = 0;
    VECTOR_EACH (shape, &holders->shapes)
        VECTOR_PUSH(typed->arena, types, (*shape)->slots[slot].type);
    return type_union_all(typed->types, *types);
}

Kinds builtin_kinds(BuiltinKind kind) {
    switch (kind) {
    case BUILTIN_VOID:
        return KIND_NULL;
    case BUILTIN_BOOL:
        return KIND_BOOL;
    case BUILTIN_INT:
        return KIND_INT;
    case BUILTIN_FLOAT:
        return KIND_FLOAT;
    case BUILTIN_STRING:
        return KIND_STRING;
    case BUILTIN_OPTIONAL_INT:
        return KIND_INT | KIND_NULL;
    case BUILTIN_OPTIONAL_FLOAT:
        return KIND_FLOAT | KIND_NULL;
    case BUILTIN_OPTIONAL_STRING:
        return KIND_STRING | KIND_NULL;
    default:
        return 0;
    }
}

BuiltinKind builtin_receiver(const Type *receiver) {
    static const BuiltinKind of_shapes[] = {
        [SHAPE_USER] = BUILTIN_ANY,     [SHAPE_PLUGIN] = BUILTIN_ANY,
        [SHAPE_CLOSURE] = BUILTIN_FUNC, [SHAPE_ARRAY] = BUILTIN_ARRAY,
        [SHAPE_MAP] = BUILTIN_MAP,      [SHAPE_WEAK] = BUILTIN_WEAK,
        [SHAPE_ERROR] = BUILTIN_ERROR,  [SHAPE_FIBER] = BUILTIN_FIBER,
        [SHAPE_FOREIGN] = BUILTIN_ANY};
    switch (receiver->kinds) {
    case KIND_NULL:
        return BUILTIN_ANY;
    case KIND_INT:
        return BUILTIN_INT;
    case KIND_FLOAT:
        return BUILTIN_FLOAT;
    case KIND_STRING:
        return BUILTIN_STRING;
    case KIND_BOX:
        return of_shapes[receiver->shapes.items[0]->kind];
    default:
        return BUILTIN_BOOL;
    }
}

const char *field_name(Arena *arena, const Shape *shape, const Variable *field) {
    size_t position = (size_t)(field - shape->slots);
    if (shape->function)
        return "(bound argument)";
    if (shape->box)
        return shape->box->fields.items[position];
    Text key =
        position < shape->keys.count ? shape->keys.items[position].name : text_of("(others)");
    return string_copy(arena, key.bytes, key.length);
}

const char *clone_name(Arena *arena, const Clone *clone) {
    return string_format(arena, "%s#%u", clone->function->mir->name, clone->index);
}

void variable_absorb(TypeTable *types, Variable *variable, const Variable *other) {
    variable->type = type_union(types, variable->type, other->type);
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        if (!variable->first_writers[kind])
            variable->first_writers[kind] = other->first_writers[kind];
}

ptrdiff_t find_map_key(const Shape *shape, Text name) {
    VECTOR_EACH (key, &shape->keys)
        if (text_equal(key->name, name))
            return key - shape->keys.items;
    return -1;
}

static void add_calls(Graph *graph, const Clone *clone, const Fact *fact) {
    if (fact->calls_out)
        graph_add_edge(graph, clone->index, (uint32_t)graph->node_count - 1);
    VECTOR_EACH (target, &fact->targets)
        if (target->kind == TARGET_CLONE)
            graph_add_edge(graph, clone->index, target->clone->index);
}

Graph graph_of_calls(const TypedProgram *typed) {
    uint32_t runtime = (uint32_t)typed->clones.count;
    Graph graph = graph_new(typed->arena, runtime + 1);
    VECTOR_EACH (callback, &typed->callbacks)
        graph_add_edge(&graph, runtime, (*callback)->index);
    VECTOR_EACH (export, &typed->exports)
        graph_add_edge(&graph, runtime, (*export)->index);
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            add_calls(&graph, *clone, fact_of(*clone, *node));
    return graph;
}
