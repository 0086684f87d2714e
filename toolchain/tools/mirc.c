// The compiler. compile() is its whole pipeline.
#include "check/check.h"
#include "interface/generate.h"
#include "link/version.h"
#include "lir/parse.h"
#include "lir/print.h"
#include "lir/split.h"
#include "lir/verify.h"
#include "load/load.h"
#include "load/plugins.h"
#include "lower/compile.h"
#include "mir/merges.h"
#include "mir/print.h"
#include "mir/resolve.h"
#include "support/output.h"
#include "support/stack.h"
#include "tools/depfile.h"
#include "tools/mirc_run.h"
#include "json/write.h"

static void write_program(Session *session, MirProgram *program, const Options *options) {
    if (options->phis)
        mir_phi_on(program);
    else
        mir_phi_off(program);
    Output *output = output_open(session, options->link.output);
    if (options->goal == GOAL_HEADER)
        interface_write_header(output->stream, program, options->library);
    else if (options->goal == GOAL_GLUE)
        interface_write_glue(output->stream, program, options->library);
    else if (options->goal == GOAL_DOT)
        mir_print_dot(output->stream, program);
    else if (options->goal == GOAL_JSON)
        json_write_mir(output->stream, program);
    else
        mir_print(output->stream, program);
    output_commit(session, output);
}

static void write_tests(Session *session, const MirProgram *program, const Options *options) {
    MirTests tests = mir_find_tests(program);
    Output *output = output_open(session, options->link.output);
    VECTOR_EACH (test, &tests)
        fprintf(output->stream, "%s\n", (*test)->name);
    output_commit(session, output);
}

// The checker prepares the program, so the goals that print it as it was written go without.
static bool is_checked(const Options *options) {
    return !options->warnings.are_silenced && options->goal != GOAL_RUN &&
           options->goal >= GOAL_SSA;
}

// `plan` is where the optimiser's plan is printed, or NULL.
static LirModule *lower(Session *session, MirProgram *program, const Options *options, FILE *plan) {
    CompileOptions settings = {.level = options->code.level,
                               .debug = options->code.debug,
                               .is_prepared = is_checked(options),
                               .library = options->library,
                               .ssa = plan,
                               .explain = options->explain ? stderr : NULL};
    LirModule *module = compile_to_lir(program, &settings);
    if (options->code.level > 0)
        lir_split_large_functions(module);
    lir_verify(session, module);
    return module;
}

static void write_plan(Session *session, MirProgram *program, const Options *options) {
    Output *output = output_open(session, options->link.output);
    lower(session, program, options, output->stream);
    output_commit(session, output);
}

static void write_lir(Session *session, LirModule *module, const Options *options) {
    Output *output = output_open(session, options->link.output);
    lir_print(module, output->stream);
    output_commit(session, output);
}

static void generate_with_tmd(Session *session, LirModule *module, const Options *options,
                              Goal goal, Output *output) {
    TmdOptions settings = {.machine = options->machine,
                           .target = options->code.target,
                           .schedule = options->schedule,
                           .optimizes = options->code.level > 0,
                           .debug = options->code.debug,
                           .verbose = options->link.verbose};
    if (goal == GOAL_ASSEMBLY) {
        tmd_write_assembly(session, module, &settings, output->stream);
        return;
    }
    const char *compiler =
        link_find_compiler(session, options->link.compiler, options->code.target);
    output_append_file(session, output, tmd_assemble(session, module, &settings, compiler));
}

static void write_code(Session *session, LirModule *module, const Options *options, Goal goal,
                       const char *path) {
    static const LlvmFormat formats[] = {
        [GOAL_LLVM] = LLVM_FORMAT_IR,
        [GOAL_ASSEMBLY] = LLVM_FORMAT_ASSEMBLY,
        [GOAL_OBJECT] = LLVM_FORMAT_OBJECT,
    };
    Output *output = output_open(session, path);
    if (options->uses_tmd)
        generate_with_tmd(session, module, options, goal, output);
    else
        llvm_backend(session)->emit(session, module, &options->code, formats[goal], output->stream);
    output_commit(session, output);
}

