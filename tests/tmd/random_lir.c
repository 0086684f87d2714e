// usage: tmd_random_lir SEED
// Prints a LIR program that always ends, and is hard on a back end: more live values than
// registers, any control flow, permuted join arguments, many arguments and results, large frames.
#include "tmd/random.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FUNCTION_COUNT = 8,
    WIDTH_LIMIT = 40,
    VALUE_LIMIT = 4096
};

typedef enum Type {
    I64,
    F64,
    BOOL
} Type;

static const char *const type_names[] = {"i64", "f64", "bool"};

typedef struct Types {
    unsigned count;
    Type items[WIDTH_LIMIT];
} Types;

typedef struct Generator {
    uint64_t state;
    Types parameters[FUNCTION_COUNT];
    Types results[FUNCTION_COUNT];
    Types joins[16]; // By block.
    unsigned function;
    unsigned block_count;
    unsigned value_count;
    unsigned usable[3][VALUE_LIMIT]; // By type: the values that dominate this point.
    unsigned usable_count[3];
} Generator;

static unsigned below(Generator *generator, size_t bound) {
    return random_below(&generator->state, bound);
}

static Types random_types(Generator *generator, unsigned limit) {
    Types types = {.count = below(generator, limit + 1)};
    for (unsigned i = 0; i < types.count; i++)
        types.items[i] = below(generator, 5) % 3;
    return types;
}

static unsigned declare(Generator *generator, Type type) {
    printf("%%%u: %s", generator->value_count, type_names[type]);
    generator->usable[type][generator->usable_count[type]++] = generator->value_count;
    return generator->value_count++;
}

#define DEFINE(generator, type, ...)                                                               \
    (printf("  "), declare(generator, type), printf(" = " __VA_ARGS__), puts(""),                  \
     (generator)->value_count - 1)

// Often a recent one, so that trees grow.
static unsigned pick(Generator *generator, Type type) {
    unsigned count = generator->usable_count[type];
    return generator->usable[type][below(generator, 3) ? below(generator, count) : count - 1];
}

static unsigned constant(Generator *generator, int64_t number) {
    return DEFINE(generator, I64, "const %" PRId64, number);
}

static void print_declarations(Generator *generator, const Types *types) {
    for (unsigned i = 0; i < types->count; i++) {
        printf(i > 0 ? ", " : "");
        declare(generator, types->items[i]);
    }
}

static void print_picks(Generator *generator, const Types *types) {
    for (unsigned i = 0; i < types->count; i++)
        printf("%s%%%u", i > 0 ? ", " : "", pick(generator, types->items[i]));
}

static void print_types(const Types *types) {
    for (unsigned i = 0; i < types->count; i++)
        printf("%s%s", i > 0 ? ", " : "", type_names[types->items[i]]);
}

static void add_constants(Generator *generator) {
    constant(generator, random_integer(&generator->state));
    (void)DEFINE(generator, F64, "const %d.5", (int)below(generator, 20) - 10);
    (void)DEFINE(generator, BOOL, "const %u", below(generator, 2));
}

// The results are usable only after the arguments have been picked.
static void add_call(Generator *generator, unsigned callee) {
    const Types *results = &generator->results[callee];
    for (unsigned i = 0; i < results->count; i++)
        printf("%s%%%u: %s", i > 0 ? ", " : "  ", generator->value_count + i,
               type_names[results->items[i]]);
    printf("%s call @f%u(", results->count > 0 ? " =" : " ", callee);
    print_picks(generator, &generator->parameters[callee]);
    puts(")");
    for (unsigned i = 0; i < results->count; i++)
        generator->usable[results->items[i]][generator->usable_count[results->items[i]]++] =
            generator->value_count++;
}

