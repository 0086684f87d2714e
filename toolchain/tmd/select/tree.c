#include "tmd/select/tree.h"

// The cost of the subtrees that the pattern leaves to other rules, at least COST_NONE if it fails.
static uint64_t match_cost(const Rule *rule, const Pattern *pattern, const Tree *tree) {
    if (pattern->operation == TMD_VALUE)
        return tree->choices[rule->bindings.items[pattern->binding].nonterminal].cost;
    if (pattern->operation != tree->operation)
        return COST_NONE;
    if (pattern->binding != NO_BINDING)
        return binding_admits(&rule->bindings.items[pattern->binding], tree->number) ? 0
                                                                                     : COST_NONE;
    uint64_t cost = 0;
    for (size_t i = 0; i < ARITY_LIMIT && pattern->children[i] && cost < COST_NONE; i++)
        cost += match_cost(rule, pattern->children[i], tree->children[i]);
    return cost;
}

// Keeps a way to reach a nonterminal if it is the cheapest yet, and follows the chain rules on.
static void offer(const Machine *machine, Choice *choices, unsigned nonterminal, const Rule *rule,
                  uint64_t cost) {
    if (cost >= choices[nonterminal].cost)
        return;
    choices[nonterminal] = (Choice){rule, (uint32_t)cost};
    VECTOR_EACH (chain, &machine->rules[TMD_VALUE])
        if ((*chain)->bindings.items[0].nonterminal == nonterminal)
            offer(machine, choices, (*chain)->nonterminal, *chain, cost + (*chain)->cost);
}

static void label(Forest *forest, Tree *tree) {
    const Machine *machine = forest->machine;
    tree->choices = ARENA_ARRAY(forest->arena, Choice, machine->nonterminals.count);
    for (size_t i = 0; i < machine->nonterminals.count; i++)
        tree->choices[i].cost = COST_NONE;
    if (tree->operation == TMD_VALUE) {
        offer(machine, tree->choices, tree->bank, NULL, 0);
        forest->value_choices[tree->bank] = tree->choices;
        return;
    }
    VECTOR_EACH (rule, &machine->rules[tree->operation])
        offer(machine, tree->choices, (*rule)->nonterminal, *rule,
              match_cost(*rule, (*rule)->pattern, tree) + (*rule)->cost);
}

const Tree *tree_new(Forest *forest, Tree node) {
    Tree *tree = ARENA_NEW(forest->arena, Tree);
    *tree = node;
    if (node.operation == TMD_VALUE)
        tree->choices = forest->value_choices[node.bank];
    else
        tree->bank = tmd_operations[node.operation].result[0] == 'f' ? BANK_F64 : BANK_I64;
    tree->reads_memory = tree_loads(tree);
    for (size_t i = 0; i < ARITY_LIMIT && node.children[i]; i++) {
        tree->reads_memory |= node.children[i]->reads_memory;
        if (node.children[i]->height >= tree->height)
            tree->height = node.children[i]->height + 1;
    }
    if (!tree->choices)
        label(forest, tree);
    return tree;
}

void tree_bind(const Tree *tree, const Pattern *pattern, const Tree *bound[BINDING_LIMIT]) {
    if (pattern->binding != NO_BINDING)
        bound[pattern->binding] = tree;
    for (size_t i = 0; i < ARITY_LIMIT && pattern->children[i]; i++)
        tree_bind(tree->children[i], pattern->children[i], bound);
}
