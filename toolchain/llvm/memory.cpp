#include "llvm/memory.h"

#include <llvm/Support/ErrorHandling.h>
#include <new>

// LLVM allocates with both `new` and malloc().
void llvm_on_out_of_memory(void (*report)(void)) {
    if (std::get_new_handler())
        return;
    std::set_new_handler(report);
    llvm::install_bad_alloc_error_handler(
        [](void *, const char *, bool) { std::get_new_handler()(); });
}
