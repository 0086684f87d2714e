#include "runtime/plugins/search.h"

#include "runtime/plugins/state.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const *tool_folders;
static size_t tool_folder_count;

void mir14_set_plugin_folders(const char *const *folders, size_t count) {
    tool_folders = folders;
    tool_folder_count = count;
}

typedef struct Search {
    Runtime *runtime;
    const char *name;
    StringWord tried;
    Value found;
    const char *runpath;
    char origin[PATH_MAX]; // The folder of the file that holds this code; empty if unknown.
} Search;

// The folder is `start` followed by `length` bytes of `rest`.
static void try_folder(Search *search, const char *start, const char *rest, size_t length) {
    if (search->found.tag != TAG_NULL)
        return;
    Runtime *runtime = search->runtime;
    StringWord path = mir14_string_format(runtime, "%s%.*s/%s" PLUGIN_MODULE_SUFFIX, start,
                                          (int)length, rest, search->name);
    StringScratch scratch;
    StringView view = string_c_view(runtime, path, &scratch);
    if (access(view.bytes, F_OK) == 0) {
        search->found = value_string(path);
        return;
    }
    search->tried = mir14_string_append_bytes(runtime, search->tried, "\n  ", 3);
    search->tried = mir14_string_append_bytes(runtime, search->tried, view.bytes, view.length);
    string_release(runtime, path);
}

static void try_user_entry(Search *search, const char *entry, size_t length) {
    if (length > 0)
        try_folder(search, "", entry, length);
}

static void try_runpath_entry(Search *search, const char *entry, size_t length) {
    static const char *const spellings[] = {"$ORIGIN", "${ORIGIN}"};
    if (entry[0] == '/')
        try_folder(search, "", entry, length);
    for (size_t i = 0; i < 2 && search->origin[0]; i++) {
        size_t skipped = strlen(spellings[i]);
        if (strncmp(entry, spellings[i], skipped) == 0)
            try_folder(search, search->origin, entry + skipped, length - skipped);
    }
}

static void try_list(Search *search, const char *list,
                     void (*try_entry)(Search *, const char *, size_t)) {
    while (list && *list) {
        size_t length = strcspn(list, ":");
        try_entry(search, list, length);
        list += length + (list[length] == ':');
    }
}

static const char *runpath_of(const struct dl_phdr_info *object, const Elf64_Dyn *entry) {
    uintptr_t strings = 0;
    const Elf64_Dyn *runpath = NULL;
    for (; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB)
            strings = entry->d_un.d_ptr;
        if (entry->d_tag == DT_RUNPATH || (entry->d_tag == DT_RPATH && !runpath))
            runpath = entry;
    }
    // Where the dynamic section is read-only, as on RISC-V, the loader has not relocated it.
    if (strings < object->dlpi_addr)
        strings += object->dlpi_addr;
    return runpath ? (const char *)(strings + runpath->d_un.d_val) : NULL;
}

static int describe_own_object(struct dl_phdr_info *object, size_t size, void *data) {
    (void)size;
    Search *search = data;
    const Elf64_Dyn *dynamic = NULL;
    bool is_own = false;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC)
            dynamic = (const Elf64_Dyn *)start;
        if (segment->p_type == PT_LOAD && (uintptr_t)&tool_folders - start < segment->p_memsz)
            is_own = true;
    }
    if (!is_own)
        return 0;
    search->runpath = runpath_of(object, dynamic);
    const char *file = object->dlpi_name[0] ? object->dlpi_name : "/proc/self/exe";
    *(realpath(file, search->origin) ? strrchr(search->origin, '/') : search->origin) = '\0';
    return 1;
}

static void try_own_folders(Search *search) {
    try_list(search, secure_getenv("MIR14_PLUGIN_PATH"), try_user_entry);
    dl_iterate_phdr(describe_own_object, search);
    try_list(search, search->runpath, try_runpath_entry);
    try_list(search, "$ORIGIN:$ORIGIN/../lib", try_runpath_entry);
}

Value mir14_find_plugin(Runtime *runtime, const char *name) {
    Search search = {.runtime = runtime, .name = name, .tried = EMPTY_STRING};
    for (size_t i = 0; i < tool_folder_count; i++)
        try_user_entry(&search, tool_folders[i], strlen(tool_folders[i]));
    if (!tool_folders)
        try_own_folders(&search);
    if (search.found.tag == TAG_NULL) {
        StringScratch scratch;
        mir14_raise(runtime, "PluginError",
                    "cannot find the plugin '%s'; add its folder to MIR14_PLUGIN_PATH, or in "
                    "CMake name it in PLUGINS. Tried:%s",
                    name, string_c_view(runtime, search.tried, &scratch).bytes);
    }
    string_release(runtime, search.tried);
    return search.found;
}
