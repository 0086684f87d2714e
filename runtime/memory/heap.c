// Allocating and freeing cells and blocks.
#include "runtime/memory/pages.h"

#include <stdlib.h>

// Each new page for a cell size is twice as large as the last, so that a small program touches
// little memory.
enum {
    SMALLEST_PAGE = 512,
    LARGEST_PAGE = 32 << 10,
};

static Page *page_new(Runtime *runtime, uint64_t size) {
    Page *newest = runtime->heap.pages[size / 8];
    uint64_t bytes = newest ? 2 * size * newest->cell_count : SMALLEST_PAGE;
    uint32_t count = (uint32_t)((bytes < LARGEST_PAGE ? bytes : LARGEST_PAGE) / size);
    // Strings are read a word at a time, so one word past the last cell must be readable.
    Page *page = require_memory(runtime, malloc(sizeof *page + count * size + sizeof(uint64_t)));
    *page = (Page){.next = newest, .free_count = count, .cell_count = count};
    Cell **link = &page->free_cells;
    for (uint32_t index = 0; index < count; index++) {
        Cell *cell = page_cell(page, size, index);
        cell->header = (Object){.class_id = CLASS_FREE};
        *link = cell;
        link = &cell->next;
    }
    *link = NULL;
    runtime->heap.pages[size / 8] = page;
    return page;
}

// Refills an empty free list. The cells are charged to the budget whether their page is new or
// reused, so that a few survivors on every page cannot put off the next collection.
static OUT_OF_LINE Cell *take_page_of_cells(Runtime *runtime, uint64_t size) {
    Heap *heap = &runtime->heap;
    Page *page = heap->spare_pages[size / 8];
    if (page) {
        heap->spare_pages[size / 8] = page->next_spare;
    } else {
        page = page_new(runtime, size);
    }
    heap->budget -= (int64_t)(page->free_count * size);
    page->free_count = 0;
    return page->free_cells;
}

static inline Object *cell_new(Runtime *runtime, uint64_t size) {
    if (cell_is_large(size)) {
        return mir14_large_resize(runtime, NULL, size);
    }
    Cell *cell = runtime->free_cells[size / 8];
    if (UNLIKELY(!cell)) {
        cell = take_page_of_cells(runtime, size);
    }
    runtime->free_cells[size / 8] = cell->next;
    return &cell->header;
}

Object *mir14_allocate(Runtime *runtime, uint64_t size) {
    heap_check_budget(runtime);
    return cell_new(runtime, size);
}

// A block's header holds the size of its cell in place of a count.
enum {
    ANY_LARGE_SIZE = LARGEST_CELL + 8
};

void *mir14_block_resize(Runtime *runtime, void *block, uint64_t size) {
    if (size > largest_allocation) {
        mir14_leave(runtime, ENDING_MEMORY);
    }
    uint64_t new_size = size ? sizeof(Object) + round_up_to_word(size) : SMALLEST_CELL;
    Object *old = block ? (Object *)block - 1 : NULL;
    Object *header;
    if (old && cell_is_large(old->count) && cell_is_large(new_size)) {
        header = mir14_large_resize(runtime, old, new_size);
    } else {
        header = cell_new(runtime, new_size);
        if (old) {
            memcpy(header, old, old->count < new_size ? old->count : new_size);
            cell_free(runtime, old, old->count);
        }
    }
    *header = (Object){.count = cell_is_large(new_size) ? ANY_LARGE_SIZE : (uint32_t)new_size,
                       .class_id = CLASS_FREE,
                       .flags = OBJECT_IS_BLOCK};
    return header + 1;
}

void mir14_block_free(Runtime *runtime, void *block) {
    if (block) {
        Object *header = (Object *)block - 1;
        cell_free(runtime, header, header->count);
    }
}

void mir14_heap_each(Runtime *runtime, void (*visit)(Object *, void *), void *context) {
    heap_each(runtime, visit, context);
}

uint64_t mir14_heap_cell_count(const Runtime *runtime) {
    uint64_t count = 0;
    for (size_t list = 0; list < CELL_SIZE_COUNT; list++) {
        for (const Page *page = runtime->heap.pages[list]; page; page = page->next) {
            count += page->cell_count;
        }
    }
    for (const LargeCell *cell = runtime->heap.large_cells; cell; cell = cell->next) {
        count++;
    }
    return count;
}

void mir14_heap_free(Runtime *runtime) {
    Heap *heap = &runtime->heap;
    for (size_t list = 0; list < CELL_SIZE_COUNT; list++) {
        while (heap->pages[list]) {
            Page *page = heap->pages[list];
            heap->pages[list] = page->next;
            free(page);
        }
        heap->spare_pages[list] = NULL;
        runtime->free_cells[list] = NULL;
    }
    mir14_large_free_all(heap);
}
