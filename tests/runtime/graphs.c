// The collector on random graphs of user and plugin boxes, against a table of what reaches what.
#include "fixture.h"

enum {
    NODE_COUNT = 12
};

typedef struct Graph {
    Value nodes[NODE_COUNT];
    bool reaches[NODE_COUNT][NODE_COUNT];
    int finalised_at[NODE_COUNT]; // Counted from 1.
    int finalised_count;
} Graph;

static void note_finalisation(UNUSED Runtime *runtime, PluginBox *box, void *state) {
    Graph *graph = state;
    graph->finalised_at[(const Value *)box->descriptor - graph->nodes] = ++graph->finalised_count;
}

static Value node_new(Runtime *runtime, Graph *graph, int number) {
    if (random_below(2)) {
        return pair_new(runtime, value_null(), value_null());
    }
    PluginBox *box = mir14_foreign_new(runtime, CLASS_FOREIGN, "Node", 2);
    box->state = graph;
    box->descriptor = &graph->nodes[number];
    box->finaliser = note_finalisation;
    return value_box(box);
}

static void link_at_random(Graph *graph, int from, int slot) {
    uint64_t to = random_below(NODE_COUNT * 3 / 2);
    if (to >= NODE_COUNT) {
        return;
    }
    Value holder = graph->nodes[from];
    Value held = value_retain(graph->nodes[to]);
    if (value_is_plugin_box(holder)) {
        ((PluginBox *)value_as_object(holder))->held[slot] = held;
    } else if (slot == 0) {
        ((Pair *)value_as_object(holder))->first = held.payload;
    } else {
        pair_set_second(holder, held);
    }
    graph->reaches[from][to] = true;
}

static void graph_fill(Runtime *runtime, Graph *graph) {
    for (int node = 0; node < NODE_COUNT; node++) {
        graph->nodes[node] = node_new(runtime, graph, node);
        graph->reaches[node][node] = true;
    }
    for (int link = 0; link < 2 * NODE_COUNT; link++) {
        link_at_random(graph, link / 2, link % 2);
    }
    for (int via = 0; via < NODE_COUNT; via++) {
        for (int from = 0; from < NODE_COUNT; from++) {
            for (int to = 0; to < NODE_COUNT; to++) {
                graph->reaches[from][to] |= graph->reaches[from][via] && graph->reaches[via][to];
            }
        }
    }
}

// Inside a cycle something has to go first, and then no longer holds the rest.
static bool is_in_cycle(const Graph *graph, int node) {
    for (int other = 0; other < NODE_COUNT; other++) {
        if (other != node && graph->reaches[node][other] && graph->reaches[other][node]) {
            return true;
        }
    }
    return false;
}

static void check_holders_went_first(const Graph *graph) {
    for (int holder = 0; holder < NODE_COUNT; holder++) {
        for (int held = 0; held < NODE_COUNT; held++) {
            if (graph->finalised_at[held] && graph->reaches[holder][held] &&
                !is_in_cycle(graph, holder)) {
                CHECK(graph->finalised_at[holder] <= graph->finalised_at[held]);
            }
        }
    }
}

// The first node stays held through one collection.
static void test_one_graph(Runtime *runtime) {
    Graph graph = {0};
    graph_fill(runtime, &graph);
    Object *references[NODE_COUNT];
    for (int node = 0; node < NODE_COUNT; node++) {
        references[node] = mir14_weak(runtime, graph.nodes[node]);
    }
    for (int node = 1; node < NODE_COUNT; node++) {
        value_release(runtime, graph.nodes[node]);
    }
    mir14_collect(runtime);
    for (int node = 0; node < NODE_COUNT; node++) {
        CHECK((((WeakReference *)references[node])->target != NULL) == graph.reaches[0][node]);
        CHECK(!graph.reaches[0][node] || !graph.finalised_at[node]);
    }
    value_release(runtime, graph.nodes[0]);
    mir14_collect(runtime);
    for (int node = 0; node < NODE_COUNT; node++) {
        CHECK(!((WeakReference *)references[node])->target);
        object_release(runtime, references[node]);
    }
    check_holders_went_first(&graph);
}

int main(void) {
    for (int round = 0; round < 10000; round++) {
        run_test(test_one_graph);
    }
}
