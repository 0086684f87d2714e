// Compile time, on two kinds of program. The chain is of steps, each a loop over an array and a box
// with constants of its own, either in a function each or all in one. The mixture is of copies of
// the benchmarks. In both, the Nyash and the C do one job.
#include "bench/bench.h"

#include <stdlib.h>

enum {
    LINES_PER_STEP = 20,
    LINE_COUNT = 10000,
    GROWTH = 10,
    QUICK_BUILDS_PER_REPETITION = 8
};

// In `step`, the arguments of printf are the step's number and three constants.
typedef struct Language {
    const char *extension;
    const char *prologue;
    const char *step;
    const char *function_head; // These two take the step's number.
    const char *call;
    const char *function_tail;
    const char *main_head;
    const char *main_tail;
} Language;

static const Language nyash = {
    ".hako",
    "box Account {\n  balance\n  birth() { me.balance = 0 }\n"
    "  deposit(amount) { me.balance = (me.balance + amount) % 1000003 }\n}\n",
    "  local i%1$u = 0\n"
    "  loop(i%1$u < values.length()) {\n"
    "    local value = values.get(i%1$u)\n"
    "    if value %% %2$u == 0 {\n"
    "      account.deposit(value + %3$u)\n"
    "    } else if value > total {\n"
    "      total = total + value / %2$u\n"
    "    } else {\n"
    "      total = (total * %4$u + value) %% 65521\n"
    "    }\n"
    "    values.set(i%1$u, (value * %3$u + total) %% 65521)\n"
    "    i%1$u = i%1$u + 1\n"
    "  }\n"
    "  if total %% %4$u == 1 {\n"
    "    account.deposit(total)\n"
    "  }\n",
    "function step%u(values, account, total) {\n",
    "  total = step%u(values, account, total)\n",
    "  return total\n}\n",
    "function main(args) {\n  local values = new ArrayBox()\n"
    "  loop(values.length() < 50 + args.length()) { values.push(values.length()) }\n"
    "  local account = new Account()\n  local total = 1\n",
    "  print(total)\n  print(account.balance)\n  return 0\n}\n",
};

static const Language c = {
    ".c",
    "#include <stdio.h>\n#include <stdlib.h>\n"
    "typedef struct { long *items, length; } Array;\ntypedef struct { long balance; } Account;\n"
    "static void deposit(Account *account, long amount) {\n"
    "  account->balance = (account->balance + amount) % 1000003;\n}\n",
    "  long i%1$u = 0;\n"
    "  while (i%1$u < values->length) {\n"
    "    long value = values->items[i%1$u];\n"
    "    if (value %% %2$u == 0) {\n"
    "      deposit(account, value + %3$u);\n"
    "    } else if (value > total) {\n"
    "      total = total + value / %2$u;\n"
    "    } else {\n"
    "      total = (total * %4$u + value) %% 65521;\n"
    "    }\n"
    "    values->items[i%1$u] = (value * %3$u + total) %% 65521;\n"
    "    i%1$u++;\n"
    "  }\n"
    "  if (total %% %4$u == 1) {\n"
    "    deposit(account, total);\n"
    "  }\n",
    "static long step%u(Array *values, Account *account, long total) {\n",
    "  total = step%u(values, account, total);\n",
    "  return total;\n}\n",
    "int main(int count, char **arguments) {\n"
    "  Array *values = &(Array){malloc((49 + count) * sizeof(long)), 49 + count};\n"
    "  for (long i = 0; i < values->length; i++) values->items[i] = i;\n"
    "  Account *account = &(Account){0};\n  long total = 1;\n",
    "  printf(\"%ld\\n%ld\\n\", total, account->balance);\n  return 0;\n}\n",
};

static void print_step(FILE *stream, const Language *language, unsigned step) {
    fprintf(stream, language->step, step, 3 + (step % 17), 5 + step, 2 + (step % 29));
}

static const char *generate(Bench *bench, const Language *language, unsigned line_count,
                            bool is_one_function) {
    const char *path =
        string_format(bench->arena, "%s/%s%u%s", bench->scratch, is_one_function ? "huge" : "many",
                      line_count, language->extension);
    Output *output = output_open(bench->session, path);
    FILE *stream = output->stream;
    unsigned step_count = line_count / LINES_PER_STEP;
    fputs(language->prologue, stream);
    for (unsigned step = 0; step < step_count && !is_one_function; step++) {
        fprintf(stream, language->function_head, step);
        print_step(stream, language, step);
        fputs(language->function_tail, stream);
    }
    fputs(language->main_head, stream);
    for (unsigned step = 0; step < step_count; step++) {
        if (is_one_function)
            print_step(stream, language, step);
        else
            fprintf(stream, language->call, step);
    }
    fputs(language->main_tail, stream);
    output_commit(bench->session, output);
    return path;
}

static void compare(Bench *bench, const char *title, Command first, Command second,
                    unsigned runs_per_repetition) {
    Contestant contestants[] = {{.command = first}, {.command = second}};
    race(bench, contestants, 2, bench->repetitions * runs_per_repetition);
    printf("| %s | %.2f | %.2f | %.2f× |\n", title, contestants[0].seconds, contestants[1].seconds,
           contestants[1].seconds / contestants[0].seconds);
}

