// The compiler. compile() is its whole pipeline.
#include "lir/parse.h"
#include "lir/print.h"
#include "support/output.h"
#include "tools/depfile.h"
#include "tools/mirc_options.h"

static void generate(Session *session, const LirModule *module, const Options *options, Goal goal,
                     FILE *stream) {
    static const LlvmFormat formats[] = {
        [GOAL_LLVM] = LLVM_FORMAT_IR,
        [GOAL_ASSEMBLY] = LLVM_FORMAT_ASSEMBLY,
        [GOAL_OBJECT] = LLVM_FORMAT_OBJECT,
    };
    if (goal == GOAL_LIR)
        lir_print(module, stream);
    else
        llvm_emit(session, module, &options->code, formats[goal], stream);
}

static void write_code(Session *session, const LirModule *module, const Options *options, Goal goal,
                       const char *path) {
    Output *output = output_open(session, path);
    generate(session, module, options, goal, output->stream);
    output_commit(session, output);
}

static void build_executable(Session *session, const LirModule *module, const Options *options) {
    const char *object = string_format(session->arena, "%s/program.o", scratch_folder(session));
    write_code(session, module, options, GOAL_OBJECT, object);
    LinkOptions link = options->link;
    link.inputs = (LinkNames){0};
    VECTOR_PUSH(session->arena, &link.inputs, object);
    VECTOR_EACH (input, &options->link.inputs)
        VECTOR_PUSH(session->arena, &link.inputs, *input);
    link_executable(session, &link, module);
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

static int compile(Session *session, const Options *options) {
    llvm_check_machine(session, &options->code);
    LirModule *module =
        lir_parse(session, session_read(session, options->sources.items[0], (Location){0}));
    if (options->goal == GOAL_CHECK)
        return 0;
    Output *depfile = start_depfile(session, options);
    if (options->goal == GOAL_EXECUTABLE)
        build_executable(session, module, options);
    else
        write_code(session, module, options, options->goal, options->link.output);
    if (depfile)
        output_commit(session, depfile);
    return 0;
}

static int run(Session *session, void *data) {
    char **arguments = data;
    int count = 0;
    while (arguments[count])
        count++;
    Options options;
    return options_read(session, count, arguments, &options) ? compile(session, &options) : 0;
}

int main(int argc, char **argv) {
    (void)argc;
    return session_run("mirc", stderr, run, argv);
}