static void add_division(Generator *generator, unsigned left, unsigned right) {
    int64_t number = random_integer(&generator->state);
    unsigned divisor = constant(generator, number == 0 || number == -1 ? 7 : number);
    if (below(generator, 3) == 0) {
        divisor = DEFINE(generator, I64, "shr %%%u, %%two", right);
        divisor = DEFINE(generator, I64, "or %%%u, %%two", divisor);
    }
    (void)DEFINE(generator, I64, "%s %%%u, %%%u", below(generator, 2) ? "div" : "rem", left,
                 divisor);
}

// Each width has a word of its own, so that byte order does not show.
static void add_access(Generator *generator, unsigned value) {
    static const char *const accesses[] = {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "i64"};
    static const char *const bases[] = {"near", "far", "memory"};
    unsigned access = below(generator, COUNT_OF(accesses));
    const char *base = RANDOM_ITEM(&generator->state, bases);
    unsigned region = below(generator, 2) ? 1 + access / 2 : 0;
    if (below(generator, 2))
        (void)DEFINE(generator, I64, "load %s %%%s offset %u region %u", accesses[access], base,
                     access / 2 * 8, region);
    else
        printf("  store %s %%%s, %%%u offset %u region %u\n", accesses[access], base, value,
               access / 2 * 8, region);
}

static void add_operation(Generator *generator) {
    static const char *const arithmetic[] = {"add", "sub", "mul", "and", "or", "xor"};
    static const char *const shifts[] = {"shl", "shr", "sar"};
    static const char *const tests[] = {"eq", "ne", "lt", "le", "below"};
    uint64_t *state = &generator->state;
    Type type = below(generator, 3) == 0 ? F64 : I64;
    unsigned left = pick(generator, type);
    unsigned right = pick(generator, type);
    unsigned flag = pick(generator, BOOL);
    unsigned other_flag = pick(generator, BOOL);
    unsigned choice = below(generator, 16);
    if (choice < 5)
        (void)DEFINE(generator, type, "%s %%%u, %%%u",
                     arithmetic[below(generator, type == F64 ? 3 : 6)], left, right);
    else if (choice < 7)
        (void)DEFINE(generator, BOOL, "%s %%%u, %%%u", tests[below(generator, type == F64 ? 4 : 5)],
                     left, right);
    else if (choice == 7)
        (void)DEFINE(generator, type, "select %%%u, %%%u, %%%u", flag, left, right);
    else if (choice == 8)
        (void)DEFINE(generator, BOOL, "%s %%%u, %%%u", arithmetic[3 + below(generator, 3)], flag,
                     other_flag);
    else if (choice == 9)
        add_constants(generator);
    else if (choice == 10 && generator->function > 0)
        add_call(generator, below(generator, generator->function));
    else if (type == F64 && choice < 13)
        (void)DEFINE(generator, F64, "div %%%u, %%%u", left, right);
    else if (type == F64 && choice < 15)
        (void)DEFINE(generator, F64, "%s %%%u", choice == 13 ? "neg" : "sqrt", left);
    else if (type == F64)
        (void)DEFINE(generator, I64, "convert %%%u", flag);
    else if (choice == 11)
        add_division(generator, left, right);
    else if (choice == 12)
        (void)DEFINE(generator, F64, "convert %%%u", left);
    else if (choice == 13 && (right = DEFINE(generator, I64, "and %%%u, %%mask", right)))
        (void)DEFINE(generator, I64, "%s %%%u, %%%u", RANDOM_ITEM(state, shifts), left, right);
    else
        add_access(generator, left);
}

static void add_operations(Generator *generator) {
    for (unsigned count = below(generator, 3) ? below(generator, 40) : 0; count > 0; count--)
        add_operation(generator);
    for (unsigned count = below(generator, 4); count > 0; count--) {
        Type type = below(generator, 2);
        printf("  call @note_%s(%%%u)\n", type_names[type], pick(generator, type));
    }
}

static void print_edge(Generator *generator, unsigned target) {
    bool has_values = generator->joins[target].count > 0;
    printf("^b%u%s", target, has_values ? "(" : "");
    print_picks(generator, &generator->joins[target]);
    printf(has_values ? ")" : "");
}