static Command own_stages(Bench *bench, unsigned line_count, bool is_one_function) {
    return COMMAND(bench, tool_path(bench, "mirc"), "-O2", "--emit=lir", "-o", "/dev/null",
                   generate(bench, &nyash, line_count, is_one_function));
}

static void compare_back_ends(Bench *bench, const char *name, const char *source) {
    const char *mirc = tool_path(bench, "mirc");
    const char *first = scratch_path(bench, "first");
    const char *second = scratch_path(bench, "second");
    compare(bench, string_format(bench->arena, "%s at `-O0`: `--backend=tmd`, then LLVM", name),
            COMMAND(bench, mirc, "-O0", "--backend=tmd", source, "-o", first),
            COMMAND(bench, mirc, "-O0", source, "-o", second), QUICK_BUILDS_PER_REPETITION);
    check_agreement(bench, COMMAND(bench, first), COMMAND(bench, second));
    compare(bench, string_format(bench->arena, "%s at `-O0 -g`: the same", name),
            COMMAND(bench, mirc, "-O0", "-g", "--backend=tmd", source, "-o", first),
            COMMAND(bench, mirc, "-O0", "-g", source, "-o", second), QUICK_BUILDS_PER_REPETITION);
}

static void measure_chain(Bench *bench) {
    const char *source = generate(bench, &nyash, LINE_COUNT, false);
    const char *first = scratch_path(bench, "first");
    const char *second = scratch_path(bench, "second");
    compare(bench, "Chain: `clang -O2` on C, then `mirc -O2`",
            COMMAND(bench, CLANG, "-O2", generate(bench, &c, LINE_COUNT, false), "-o", first),
            COMMAND(bench, tool_path(bench, "mirc"), "-O2", source, "-o", second), 1);
    check_agreement(bench, COMMAND(bench, first), COMMAND(bench, second));
    compare(bench, "Chain up to LIR, many functions: 10,000 lines, then ten times as many",
            own_stages(bench, LINE_COUNT, false), own_stages(bench, GROWTH * LINE_COUNT, false), 1);
    compare(bench, "Chain up to LIR, the same steps in one function",
            own_stages(bench, LINE_COUNT, true), own_stages(bench, GROWTH * LINE_COUNT, true), 1);
    compare_back_ends(bench, "Chain", source);
}

// Gives its number of lines.
static size_t copy_program(Bench *bench, const char *program, size_t number,
                           const char *extension) {
    const char *path = string_format(bench->arena, "%s/%s%s", bench->sources, program, extension);
    Text text = session_read(bench->session, path, (Location){0})->text;
    file_write(bench->session,
               string_format(bench->arena, "%s/copy%zu%s", bench->scratch, number, extension),
               text);
    size_t line_count = 0;
    for (size_t i = 0; i < text.length; i++)
        line_count += text.bytes[i] == '\n';
    return line_count;
}

// The number of arguments chooses the copy that runs, so that none is dead code.
static const char *write_mixture_main(Bench *bench, size_t copy_count) {
    const char *path = scratch_path(bench, "mixture.hako");
    Output *output = output_open(bench->session, path);
    for (size_t i = 0; i < copy_count; i++)
        fprintf(output->stream, "using \"copy%1$zu.hako\" as Copy%1$zu\n", i);
    fputs("static box Main {\n  main(args) {\n", output->stream);
    for (size_t i = 0; i < copy_count; i++)
        fprintf(output->stream, "    if args.length() == %1$zu { Copy%1$zu.main() }\n", i);
    fputs("  }\n}\n", output->stream);
    output_commit(bench->session, output);
    return path;
}

static void measure_mixture(Bench *bench) {
    Words programs = list_programs(bench, nyash.extension);
    Command clang = COMMAND(bench, CLANG, "-O2", "-c");
    clang.folder = bench->scratch;
    size_t copy_count = 0;
    for (size_t line_count = 0; line_count < LINE_COUNT; copy_count++) {
        const char *program = programs.items[copy_count % programs.count];
        line_count += copy_program(bench, program, copy_count, nyash.extension);
        copy_program(bench, program, copy_count, c.extension);
        VECTOR_PUSH(bench->arena, &clang.words,
                    string_format(bench->arena, "copy%zu.c", copy_count));
    }
    const char *source = write_mixture_main(bench, copy_count);
    compare(bench, "Mixture: `clang -O2 -c` on the C files, then `mirc -O2 -c`", clang,
            COMMAND(bench, tool_path(bench, "mirc"), "-O2", "-c", source, "-o",
                    scratch_path(bench, "mixture.o")),
            1);
    compare_back_ends(bench, "Mixture", source);
}

void measure_compile_time(Bench *bench) {
    printf("| Compile time, seconds | First | Second | Ratio |\n|---|--:|--:|--:|\n");
    measure_chain(bench);
    measure_mixture(bench);
}
