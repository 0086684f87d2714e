#include "link/runtime.h"

#include "support/installation.h"
#include "support/output.h"
#include "support/table.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Build {
    Session *session;
    const Toolchain *toolchain;
    const char *sources;
    Command compile;
    uint64_t key;
} Build;

int toolchain_run(Session *session, const Toolchain *toolchain, const Command *command) {
    if (toolchain->verbose)
        command_print(command, session->diagnostics);
    return process_run(session, command);
}

const char *toolchain_ask(Session *session, const Toolchain *toolchain, const char *flag) {
    Command query = {.output = string_format(session->arena, "%s/answer", scratch_folder(session))};
    command_add(session, &query, toolchain->compiler);
    command_add(session, &query, flag);
    if (process_run(session, &query) != 0)
        return "";
    return session_read(session, query.output, (Location){0})->text.bytes;
}

// The compiler prints a bare name for a file that it cannot find.
static bool has_libffi(Session *session, const Toolchain *toolchain) {
    return toolchain_ask(session, toolchain, "-print-file-name=libffi.a")[0] == '/';
}

// FNV-1a, with a zero after each part.
static void add_to_key(Build *build, Text part) {
    for (size_t i = 0; i <= part.length; i++)
        build->key = (build->key ^ (i < part.length ? (uint8_t)part.bytes[i] : 0)) * 0x100000001b3;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static bool is_source(const char *name) {
    const char *extension = strrchr(name, '.');
    return extension && (string_equal(extension, ".c") || string_equal(extension, ".h") ||
                         string_equal(extension, ".def"));
}

// Adds the sources in a folder and below it. All objects are written to one folder, so no two C
// files of the runtime may have the same name.
static void add_sources(Build *build, const char *folder) {
    Session *session = build->session;
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0)
        fail_at(session, (Location){0}, "cannot read the runtime's sources in '%s': %s", folder,
                strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const char *path = string_format(session->arena, "%s/%s", folder, name);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            add_sources(build, path);
        } else if (is_source(name)) {
            add_to_key(build, text_of(name));
            add_to_key(build, session_read(session, path, (Location){0})->text);
            if (string_equal(strrchr(name, '.'), ".c"))
                command_add(session, &build->compile, path);
        }
        free(entries[i]);
    }
    free((void *)entries);
}

static void plan(Build *build, const RuntimeLibrary *library) {
    static const char *const flags[] = {
        "-c",
        "-std=gnu11",
        "-fasynchronous-unwind-tables",
        "-fno-tree-slp-vectorize",
        "-D_GNU_SOURCE",
        "-fPIC",
        "-ffunction-sections",
        "-fdata-sections",
        "-ffp-contract=off",
        "-fvisibility=hidden",
    };
    Session *session = build->session;
    Command *compile = &build->compile;
    command_add(session, compile, build->toolchain->compiler);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        command_add(session, compile, flags[i]);
    command_add(session, compile,
                string_format(session->arena, "-DMIR14_RUNTIME_VERSION=%d", MIR14_RUNTIME_VERSION));
    if (library->needs_libffi)
        command_add(session, compile, "-DMIR14_HAVE_LIBFFI");
    if (library->sanitizer_flag)
        command_add(session, compile, library->sanitizer_flag);
    command_add(session, compile, library->sanitizer_flag ? "-Og" : "-O2");
    VECTOR_EACH (argument, &compile->arguments)
        add_to_key(build, text_of(*argument));
    struct stat compiler = {0};
    stat(build->toolchain->compiler, &compiler);
    add_to_key(build, TABLE_KEY(compiler.st_size));
    add_to_key(build, TABLE_KEY(compiler.st_mtime));
    // Where the sources are is in neither the key nor the result, so an installation may move.
    command_add(session, compile, string_format(session->arena, "-I%s/include", build->sources));
    int parent_length = (int)(strrchr(build->sources, '/') - build->sources);
    const char *parent = string_format(session->arena, "%.*s/", parent_length, build->sources);
    command_add(session, compile, string_format(session->arena, "-I%s", parent));
    command_add(session, compile, string_format(session->arena, "-ffile-prefix-map=%s=", parent));
    add_sources(build, build->sources);
}

static const char *cache_folder(Session *session) {
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (!cache || cache[0] != '/')
        cache = home && home[0] == '/' ? string_format(session->arena, "%s/.cache", home) : NULL;
    if (!cache)
        fail_at(session, (Location){0},
                "set HOME or XDG_CACHE_HOME, to cache this target's runtime");
    char *folder = string_format(session->arena, "%s/mir14/", cache);
    for (char *slash = strchr(folder + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(folder, 0700) != 0 && errno != EEXIST)
            fail_at(session, (Location){0}, "cannot make the cache '%s': %s; set XDG_CACHE_HOME",
                    folder, strerror(errno));
        *slash = '/';
    }
    return folder;
}

static void compile_and_archive(Build *build, const char *cache, const char *archive) {
    Session *session = build->session;
    build->compile.folder = scratch_folder_within(session, cache);
    Command collect = {.folder = build->compile.folder};
    command_add(session, &collect, "ar");
    command_add(session, &collect, "rcsD");
    command_add(session, &collect, "runtime.a");
    VECTOR_EACH (argument, &build->compile.arguments) {
        if (argument != build->compile.arguments.items && **argument == '/') {
            const char *name = basename(*argument);
            command_add(session, &collect,
                        string_format(session->arena, "%.*so", (int)strlen(name) - 1, name));
        }
    }
    if (toolchain_run(session, build->toolchain, &build->compile) != 0 ||
        toolchain_run(session, build->toolchain, &collect) != 0)
        fail_at(session, (Location){0}, "cannot build the runtime for %s with '%s'",
                build->toolchain->target.triple, build->toolchain->compiler);
    Output *output = output_open(session, archive);
    output_append_file(session, output,
                       string_format(session->arena, "%s/runtime.a", collect.folder));
    output_commit(session, output);
}

static void unlock(void *descriptor) {
    close((int)(intptr_t)descriptor);
}

static const char *cached_archive(Session *session, const Toolchain *toolchain,
                                  const RuntimeLibrary *library) {
    Build build = {session, toolchain, installed_folder(session, INSTALLED_RUNTIME_SOURCES),
                   .key = 0xcbf29ce484222325};
    plan(&build, library);
    const char *cache = cache_folder(session);
    const char *archive = string_format(session->arena, "%sruntime-%s-%016" PRIx64 ".a", cache,
                                        toolchain->target.triple, build.key);
    if (access(archive, R_OK) == 0)
        return archive;
    // The archive appears whole in any case. The lock only saves others from building it too.
    const char *lock_path =
        string_format(session->arena, "%s%s.lock", cache, toolchain->target.name);
    int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    session_defer(session, unlock, (void *)(intptr_t)lock);
    flock(lock, LOCK_EX);
    if (access(archive, R_OK) != 0)
        compile_and_archive(&build, cache, archive);
    flock(lock, LOCK_UN);
    return archive;
}

RuntimeLibrary runtime_library(Session *session, const Toolchain *toolchain) {
    RuntimeLibrary library = {
        .needs_libffi = toolchain->target.is_host || has_libffi(session, toolchain),
        .sanitizer_flag = toolchain->sanitize ? "-fsanitize=address,undefined" : NULL,
    };
    if (toolchain->target.is_host && toolchain->sanitize == MIR14_SANITIZED)
        library.archive = installed_file(session, INSTALLED_LIBRARIES, "libmir14_runtime.a");
    else
        library.archive = cached_archive(session, toolchain, &library);
    return library;
}
