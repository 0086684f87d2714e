// The call graph of the clones that are still called once types have stopped growing. One more
// node stands for the runtime, which calls every callback and, for a host, every export.
#include "opt/passes.h"
#include "support/bitset.h"

void places_add(Places *places, const Variable *variable, Aspect aspect) {
    // The top nine bits of a multiplicative hash choose among the 512.
    uint32_t bit = (2 * variable->index + aspect) * 2654435761U >> 23;
    places->bits[bit / 64] |= (uint64_t)1 << bit % 64;
}

void places_add_arrays(Places *places, const Type *arrays, Aspect aspect) {
    VECTOR_EACH (shape, &arrays->shapes)
        places_add(places, &(*shape)->slots[SLOT_ELEMENT], aspect);
}

bool places_unite(Places *places, Places other) {
    return bitset_unite((Bitset){places->bits, COUNT_OF(other.bits)},
                        (Bitset){other.bits, COUNT_OF(other.bits)});
}

bool places_meet(Places left, Places right) {
    uint64_t common = 0;
    for (size_t i = 0; i < COUNT_OF(left.bits); i++)
        common |= left.bits[i] & right.bits[i];
    return common != 0;
}

Places opt_own_changes(const Clone *clone, const SsaNode *node) {
    Places places = {0};
    VECTOR_EACH (target, &fact_of(clone, node)->targets) {
        if (target->kind == TARGET_FIELD && node->opcode == SSA_FIELD_SET && !node->initialises)
            places_add(&places, target->field, CONTENT);
        if (target->kind != TARGET_BUILTIN || target->builtin->receiver != BUILTIN_ARRAY)
            continue;
        if (target->builtin->effect != EFFECT_PURE)
            places_add_arrays(&places, target->receiver, LENGTH);
        if (target->builtin->effect == EFFECT_CHANGES)
            places_add_arrays(&places, target->receiver, CONTENT);
    }
    return places;
}

Places opt_callee_changes(const World *world, const Clone *clone, const SsaNode *node) {
    const Fact *fact = fact_of(clone, node);
    Places places = fact->calls_out ? world->callback_changes : (Places){0};
    VECTOR_EACH (target, &fact->targets)
        if (target->kind == TARGET_CLONE)
            places_unite(&places, target->clone->changes);
    return places;
}

static void make_live(World *world, Clone *clone) {
    if (!clone || clone->is_live)
        return;
    clone->is_live = true;
    clone->index = (uint32_t)world->live.count;
    clone->returns_failure = world->options.is_debugged || world->options.is_library;
    VECTOR_PUSH(world->arena, &world->live, clone);
}

static void find_live_clones(World *world) {
    make_live(world, world->main);
    VECTOR_EACH (birth, &world->static_births)
        make_live(world, birth->clone);
    VECTOR_EACH (export, &world->exports)
        make_live(world, *export);
    VECTOR_EACH (callback, &world->callbacks)
        make_live(world, *callback);
    for (size_t next = 0; next < world->live.count; next++) {
        const Clone *clone = world->live.items[next];
        VECTOR_EACH (node, &clone->function->nodes)
            VECTOR_EACH (target, &fact_of(clone, *node)->targets)
                if (target->kind == TARGET_CLONE)
                    make_live(world, target->clone);
    }
}

// What is true of a node of the graph, before its callers and callees are considered.
typedef struct Traits {
    bool is_protected; // A handler, or the runtime, may be above it.
    bool runs_in_loop;
    Places changes;
} Traits;

static void add_calls(Graph *graph, Traits *traits, Clone *clone, const SsaNode *node) {
    const Fact *fact = fact_of(clone, node);
    places_unite(&traits[clone->index].changes, opt_own_changes(clone, node));
    if (fact->calls_out)
        graph_add_edge(graph, clone->index, (uint32_t)graph->node_count - 1);
    VECTOR_EACH (target, &fact->targets) {
        if (target->kind != TARGET_CLONE)
            continue;
        graph_add_edge(graph, clone->index, target->clone->index);
        VECTOR_PUSH(graph->arena, &target->clone->callers, clone);
        traits[target->clone->index].is_protected |= ssa_landing(node) != NULL;
        traits[target->clone->index].runs_in_loop |= node->block->in_loop;
    }
}

static Graph build_graph(const World *world, Traits *traits) {
    uint32_t runtime = (uint32_t)world->live.count;
    Graph graph = graph_new(world->arena, runtime + 1);
    traits[runtime].is_protected = true;
    VECTOR_EACH (callback, &world->callbacks)
        graph_add_edge(&graph, runtime, (*callback)->index);
    VECTOR_EACH (export, &world->exports)
        graph_add_edge(&graph, runtime, (*export)->index);
    VECTOR_EACH (clone, &world->live)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            add_calls(&graph, traits, *clone, *node);
    return graph;
}

// Gives the traits of each component. Changes pass up to callers, and the rest down to callees.
static Traits *spread(const Graph *graph, const Components *components, const Traits *own) {
    Traits *traits = ARENA_ARRAY(graph->arena, Traits, graph->node_count);
    VECTOR_EACH (node, &components->order) {
        Traits *caller = &traits[components->of[*node]];
        caller->is_protected |= own[*node].is_protected;
        caller->runs_in_loop |= own[*node].runs_in_loop || components->in_cycle[*node];
        places_unite(&caller->changes, own[*node].changes);
        VECTOR_EACH (callee, &graph->successors[*node])
            places_unite(&caller->changes, traits[components->of[*callee]].changes);
    }
    for (size_t i = components->order.count; i-- > 0;) {
        uint32_t node = components->order.items[i];
        const Traits *caller = &traits[components->of[node]];
        VECTOR_EACH (callee, &graph->successors[node]) {
            traits[components->of[*callee]].is_protected |= caller->is_protected;
            traits[components->of[*callee]].runs_in_loop |= caller->runs_in_loop;
        }
    }
    return traits;
}

void opt_study_calls(World *world) {
    find_live_clones(world);
    Clones found = world->live;
    Traits *own = ARENA_ARRAY(world->arena, Traits, found.count + 1);
    Graph graph = build_graph(world, own);
    Components components = graph_components(&graph);
    const Traits *traits = spread(&graph, &components, own);
    world->callback_changes = traits[components.of[found.count]].changes;
    world->live = (Clones){0};
    VECTOR_EACH (node, &components.order) {
        if (*node == found.count)
            continue;
        Clone *clone = found.items[*node];
        const Traits *trait = &traits[components.of[*node]];
        clone->returns_failure |= trait->is_protected;
        clone->runs_in_loop = trait->runs_in_loop;
        clone->changes = trait->changes;
        clone->is_recursive = components.in_cycle[*node];
        VECTOR_PUSH(world->arena, &world->live, clone);
    }
}
