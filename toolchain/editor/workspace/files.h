// The names of files, and the search for the sources in a folder.
#pragma once

#include "mir/program.h"

// The one name by which a file is known: absolute, and without links. The file need not exist.
// A relative path starts at `base`.
const char *canonical_path(Arena *arena, const char *base, const char *path);
// Without its final slash, and so empty for the root.
const char *parent_folder(Arena *arena, const char *path);
// Its name up to the first dot.
const char *file_stem(Arena *arena, const char *path);
bool is_within_folder(const char *path, const char *folder);

// Gives NULL unless the URI is that of a local file.
const char *path_of_uri(Arena *arena, const char *uri);
const char *uri_of_path(Arena *arena, const char *path);

typedef enum Language {
    LANGUAGE_OTHER,
    LANGUAGE_NYASH,
    LANGUAGE_MIR,
} Language;

// By the extension.
Language language_of_path(const char *path);

typedef struct FileList {
    MirNames sources; // Canonical paths of Nyash and MIR files.
    MirNames manifests;
    Table known;
    size_t visit_count;
    bool is_cut_short; // There were too many files to look at.
} FileList;

void file_list_add(Arena *arena, FileList *list, const char *canonical);
// Leaves out hidden folders, and those that links lead to.
void file_list_add_folder(Arena *arena, FileList *list, const char *folder, bool descends);
