// What a project's manifest says about the names that follow `using`.
#include "nyash/resolve/manifest.h"
#include "nyash/resolve/names.h"
#include "nyash/resolve/paths.h"

// The nearest hako.toml or nyash.toml, or one of the members of its workspace.
typedef struct Manifest {
    Arena *arena;
    const char *folder; // NULL if there is none.
    Table settings;
    MirNames search_paths;
    MirNames member_paths;
    VECTOR(struct Manifest *) members;
} Manifest;

static void add_setting(void *context, const char *key, const char *value) {
    Manifest *manifest = context;
    value = string_copy(manifest->arena, value, strlen(value));
    if (string_equal(key, "using.paths"))
        VECTOR_PUSH(manifest->arena, &manifest->search_paths, value);
    else if (string_equal(key, "modules.workspace.members"))
        VECTOR_PUSH(manifest->arena, &manifest->member_paths, value);
    else
        table_set(manifest->arena, &manifest->settings, text_of(key), value);
}

static void read_manifest(Session *session, Manifest *manifest, const char *path, Location at) {
    manifest->folder = folder_of(session->arena, path);
    const Source *source = session_read(session, path, at);
    TomlError error;
    if (!toml_visit_strings(source->text.bytes, source->text.length, add_setting, manifest, &error))
        fail_at(session, (Location){source, error.line, error.column}, "%s", error.message);
}

typedef VECTOR(const char *) Folders;

// Hakorune runs from the project's root, so a manifest in a folder beneath may give its paths from
// there. Nothing marks the root: it may be any folder above, or the working directory.
static Folders possible_roots(Arena *arena, const char *folder) {
    Folders roots = {0};
    VECTOR_PUSH(arena, &roots, folder);
    while (*VECTOR_LAST(&roots))
        VECTOR_PUSH(arena, &roots, folder_of(arena, VECTOR_LAST(&roots)));
    VECTOR_PUSH(arena, &roots, real_path(arena, "."));
    return roots;
}

static const char *file_from_a_root(Arena *arena, const char *folder, const char *written) {
    Folders roots = possible_roots(arena, folder);
    VECTOR_EACH (root, &roots) {
        const char *path = join_path(arena, *root, written);
        if (is_file(path))
            return path;
    }
    return NULL;
}

// A member that is absent exports nothing, so a project can be built from a part of its tree.
static void read_members(Session *session, Manifest *manifest, Location at) {
    VECTOR_EACH (written, &manifest->member_paths) {
        const char *path = file_from_a_root(session->arena, manifest->folder, *written);
        if (!path)
            continue;
        Manifest *member = ARENA_NEW(session->arena, Manifest);
        member->arena = session->arena;
        read_manifest(session, member, path, at);
        VECTOR_PUSH(session->arena, &manifest->members, member);
    }
}

// Looks in an absolute folder, and then in those above it.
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
        read_manifest(nyash->session, manifest, path, at);
        read_members(nyash->session, manifest, at);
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

static const char *listed_path(const Manifest *manifest, const char *section, const char *name) {
    const char *written = setting(manifest, section, name, "");
    return written ? join_path(manifest->arena, manifest->folder, written) : NULL;
}

// A member's exports go by its own name, a dot, and theirs.
static const char *exported_path(const Manifest *member, const char *name) {
    const char *prefix = setting(member, "module", "name", "");
    size_t length = prefix ? strlen(prefix) : 0;
    if (!prefix || strncmp(name, prefix, length) != 0 || name[length] != '.')
        return NULL;
    return listed_path(member, "exports", name + length + 1);
}

static const char *follow_aliases(Nyash *nyash, const Manifest *manifest, const char *section,
                                  const char *first, Location at) {
    const char *name = first;
    for (size_t steps = 0; steps <= manifest->settings.count; steps++) {
        const char *renamed = setting(manifest, section, name, "");
        if (!renamed || string_equal(renamed, name))
            return name;
        name = renamed;
    }
    fail_at(nyash->session, at, "the aliases of '%s' go round in a circle", first);
}

const char *ny_follow_aliases(Nyash *nyash, const char *first, Location at) {
    return follow_aliases(nyash, manifest_for(nyash, at), "using.aliases", first, at);
}

static const char *find_module(const Manifest *manifest, const char *name) {
    const char *path = package_path(manifest, name);
    if (!path)
        path = listed_path(manifest, "modules", name);
    VECTOR_EACH (member, &manifest->members)
        if (!path)
            path = exported_path(*member, name);
    if (!path)
        path = module_beneath_root(manifest, name);
    VECTOR_EACH (folder, &manifest->search_paths)
        if (!path)
            path = module_in(manifest, *folder, name);
    return path;
}

const char *ny_find_project_module(Nyash *nyash, const char *name, Location at) {
    return find_module(manifest_for(nyash, at), name);
}

const char *ny_find_project_file(Nyash *nyash, const char *path, Location at) {
    const Manifest *manifest = manifest_for(nyash, at);
    if (!manifest->folder)
        return NULL;
    path = join_path(manifest->arena, manifest->folder, path);
    return is_file(path) ? path : NULL;
}

static const char *find_from_a_root(const Manifest *manifest, const char *name) {
    Folders roots = possible_roots(manifest->arena, manifest->folder);
    VECTOR_EACH (root, &roots) {
        Manifest moved = *manifest;
        moved.folder = *root;
        const char *path = find_module(&moved, name);
        if (path && is_file(path))
            return path;
    }
    return NULL;
}

const char *ny_find_in_outer_project(Nyash *nyash, const char *target, Location at) {
    Arena *arena = nyash->session->arena;
    const Manifest *nearest = manifest_for(nyash, at);
    if (!nearest->folder)
        return NULL;
    Folders roots = possible_roots(arena, nearest->folder);
    const Manifest *previous = NULL;
    VECTOR_EACH (root, &roots) {
        const Manifest *manifest = manifest_above(nyash, *root, at);
        if (!manifest->folder || manifest == previous)
            continue;
        previous = manifest;
        target = follow_aliases(nyash, manifest, "aliases", target, at);
        target = follow_aliases(nyash, manifest, "using.aliases", target, at);
        const char *path = find_from_a_root(manifest, target);
        if (path)
            return path;
        path = join_path(arena, manifest->folder, target);
        if (is_path(target) && is_file(path))
            return path;
    }
    return NULL;
}
