// From what follows `using` to a file.
#include "nyash/front.h"
#include "nyash/manifest.h"
#include "support/installation.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// The nearest hako.toml or nyash.toml.
typedef struct Manifest {
    Arena *arena;
    const char *folder; // NULL if there is none.
    Table settings;
    MirNames search_paths;
} Manifest;

static const char *const extensions[] = {".hako", ".nyash", ".mir"};

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

static const char *real_path(Arena *arena, const char *path) {
    char *real = realpath(path, NULL);
    const char *copy = real ? string_copy(arena, real, strlen(real)) : path;
    free(real);
    return copy;
}

static const char *folder_of(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? string_copy(arena, path, (size_t)(slash - path)) : "";
}

static const char *join_path(Arena *arena, const char *folder, const char *path) {
    return path[0] == '/' ? path : string_format(arena, "%s/%s", folder, path);
}

bool ny_is_standard_source(Nyash *nyash, const Source *source) {
    Arena *arena = nyash->session->arena;
    return string_equal(folder_of(arena, real_path(arena, source->path)),
                        real_path(arena, installed_file(nyash->session, INSTALLED_SOURCES, "std")));
}

static void add_setting(void *context, const char *key, const char *value) {
    Manifest *manifest = context;
    value = string_copy(manifest->arena, value, strlen(value));
    if (string_equal(key, "using.paths"))
        VECTOR_PUSH(manifest->arena, &manifest->search_paths, value);
    else
        table_set(manifest->arena, &manifest->settings, text_of(key), value);
}

static void read_manifest(Session *session, Manifest *manifest, const char *path, Location at) {
    const Source *source = session_read(session, path, at);
    TomlError error;
    if (!toml_visit_strings(source->text.bytes, source->text.length, add_setting, manifest, &error))
        fail_at(session, (Location){source, error.line, error.column}, "%s", error.message);
}

// Looks in an absolute folder, and then in those above it. The root is "".
static const Manifest *manifest_above(Nyash *nyash, const char *folder, Location at) {
    Arena *arena = nyash->session->arena;
    Manifest *manifest = table_get(&nyash->manifests, text_of(folder));
    if (manifest)
        return manifest;
    const char *path = join_path(arena, folder, "hako.toml");
    if (!is_file(path))
        path = join_path(arena, folder, "nyash.toml");
    if (!is_file(path) && *folder)
        return manifest_above(nyash, folder_of(arena, folder), at);
    manifest = ARENA_NEW(arena, Manifest);
    manifest->arena = arena;
    table_set(arena, &nyash->manifests, text_of(folder), manifest);
    if (is_file(path)) {
        manifest->folder = folder;
        read_manifest(nyash->session, manifest, path, at);
    }
    return manifest;
}

static const Manifest *manifest_for(Nyash *nyash, Location at) {
    Arena *arena = nyash->session->arena;
    const Manifest *manifest =
        manifest_above(nyash, folder_of(arena, real_path(arena, at.source->path)), at);
    return manifest->folder ? manifest : manifest_above(nyash, real_path(arena, "."), at);
}

static const char *setting(const Manifest *manifest, const char *section, const char *name,
                           const char *suffix) {
    const char *key = string_format(manifest->arena, "%s.%s%s", section, name, suffix);
    return table_get(&manifest->settings, text_of(key));
}

static const char *dots_to_slashes(Arena *arena, const char *name) {
    char *path = string_copy(arena, name, strlen(name));
    for (char *dot = strchr(path, '.'); dot; dot = strchr(dot, '.'))
        *dot = '/';
    return path;
}

// The file for a dotted name beneath one of the manifest's folders, or NULL.
static const char *module_in(const Manifest *manifest, const char *folder, const char *name) {
    Arena *arena = manifest->arena;
    const char *stem =
        join_path(arena, join_path(arena, manifest->folder, folder), dots_to_slashes(arena, name));
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        const char *path = string_format(arena, "%s%s", stem, extensions[i]);
        if (is_file(path))
            return path;
    }
    return NULL;
}

// [using.NAME] has the path of a file, or of a folder that holds `main` or a file called NAME.
static const char *package_path(const Manifest *manifest, const char *name) {
    const char *written = setting(manifest, "using", name, ".path");
    if (!written)
        return NULL;
    const char *path = join_path(manifest->arena, manifest->folder, written);
    const char *main = setting(manifest, "using", name, ".main");
    if (is_file(path))
        return path;
    if (main)
        return join_path(manifest->arena, path, main);
    const char *named = module_in(manifest, written, name);
    return named ? named : path;
}

static const char *module_beneath_root(const Manifest *manifest, const char *name) {
    char *prefix = string_copy(manifest->arena, name, strlen(name));
    for (char *dot = strrchr(prefix, '.'); dot; dot = strrchr(prefix, '.')) {
        *dot = '\0';
        const char *root = setting(manifest, "module_roots", prefix, "");
        if (root)
            return module_in(manifest, root, name + (dot - prefix) + 1);
    }
    return NULL;
}

static const char *follow_aliases(Nyash *nyash, const Manifest *manifest, const Import *import) {
    const char *name = import->target;
    for (size_t steps = 0; steps <= manifest->settings.count; steps++) {
        const char *renamed = setting(manifest, "using.aliases", name, "");
        if (!renamed || string_equal(renamed, name))
            return name;
        name = renamed;
    }
    fail_at(nyash->session, import->location, "the aliases of '%s' go round in a circle",
            import->target);
}

static const char *module_by_manifest(const Manifest *manifest, const char *name) {
    const char *path = package_path(manifest, name);
    const char *listed = setting(manifest, "modules", name, "");
    if (!path && listed)
        path = join_path(manifest->arena, manifest->folder, listed);
    if (!path)
        path = module_beneath_root(manifest, name);
    VECTOR_EACH (folder, &manifest->search_paths)
        if (!path)
            path = module_in(manifest, *folder, name);
    return path;
}

