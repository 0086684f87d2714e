#include "tools/run_flags.h"

#include "tools/operands.h"

bool read_run_options(Session *session, RunTool tool, char **arguments, RunOptions *options) {
    Arena *arena = session->arena;
    bool at_script = false;
    for (int flag; !at_script && (flag = flag_next(session, &tool.usage, arguments)) != FLAG_END;) {
        if (flag == FLAG_ANSWERED)
            return false;
        if (flag == FLAG_OPERAND && is_link_input(optarg)) {
            VECTOR_PUSH(arena, &options->link.inputs, optarg);
        } else if (flag == FLAG_OPERAND) {
            VECTOR_PUSH(arena, &options->sources, optarg);
            at_script = is_script(optarg);
        } else if (flag == 'x') {
            options->language = source_language(session, optarg);
        } else if (flag == 'I') {
            VECTOR_PUSH(arena, &options->include_paths, optarg);
        } else if (!tool.take_flag(session, tool.state, flag)) {
            take_link_flag(session, &options->link, flag);
        }
    }
    if (options->sources.count == 0)
        fail_usage(session, "no source to run");
    char **next = arguments + optind;
    if (at_script && *next && string_equal(*next, "--"))
        next++;
    for (; *next; next++)
        VECTOR_PUSH(arena, &options->arguments, *next);
    return true;
}
