// usage: tmd_covers DESCRIPTION
// Holds the cover that selection chooses against every cover there is, on random trees.
#include "tmd/random.h"
#include "tmd/select/tree.h"

#include <string.h>

enum {
    TREE_COUNT = 3000,
    TREE_HEIGHT = 3
};

typedef VECTOR(uint32_t) Costs;

typedef struct Search {
    Arena *arena;
    const Machine *machine;
} Search;

static const Tree *random_tree(Forest *forest, uint64_t *state, char type, unsigned height) {
    static const TmdOperation addressing[] = {TMD_ADD_I64, TMD_SHL_I64, TMD_LOAD_I64};
    if (type && height < TREE_HEIGHT && random_below(state, height + 2) == 0)
        return tree_new(forest, (Tree){TMD_VALUE, .bank = type == 'f' ? BANK_F64 : BANK_I64});
    Tree node = {.number = random_integer(state)};
    const OperationInfo *info = NULL;
    do {
        node.operation = random_below(state, 8) == 0
                             ? RANDOM_ITEM(state, addressing)
                             : 1 + random_below(state, TMD_OPERATION_COUNT - 1);
        info = &tmd_operations[node.operation];
    } while (info->result[0] != type || (height == 0 && info->operands[0]));
    for (size_t i = 0; info->operands[i]; i++)
        node.children[i] =
            random_tree(forest, state, info->operands[i], random_below(state, height));
    return tree_new(forest, node);
}

static Costs all_covers(const Search *search, const Tree *tree, unsigned nonterminal,
                        unsigned chained);

// The cost of each way to cover what a pattern leaves, plus `base`. None if it does not match.
static Costs all_matches(const Search *search, const Rule *rule, const Pattern *pattern,
                         const Tree *tree, Costs base, unsigned chained) {
    const Binding *binding =
        pattern->binding == NO_BINDING ? NULL : &rule->bindings.items[pattern->binding];
    Costs sums = {0};
    if (pattern->operation == TMD_VALUE) {
        Costs covers = all_covers(search, tree, binding->nonterminal, chained);
        VECTOR_EACH (left, &base)
            VECTOR_EACH (right, &covers)
                VECTOR_PUSH(search->arena, &sums, *left + *right);
        return sums;
    }
    if (pattern->operation != tree->operation ||
        (binding && (tree->number < binding->least || tree->number > binding->most)))
        return sums;
    for (size_t i = 0; i < strlen(tmd_operations[tree->operation].operands); i++)
        base = all_matches(search, rule, pattern->children[i], tree->children[i], base, 0);
    return base;
}

// `chained` has the nonterminals already being sought at this node: going round is never cheaper.
static Costs all_covers(const Search *search, const Tree *tree, unsigned nonterminal,
                        unsigned chained) {
    Costs costs = {0};
    if (chained >> nonterminal & 1)
        return costs;
    if (tree->operation == TMD_VALUE && tree->bank == nonterminal)
        VECTOR_PUSH(search->arena, &costs, 0);
    for (TmdOperation root = 0; root < TMD_OPERATION_COUNT; root++) {
        VECTOR_EACH (rule, &search->machine->rules[root]) {
            uint32_t cost = (*rule)->cost;
            if ((*rule)->nonterminal != nonterminal)
                continue;
            Costs found = all_matches(search, *rule, (*rule)->pattern, tree, (Costs){&cost, 1, 1},
                                      chained | 1U << nonterminal);
            VECTOR_EACH (each, &found)
                VECTOR_PUSH(search->arena, &costs, *each);
        }
    }
    return costs;
}

// Adds up the rules that selection would really apply.
static uint32_t chosen_cost(const Tree *tree, unsigned nonterminal) {
    const Rule *rule = tree->choices[nonterminal].rule;
    if (!rule)
        return tree->operation == TMD_VALUE && tree->bank == nonterminal ? 0 : COST_NONE;
    const Tree *bound[BINDING_LIMIT];
    tree_bind(tree, rule->pattern, bound);
    uint32_t cost = rule->cost;
    for (size_t i = 0; i < rule->bindings.count; i++)
        if (rule->bindings.items[i].kind == BINDING_NONTERMINAL)
            cost += chosen_cost(bound[i], rule->bindings.items[i].nonterminal);
    return cost;
}

static int compare_covers(Session *session, void *path) {
    const Machine *machine = tmd_read_machine(session, session_read(session, path, (Location){0}));
    Forest forest = {.arena = session->arena, .machine = machine};
    uint64_t state = 1;
    unsigned contested = 0;
    size_t cover_count = 0;
    for (unsigned i = 0; i < TREE_COUNT; i++) {
        char type = "iif"[i % 4];
        const Tree *tree = random_tree(&forest, &state, type, TREE_HEIGHT);
        unsigned goal = type ? tree->bank : NONTERMINAL_STATEMENT;
        Arena arena = {0};
        Costs costs = all_covers(&(Search){&arena, machine}, tree, goal, 0);
        uint32_t least = COST_NONE;
        uint32_t most = 0;
        VECTOR_EACH (cost, &costs) {
            least = *cost < least ? *cost : least;
            most = *cost > most ? *cost : most;
        }
        arena_free(&arena);
        if (chosen_cost(tree, goal) != least)
            fail_at(session, machine->location, "tree %u costs %u, but could cost %u", i,
                    chosen_cost(tree, goal), least);
        contested += least < most;
        cover_count += costs.count;
    }
    printf("%zu covers of %d trees; %u had a dearer cover\n", cover_count, TREE_COUNT, contested);
    return contested < TREE_COUNT / 10;
}

int main(int argc, char **argv) {
    return argc == 2 ? session_run(argv[0], stderr, compare_covers, argv[1]) : EXIT_BAD_USAGE;
}
