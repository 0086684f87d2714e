// The one file of the back end that is linked into mirc. The rest is the module that it opens.
#include "llvm/backend.h"

#include "support/installation.h"

#include <dlfcn.h>

const LlvmBackend *llvm_backend(Session *session) {
    void *module = dlopen(installed_file(session, INSTALLED_LIBRARIES, "mir14-llvm.so"), RTLD_LAZY);
    const LlvmBackend *backend = module ? dlsym(module, "mir14_llvm_backend") : NULL;
    if (!backend)
        fail_at(session, (Location){0}, "cannot load the LLVM back end: %s", dlerror());
    return backend;
}
