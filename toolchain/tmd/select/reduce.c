#include "tmd/select/reduce.h"

uint32_t reducer_new_value(Reducer *reducer, Bank bank) {
    CodeFunction *function = reducer->function;
    VECTOR_PUSH(function->arena, &function->banks, bank);
    return (uint32_t)function->banks.count - 1;
}

const Tree *value_tree(Reducer *reducer, uint32_t value) {
    return tree_new(&reducer->forest, (Tree){TMD_VALUE, reducer->function->banks.items[value],
                                             .number = value, .location = reducer->location});
}

const Tree *leaf_tree(Reducer *reducer, TmdOperation operation, int64_t number) {
    return tree_new(&reducer->forest,
                    (Tree){operation, .number = number, .location = reducer->location});
}

const Tree *operation_tree(Reducer *reducer, TmdOperation operation, const Tree *left,
                           const Tree *right) {
    return tree_new(&reducer->forest,
                    (Tree){operation, .children = {left, right}, .location = reducer->location});
}

static void add_move_operands(Arena *arena, Code *code, const Moves *moves) {
    VECTOR_EACH (move, moves) {
        if (move->from.kind == PLACE_VALUE)
            VECTOR_PUSH(arena, &code->operands, {move->from.index, ACCESS_READ, 0});
        if (move->to.kind == PLACE_VALUE)
            VECTOR_PUSH(arena, &code->operands, {move->to.index, ACCESS_WRITE, 0});
    }
}

void append_moves(Reducer *reducer, Code code) {
    Arena *arena = reducer->function->arena;
    if (code.kind == CODE_MOVES && code.moves.count == 0)
        return;
    code.location = reducer->location;
    add_move_operands(arena, &code, &code.moves);
    add_move_operands(arena, &code, &code.result_moves);
    VECTOR_PUSH(arena, &reducer->block->code, arena_copy(arena, &code, 1, sizeof code));
}

// The lowest node that cannot be put in a register.
static const Tree *find_culprit(const Tree *tree) {
    for (size_t i = 0; i < ARITY_LIMIT && tree->children[i]; i++)
        if (tree->children[i]->choices[tree->children[i]->bank].cost == COST_NONE)
            return find_culprit(tree->children[i]);
    return tree;
}

static _Noreturn void fail_uncovered(const Reducer *reducer, const Tree *tree) {
    const CodeFunction *function = reducer->function;
    const char *shape = tmd_operations[tree->operation].spelling;
    for (size_t i = 0; i < ARITY_LIMIT && tree->children[i]; i++)
        shape = string_format(function->arena, "%s%s%s", shape, i == 0 ? "(" : ", ",
                              function->machine->nonterminals.items[tree->children[i]->bank].name);
    if (tree->children[0])
        shape = string_format(function->arena, "%s)", shape);
    else if (!tree->symbol)
        shape = string_format(function->arena, "%s %lld", shape, (long long)tree->number);
    session_report(function->session, function->machine->location, "error", "no rule covers %s",
                   shape);
    session_report(function->session, tree->location, "note", "'%s' needs it",
                   function->symbol->name);
    session_abandon(function->session, EXIT_BAD_INPUT);
}

static void note_memory(Code *code, uint8_t access, LirRegion region) {
    code->region = code->memory && code->region != region ? LIR_ANY_REGION : region;
    code->memory |= access;
}

static void note_loads(Code *code, const Pattern *pattern, const Tree *tree) {
    if (pattern->binding != NO_BINDING)
        return;
    if (tree_loads(tree))
        note_memory(code, ACCESS_READ, tree->region);
    for (size_t i = 0; i < ARITY_LIMIT && pattern->children[i]; i++)
        note_loads(code, pattern->children[i], tree->children[i]);
}

static uint32_t reduce_to_class(Reducer *reducer, const Tree *tree, Bank bank);
static void reduce_class_into(Reducer *reducer, const Tree *tree, Bank bank, uint32_t value);

