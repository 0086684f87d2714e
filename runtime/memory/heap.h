// The heap, as the runtime's memory management sees it.
//
// Cells of up to LARGEST_CELL bytes lie in pages of one size, and larger ones are allocated singly.
// Every cell starts with an Object header, so the heap can be walked, and a decrement that does not
// reach zero costs nothing more. Growth uses up a budget; when that is gone, the next object to
// need fresh memory starts a collection.
#pragma once

#include "runtime/memory/object.h"

// Under AddressSanitizer every cell is a large one. The free lists stay empty, which sends the
// allocations of compiled code to malloc too.
#if defined(__SANITIZE_ADDRESS__)
#define HEAP_IS_CHECKED 1
#elif defined(__has_feature)
#define HEAP_IS_CHECKED __has_feature(address_sanitizer)
#else
#define HEAP_IS_CHECKED 0
#endif

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
// Keeps a slow path apart, so that the fast one saves no registers.
#define OUT_OF_LINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))

enum {
    SMALLEST_BUDGET = 512 << 10,
    PREFETCH_DISTANCE = 1024, // In bytes, for walks through the cells of a page.
};

// More memory than any machine has, yet small enough that adding a header's size cannot overflow.
static const uint64_t largest_allocation = UINT64_C(1) << 48;

static inline uint64_t round_up_to_word(uint64_t size) {
    return (size + 7) & ~UINT64_C(7);
}

static inline bool cell_is_large(uint64_t size) {
    return HEAP_IS_CHECKED || size > LARGEST_CELL;
}

// Moves a large cell to one of another size, or allocates one for NULL. Never collects.
Object *mir14_large_resize(Runtime *runtime, Object *object, uint64_t size);
void mir14_large_free(Runtime *runtime, Object *object);

static inline void cell_free(Runtime *runtime, Object *object, uint64_t size) {
    if (UNLIKELY(cell_is_large(size))) {
        mir14_large_free(runtime, object);
        return;
    }
    Cell *cell = (Cell *)object;
    cell->header = (Object){.class_id = CLASS_FREE};
    cell->next = runtime->free_cells[size / 8];
    runtime->free_cells[size / 8] = cell;
}

// Collects cycles, gives empty pages back, and sets a new budget. Does nothing during a pause.
void mir14_heap_renew(Runtime *runtime);

// Call this only where every count and every object is consistent.
static inline void heap_check_budget(Runtime *runtime) {
    if (UNLIKELY(runtime->heap.budget < 0)) {
        mir14_heap_renew(runtime);
    }
}

// Visits every object. The visitor must neither allocate nor free.
void mir14_heap_each(Runtime *runtime, void (*visit)(Object *, void *), void *context);
// An upper bound on the number of objects, found without visiting them.
uint64_t mir14_heap_cell_count(const Runtime *runtime);
void mir14_heap_free(Runtime *runtime);

// Frees an object without releasing what it holds.
void mir14_dispose(Runtime *runtime, Object *object);
