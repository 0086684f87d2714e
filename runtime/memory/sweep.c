// Sweeping the heap's pages, giving empty ones back, and deciding when to collect next.
#include "runtime/memory/cells.h"
#include "runtime/memory/pages.h"

#include <stdlib.h>

// Whether a cell with a count of zero can be reused at once: it owns no other memory, and it has no
// references left to release.
static inline bool is_only_a_cell(const Runtime *runtime, const Object *object) {
    if (object->flags & (OBJECT_HAS_WEAK | OBJECT_IS_PLUGIN)) {
        return false;
    }
    bool is_suspect = object->flags & OBJECT_SUSPECT;
    if (object->class_id >= CLASS_FIRST_OF_PROGRAM) {
        return is_suspect || runtime_class(runtime, object->class_id)->counted_field_count == 0;
    }
    if (object->class_id == CLASS_ARRAY) {
        return !array_block((const Array *)object);
    }
    return object->class_id == CLASS_FREE ||
           (object->class_id == CLASS_STRING && !string_is_slice((const LongString *)object));
}

// Returns the end of the garbage that it has listed.
static Object **sweep_page(const Runtime *runtime, Page *page, uint64_t size, Object **garbage) {
    Cell **link = &page->free_cells;
    uint32_t free_count = 0;
    for (uint32_t index = 0; index < page->cell_count; index++) {
        Cell *cell = page_cell(page, size, index);
        if (cell->header.count != 0) {
            continue;
        }
        if (garbage && !is_only_a_cell(runtime, &cell->header)) {
            *garbage++ = &cell->header;
            continue;
        }
        cell->header = (Object){.class_id = CLASS_FREE};
        *link = cell;
        link = &cell->next;
        free_count++;
    }
    *link = NULL;
    page->free_count = free_count;
    return garbage;
}

static void add_spare_page(Heap *heap, Page *page, uint64_t size) {
    if (page->free_count) {
        page->next_spare = heap->spare_pages[size / 8];
        heap->spare_pages[size / 8] = page;
    }
}

uint64_t mir14_heap_sweep(Runtime *runtime, Object **garbage) {
    Heap *heap = &runtime->heap;
    Object **end = garbage;
    for (uint64_t size = SMALLEST_CELL; size <= LARGEST_CELL; size += 8) {
        bool all_are_full = !runtime->free_cells[size / 8] && !heap->spare_pages[size / 8];
        if (all_are_full && !garbage) {
            continue;
        }
        runtime->free_cells[size / 8] = NULL;
        heap->spare_pages[size / 8] = NULL;
        for (Page *page = heap->pages[size / 8]; page; page = page->next) {
            end = sweep_page(runtime, page, size, end);
            add_spare_page(heap, page, size);
        }
    }
    for (LargeCell *cell = heap->large_cells; cell && garbage; cell = cell->next) {
        if (cell->object->count == 0) {
            *end++ = cell->object;
        }
    }
    return garbage ? (uint64_t)(end - garbage) : 0;
}

// In bytes.
typedef struct Census {
    uint64_t held; // By the pages that are in use, and the large cells.
    uint64_t alive;
    uint64_t on_free_lists;
} Census;

static Census take_census(const Runtime *runtime) {
    Census census = {0};
    for (uint64_t size = SMALLEST_CELL; size <= LARGEST_CELL; size += 8) {
        for (const Page *page = runtime->heap.pages[size / 8]; page; page = page->next) {
            census.held += page->free_count < page->cell_count ? page->cell_count * size : 0;
            census.alive += (page->cell_count - page->free_count) * size;
        }
        for (const Cell *cell = runtime->free_cells[size / 8]; cell; cell = cell->next) {
            census.on_free_lists += size;
        }
    }
    for (const LargeCell *cell = runtime->heap.large_cells; cell; cell = cell->next) {
        census.held += cell->size;
        census.alive += cell->size;
    }
    census.alive -= census.on_free_lists;
    return census;
}

// Gives the empty pages back to malloc(), except for `kept` bytes of them.
static void free_empty_pages(Heap *heap, uint64_t kept) {
    for (uint64_t size = SMALLEST_CELL; size <= LARGEST_CELL; size += 8) {
        heap->spare_pages[size / 8] = NULL;
        Page **link = &heap->pages[size / 8];
        while (*link) {
            Page *page = *link;
            uint64_t empty_size =
                page->free_count == page->cell_count ? page->cell_count * size : 0;
            if (empty_size > kept) {
                *link = page->next;
                free(page);
                continue;
            }
            kept -= empty_size;
            add_spare_page(heap, page, size);
            link = &page->next;
        }
    }
}

static uint64_t larger(uint64_t left, uint64_t right) {
    return left > right ? left : right;
}

// The work here is linear in what the heap holds, and the budget is a fixed share of that, so the
// cost for each byte allocated is constant.
void mir14_heap_renew(Runtime *runtime) {
    Heap *heap = &runtime->heap;
    if (heap->pauses) {
        return;
    }
    bool found_garbage =
        runtime->program->collect_cycles && runtime->program->collect_cycles(runtime) > 0;
    if (!found_garbage) {
        mir14_heap_sweep(runtime, NULL);
    }
    Census census = take_census(runtime);
    uint64_t growth = found_garbage ? census.alive : 2 * census.alive;
    uint64_t budget = larger(larger(growth, census.held / 4), SMALLEST_BUDGET);
    heap->budget = (int64_t)(budget > census.on_free_lists ? budget - census.on_free_lists : 0);
    // A program that leaves cycles behind will soon need those pages again.
    free_empty_pages(heap, found_garbage ? budget : 0);
}
