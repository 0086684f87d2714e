#include "editor/model/types.h"

#include "infer/explore.h"
#include "mir/prepare.h"
#include "nyash/lower/probe.h"

enum {
    DEEPEST_SHOWN = 3, // Of containers within each other.
    MOST_SHOWN = 8     // Of a type's alternatives, or a map's keys.
};

typedef enum Part {
    PART_RESULT,
    PART_PARAMETER,
    PART_REGISTER,
    PART_SEND,
} Part;

typedef struct Place {
    const Page *page;
    uint32_t line;
    uint32_t column;
    uint64_t part;
    uint64_t number;
} Place;

static Place place_of(const Inferred *inferred, Location at, Part part, uint64_t number) {
    return (Place){page_of(inferred->analysis, at.source), at.line, at.column, part, number};
}

const Type *type_of_either(const Inferred *inferred, const Type *first, const Type *second) {
    if (!first || !second)
        return first ? first : second;
    return type_union(inferred->typed->types, first, second);
}

static const Type *look_up(const Inferred *inferred, Text key) {
    const Type *type = table_get(&inferred->of_runs, key);
    return type ? type : table_get(&inferred->of_all, key);
}

static void widen(Inferred *inferred, Text key, const Type *type) {
    Table *types = inferred->is_past_runs ? &inferred->of_all : &inferred->of_runs;
    if (type && !type_is_empty(type))
        table_set(inferred->analysis->session->arena, types, key,
                  type_of_either(inferred, table_get(types, key), type));
}

static void widen_part(Inferred *inferred, const Clone *clone, Part part, size_t number,
                       const Type *type) {
    Place place = place_of(inferred, clone->function->mir->location, part, number);
    widen(inferred, TABLE_KEY(place), type);
}

static void note_send(Inferred *inferred, const SsaNode *node, const Type *receiver) {
    Arena *arena = inferred->analysis->session->arena;
    const MirInstruction *mir = node->mir;
    Place place = place_of(inferred, mir->location, PART_SEND, text_hash(text_of(mir->name)));
    Send *send = table_get(&inferred->sends_by_place, TABLE_KEY(place));
    if (!send) {
        send = ARENA_NEW(arena, Send);
        *send = (Send){mir->location, mir->name,
                       node->opcode == SSA_METHOD ? node->operands.count - 1 : NO_ARGUMENTS, NULL};
        table_set(arena, &inferred->sends_by_place, TABLE_KEY(place), send);
        VECTOR_PUSH(arena, &inferred->sends, send);
    }
    send->receiver = type_of_either(inferred, send->receiver, receiver);
}

static void note_registers(Inferred *inferred, const Clone *clone, const SsaNode *node) {
    if (node->reg != MIR_NO_REGISTER)
        widen_part(inferred, clone, PART_REGISTER, node->reg, fact_of(clone, node)->type);
    // A register that was only copied to has no node of its own, so its uses count too.
    MirOperands operands = node->mir ? node->mir->operands : (MirOperands){0};
    for (size_t i = 0; i < operands.count && i < node->operands.count; i++)
        if (operands.items[i].kind == MIR_OPERAND_REGISTER &&
            operands.items[i].reg == node->operands.items[i].reg)
            widen_part(inferred, clone, PART_REGISTER, operands.items[i].reg,
                       operand_type(inferred->typed, clone, node, i));
}

static void note_node(Inferred *inferred, const Clone *clone, const SsaNode *node) {
    const Nyash *nyash = inferred->analysis->checked.loaded.nyash;
    if (node->opcode == SSA_METHOD || node->opcode == SSA_FIELD_GET ||
        node->opcode == SSA_FIELD_SET)
        note_send(inferred, node, operand_type(inferred->typed, clone, node, 0));
    const void *syntax = node->opcode == SSA_KEEP ? nyash_probed_by(nyash, node->mir) : NULL;
    if (syntax)
        widen(inferred, TABLE_KEY(syntax), operand_type(inferred->typed, clone, node, 0));
}

static void note_clone(Inferred *inferred, const Clone *clone) {
    const MirFunction *function = clone->function->mir;
    const Page *page = page_of(inferred->analysis, function->location.source);
    if (function->is_dispatcher || !page)
        return;
    size_t first = function->owner_name != NULL;
    for (size_t i = first; i < function->parameters.count; i++)
        widen_part(inferred, clone, PART_PARAMETER, i - first, clone->parameters[i].type);
    widen_part(inferred, clone, PART_RESULT, 0, clone->result.type);
    VECTOR_EACH (node, &clone->function->nodes) {
        if (!fact_of(clone, *node)->is_reached && (*node)->opcode != SSA_PARAMETER)
            continue;
        note_node(inferred, clone, *node);
        if (page->language == LANGUAGE_MIR)
            note_registers(inferred, clone, *node);
    }
}

