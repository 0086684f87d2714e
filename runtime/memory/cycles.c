// The cycle collector: trial deletion over the whole heap.
//
// Every object that could be in a cycle becomes a *suspect*, and the references that suspects hold
// are subtracted from the reference counts. A suspect whose count stays above zero is held from
// elsewhere (a register, a static box, a plugin), so it and all that it reaches are *rescued*:
// their references are added back. Whatever still has a count of zero is garbage. No roots need to
// be known, and nothing is recorded between collections.
#include "runtime/contract/builtins.h"
#include "runtime/memory/holdings.h"
#include "runtime/memory/pages.h"

typedef struct Collector {
    Runtime *runtime;
    Object **stack; // Has room for every object, so nothing can fail while the counts are wrong.
    uint64_t height;
    uint64_t suspect_count;
} Collector;

static ALWAYS_INLINE bool may_be_in_cycle(const Runtime *runtime, const Object *object) {
    if (object->class_id >= CLASS_FIRST_OF_PROGRAM && !(object->flags & OBJECT_IS_PLUGIN)) {
        return runtime_class(runtime, object->class_id)->may_be_in_cycle;
    }
    return object->class_id == CLASS_ARRAY || holding_count(runtime, object) > 0;
}

// A fiber that is garbage is finalised as a plugin's box is, and so releases its frames itself.
static ALWAYS_INLINE void references_each(const Runtime *runtime, Object *object,
                                          HoldingVisitor visit, void *context) {
    holdings_each(runtime, object, visit, context);
    if (UNLIKELY(object->class_id == CLASS_FIBER)) {
        runtime->fiber_hooks->each_held(runtime, object, visit, context);
    }
}

static bool is_suspect(const Object *object) {
    return object->flags & OBJECT_SUSPECT;
}

static inline void subtract_reference(Object *held, UNUSED void *context) {
    held->count--;
}

static inline void suspect(Object *object, void *context) {
    Collector *collector = context;
    if (may_be_in_cycle(collector->runtime, object)) {
        object->flags |= OBJECT_SUSPECT;
        collector->suspect_count++;
        references_each(collector->runtime, object, subtract_reference, NULL);
    }
}

// Flattened, because a call for each cell would cost as much as the work.
static __attribute__((flatten)) void suspect_all(Collector *collector) {
    heap_each(collector->runtime, suspect, collector);
}

static ALWAYS_INLINE void acquit(Collector *collector, Object *object) {
    object->flags &= (uint16_t)~(OBJECT_SUSPECT | OBJECT_VISITED | OBJECT_FIRST_VISITED);
    collector->suspect_count--;
    collector->stack[collector->height++] = object;
}

static inline void restore_reference(Object *held, void *collector) {
    held->count++;
    if (is_suspect(held)) {
        acquit(collector, held);
    }
}

// Acquits a suspect and those that it reaches, and counts their references again.
static void rescue(Collector *collector, Object *first) {
    acquit(collector, first);
    while (collector->height) {
        Object *object = collector->stack[--collector->height];
        references_each(collector->runtime, object, restore_reference, collector);
    }
}

static inline void rescue_if_held(Object *object, void *collector) {
    if (object->count > 0 && is_suspect(object)) {
        rescue(collector, object);
    }
}

static bool is_unvisited_suspect(const Object *object) {
    return (object->flags & (OBJECT_SUSPECT | OBJECT_VISITED)) == OBJECT_SUSPECT;
}

static void visit_if_suspect(Object *held, void *context) {
    Collector *collector = context;
    if (is_unvisited_suspect(held)) {
        held->flags |= OBJECT_VISITED;
        collector->stack[collector->height++] = held;
    }
}

static void visit_suspects_from(Collector *collector, Object *first) {
    first->flags |= OBJECT_VISITED | OBJECT_FIRST_VISITED;
    collector->stack[collector->height++] = first;
    while (collector->height) {
        Object *object = collector->stack[--collector->height];
        references_each(collector->runtime, object, visit_if_suspect, collector);
    }
}

// A plugin box is finalised before what it holds. So of those in the garbage, only the ones that no
// other reaches are doomed now, and the newest where several reach each other; what they hold stays
// until then. The first loop finds those that no newer box reaches, and the second leaves out the
// ones among them that an older box reaches. Gives the number that it dooms.
static uint64_t doom_plugin_boxes(Collector *collector) {
    PluginBox *oldest = NULL;
    for (PluginBox *box = collector->runtime->newest_plugin_box; box; box = box->older) {
        if (box->finaliser && is_unvisited_suspect(&box->header)) {
            visit_suspects_from(collector, &box->header);
            oldest = box;
        }
    }
    uint64_t count = 0;
    for (PluginBox *box = oldest; box; box = box->newer) {
        if (box->header.flags & OBJECT_FIRST_VISITED) {
            rescue(collector, &box->header);
            mir14_foreign_doom(collector->runtime, box);
            count++;
        }
    }
    return count;
}

// The references of a garbage suspect are already off the counts, so it only has to be freed. Other
// garbage was held by suspects alone, and still has to release what it holds.
static void free_garbage(Runtime *runtime, Object **garbage) {
    uint64_t count = mir14_heap_sweep(runtime, garbage);
    for (uint64_t index = 0; index < count; index++) {
        if (is_suspect(garbage[index])) {
            mir14_dispose(runtime, garbage[index]);
        } else {
            mir14_destroy(runtime, garbage[index]);
        }
    }
}

static uint64_t collect_once(Runtime *runtime) {
    Collector collector = {.runtime = runtime};
    uint64_t stack_size = mir14_heap_cell_count(runtime) * sizeof(Object *);
    collector.stack = (Object **)mir14_block_resize(runtime, NULL, stack_size);
    suspect_all(&collector);
    heap_each(runtime, rescue_if_held, &collector);
    uint64_t doomed_count = collector.suspect_count ? doom_plugin_boxes(&collector) : 0;
    if (collector.suspect_count) {
        free_garbage(runtime, collector.stack);
    }
    mir14_block_free(runtime, (void *)collector.stack);
    return doomed_count + collector.suspect_count;
}

// One round can miss a cycle that garbage holds through a box that is not a suspect. Which boxes
// are suspects depends on the engine, so plugin boxes are finalised only after the last round, to
// keep their order the same.
static uint64_t collect(Runtime *runtime, bool until_none_are_left) {
    Heap *heap = &runtime->heap;
    if (!runtime->program->collect_cycles || heap->pauses) {
        return 0;
    }
    finish_all_listings(runtime);
    uint64_t total = 0;
    uint64_t found;
    heap->is_collecting = true;
    do {
        found = collect_once(runtime);
        total += found;
    } while (found && until_none_are_left);
    heap->is_collecting = false;
    if (!runtime->error) {
        foreign_finish_doomed(runtime);
    }
    return total;
}

uint64_t mir14_collect_cycles(Runtime *runtime) {
    return collect(runtime, false);
}

void mir14_collect(Runtime *runtime) {
    // Only a plugin box, once it is finalised, can leave more garbage behind.
    bool may_leave_more = true;
    while (may_leave_more) {
        bool has_plugin_boxes = runtime->newest_plugin_box;
        may_leave_more = collect(runtime, true) > 0 && has_plugin_boxes;
    }
}