static void build_executable(Session *session, const MirProgram *program, LirModule *module,
                             const Options *options) {
    const char *object = string_format(session->arena, "%s/program.o", scratch_folder(session));
    write_code(session, module, options, GOAL_OBJECT, object);
    LinkOptions link = options->link;
    link.inputs = (LinkNames){0};
    VECTOR_PUSH(session->arena, &link.inputs, object);
    VECTOR_EACH (input, &options->link.inputs)
        VECTOR_PUSH(session->arena, &link.inputs, *input);
    MirNames beside = program ? plugin_interface_folders(program) : (MirNames){0};
    VECTOR_EACH (folder, &beside)
        VECTOR_PUSH(session->arena, &link.plugin_paths, *folder);
    link_executable(session, &link, module);
}

// A wrong processor or description is reported before any time goes into the program.
static void check_machine(Session *session, Options *options) {
    if (options->uses_tmd)
        options->machine = tmd_load_machine(session, options->code.target, options->machine_path);
    else if (options->code.cpu || options->code.features)
        llvm_backend(session)->check_machine(session, &options->code);
}

// The sources as they were read. LIR skips the stages before it, so it has no program.
typedef struct Input {
    MirProgram *program;
    LirModule *module;
} Input;

static Input read_input(Session *session, const Options *options) {
    LoadRequest request = {options->sources, options->include_paths, options->language,
                           .testing = options->testing};
    if (options->source_is_lir) {
        const Source *source = session_read(session, options->sources.items[0], (Location){0});
        return (Input){.module = lir_parse(session, source)};
    }
    if (!is_checked(options))
        return (Input){.program = load_requested(session, &request)};
    CheckRequest check = {request, options->warnings, .is_library = options->library != NULL};
    return (Input){.program = check_for_compiling(session, &check)};
}

// Running a program prints none, so that its output is its own.
static void report_warnings(Session *session, Input input, const Options *options) {
    if (options->goal == GOAL_RUN)
        return;
    if (options->library && input.program && input.program->script.source)
        warn_at(session, WARNING_IGNORED_STATEMENTS, input.program->script,
                "the top-level statements never run in a library");
    diagnostics_report(session, diagnostics_take(session, &options->warnings));
}

static LirModule *lir_of(Session *session, Input input, const Options *options) {
    return input.module ? input.module : lower(session, input.program, options, NULL);
}

// The LIR, made ready for a back end.
static LirModule *code_of(Session *session, Input input, Options *options) {
    LirModule *module = lir_of(session, input, options);
    version_check_module(session, options->sources.items[0], module);
    if (options->dump_path && !options->uses_tmd)
        options->code.dump = output_open(session, options->dump_path);
    return module;
}

// The depfile appears only with the output that it describes.
static Output *start_depfile(Session *session, const Options *options) {
    VECTOR_EACH (input, &options->link.inputs)
        output_protect(session, *input);
    if (!options->depfile)
        return NULL;
    Output *depfile = output_open(session, options->depfile);
    depfile_print(session, options->link.output, depfile->stream);
    return depfile;
}

// Sources become MIR, then a plan, LIR and machine code. Each goal is taken from one of those.
static int compile(Session *session, Options *options) {
    check_machine(session, options);
    Input input = read_input(session, options);
    report_warnings(session, input, options);
    Output *depfile = start_depfile(session, options);
    switch (options->goal) {
    case GOAL_CHECK:
        break;
    case GOAL_MIR:
    case GOAL_JSON:
    case GOAL_DOT:
    case GOAL_HEADER:
    case GOAL_GLUE:
        write_program(session, input.program, options);
        break;
    case GOAL_TESTS:
        write_tests(session, input.program, options);
        break;
    case GOAL_SSA:
        write_plan(session, input.program, options);
        break;
    case GOAL_LIR:
        write_lir(session, lir_of(session, input, options), options);
        break;
    case GOAL_LLVM:
    case GOAL_ASSEMBLY:
    case GOAL_OBJECT:
        write_code(session, code_of(session, input, options), options, options->goal,
                   options->link.output);
        break;
    case GOAL_EXECUTABLE:
        build_executable(session, input.program, code_of(session, input, options), options);
        break;
    case GOAL_RUN:
        return run_in_memory(session, input.program, code_of(session, input, options), options);
    }
    if (depfile)
        output_commit(session, depfile);
    return 0;
}

static int run(Session *session, void *arguments) {
    Options options;
    return options_read(session, arguments, &options) ? compile(session, &options) : 0;
}

int main(int argc, char **argv) {
    (void)argc;
    watch_stack();
    return session_run("mirc", stderr, run, argv);
}
