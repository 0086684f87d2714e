// Cells that are too large for a page. Each comes from malloc(), and is on a list while in use.
//
// Programs often drop a grid's rows and make new ones of the same size. malloc() would merge and
// split those each time, and return their pages to the kernel. So a limited amount of them is kept
// for reuse, on lists by approximate size. Cells that have been resized are not: their successors
// will grow by realloc() too, and need the space around them free.
#include "runtime/memory/pages.h"

#include <stdlib.h>

enum {
    LISTS_PER_DOUBLING = 4,
    MOST_RECYCLED_BYTES = 512 << 10,
};

static LargeCell *large_cell_of(Object *object) {
    return (LargeCell *)((char *)object - offsetof(LargeCell, object));
}

// Returns NULL for a size that is not recycled. AddressSanitizer must see every cell freed.
static LargeCell **recycling_list(Heap *heap, uint64_t size) {
    if (HEAP_IS_CHECKED) {
        return NULL;
    }
    uint64_t doublings = 63 - (uint64_t)__builtin_clzll(size / LARGEST_CELL);
    uint64_t step = (size >> doublings) / (LARGEST_CELL / LISTS_PER_DOUBLING) % LISTS_PER_DOUBLING;
    uint64_t list = LISTS_PER_DOUBLING * doublings + step;
    return list < RECYCLING_LIST_COUNT ? &heap->recycled_cells[list] : NULL;
}

static void free_list(LargeCell **list) {
    while (*list) {
        LargeCell *cell = *list;
        *list = cell->next;
        free(cell);
    }
}

static void free_recycled_cells(Heap *heap) {
    for (size_t list = 0; list < RECYCLING_LIST_COUNT; list++) {
        free_list(&heap->recycled_cells[list]);
    }
    heap->recycled_bytes = 0;
}

static LargeCell *take_recycled_cell(Heap *heap, uint64_t size) {
    LargeCell **list = recycling_list(heap, size);
    LargeCell *cell = list ? *list : NULL;
    if (!cell || cell->size < size) {
        return NULL;
    }
    *list = cell->next;
    heap->recycled_bytes -= cell->size;
    return cell;
}

// Makes the list of cells in use point to this one, at the place that its links give.
static Object *put_in_use(Heap *heap, LargeCell *cell, uint64_t old_size) {
    *cell->link = cell;
    if (cell->next) {
        cell->next->link = &cell->next;
    }
    heap->budget -= (int64_t)cell->size - (int64_t)old_size;
    return cell->object;
}

Object *mir14_large_resize(Runtime *runtime, Object *object, uint64_t size) {
    Heap *heap = &runtime->heap;
    if (size > largest_allocation) {
        mir14_leave(runtime, ENDING_MEMORY);
    }
    if (object) {
        uint64_t old_size = large_cell_of(object)->size;
        LargeCell *cell =
            require_memory(runtime, realloc(large_cell_of(object), sizeof *cell + size));
        cell->size = size;
        cell->was_resized = true;
        return put_in_use(heap, cell, old_size);
    }
    LargeCell *cell = take_recycled_cell(heap, size);
    if (!cell) {
        cell = require_memory(runtime, malloc(sizeof *cell + size));
        *cell = (LargeCell){.size = size};
    }
    cell->next = heap->large_cells;
    cell->link = &heap->large_cells;
    return put_in_use(heap, cell, 0);
}

void mir14_large_free(Runtime *runtime, Object *object) {
    Heap *heap = &runtime->heap;
    LargeCell *cell = large_cell_of(object);
    *cell->link = cell->next;
    if (cell->next) {
        cell->next->link = cell->link;
    }
    heap->budget += (int64_t)cell->size;
    LargeCell **list = recycling_list(heap, cell->size);
    if (!list || cell->was_resized) {
        free(cell);
        return;
    }
    // Starting afresh keeps sizes that are no longer wanted from taking up the allowance.
    if (heap->recycled_bytes + cell->size > MOST_RECYCLED_BYTES) {
        free_recycled_cells(heap);
    }
    cell->next = *list;
    *list = cell;
    heap->recycled_bytes += cell->size;
}

void mir14_large_free_all(Heap *heap) {
    free_list(&heap->large_cells);
    free_recycled_cells(heap);
}
