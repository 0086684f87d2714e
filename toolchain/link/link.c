#include "link/link.h"

#include "link/object.h"
#include "link/plugins.h"
#include "link/runtime.h"
#include "support/output.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct Link {
    Session *session;
    const LinkOptions *options;
    const LirModule *module;
    VECTOR(ObjectFacts) objects;
    LinkNames plugins;
    Toolchain toolchain;
    Command command;
} Link;

bool link_sanitizes(const LinkOptions *options, Target target) {
    if (options->sanitizer == LINK_SANITIZE_AS_INSTALLED)
        return MIR14_SANITIZED && target.is_host && !options->is_static;
    return options->sanitizer == LINK_SANITIZE_ADDRESS;
}

static Target choose_target(const Link *link) {
    VECTOR_EACH (object, &link->objects) {
        for (Architecture each = 0; !link->options->triple && each < ARCHITECTURE_COUNT; each++) {
            if (target_of(each).elf_machine == object->elf_machine)
                return target_of(each);
        }
    }
    return target_named(link->session, link->options->triple);
}

static void heed_notes(Link *link, const ObjectFacts *object) {
    Session *session = link->session;
    Target target = link->toolchain.target;
    if (object->elf_machine != 0 && object->elf_machine != target.elf_machine)
        fail_at(session, (Location){0}, "'%s' was not made for %s", object->path, target.triple);
    VECTOR_EACH (note, &object->notes) {
        if (note_value(*note, "sanitize"))
            link->toolchain.sanitize = true;
        if (note_value(*note, "plugin"))
            VECTOR_PUSH(session->arena, &link->plugins, note_value(*note, "plugin"));
    }
}

const char *link_find_compiler(Session *session, const char *chosen, Target target) {
    const char *usual = target.is_host ? MIR14_HOST_COMPILER
                                       : string_format(session->arena, "%s-gcc", target.triple);
    const char *path = process_find(session, chosen ? chosen : usual);
    char folder[PATH_MAX];
    // The runtime is built in another folder. The name itself is kept, as compilers go by it.
    if (path && path[0] != '/' && realpath(".", folder))
        return string_format(session->arena, "%s/%s", folder, path);
    if (path)
        return path;
    if (chosen)
        fail_at(session, (Location){0}, "cannot find the C compiler '%s'", chosen);
    char *package = string_format(session->arena, "gcc-%s", target.triple);
    for (char *underscore; (underscore = strchr(package, '_'));)
        *underscore = '-';
    fail_at(session, (Location){0}, "linking for %s needs '%s'; install the package %s",
            target.triple, usual, target.is_host ? "gcc" : package);
}

// Otherwise a runtime would be built for the wrong machine, and the linker would speak of
// relocations.
static void check_chosen_compiler(const Link *link) {
    Session *session = link->session;
    Target target = link->toolchain.target;
    const char *triple = toolchain_ask(session, &link->toolchain, "-dumpmachine");
    for (Architecture each = 0; each < ARCHITECTURE_COUNT; each++) {
        const char *name = target_of(each).name;
        if (each != target.architecture && strncmp(triple, name, strlen(name)) == 0)
            fail_at(session, (Location){0}, "'%s' compiles for %s, but the target is %s",
                    link->options->compiler, name, target.triple);
    }
}

static void add(Link *link, const char *argument) {
    command_add(link->session, &link->command, argument);
}

// At the start of a name, the compiler gives a meaning to - and @, and the linker to = and
// $SYSROOT.
static void add_file(Link *link, const char *path) {
    add(link, strchr("-@=$", path[0]) ? string_format(link->session->arena, "./%s", path) : path);
}

// What the linker finds in the folder, the program finds there too.
static void add_library_path(Link *link, const char *path) {
    Arena *arena = link->session->arena;
    char folder[PATH_MAX];
    if (!realpath(path, folder))
        return;
    add(link, string_format(arena, "-L%s", folder));
    if (link->options->is_static || strchr(folder, ':'))
        return;
    add(link, "-Xlinker");
    add(link, string_format(arena, "-rpath=%s", folder));
}

