// The heap's own structures, for the allocator, the sweeper and the cycle collector.
#pragma once

#include "runtime/memory/heap.h"

struct Page {
    Page *next;
    Page *next_spare;
    Cell *free_cells;    // Handed to the free list when that runs out.
    uint32_t free_count; // Of those cells; zero once they have been handed over.
    uint32_t cell_count;
    uint64_t cells[];
};

struct LargeCell {
    LargeCell *next;
    LargeCell **link; // The pointer to this cell, in the one before or in the Heap.
    uint64_t size;
    uint64_t was_resized;
    Object object[];
};

static inline void *require_memory(Runtime *runtime, void *memory) {
    if (!memory) {
        mir14_leave(runtime, ENDING_MEMORY);
    }
    return memory;
}

// Gives every large cell back to malloc(), whether it is in use or not.
void mir14_large_free_all(Heap *heap);

static inline Cell *page_cell(Page *page, uint64_t size, uint64_t index) {
    return (Cell *)(page->cells + index * (size / 8));
}

// Whether a cell is neither free nor a block.
static inline bool is_object(const Object *header) {
    return header->class_id != CLASS_FREE || (header->flags & OBJECT_IS_PLUGIN);
}

// As mir14_heap_each(), but with the visitor inlined.
static ALWAYS_INLINE void heap_each(Runtime *runtime, void (*visit)(Object *, void *),
                                    void *context) {
    for (uint64_t size = SMALLEST_CELL; size <= LARGEST_CELL; size += 8) {
        for (Page *page = runtime->heap.pages[size / 8]; page; page = page->next) {
            const uint64_t *end = page->cells + page->cell_count * (size / 8);
            for (uint64_t *cell = page->cells; cell < end; cell += size / 8) {
                __builtin_prefetch((const void *)((uintptr_t)cell + PREFETCH_DISTANCE), 1);
                if (is_object((Object *)cell)) {
                    visit((Object *)cell, context);
                }
            }
        }
    }
    for (LargeCell *cell = runtime->heap.large_cells; cell; cell = cell->next) {
        if (is_object(cell->object)) {
            visit(cell->object, context);
        }
    }
}

// Empties the free lists, and links each page's free cells in order of address.
//
// After trial deletion, garbage is what has a count of zero. If `garbage` is not NULL, the sweep
// frees such an object if it is only a cell, and lists the others there. Returns their number.
uint64_t mir14_heap_sweep(Runtime *runtime, Object **garbage);
