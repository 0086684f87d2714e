#include "tmd/backend.h"

#include "lir/call_table.h"
#include "lir/gdb_script.h"
#include "lir/verify.h"
#include "support/installation.h"
#include "tmd/allocate/allocate.h"
#include "tmd/assembler.h"
#include "tmd/emit/debug.h"
#include "tmd/emit/function.h"
#include "tmd/emit/symbols.h"
#include "tmd/optimize/optimize.h"
#include "tmd/schedule.h"
#include "tmd/select/select.h"

#include <unistd.h>

const Machine *tmd_load_machine(Session *session, Target target, const char *path) {
    if (!path) {
        path = installed_file(session, INSTALLED_MACHINES,
                              string_format(session->arena, "%s.tmd", target.name));
        if (access(path, F_OK) != 0)
            fail_usage(session,
                       "no description of %s is installed as '%s'; give one with --machine=FILE, "
                       "or use --backend=llvm",
                       target.name, path);
    }
    const Machine *machine = tmd_read_machine(session, session_read(session, path, (Location){0}));
    if (!string_equal(machine->architecture, target.name))
        fail_at(session, machine->location,
                "this describes %s, but the target is %s; choose it with --target",
                machine->architecture, target.triple);
    return machine;
}

static void compile_function(AssemblyWriter *writer, CodeFunction *function,
                             const TmdOptions *options, const bool *is_c_function) {
    const LirSymbol *symbol = function->symbol;
    select_instructions(function, is_c_function);
    if (options->schedule != TMD_SCHEDULE_NONE)
        schedule_loops(function, options->schedule == TMD_SCHEDULE_OPTIMAL);
    allocate_registers(function);

    // In the same section, a helper would seem to be on the last line of the function before it.
    bool is_set_apart = options->debug && !debug_has_lines(symbol);
    if (is_set_apart)
        write_text(writer, "\t.section .text.helpers,\"ax\",%progbits\n");
    write_text(writer, options->optimizes ? "\t.p2align 4\n" : "\t.p2align 2\n");
    begin_definition(writer, symbol);
    if (options->debug)
        write_number(writer, ".Lf", symbol->index, ":\n");
    int64_t frame_address_offset = write_function_body(writer, function);
    end_definition(writer, symbol);
    if (options->debug) {
        write_number(writer, ".Le", symbol->index, ":\n");
        debug_add_function(writer, function, frame_address_offset);
    }
    if (is_set_apart)
        write_text(writer, "\t.text\n");
}

static void prepare(Session *session, LirModule *module, const TmdOptions *options) {
    Arena *scratch = session_scratch(session);
    VECTOR_EACH (symbol, &module->symbols) {
        expand_switches(module, *symbol);
        if (options->debug)
            clear_variables(module, *symbol, scratch);
        arena_free(scratch);
    }
    if (options->optimizes) {
        optimize_lir(module, scratch);
        lir_verify(session, module);
    }
}

static void write_module(Session *session, const LirModule *module, const TmdOptions *options,
                         FILE *stream, bool marks_rules) {
    Arena *scratch = session_scratch(session);
    const Machine *machine = options->machine;
    const bool *is_c_function = lir_find_c_functions(session->arena, module);
    LirSymbols needed = find_needed_symbols(session->arena, module);
    AssemblyWriter writer = {session->arena, stream, machine, .describes_source = options->debug,
                             .marks_rules = marks_rules};
    writer.is_traced = lir_find_traced_functions(session->arena, module);
    VECTOR_EACH (line, &machine->preamble)
        fprintf(stream, "\t%s\n", *line);
    VECTOR_EACH (symbol, &needed)
        write_declaration(session, &writer, *symbol);
    if (options->debug)
        debug_begin_unit(session, &writer, module, options->target.is_big_endian);

    VECTOR_EACH (symbol, &needed)
        if ((*symbol)->is_call_table)
            write_call_table(&writer, *symbol);
    write_text(&writer, "\t.text\n.Lcode:\n");
    VECTOR_EACH (symbol, &needed) {
        if ((*symbol)->kind != LIR_FUNCTION || !lir_is_defined(*symbol))
            continue;
        CodeFunction function = {session, scratch, machine, *symbol,
                                 .optimizes = options->optimizes};
        compile_function(&writer, &function, options, is_c_function);
        arena_free(scratch);
    }
    write_text(&writer, ".Lcode_end:\n");

    VECTOR_EACH (symbol, &needed)
        if ((*symbol)->kind != LIR_FUNCTION && lir_is_defined(*symbol) && !(*symbol)->is_call_table)
            write_data(&writer, *symbol);
    write_pool(&writer);
    if (options->debug)
        write_text(&writer, lir_gdb_script_section(session));
    write_notes(&writer, module);
    if (options->debug)
        debug_end_unit(&writer);
}

void tmd_write_assembly(Session *session, LirModule *module, const TmdOptions *options,
                        FILE *stream) {
    prepare(session, module, options);
    write_module(session, module, options, stream, false);
}

const char *tmd_assemble(Session *session, LirModule *module, const TmdOptions *options,
                         const char *compiler) {
    Assembler assembler = assembler_start(session, options->machine, compiler, options->debug);
    if (options->verbose)
        command_print(&assembler.command, session->diagnostics);
    prepare(session, module, options);
    write_module(session, module, options, assembler.input->stream, false);
    if (assembler_finish(&assembler)) {
        fputs(assembler.messages, session->diagnostics);
        return assembler.object;
    }
    // Marks would slow every build, so only a second attempt finds out which rules are at fault.
    Assembler marked = assembler_start(session, options->machine, compiler, options->debug);
    write_module(session, module, options, marked.input->stream, true);
    assembler_finish(&marked);
    if (assembler_report_rules(&marked))
        session_abandon(session, EXIT_BAD_INPUT);
    fputs(assembler.messages, session->diagnostics);
    fail_at(session, options->machine->location,
            "the assembler failed on code from this description; --emit=asm shows the code");
}