// Applies a rule as a part of `code`, after emitting whatever computes its registers.
static Match apply(Reducer *reducer, const Rule *rule, const Tree *tree, Code *code) {
    Arena *arena = reducer->function->arena;
    Match match = {rule, ARENA_ARRAY(arena, MatchArgument, rule->bindings.count)};
    const Tree *bound[BINDING_LIMIT];
    tree_bind(tree, rule->pattern, bound);
    code->clobbers |= rule->clobbers;
    code->latency += rule->latency;
    code->units |= rule->units;
    note_loads(code, rule->pattern, tree);

    // A tied leaf is copied as late as can be, so that the copy is likelier to vanish.
    const Tree *tied = rule->tied == NO_BINDING ? NULL : bound[rule->tied];
    if (tied && tied->height > 0)
        reduce_class_into(reducer, tied, rule->nonterminal, code->operands.items[0].value);
    for (size_t i = 0; i < rule->bindings.count; i++) {
        const Binding *binding = &rule->bindings.items[i];
        MatchArgument *argument = &match.arguments[i];
        if (binding->kind == BINDING_NUMBER) {
            argument->number = bound[i]->number;
        } else if (binding->kind == BINDING_SYMBOL) {
            argument->symbol = bound[i]->symbol;
        } else if (binding->nonterminal >= BANK_COUNT) {
            Match inner =
                apply(reducer, bound[i]->choices[binding->nonterminal].rule, bound[i], code);
            argument->match = arena_copy(arena, &inner, 1, sizeof inner);
        } else if ((int)i != rule->tied) {
            argument->operand = (uint32_t)code->operands.count;
            VECTOR_PUSH(arena, &code->operands,
                        {reduce_to_class(reducer, bound[i], binding->nonterminal), ACCESS_READ, 0});
        }
    }
    if (tied && tied->height == 0)
        reduce_class_into(reducer, tied, rule->nonterminal, code->operands.items[0].value);
    return match;
}

static Code *reduce_by_rule(Reducer *reducer, const Tree *tree, unsigned nonterminal,
                            uint32_t result) {
    Arena *arena = reducer->function->arena;
    const Rule *rule = tree->choices[nonterminal].rule;
    if (!rule)
        fail_uncovered(reducer, find_culprit(tree));
    Code *code = ARENA_NEW(arena, Code);
    code->location = tree->location;
    if (nonterminal != NONTERMINAL_STATEMENT) {
        uint8_t access = ACCESS_WRITE | (rule->writes_early ? ACCESS_EARLY : 0);
        if (rule->tied != NO_BINDING)
            access = ACCESS_READ | ACCESS_WRITE;
        VECTOR_PUSH(arena, &code->operands, {result, access, 0});
    }
    code->match = apply(reducer, rule, tree, code);
    VECTOR_PUSH(arena, &reducer->block->code, code);
    return code;
}

static bool is_in_register(const Tree *tree, Bank bank) {
    return tree->operation == TMD_VALUE && tree->bank == bank;
}

static void reduce_class_into(Reducer *reducer, const Tree *tree, Bank bank, uint32_t value) {
    if (!is_in_register(tree, bank)) {
        reduce_by_rule(reducer, tree, bank, value);
        return;
    }
    Code copy = {.kind = CODE_MOVES};
    VECTOR_PUSH(reducer->function->arena, &copy.moves,
                {{PLACE_VALUE, value}, {PLACE_VALUE, (uint32_t)tree->number}, bank});
    append_moves(reducer, copy);
    VECTOR_LAST(&reducer->block->code)->location = tree->location;
}

static uint32_t reduce_to_class(Reducer *reducer, const Tree *tree, Bank bank) {
    if (is_in_register(tree, bank))
        return (uint32_t)tree->number;
    uint32_t value = reducer_new_value(reducer, bank);
    reduce_by_rule(reducer, tree, bank, value);
    return value;
}

void reduce_into(Reducer *reducer, const Tree *tree, uint32_t value) {
    reduce_class_into(reducer, tree, tree->bank, value);
}

uint32_t reduce_to_value(Reducer *reducer, const Tree *tree) {
    return reduce_to_class(reducer, tree, tree->bank);
}

void reduce_statement(Reducer *reducer, const Tree *tree) {
    Code *code = reduce_by_rule(reducer, tree, NONTERMINAL_STATEMENT, 0);
    if (tree->operation != TMD_BRANCH)
        note_memory(code, ACCESS_WRITE, tree->region);
}

Place reduce_to_place(Reducer *reducer, const Tree *tree) {
    CodeFunction *function = reducer->function;
    CodeBlock *block = reducer->block;
    size_t before = block->code.count;
    uint32_t value = reduce_to_value(reducer, tree);
    if (tree->height > 0 || block->code.count != before + 1 || VECTOR_LAST(&block->code)->clobbers)
        return (Place){PLACE_VALUE, value};
    VECTOR_PUSH(function->arena, &function->recipes, VECTOR_POP(&block->code));
    return (Place){PLACE_RECIPE, (uint32_t)function->recipes.count - 1};
}
