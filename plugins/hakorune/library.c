// Finds libraries, their box types and their methods' ids.
#include "bridge.h"

#include "../common/guest.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DESCRIPTOR_TAG = 0x54594258,
    DESCRIPTOR_VERSION = 1,
    LONGEST_SYMBOL = 1024
};

// A library is never unloaded, since it may have started threads; and is initialised only once,
// before any thread uses it.
static void *open_file(const char *path) {
    static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&loading);
    void *handle = dlopen(path, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
    if (!handle && (handle = dlopen(path, RTLD_NOW | RTLD_NODELETE))) {
        int32_t (*initialise)(void) = (int32_t (*)(void))dlsym(handle, "nyash_plugin_init");
        if (initialise)
            initialise();
    }
    pthread_mutex_unlock(&loading);
    return handle;
}

typedef struct Search {
    const char *pattern;
    bool exists;
    void *handle;
} Search;

// Which file glob() lists first depends on the locale.
static void open_first_match(void *data) {
    Search *search = data;
    glob_t found = {0};
    search->exists = glob(search->pattern, 0, NULL, &found) == 0;
    if (search->exists)
        search->handle = open_file(found.gl_pathv[0]);
    globfree(&found);
}

static mir14_status open_library(mir14_context *context, const ListedLibrary *listed,
                                 void **handle) {
    mir14_value tried = mir14_new_cstring(context, "");
    for (const ListedPath *path = listed->paths; path; path = path->next) {
        Search search = {.pattern = path->pattern};
        if (!call_as_guest(open_first_match, &search))
            return mir14_fail_out_of_memory(context);
        *handle = search.handle;
        if (search.exists)
            return *handle ? MIR14_OK
                           : mir14_fail(context, "PluginError", "cannot load %s", dlerror());
        tried =
            mir14_format(context, "%s '%s'", mir14_string_of(context, tried).chars, path->pattern);
    }
    return mir14_fail(context, "PluginError", "cannot find the library %s; tried%s", listed->name,
                      mir14_string_of(context, tried).chars);
}

mir14_status hakorune_load(mir14_context *context, hakorune_HakoruneManifest *manifest,
                           const ListedLibrary *listed, Library **library, bool *is_new) {
    for (*library = manifest->libraries; *library; *library = (*library)->next) {
        if ((*library)->listed == listed)
            return MIR14_OK;
    }
    void *handle = NULL;
    mir14_status status = open_library(context, listed, &handle);
    if (status != MIR14_OK)
        return status;
    *library = malloc(sizeof(Library));
    if (!*library)
        return mir14_fail_out_of_memory(context);
    **library = (Library){manifest->libraries, manifest, listed, handle, NULL};
    manifest->libraries = *library;
    *is_new = true;
    return MIR14_OK;
}

static const Descriptor *find_descriptor(const Library *library, const char *name) {
    char symbol[LONGEST_SYMBOL];
    int length = snprintf(symbol, sizeof(symbol), "nyash_typebox_%s", name);
    return length < LONGEST_SYMBOL ? dlsym(library->handle, symbol) : NULL;
}

static bool exports_known(const Library *library, const KnownBox *known) {
    return find_descriptor(library, known->name) &&
           (!known->sibling || find_descriptor(library, known->sibling));
}

static void describe(BoxType *type) {
    for (const ListedBox *box = type->library->listed->boxes; box; box = box->next) {
        if (strcmp(box->name, type->name) == 0)
            type->listed = box;
    }
    for (const KnownBox *known = hakorune_known_boxes; known->name; known++) {
        if (strcmp(known->name, type->name) == 0 && exports_known(type->library, known)) {
            type->known = known;
            type->deviations = known->deviations;
        }
    }
}

mir14_status hakorune_type_by_name(mir14_context *context, Library *library, const char *name,
                                   const BoxType **type) {
    for (*type = library->types; *type; *type = (*type)->next) {
        if (strcmp((*type)->name, name) == 0)
            return MIR14_OK;
    }
    const Descriptor *descriptor = find_descriptor(library, name);
    if (!descriptor)
        return mir14_fail(context, "PluginError", "%s does not export the box %s",
                          library->listed->name, name);
    if (descriptor->tag != DESCRIPTOR_TAG || descriptor->version != DESCRIPTOR_VERSION ||
        descriptor->size < sizeof(Descriptor) || !descriptor->invoke)
        return mir14_fail(context, "PluginError", "the box %s of %s was built for another ABI",
                          name, library->listed->name);
    BoxType *made = malloc(sizeof(BoxType) + strlen(name) + 1);
    if (!made)
        return mir14_fail_out_of_memory(context);
    *made = (BoxType){.next = library->types, .library = library, .descriptor = descriptor};
    memcpy(made->name, name, strlen(name) + 1);
    describe(made);
    *type = library->types = made;
    return MIR14_OK;
}

// Ids collide between libraries, so only this library's boxes are considered.
mir14_status hakorune_type_by_id(mir14_context *context, Library *library, uint32_t id,
                                 const BoxType **type) {
    for (const ListedBox *box = library->listed->boxes; box; box = box->next) {
        if (box->type_id == id && find_descriptor(library, box->name))
            return hakorune_type_by_name(context, library, box->name, type);
    }
    for (const KnownBox *known = hakorune_known_boxes; known->name; known++) {
        if (known->type_id == id && exports_known(library, known))
            return hakorune_type_by_name(context, library, known->name, type);
    }
    return mir14_fail(context, "PluginError", "the manifest gives no box of %s the type_id %u",
                      library->listed->name, id);
}

void hakorune_free_libraries(Library *libraries) {
    while (libraries) {
        Library *library = libraries;
        libraries = library->next;
        while (library->types) {
            BoxType *type = library->types;
            library->types = type->next;
            free(type);
        }
        free(library);
    }
}

static uint32_t resolve(const BoxType *type, const char *method) {
    uint32_t id = type->descriptor->resolve ? type->descriptor->resolve(method) : METHOD_BIRTH;
    return id == METHOD_FINI ? METHOD_BIRTH : id;
}

// Hakorune's manifests have many wrong ids, and a wrong id runs another method. So a name that only
// the manifest knows is either its alias for one that the plugin knows, or is believed only if the
// two never disagree.
static uint32_t translate_listed_id(const BoxType *type, uint32_t listed_id) {
    bool disagrees = false;
    for (const ListedMethod *other = type->listed->methods; other; other = other->next) {
        uint32_t real_id = resolve(type, other->name);
        if (real_id != METHOD_BIRTH && other->id == listed_id)
            return real_id;
        disagrees |= real_id != METHOD_BIRTH && real_id != other->id;
    }
    return disagrees || listed_id == METHOD_FINI ? METHOD_BIRTH : listed_id;
}

uint32_t hakorune_method_id(const BoxType *type, const char *method) {
    uint32_t id = resolve(type, method);
    if (id != METHOD_BIRTH || !type->listed)
        return id;
    for (const ListedMethod *listed = type->listed->methods; listed; listed = listed->next) {
        if (strcmp(listed->name, method) == 0)
            return translate_listed_id(type, listed->id);
    }
    return METHOD_BIRTH;
}
