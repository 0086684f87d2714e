// calls COUNT pointer|ffi [LIBRARY]: what known.hako and by_name.hako do, in C. The callee is this
// file's, or that of a shared library made from it: a call that far costs more on some processors.
#include <dlfcn.h>
#include <ffi.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int64_t add(int64_t *total, int64_t by) {
    return *total += by;
}

// Volatile, so that the compiler knows the callee no better than it would a plugin's.
static int64_t (*volatile loaded)(int64_t *, int64_t) = add;

static int64_t call_through_pointer(int64_t count) {
    int64_t (*function)(int64_t *, int64_t) = loaded;
    int64_t state = 0;
    int64_t total = 0;
    for (int64_t i = 0; i < count; i++)
        total = function(&state, 1);
    return total;
}

static int64_t call_through_ffi(int64_t count) {
    ffi_cif interface;
    ffi_type *types[] = {&ffi_type_pointer, &ffi_type_sint64};
    if (ffi_prep_cif(&interface, FFI_DEFAULT_ABI, 2, &ffi_type_sint64, types) != FFI_OK)
        abort();
    int64_t *state = &(int64_t){0};
    int64_t total = 0;
    for (int64_t i = 0; i < count; i++)
        ffi_call(&interface, FFI_FN(loaded), &total, (void *[]){(void *)&state, &(int64_t){1}});
    return total;
}

int main(int count, char **arguments) {
    if (count == 4)
        loaded = (int64_t (*)(int64_t *, int64_t))dlsym(dlopen(arguments[3], RTLD_NOW), "add");
    if (count < 3 || !loaded)
        return 2;
    bool is_direct = strcmp(arguments[2], "pointer") == 0;
    int64_t calls = strtoll(arguments[1], NULL, 10);
    printf("%" PRId64 "\n", is_direct ? call_through_pointer(calls) : call_through_ffi(calls));
    return 0;
}