static void note_clones(Inferred *inferred) {
    VECTOR_EACH (clone, &inferred->typed->clones)
        note_clone(inferred, *clone);
}

Inferred *inferred_gather(Analysis *analysis) {
    Inferred *inferred = ARENA_NEW(analysis->session->arena, Inferred);
    inferred->analysis = analysis;
    MirProgram *program = analysis->checked.loaded.program;
    if (!program)
        return inferred;
    mir_prepare(program);
    Exploration exploration = explore_runs(analysis->session->arena, program, !program->main);
    inferred->typed = exploration.typed;
    note_clones(inferred);
    explore_the_rest(exploration);
    inferred->is_past_runs = true;
    note_clones(inferred);
    return inferred;
}

const Type *type_of_syntax(const Inferred *inferred, const void *syntax) {
    return look_up(inferred, TABLE_KEY(syntax));
}

const Type *widest_type_of_syntax(const Inferred *inferred, const void *syntax) {
    return table_get(&inferred->of_all, TABLE_KEY(syntax));
}

static const Type *type_of_part(const Inferred *inferred, Location at, Part part, size_t number) {
    Place place = place_of(inferred, at, part, number);
    return look_up(inferred, TABLE_KEY(place));
}

const Type *type_of_parameter(const Inferred *inferred, Location function, size_t position) {
    return type_of_part(inferred, function, PART_PARAMETER, position);
}

const Type *type_of_result(const Inferred *inferred, Location function) {
    return type_of_part(inferred, function, PART_RESULT, 0);
}

const Type *type_of_register(const Inferred *inferred, Location function, MirRegister reg) {
    return type_of_part(inferred, function, PART_REGISTER, reg);
}

const Type *type_of_receiver(const Inferred *inferred, Location instruction, const char *name) {
    Place place = place_of(inferred, instruction, PART_SEND, text_hash(text_of(name)));
    const Send *send = table_get(&inferred->sends_by_place, TABLE_KEY(place));
    return send ? send->receiver : NULL;
}

static bool descends_from(const MirBox *box, Location at) {
    VECTOR_EACH (ancestor, &box->lineage) {
        Location other = (*ancestor)->location;
        if (other.line == at.line && other.column == at.column &&
            string_equal(other.source->path, at.source->path))
            return true;
    }
    return false;
}

const Type *type_of_field(const Inferred *inferred, Location box, const char *name) {
    const TypedProgram *typed = inferred->typed;
    const Type *type = NULL;
    for (size_t i = 0; typed && i < typed->shapes.count; i++) {
        const Shape *shape = typed->shapes.items[i];
        if (shape->kind != SHAPE_USER || !descends_from(shape->box, box))
            continue;
        ptrdiff_t slot = mir_find_field(shape->box, name);
        if (slot >= 0)
            type = type_of_either(inferred, type, shape->slots[slot].type);
    }
    return type;
}

// Types as text.

static const char *nested_text(Arena *arena, const Type *type, int depth);

static const char *slot_text(Arena *arena, const Variable *slot, int depth) {
    const char *text = nested_text(arena, slot->type, depth + 1);
    return text ? text : "?";
}

static const char *keys_text(Arena *arena, const Shape *shape, int depth) {
    const char *text = "";
    for (size_t i = 0; i < shape->keys.count && i < MOST_SHOWN; i++) {
        MapKey key = shape->keys.items[i];
        text =
            string_format(arena, "%s%s\"%.*s\" => %s", text, i > 0 ? ", " : "",
                          (int)key.name.length, key.name.bytes, slot_text(arena, key.value, depth));
    }
    return string_format(arena, "%%{%s%s}", text, shape->keys.count > MOST_SHOWN ? ", ..." : "");
}

static bool has_only_constant_keys(const Shape *map) {
    return map->kind == SHAPE_RECORD ||
           (map->keys.count > 0 && map->slots[SLOT_KEY].type->kinds == KIND_STRING &&
            type_is_within(map->slots[SLOT_COMPUTED].type, KIND_NULL));
}

