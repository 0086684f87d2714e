#include "tmd/schedule.h"

#include "asl/solve.h"

// In instructions.
enum {
    SHORTEST_RUN = 4,
    LONGEST_RUN = 32
};

// Instructions of one block with no call among them. Operation i of the problem is instruction i.
typedef struct Run {
    const CodeFunction *function;
    const uint32_t *mention_counts; // By value, in the whole function.
    Code **code;
    size_t count;
    bool ends_block;
    AslProblem problem;
} Run;

static uint8_t access_to(const Code *code, uint32_t value) {
    uint8_t access = 0;
    VECTOR_EACH (operand, &code->operands)
        if (operand->value == value)
            access |= operand->access;
    return access;
}

static void add_operations(Run *run) {
    const Machine *machine = run->function->machine;
    VECTOR_EACH (unit, &machine->units)
        asl_add_resource(&run->problem, unit->name, ASL_UNIT, unit->count);
    for (size_t i = 0; i < run->count; i++) {
        // Most copies are coalesced away. Anything else takes the first unit, which is the issue.
        bool is_real = run->code[i]->kind == CODE_RULE;
        asl_add_operation(&run->problem, "instruction", is_real);
        for (size_t unit = 0; is_real && unit < machine->units.count; unit++)
            if (unit == 0 || (run->code[i]->units >> unit & 1))
                asl_add_use(&run->problem, i, unit, 1);
    }
}

// How long after one instruction a later one may start, or -1 if they are independent.
static AslTime delay_between(const Code *before, const Code *after) {
    bool may_alias = before->region == after->region || before->region == LIR_ANY_REGION ||
                     after->region == LIR_ANY_REGION;
    bool either_stores = (before->memory | after->memory) & ACCESS_WRITE;
    AslTime delay = before->memory && after->memory && may_alias && either_stores ? 0 : -1;
    VECTOR_EACH (operand, &before->operands) {
        uint8_t later = access_to(after, operand->value);
        if (later && (operand->access & ACCESS_WRITE))
            return before->latency;
        if (later & ACCESS_WRITE)
            delay = 0;
    }
    return delay;
}

static void add_dependences(Run *run) {
    for (size_t after = 1; after < run->count; after++) {
        bool stays_last = run->ends_block && after + 1 == run->count;
        for (size_t before = 0; before < after; before++) {
            AslTime delay = delay_between(run->code[before], run->code[after]);
            if (delay >= 0 || stays_last)
                asl_add_dependence(&run->problem, before, after, delay >= 0 ? delay : 0);
        }
    }
}

// Adds the value that instruction `producer` writes, and counts it in `live` wherever the original
// order keeps it.
static void add_value(Run *run, size_t store, size_t producer, uint32_t value, int64_t *live) {
    size_t added = asl_add_value(&run->problem, "value", store, producer);
    size_t last = producer;
    uint32_t mentions = 1;
    for (size_t i = producer + 1; i < run->count; i++) {
        VECTOR_EACH (operand, &run->code[i]->operands)
            mentions += operand->value == value;
        if (access_to(run->code[i], value) & ACCESS_READ) {
            asl_add_reader(&run->problem, added, i);
            last = i;
        }
    }
    bool is_output = mentions < run->mention_counts[value];
    run->problem.values.items[added].is_output = is_output;
    for (size_t i = producer; i < (is_output ? run->count : last + 1); i++)
        live[i]++;
}

static void add_values(Run *run, Bank bank) {
    const CodeFunction *function = run->function;
    const char *name = function->machine->nonterminals.items[bank].name;
    size_t store = asl_add_resource(&run->problem, name, ASL_REUSING_STORE, 1);
    int64_t live[LONGEST_RUN] = {0};
    for (size_t i = 0; i < run->count; i++)
        VECTOR_EACH (operand, &run->code[i]->operands)
            if (!(operand->access & ACCESS_READ) && function->banks.items[operand->value] == bank)
                add_value(run, store, i, operand->value, live);
    int64_t capacity = (__builtin_popcountll(allocatable(function->machine, bank)) + 1) / 2;
    for (size_t i = 0; i < run->count; i++)
        capacity = live[i] > capacity ? live[i] : capacity;
    run->problem.resources.items[store].capacity = capacity;
}

static void schedule_run(Run *run, bool optimally) {
    add_operations(run);
    add_dependences(run);
    add_values(run, BANK_I64);
    add_values(run, BANK_F64);
    // The limits on effort make the result reproducible. The one on time is only a last resort.
    AslOptions options = {.time_limit = 60,
                          .effort = optimally ? 2000000 : 20000,
                          .use_branching = optimally,
                          .use_ilp = optimally,
                          .ilp_node_limit = 50};
    AslTime *starts = asl_solve(&run->problem, options).schedule.starts;
    // A stable sort, since dependences with no delay rely on the original order.
    for (size_t i = 1; starts && i < run->count; i++) {
        Code *code = run->code[i];
        AslTime start = starts[i];
        size_t place = i;
        for (; place > 0 && starts[place - 1] > start; place--) {
            run->code[place] = run->code[place - 1];
            starts[place] = starts[place - 1];
        }
        run->code[place] = code;
        starts[place] = start;
    }
}

static void schedule_block(const CodeFunction *function, const CodeBlock *block,
                           const uint32_t *mention_counts, bool optimally) {
    size_t count = block->code.count;
    for (size_t first = 0, end = 0; first < count; first = end + 1) {
        end = first;
        while (end < count && block->code.items[end]->kind != CODE_CALL)
            end++;
        Run run = {.function = function,
                   .mention_counts = mention_counts,
                   .code = block->code.items + first,
                   .count = end - first,
                   .ends_block = end == count,
                   .problem.arena = function->arena};
        if (run.count >= SHORTEST_RUN && run.count <= LONGEST_RUN)
            schedule_run(&run, optimally);
    }
}

void schedule_loops(CodeFunction *function, bool optimally) {
    uint32_t *mention_counts = ARENA_ARRAY(function->arena, uint32_t, function->banks.count);
    VECTOR_EACH (block, &function->blocks)
        VECTOR_EACH (code, &(*block)->code)
            VECTOR_EACH (operand, &(*code)->operands)
                mention_counts[operand->value]++;
    VECTOR_EACH (block, &function->blocks)
        if (block_frequency(*block) > 1)
            schedule_block(function, *block, mention_counts, optimally);
}
