#include "editor/workspace/workspace.h"

#include <stdlib.h>

static const char *root_path(Arena *arena, const char *uri) {
    const char *path = path_of_uri(arena, uri);
    size_t length = path ? strlen(path) : 0;
    return path ? string_copy(arena, path, length - (path[length - 1] == '/')) : NULL;
}

void workspace_add_root(Workspace *workspace, const char *uri) {
    Arena *arena = &workspace->arena;
    const char *given = root_path(arena, uri);
    if (given)
        VECTOR_PUSH(arena, &workspace->roots, (Root){given, canonical_path(arena, "", given)});
}

void workspace_remove_root(Workspace *workspace, const char *uri) {
    const char *given = root_path(&workspace->arena, uri);
    size_t kept = 0;
    VECTOR_EACH (root, &workspace->roots)
        if (!given || !string_equal(root->given, given))
            workspace->roots.items[kept++] = *root;
    workspace->roots.count = kept;
}

void workspace_free(Workspace *workspace) {
    arena_free(&workspace->arena);
}

// Nothing can lie beneath /dev/null, so such a path is never a real file's.
const char *workspace_path(Arena *arena, const char *uri) {
    const char *path = path_of_uri(arena, uri);
    return path ? canonical_path(arena, "", path) : string_format(arena, "/dev/null/%s", uri);
}

const char *workspace_uri(Arena *arena, const Workspace *workspace, const char *path) {
    const Document *document = workspace_find(workspace, path);
    if (document)
        return document->uri;
    VECTOR_EACH (root, &workspace->roots)
        if (is_within_folder(path, root->canonical))
            return uri_of_path(
                arena, string_format(arena, "%s%s", root->given, path + strlen(root->canonical)));
    return uri_of_path(arena, path);
}

Document *workspace_find(const Workspace *workspace, const char *path) {
    VECTOR_EACH (document, &workspace->documents)
        if (string_equal((*document)->path, path))
            return *document;
    return NULL;
}

static void unlist(Workspace *workspace, const Document *document) {
    size_t kept = 0;
    VECTOR_EACH (other, &workspace->documents)
        if (*other != document)
            workspace->documents.items[kept++] = *other;
    workspace->documents.count = kept;
}

Document *workspace_open(Workspace *workspace, const char *uri, const char *language_id,
                         Text text) {
    Arena arena = {0};
    Document *document = ARENA_NEW(&arena, Document);
    document->uri = string_format(&arena, "%s", uri);
    document->path = workspace_path(&arena, uri);
    document->language = language_of_path(document->path);
    if (!document->language)
        document->language = string_equal(language_id, "mir") ? LANGUAGE_MIR : LANGUAGE_NYASH;
    document->arena = arena;
    workspace_edit(workspace, document, 0, 0, text);
    return document;
}

void workspace_close(Workspace *workspace, Document *document) {
    unlist(workspace, document);
    free((char *)document->text.bytes);
    Arena arena = document->arena;
    arena_free(&arena);
}

void workspace_edit(Workspace *workspace, Document *document, size_t start, size_t end, Text text) {
    Text old = document->text.bytes ? document->text : text_of("");
    size_t length = old.length - (end - start) + text.length;
    char *bytes = malloc(length + 1);
    if (!bytes)
        out_of_memory();
    char *next = mempcpy(mempcpy(bytes, old.bytes, start), text.bytes, text.length);
    memcpy(next, old.bytes + end, old.length - end + 1);
    free((char *)document->text.bytes);
    document->text = (Text){bytes, length};
    unlist(workspace, document);
    VECTOR_PUSH(&workspace->arena, &workspace->documents, document);
}

FileList workspace_files(Arena *arena, const Workspace *workspace, const char *near) {
    FileList list = {0};
    VECTOR_EACH (document, &workspace->documents)
        file_list_add(arena, &list, (*document)->path);
    if (near)
        file_list_add_folder(arena, &list, parent_folder(arena, near), false);
    VECTOR_EACH (root, &workspace->roots)
        file_list_add_folder(arena, &list, root->canonical, true);
    return list;
}
