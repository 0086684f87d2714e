#include "support/libraries.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <gnu/lib-names.h>
#include <string.h>
#include <unistd.h>

static void load(Session *session, Libraries *libraries, const char *file) {
    void *handle = dlopen(file, RTLD_LAZY | RTLD_GLOBAL);
    if (!handle)
        fail_at(session, (Location){0}, "cannot load a shared library: %s", dlerror());
    VECTOR_PUSH(session->arena, &libraries->handles, handle);
}

void libraries_open_file(Session *session, Libraries *libraries, const char *path) {
    load(session, libraries,
         strchr(path, '/') ? path : string_format(session->arena, "./%s", path));
}

void libraries_open(Session *session, Libraries *libraries, const char *name) {
    // These are parts of C's own library, and their files are not shared objects.
    if (fnmatch("@(c|m|dl|pthread|rt|util)", name, FNM_EXTMATCH) == 0)
        return;
    const char *file = name[0] == ':' ? name + 1 : string_format(session->arena, "lib%s.so", name);
    VECTOR_EACH (folder, &libraries->folders) {
        const char *path = string_format(session->arena, "%s/%s", *folder, file);
        if (access(path, F_OK) == 0) {
            file = path;
            break;
        }
    }
    load(session, libraries, file);
}

void *libraries_find(const Libraries *libraries, const char *symbol) {
    // The maths library depends on the C library, so its handle finds the symbols of both.
    void *in_c = dlsym(dlopen(LIBM_SO, RTLD_LAZY | RTLD_GLOBAL), symbol);
    VECTOR_EACH (handle, &libraries->handles) {
        void *address = dlsym(*handle, symbol);
        if (address && address != in_c)
            return address;
    }
    // A sanitizer or a preloaded allocator may stand in for it, and free() must match malloc().
    return in_c ? dlsym(RTLD_DEFAULT, symbol) : NULL;
}