static void compose(Link *link, const char *executable) {
    const LinkOptions *options = link->options;
    RuntimeLibrary runtime = runtime_library(link->session, &link->toolchain);
    add(link, link->toolchain.compiler);
    add(link, "-o");
    add(link, executable);
    add(link, "-Wl,--gc-sections,--as-needed");
    if (options->is_static)
        add(link, "-static");
    if (runtime.sanitizer_flag)
        add(link, runtime.sanitizer_flag);
    // AddressSanitizer aborts at a plugin's first `throw` unless it met this library at start-up.
    if (runtime.sanitizer_flag && link->toolchain.target.is_host)
        add(link, "-Wl,--push-state,--no-as-needed,-l:libstdc++.so.6,--pop-state");
    VECTOR_EACH (input, &options->inputs)
        add_file(link, *input);
    VECTOR_EACH (path, &options->library_paths)
        add_library_path(link, *path);
    link_add_plugins(link->session, options, link->toolchain.target, link->plugins, &link->command);
    VECTOR_EACH (library, &options->libraries)
        add(link, string_format(link->session->arena, "-l%s", *library));
    add(link, runtime.archive);
    if (runtime.needs_libffi)
        add(link, "-lffi");
    add(link, "-lm");
}

static void report_undefined(const Link *link, const char *name) {
    const LirSymbol *symbol = link->module ? lir_find_symbol(link->module, name) : NULL;
    if (string_equal(name, "main"))
        session_report(link->session, (Location){0}, "error", "no object defines 'main'");
    else if (!link_report_plugin(link->session, link->options, link->toolchain.target, name))
        session_report(link->session, symbol ? symbol->location : (Location){0}, "error",
                       "no library defines the C function '%s'; name one with -l and -L", name);
}

// The linker's own message names scratch files and sections, and repeats itself for every call.
static bool report_undefined_functions(const Link *link, const char *errors) {
    // GNU ld and gold say the first; LLD and mold say the others.
    static const char *const phrases[] = {"undefined reference to ",
                                          "undefined symbol: ", "undefined hidden symbol: "};
    Arena *arena = link->session->arena;
    Table reported = {0};
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        for (const char *next = errors; (next = strstr(next, phrases[i]));) {
            next += strlen(phrases[i]);
            next += strspn(next, "`'");
            Text name = {next, strcspn(next, "'\n")};
            if (!table_get(&reported, name))
                report_undefined(link, string_copy(arena, name.bytes, name.length));
            table_set(arena, &reported, name, next);
        }
    }
    return reported.count > 0;
}

static void run_linker(Link *link) {
    Session *session = link->session;
    int status = toolchain_run(session, &link->toolchain, &link->command);
    const char *errors = session_read(session, link->command.errors, (Location){0})->text.bytes;
    bool explained = status != 0 && report_undefined_functions(link, errors);
    if (!explained || link->options->verbose)
        fputs(errors, session->diagnostics);
    if (explained)
        session_abandon(session, EXIT_BAD_INPUT);
    if (status != 0)
        fail_at(session, (Location){0}, "cannot link '%s'", link->options->output);
}

void link_executable(Session *session, const LinkOptions *options, const LirModule *module) {
    Link link = {.session = session, .options = options, .module = module};
    VECTOR_EACH (input, &options->inputs)
        VECTOR_PUSH(session->arena, &link.objects, object_inspect(session, *input));
    Target target = choose_target(&link);
    link.toolchain = (Toolchain){target, .sanitize = link_sanitizes(options, target),
                                 .verbose = options->verbose};
    VECTOR_EACH (object, &link.objects)
        heed_notes(&link, object);
    if (link.toolchain.sanitize && options->is_static)
        fail_usage(session, "sanitized code cannot be linked with --static");
    link.toolchain.compiler = link_find_compiler(session, options->compiler, target);
    if (options->compiler && !target.is_host)
        check_chosen_compiler(&link);

    Output *output = output_open_executable(session, options->output);
    const char *scratch = scratch_folder(session);
    const char *executable = string_format(session->arena, "%s/program", scratch);
    link.command.errors = string_format(session->arena, "%s/errors", scratch);
    link.command.is_parsed = true;
    compose(&link, executable);
    run_linker(&link);
    output_append_file(session, output, executable);
    output_commit(session, output);
}
