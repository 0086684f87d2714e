#include "opt/calls.h"

Places places_changed_by_callees(const CallGraph *calls, const Clone *clone, const SsaNode *node) {
    const Fact *fact = fact_of(clone, node);
    Places places = fact->calls_out ? calls->callback_changes : (Places){0};
    VECTOR_EACH (target, &fact->targets)
        if (target->kind == TARGET_CLONE)
            places_unite(&places, call_traits(calls, target->clone)->changes);
    return places;
}

// What is true of a node of the graph, before its callers and callees are considered.
typedef struct Traits {
    Clones callers;
    bool is_protected; // A handler, or the runtime, may be above it on the call stack.
    bool runs_in_loop;
    Places changes;
} Traits;

static void study_node(Arena *arena, Traits *traits, Clone *clone, const SsaNode *node) {
    places_unite(&traits[clone->index].changes, places_changed_by(clone, node));
    VECTOR_EACH (target, &fact_of(clone, node)->targets) {
        if (target->kind != TARGET_CLONE)
            continue;
        Traits *callee = &traits[target->clone->index];
        VECTOR_PUSH(arena, &callee->callers, clone);
        callee->is_protected |= ssa_landing(node) != NULL;
        callee->runs_in_loop |= node->block->in_loop;
    }
}

// By node of graph_of_calls().
static Traits *find_own_traits(const TypedProgram *typed) {
    Traits *traits = ARENA_ARRAY(typed->arena, Traits, typed->clones.count + 1);
    traits[typed->clones.count].is_protected = true;
    VECTOR_EACH (clone, &typed->clones)
        VECTOR_EACH (node, &(*clone)->function->nodes)
            study_node(typed->arena, traits, *clone, *node);
    return traits;
}

// Gives the traits of each strongly connected component. Changes pass up to callers; being under a
// handler or in a loop passes down to callees.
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

CallGraph study_calls(const TypedProgram *typed, bool all_return_failure) {
    size_t count = typed->clones.count;
    const Traits *own = find_own_traits(typed);
    Graph graph = graph_of_calls(typed);
    Components components = graph_components(&graph);
    const Traits *traits = spread(&graph, &components, own);
    CallGraph calls = {.traits = ARENA_ARRAY(typed->arena, CallTraits, count),
                       .callback_changes = traits[components.of[count]].changes,
                       .callback_component = components.of[count]};
    VECTOR_EACH (node, &components.order) {
        if (*node == count)
            continue;
        const Traits *trait = &traits[components.of[*node]];
        calls.traits[*node] =
            (CallTraits){.callers = own[*node].callers,
                         .returns_failure = all_return_failure || trait->is_protected,
                         .is_recursive = components.in_cycle[*node],
                         .runs_in_loop = trait->runs_in_loop,
                         .component = components.of[*node],
                         .changes = trait->changes};
        VECTOR_PUSH(typed->arena, &calls.order, typed->clones.items[*node]);
    }
    return calls;
}