static const char *module_by_loader(Nyash *nyash, const char *name, Location at) {
    Arena *arena = nyash->session->arena;
    const char *stem = dots_to_slashes(arena, name);
    const char *path = NULL;
    for (size_t i = 0; i < COUNT_OF(extensions) && !path; i++)
        path = nyash->loader.find(nyash->loader.context,
                                  string_format(arena, "%s%s", stem, extensions[i]), at);
    return path;
}

static const char *standard_module(Nyash *nyash, const char *name) {
    const char *file = string_format(nyash->session->arena, "std/%s.hako", name);
    const char *path = installed_file(nyash->session, INSTALLED_SOURCES, file);
    return is_file(path) ? path : NULL;
}

static bool is_path(const char *target) {
    const char *dot = strrchr(target, '.');
    for (size_t i = 0; dot && i < COUNT_OF(extensions); i++)
        if (string_equal(dot, extensions[i]))
            return true;
    return strchr(target, '/') != NULL;
}

static const char *find_by_path(Nyash *nyash, const char *target, Location at) {
    const char *path = nyash->loader.find(nyash->loader.context, target, at);
    if (path || is_file(target))
        return path ? path : target;
    const Manifest *manifest = manifest_for(nyash, at);
    if (!manifest->folder)
        return NULL;
    path = join_path(manifest->arena, manifest->folder, target);
    return is_file(path) ? path : NULL;
}

static const char *find_by_name(Nyash *nyash, const Import *import) {
    const char *name = import->target;
    if (string_equal(name, "nyashstd"))
        return standard_module(nyash, name);
    const char *path = strncmp(name, "std.", 4) == 0 ? standard_module(nyash, name + 4) : NULL;
    if (path)
        return path;
    const Manifest *manifest = manifest_for(nyash, import->location);
    name = follow_aliases(nyash, manifest, import);
    path = module_by_manifest(manifest, name);
    if (!path && is_path(name))
        path = find_by_path(nyash, name, import->location);
    return path ? path : module_by_loader(nyash, name, import->location);
}

// A dotted name may end as a path does, as `tools.mir` does.
static const char *find_import(Nyash *nyash, const Import *import) {
    const char *target = import->target;
    const char *path = is_path(target) ? find_by_path(nyash, target, import->location) : NULL;
    return path || strchr(target, '/') ? path : find_by_name(nyash, import);
}

// A dotted name without `as` can be called by its last part.
static void add_alias(Nyash *nyash, File *file, const Import *import) {
    Arena *arena = nyash->session->arena;
    const char *dot = strrchr(import->target, '.');
    const char *alias = import->alias ? import->alias : dot ? dot + 1 : import->target;
    if (!import->alias && is_path(import->target))
        return;
    const Import *earlier = table_get(&file->aliases, text_of(alias));
    if (earlier && earlier->alias && import->alias && earlier->file != import->file)
        fail_at(nyash->session, import->location, "'%s' is already the alias of '%s'", alias,
                earlier->target);
    if (!earlier || import->alias)
        table_set(arena, &file->aliases, text_of(alias), import);
    if (import->alias && !file->is_standard)
        table_set(arena, &nyash->aliases, text_of(alias), import);
}

void ny_read_imports(Nyash *nyash, File *file) {
    VECTOR_EACH (import, &file->imports) {
        const char *path = find_import(nyash, import);
        if (!path && !import->is_optional)
            fail_at(nyash->session, import->location,
                    "cannot find '%s' beside this file, through hako.toml, under -I or in the "
                    "standard library",
                    import->target);
        if (path) {
            File *imported = ny_file_of(
                nyash, nyash->loader.read(nyash->loader.context, path, import->location));
            imported->is_imported = true;
            imported->is_aliased |= import->alias != NULL;
            table_set(nyash->session->arena, &file->imported, TABLE_KEY(imported), imported);
            import->file = imported;
        }
        add_alias(nyash, file, import);
    }
}

static Table declared_names(Nyash *nyash) {
    Table names = {0};
    VECTOR_EACH (box, &nyash->program->boxes)
        if (!(*box)->is_private)
            set_add(nyash, &names, (*box)->name);
    VECTOR_EACH (file, &nyash->files) {
        VECTOR_EACH (box, &(*file)->boxes)
            set_add(nyash, &names, (*box)->name);
        VECTOR_EACH (function, &(*file)->functions)
            set_add(nyash, &names, string_format(nyash->session->arena, "%s()", (*function)->name));
    }
    return names;
}

void ny_read_implied_imports(Nyash *nyash) {
    static const struct {
        const char *mention;
        const char *module;
    } implied[] = {
        {"ConsoleBox", "console"}, {"FileBox", "file"},  {"MathBox", "math"},  {"PathBox", "path"},
        {"Option", "result"},      {"Result", "result"}, {"nowait", "future"}, {"abs()", "math"},
        {"min()", "math"},         {"max()", "math"},    {"sqrt()", "math"},   {"sin()", "math"},
        {"cos()", "math"},
    };
    Table declared = declared_names(nyash);
    for (size_t i = 0; i < COUNT_OF(implied); i++) {
        if (!set_has(&nyash->mentions, implied[i].mention) ||
            set_has(&declared, implied[i].mention))
            continue;
        const char *file = string_format(nyash->session->arena, "std/%s.hako", implied[i].module);
        const char *path = installed_file(nyash->session, INSTALLED_SOURCES, file);
        const Source *source = nyash->loader.read(nyash->loader.context, path, (Location){0});
        ny_file_of(nyash, source)->is_imported = true;
    }
}
