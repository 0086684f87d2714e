// From what follows `using` to a file.
#include "nyash/resolve/names.h"
#include "nyash/resolve/paths.h"
#include "support/installation.h"

bool ny_is_standard_source(Nyash *nyash, const Source *source) {
    Arena *arena = nyash->session->arena;
    return string_equal(folder_of(arena, real_path(arena, source->path)),
                        real_path(arena, installed_file(nyash->session, INSTALLED_SOURCES, "std")));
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

static const char *find_by_path(Nyash *nyash, const char *target, Location at) {
    const char *path = nyash->loader.find(nyash->loader.context, target, at);
    if (path)
        return path;
    return is_file(target) ? target : ny_find_project_file(nyash, target, at);
}

static const char *find_by_name(Nyash *nyash, const Import *import) {
    const char *name = import->target;
    if (string_equal(name, "nyashstd"))
        return standard_module(nyash, name);
    const char *path = strncmp(name, "std.", 4) == 0 ? standard_module(nyash, name + 4) : NULL;
    if (path)
        return path;
    name = ny_follow_aliases(nyash, name, import->location);
    path = ny_find_project_module(nyash, name, import->location);
    if (!path && is_path(name))
        path = find_by_path(nyash, name, import->location);
    return path ? path : module_by_loader(nyash, name, import->location);
}

// A dotted name may end as a path does, as `tools.mir` does.
static const char *find_import(Nyash *nyash, const Import *import) {
    const char *target = import->target;
    const char *path = is_path(target) ? find_by_path(nyash, target, import->location) : NULL;
    if (!path && !strchr(target, '/'))
        path = find_by_name(nyash, import);
    if (path && is_file(path))
        return path;
    // A path that the manifest gives, and that leads nowhere, is kept for the error to name.
    const char *outer = ny_find_in_outer_project(nyash, target, import->location);
    return outer ? outer : path;
}

// A file may use the aliases of the others, where the last one that was read counts.
static void share_alias(Nyash *nyash, const Import *import) {
    Arena *arena = nyash->session->arena;
    const Import *earlier = table_get(&nyash->aliases, text_of(import->alias));
    if (earlier && earlier->file != import->file)
        table_set(arena, &nyash->rival_aliases, text_of(import->alias), earlier);
    table_set(arena, &nyash->aliases, text_of(import->alias), import);
}

// A dotted name without `as` can be called by its last part.
static void add_alias(Nyash *nyash, File *file, const Import *import) {
    Arena *arena = nyash->session->arena;
    const char *dot = strrchr(import->target, '.');
    const char *alias = import->alias ? import->alias : dot ? dot + 1 : import->target;
    if (!import->alias && is_path(import->target))
        return;
    Import *earlier = table_get(&file->aliases, text_of(alias));
    if (earlier && earlier->alias && import->alias && earlier->file != import->file)
        error_at(nyash->session, import->location, "'%s' is already the alias of '%s'", alias,
                 earlier->target);
    if (!earlier || import->alias)
        table_set(arena, &file->aliases, text_of(alias), import);
    else if (!earlier->alias && earlier->file != import->file)
        earlier->rival = import;
    if (import->alias && !file->is_standard)
        share_alias(nyash, import);
}

void ny_read_imports(Nyash *nyash, File *file) {
    VECTOR_EACH (import, &file->imports) {
        const char *path = find_import(nyash, import);
        if (!path && !import->is_optional) {
            error_at(nyash->session, import->location,
                     "cannot find '%s' beside this file, through hako.toml, under -I or in the "
                     "standard library%s",
                     import->target, ny_import_advice(nyash, import->target));
            nyash->has_lost_declarations = true;
            continue;
        }
        if (!path && !import->alias)
            warn_at(nyash->session, WARNING_MISSING_IMPORT, import->location,
                    "cannot find '%s', so nothing is imported%s", import->target,
                    ny_import_advice(nyash, import->target));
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
        VECTOR_EACH (function, &(*file)->externs)
            set_add(nyash, &names, string_format(nyash->session->arena, "%s()", (*function)->name));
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
