// The reference VM.
#include "load/load.h"
#include "load/plugins.h"
#include "support/stack.h"
#include "tools/operands.h"
#include "tools/run_flags.h"
#include "vm/vm.h"

static const char help[] =
    "usage: mirvm [OPTION]... SOURCE... [-- ARGUMENT...]\n"
    "Runs .mir, .json, .hako and .nyash sources on the reference VM.\n"
    "Shared libraries (.so) among the sources are loaded with them.\n"
    "\n"
    "  -x LANGUAGE        mir, json or hako: the language of the source -, standard input\n"
    "  --tests            run the tests that the arguments name, or all, in place of main\n"
    "  --trace            show each instruction and its values on standard error\n" RUN_FLAGS_HELP;

enum {
    FLAG_TRACE = FLAG_FIRST_OF_TOOL,
    FLAG_TESTS,
};

typedef struct OwnOptions {
    VmOptions vm;
    MirTesting testing;
} OwnOptions;

static bool take_flag(Session *session, void *state, int flag) {
    OwnOptions *own = state;
    if (flag == FLAG_TESTS)
        own->testing = MIR_TESTS_ALWAYS;
    if (flag == FLAG_TRACE) {
        own->vm.trace = session->diagnostics;
        setvbuf(own->vm.trace, NULL, _IOLBF, BUFSIZ);
    }
    return flag == FLAG_TESTS || flag == FLAG_TRACE;
}

static int run(Session *session, void *arguments) {
    static const struct option flags[] = {COMMON_LONG_FLAGS,
                                          {"trace", no_argument, NULL, FLAG_TRACE},
                                          {"tests", no_argument, NULL, FLAG_TESTS},
                                          {0}};
    OwnOptions own = {.testing = MIR_TESTS_WITHOUT_MAIN};
    RunOptions options = {0};
    RunTool tool = {{help, RUN_SHORT_FLAGS "x:", flags}, take_flag, &own};
    if (!read_run_options(session, tool, arguments, &options))
        return 0;
    check_language(session, options.language, options.sources.items, options.sources.count);
    LoadRequest request = {options.sources, options.include_paths, options.language,
                           .testing = own.testing};
    MirProgram *program = load_requested(session, &request);
    VmOptions vm = own.vm;
    vm.libraries = open_libraries(session, &options.link);
    use_plugin_folders(session, program, &vm.libraries);
    VECTOR_PUSH(session->arena, &vm.arguments, options.sources.items[0]);
    VECTOR_EACH (argument, &options.arguments)
        VECTOR_PUSH(session->arena, &vm.arguments, *argument);
    return vm_run(program, vm);
}

int main(int argc, char **argv) {
    (void)argc;
    watch_stack();
    return session_run("mirvm", stderr, run, argv);
}