// Only an edge that has burnt fuel leads back.
static void add_terminator(Generator *generator, unsigned block) {
    static const char *const likelihoods[] = {"", "", " likely", " unlikely"};
    unsigned later = generator->block_count - block - 1;
    unsigned choice = below(generator, 4);
    if (later == 0) {
        printf("  return ");
        print_picks(generator, &generator->results[generator->function]);
    } else if (choice == 0) {
        unsigned value = pick(generator, I64);
        printf("  switch %%%u, ", DEFINE(generator, I64, "and %%%u, %%mask", value));
        print_edge(generator, block + 1);
        for (unsigned match = 0; match < 64; match += 1 + below(generator, 20)) {
            printf(", %u: ", match);
            print_edge(generator, block + 1 + below(generator, later));
        }
    } else {
        bool loops = choice == 1 && block > 0;
        printf("  branch %%%u, ",
               loops ? DEFINE(generator, BOOL, "call @burn()") : pick(generator, BOOL));
        print_edge(generator,
                   loops ? 1 + below(generator, block) : block + 1 + below(generator, later));
        printf(", ");
        print_edge(generator, block + 1);
        printf("%s", RANDOM_ITEM(&generator->state, likelihoods));
    }
    puts("");
}

static void add_function(Generator *generator, unsigned function) {
    generator->function = function;
    generator->parameters[function] =
        random_types(generator, function + 1 < FUNCTION_COUNT ? 30 : 0);
    generator->results[function] = random_types(generator, function + 1 < FUNCTION_COUNT ? 8 : 0);
    generator->block_count = 1 + below(generator, function % 2 ? 12 : 3);
    generator->joins[0] = generator->parameters[function];
    for (unsigned block = 1; block < generator->block_count; block++)
        generator->joins[block] = random_types(generator, below(generator, 2) ? WIDTH_LIMIT : 3);

    printf("func @f%u(", function);
    print_types(&generator->parameters[function]);
    printf(generator->results[function].count > 0 ? ") -> " : ")");
    print_types(&generator->results[function]);
    printf(" {\n  frame 32\n  frame %d\n  frame 32\n", below(generator, 3) ? 8 : 9000);
    unsigned from_entry[3] = {0};
    for (unsigned block = 0; block < generator->block_count; block++) {
        for (Type type = I64; type <= BOOL; type++)
            generator->usable_count[type] = from_entry[type];
        bool has_values = generator->joins[block].count > 0;
        printf("^b%u%s", block, has_values ? "(" : "");
        print_declarations(generator, &generator->joins[block]);
        puts(has_values ? "):" : ":");
        if (block == 0) {
            puts(
                "  %two: i64 = const 2\n  %mask: i64 = const 63\n  %memory: ptr = address @memory\n"
                "  %near: ptr = slot 0\n  %padding: ptr = slot 1\n  %far: ptr = slot 2\n"
                "  call @clear(%padding)");
            for (unsigned word = 0; word < 8; word++)
                printf("  store %s %%%s, %%mask offset %u\n",
                       (const char *[]){"i8", "i16", "i32", "i64"}[word % 4],
                       word < 4 ? "near" : "far", word % 4 * 8);
            add_constants(generator);
        }
        add_operations(generator);
        for (Type type = I64; block == 0 && type <= BOOL; type++)
            from_entry[type] = generator->usable_count[type];
        add_terminator(generator, block);
    }
    puts("}");
}

int main(int argc, char **argv) {
    static Generator generator;
    if (argc != 2)
        return 2;
    generator.state = strtoull(argv[1], NULL, 10);
    puts("lir 1\nvariable @memory 32\nimport func @note_i64(i64)\nimport func @note_f64(f64) cold\n"
         "import func @burn() -> bool\nimport func @clear(ptr)");
    for (unsigned function = 0; function < FUNCTION_COUNT; function++)
        add_function(&generator, function);
    printf("export func @run() {\n^entry:\n  call @f%d()\n  return\n}\n", FUNCTION_COUNT - 1);
    return 0;
}
