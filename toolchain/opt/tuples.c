#include "opt/tuples.h"

#include "infer/merge.h"
#include "mir/build.h"
#include "ssa/literals.h"

// Their number is that of the longest tuple's elements.
static const char *const field_names[] = {"0", "1", "2", "3", "4", "5", "6", "7"};

// What is known of one shape of array; and in the end, of the group that it leads.
typedef struct Usage {
    MirInstruction *alloc; // NULL if no literal makes it.
    size_t length;
    int64_t highest_index;
    bool must_stay; // It is used as only an array can be.
    MirBox *box;
} Usage;

typedef struct Survey {
    const TypedProgram *typed;
    Partition groups;
    Usage *usages;      // By shape.
    Table first_shapes; // By alloc: all the clones of a function share its instructions.
    Table kept_types;
} Survey;

static void keep_arrays(Survey *survey, const Type *type) {
    if (!type->boxes || table_get(&survey->kept_types, TABLE_KEY(type->boxes)))
        return;
    table_set(survey->typed->arena, &survey->kept_types, TABLE_KEY(type->boxes), type);
    VECTOR_EACH (shape, &type->shapes)
        survey->usages[(*shape)->index].must_stay = true;
}

static void note_literal(Survey *survey, const SsaNode *alloc, const Shape *shape) {
    survey->usages[shape->index].alloc = (MirInstruction *)alloc->mir;
    survey->usages[shape->index].length = alloc->position;
    const Shape *first = table_get(&survey->first_shapes, TABLE_KEY(alloc->mir));
    if (first)
        partition_join(survey->groups, first->index, shape->index);
    else
        table_set(survey->typed->arena, &survey->first_shapes, TABLE_KEY(alloc->mir), shape);
}

static void note_target(Survey *survey, const Clone *clone, const SsaNode *node,
                        const CallTarget *target) {
    const Builtin *builtin = target->builtin;
    if (builtin->receiver == BUILTIN_ARRAY) {
        Usage *usage = &survey->usages[target->receiver->shapes.items[0]->index];
        int64_t index = ssa_constant_index(node);
        usage->highest_index = index > usage->highest_index ? index : usage->highest_index;
    }
    for (size_t i = 0; i < builtin->parameter_count; i++) {
        BuiltinKind kind = builtin->parameters[i];
        if (kind == BUILTIN_ARRAY || (kind == BUILTIN_ANY && builtin->effect != EFFECT_PURE))
            keep_arrays(survey, builtin_argument_type(survey->typed, clone, node, builtin, i));
    }
}

static void note_node(Survey *survey, const Clone *clone, const SsaNode *node) {
    const Fact *fact = fact_of(clone, node);
    if (node->opcode == SSA_ALLOC && fact->made && fact->made->kind == SHAPE_ARRAY)
        note_literal(survey, node, fact->made);
    if (ssa_has_receiver(node) && ssa_constant_index(node) < 0 && !ssa_asks_length(node))
        keep_arrays(survey, operand_type(survey->typed, clone, node, 0));
    VECTOR_EACH (target, &fact->targets)
        if (target->kind == TARGET_BUILTIN)
            note_target(survey, clone, node, target);
}

static Usage *group_of(const Survey *survey, const Shape *shape) {
    return &survey->usages[partition_leader(survey->groups, shape->index)];
}

// An array and a box release their contents in different orders, which a watcher could tell.
static void judge_shape(const Survey *survey, const Heap *heap, const Shape *shape) {
    const Usage *own = &survey->usages[shape->index];
    Usage *group = group_of(survey, shape);
    group->must_stay |= own->must_stay || own->length != group->length ||
                        own->length > COUNT_OF(field_names) ||
                        own->highest_index >= (int64_t)own->length || shape->is_shown ||
                        shape->is_foreign || shape_traits(heap, shape)->is_watched;
}

// The box's only method gives the length.
static MirBox *add_tuple_box(MirProgram *program, size_t length, Location location) {
    Arena *arena = program->session->arena;
    MirBox *box = mir_add_made_up_box(program, "ArrayBox", location, length, field_names);
    box->is_tuple = true;
    MirFunction *method = mir_add_function(program, box->name, "length", location);
    VECTOR_PUSH(arena, &method->parameters,
                (MirParameter){.reg = mir_add_register(program, method, "me")});
    MirBlock *entry = mir_add_block(program, method, "entry");
    mir_add_operand(program, mir_append(program, entry, MIR_RET, location),
                    mir_int((int64_t)length));
    VECTOR_PUSH(arena, &box->methods, method);
    return box;
}

static Survey survey_arrays(const TypedProgram *typed, const Heap *heap) {
    Survey survey = {typed, group_shapes(typed),
                     .usages = ARENA_ARRAY(typed->arena, Usage, typed->shapes.count)};
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            if (fact_of(*clone, *node)->is_reached)
                note_node(&survey, *clone, *node);
    VECTOR_EACH (shape, &typed->shapes)
        if ((*shape)->kind == SHAPE_ARRAY)
            judge_shape(&survey, heap, *shape);
    return survey;
}

bool make_tuples(MirProgram *program, const TypedProgram *typed, const Heap *heap) {
    Survey survey = survey_arrays(typed, heap);
    bool has_made = false;
    VECTOR_EACH (shape, &typed->shapes) {
        MirInstruction *alloc = survey.usages[(*shape)->index].alloc;
        Usage *group = group_of(&survey, *shape);
        if (!alloc || group->must_stay)
            continue;
        if (!group->box)
            group->box = add_tuple_box(program, group->length, mir_origin(alloc));
        alloc->type.box = group->box;
        has_made = true;
    }
    return has_made;
}
