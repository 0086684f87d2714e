#include "vm/switches.h"

enum {
    TESTS_KEPT = 4, // The first arms are often the usual ones, and a test is faster than a look-up.
    FEWEST_CASES = 8,
};

// A comparison with a literal, or a test for a declared box, with the branch on its result.
typedef struct Test {
    Operation *operation; // NULL for an operation that is no such test.
    Slot subject;
    const MirOperand *literal;
    const MirBox *box;
    Operation *passed;
    Operation *failed;
    size_t rank; // In its row.
} Test;

// Each table gives the first Test for its key.
struct Switch {
    Table ints;
    Table strings;
    Table boxes;
    Operation *otherwise;
    Operation first_test; // A float may equal an int, so it goes through the tests.
};

static Test read_comparison(const Vm *vm, Operation *operation) {
    bool is_swapped = operation->first < 0;
    Slot constant = is_swapped ? operation->first : operation->second;
    Slot subject = is_swapped ? operation->second : operation->first;
    const MirOperand *literal = constant < 0 ? vm_literal(vm, constant) : NULL;
    if (!literal || (literal->kind != MIR_OPERAND_INT && literal->kind != MIR_OPERAND_STRING))
        return (Test){0};
    bool is_negated = operation->code == CODE_IF_NE;
    return (Test){operation, subject, literal, .passed = operation->targets[is_negated],
                  .failed = operation->targets[!is_negated]};
}

// A test that drops something, or whose result is read again, cannot be passed over.
static Test read_test(const Vm *vm, Operation *operation) {
    if (operation->drops)
        return (Test){0};
    if (operation->code == CODE_IF_EQ || operation->code == CODE_IF_NE)
        return read_comparison(vm, operation);
    if (operation->code != CODE_IF_IS || !operation->site->instruction->type.box)
        return (Test){0};
    return (Test){operation, operation->first, .box = operation->site->instruction->type.box,
                  .passed = operation->targets[0], .failed = operation->targets[1]};
}

static void add_case(Arena *arena, Switch *table, const Test *test) {
    Table *cases = &table->boxes;
    Text key = TABLE_KEY(test->box);
    if (test->literal) {
        bool is_int = test->literal->kind == MIR_OPERAND_INT;
        cases = is_int ? &table->ints : &table->strings;
        key = is_int ? TABLE_KEY(test->literal->integer) : test->literal->string;
    }
    if (!table_get(cases, key))
        table_set(arena, cases, key, arena_copy(arena, test, 1, sizeof *test));
}

static void make_switch(Vm *vm, const Test *tests, size_t count) {
    Switch *table = ARENA_NEW(vm->arena, Switch);
    for (size_t i = 0; i < count; i++)
        add_case(vm->arena, table, &tests[i]);
    table->otherwise = tests[count - 1].failed;
    Operation *operation = tests->operation;
    table->first_test = *operation;
    operation->code = CODE_SWITCH;
    operation->first = tests->subject;
    operation->table = table;
}

void vm_make_switches(Vm *vm, Operation *row, size_t count) {
    bool *is_taken = ARENA_ARRAY(vm->scratch, bool, count);
    VECTOR(Test) tests = {0};
    for (size_t start = 0; start < count; start++) {
        tests.count = 0;
        for (Test test = read_test(vm, &row[start]);
             test.operation && !is_taken[test.operation - row] &&
             (tests.count == 0 || test.subject == tests.items->subject);
             test = read_test(vm, test.failed)) {
            is_taken[test.operation - row] = true;
            test.rank = tests.count;
            VECTOR_PUSH(vm->scratch, &tests, test);
        }
        if (tests.count >= TESTS_KEPT + FEWEST_CASES)
            make_switch(vm, tests.items + TESTS_KEPT, tests.count - TESTS_KEPT);
    }
}

static const Test *find_box(const Switch *table, const MirBox *box) {
    const Test *first = NULL;
    VECTOR_EACH (ancestor, &box->lineage) {
        const Test *test = table_get(&table->boxes, TABLE_KEY(*ancestor));
        if (test && (!first || test->rank < first->rank))
            first = test;
    }
    return first;
}

static const Test *find_case(const Vm *vm, const Switch *table, Value subject) {
    if (subject.tag == TAG_INT)
        return table_get(&table->ints, TABLE_KEY(subject.payload));
    if (subject.tag == TAG_STRING) {
        StringScratch scratch;
        StringView text = string_view(subject.payload, &scratch);
        return table_get(&table->strings, (Text){text.bytes, text.length});
    }
    const MirBox *box = vm_declaration(vm, subject);
    return box ? find_box(table, box) : NULL;
}

Operation *vm_switch(const Vm *vm, const Switch *table, Value subject) {
    if (subject.tag == TAG_FLOAT)
        return (Operation *)&table->first_test;
    const Test *test = find_case(vm, table, subject);
    return test ? test->passed : table->otherwise;
}