static const char *shape_text(Arena *arena, const Shape *shape, int depth) {
    bool is_map = shape->kind == SHAPE_MAP || shape->kind == SHAPE_RECORD;
    if (is_map && depth >= DEEPEST_SHOWN)
        return "MapBox";
    if (is_map && has_only_constant_keys(shape))
        return keys_text(arena, shape, depth);
    if (shape->kind == SHAPE_CLOSURE)
        return "func";
    const char *name = type_name(arena, shape->type);
    if ((!is_map && shape->kind != SHAPE_ARRAY) || depth >= DEEPEST_SHOWN)
        return name;
    const char *element = nested_text(arena, shape->slots[SLOT_ELEMENT].type, depth + 1);
    if (element && is_map)
        return string_format(arena, "%s<%s, %s>", name,
                             slot_text(arena, &shape->slots[SLOT_KEY], depth), element);
    return element ? string_format(arena, "%s<%s>", name, element) : name;
}

static void add_alternative(Arena *arena, MirNames *names, const char *name) {
    VECTOR_EACH (other, names)
        if (string_equal(*other, name))
            return;
    VECTOR_PUSH(arena, names, name);
}

// What a plugin gives as `any` comes with every box that it could make.
static bool is_from_plugin(const Type *type) {
    VECTOR_EACH (shape, &type->shapes)
        if ((*shape)->kind == SHAPE_FOREIGN)
            return type->shapes.count > 1;
    return false;
}

static const char *nested_text(Arena *arena, const Type *type, int depth) {
    if (!type || type_is_empty(type))
        return NULL;
    if (is_from_plugin(type))
        return "any";
    MirNames names = {0};
    Type scalars = {.kinds = type->kinds & ~(KIND_BOX | KIND_NULL)};
    if (scalars.kinds)
        add_alternative(arena, &names, type_name(arena, &scalars));
    VECTOR_EACH (shape, &type->shapes)
        if ((*shape)->kind != SHAPE_UNKNOWN)
            add_alternative(arena, &names,
                            names.count < MOST_SHOWN ? shape_text(arena, *shape, depth) : "...");
    if (names.count == 0 && type_is_unknown(type))
        return NULL;
    if (type->kinds & KIND_NULL)
        add_alternative(arena, &names, "null");
    const char *text = NULL;
    VECTOR_EACH (name, &names)
        text = text ? string_format(arena, "%s | %s", text, *name) : *name;
    return text;
}

const char *type_text(Arena *arena, const Type *type) {
    return nested_text(arena, type, 0);
}

// Receivers.

static Receiver receiver_of(Arena *arena, const Shape *shape) {
    static const BuiltinKind kinds[SHAPE_MERGED + 1] = {
        [SHAPE_RECORD] = BUILTIN_MAP,  [SHAPE_CLOSURE] = BUILTIN_FUNC,
        [SHAPE_ARRAY] = BUILTIN_ARRAY, [SHAPE_MAP] = BUILTIN_MAP,
        [SHAPE_WEAK] = BUILTIN_WEAK,   [SHAPE_ERROR] = BUILTIN_ERROR,
        [SHAPE_FIBER] = BUILTIN_FIBER, [SHAPE_FOREIGN] = BUILTIN_FOREIGN};
    if (shape->kind == SHAPE_USER || shape->kind == SHAPE_PLUGIN)
        return (Receiver){BUILTIN_NONE, .box = shape->box->location};
    Receiver receiver = {.builtin = kinds[shape->kind]};
    VECTOR_EACH (key, &shape->keys)
        VECTOR_PUSH(arena, &receiver.keys, string_copy(arena, key->name.bytes, key->name.length));
    return receiver;
}

Receivers receivers_of(Arena *arena, const Type *type) {
    static const struct {
        Kinds kinds;
        BuiltinKind builtin;
    } scalars[] = {{KIND_BOOL, BUILTIN_BOOL},
                   {KIND_INT, BUILTIN_INT},
                   {KIND_FLOAT, BUILTIN_FLOAT},
                   {KIND_STRING, BUILTIN_STRING}};
    Receivers receivers = {0};
    for (size_t i = 0; type && i < COUNT_OF(scalars); i++)
        if (type->kinds & scalars[i].kinds)
            VECTOR_PUSH(arena, &receivers, (Receiver){.builtin = scalars[i].builtin});
    for (size_t i = 0; type && i < type->shapes.count; i++)
        if (type->shapes.items[i]->kind != SHAPE_UNKNOWN)
            VECTOR_PUSH(arena, &receivers, receiver_of(arena, type->shapes.items[i]));
    if (receivers.count == 0)
        VECTOR_PUSH(arena, &receivers, (Receiver){.builtin = BUILTIN_ANY});
    return receivers;
}
