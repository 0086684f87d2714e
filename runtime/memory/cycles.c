// The cycle collector: trial deletion over the whole heap.
//
// Every object that could be in a cycle becomes a suspect, and the references that suspects hold
// are taken off the counts. A suspect with a count left is held from elsewhere (a register, a
// static box, a plugin), so it and all that it reaches are rescued. The remaining suspects are
// garbage. No roots need to be known, and nothing is recorded between collections.
#include "runtime/contract/builtins.h"
#include "runtime/memory/holdings.h"

typedef struct Collector {
    Runtime *runtime;
    Object **stack; // Has room for every object, so nothing can fail while the counts are wrong.
    uint64_t height;
    uint64_t suspect_count;
} Collector;

static bool may_be_in_cycle(const Runtime *runtime, const Object *object) {
    if (object->class_id >= CLASS_FIRST_OF_PROGRAM && !(object->flags & OBJECT_IS_PLUGIN)) {
        return runtime_class(runtime, object->class_id)->may_be_in_cycle;
    }
    return holding_count(runtime, object) > 0;
}

static bool is_suspect(const Object *object) {
    return object->flags & OBJECT_SUSPECT;
}

static void suspect(Object *object, void *context) {
    Collector *collector = context;
    const Runtime *runtime = collector->runtime;
    if (!may_be_in_cycle(runtime, object)) {
        return;
    }
    object->flags |= OBJECT_SUSPECT;
    collector->suspect_count++;
    uint64_t count = holding_count(runtime, object);
    for (uint64_t index = 0; index < count; index++) {
        Object *held = holding_at(runtime, object, index).object;
        if (held) {
            held->count--;
        }
    }
}

static void acquit(Collector *collector, Object *object) {
    object->flags &= (uint16_t)~(OBJECT_SUSPECT | OBJECT_VISITED | OBJECT_FIRST_VISITED);
    collector->suspect_count--;
    collector->stack[collector->height++] = object;
}

// Acquits a suspect and those that it reaches, and counts their references again.
static void rescue(Collector *collector, Object *first) {
    acquit(collector, first);
    while (collector->height) {
        Object *object = collector->stack[--collector->height];
        uint64_t count = holding_count(collector->runtime, object);
        for (uint64_t index = 0; index < count; index++) {
            Object *held = holding_at(collector->runtime, object, index).object;
            if (!held) {
                continue;
            }
            held->count++;
            if (is_suspect(held)) {
                acquit(collector, held);
            }
        }
    }
}

static void rescue_if_held(Object *object, void *context) {
    if (is_suspect(object) && object->count > 0) {
        rescue(context, object);
    }
}

static bool is_unvisited_suspect(const Object *object) {
    return (object->flags & (OBJECT_SUSPECT | OBJECT_VISITED)) == OBJECT_SUSPECT;
}

static void visit_suspects_from(Collector *collector, Object *first) {
    first->flags |= OBJECT_VISITED | OBJECT_FIRST_VISITED;
    collector->stack[collector->height++] = first;
    while (collector->height) {
        Object *object = collector->stack[--collector->height];
        uint64_t count = holding_count(collector->runtime, object);
        for (uint64_t index = 0; index < count; index++) {
            Object *held = holding_at(collector->runtime, object, index).object;
            if (held && is_unvisited_suspect(held)) {
                held->flags |= OBJECT_VISITED;
                collector->stack[collector->height++] = held;
            }
        }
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

// Lists a garbage object, and counts its references to survivors again so that it can release them.
static void gather_garbage(Object *object, void *context) {
    Collector *collector = context;
    if (!is_suspect(object)) {
        return;
    }
    collector->stack[collector->height++] = object;
    uint64_t count = holding_count(collector->runtime, object);
    for (uint64_t index = 0; index < count; index++) {
        Object *held = holding_at(collector->runtime, object, index).object;
        if (held && !is_suspect(held)) {
            held->count++;
        }
    }
}

static void release_survivors(Runtime *runtime, Object *garbage) {
    uint64_t count = holding_count(runtime, garbage);
    for (uint64_t index = 0; index < count; index++) {
        Object *held = holding_at(runtime, garbage, index).object;
        if (held && !is_suspect(held)) {
            object_release(runtime, held);
        }
    }
}

static void free_garbage(Collector *collector) {
    mir14_heap_each(collector->runtime, gather_garbage, collector);
    for (uint64_t index = 0; index < collector->height; index++) {
        release_survivors(collector->runtime, collector->stack[index]);
    }
    for (uint64_t index = 0; index < collector->height; index++) {
        mir14_dispose(collector->runtime, collector->stack[index]);
    }
}

static uint64_t collect_once(Runtime *runtime) {
    Collector collector = {.runtime = runtime};
    uint64_t stack_size = mir14_heap_cell_count(runtime) * sizeof(Object *);
    collector.stack = (Object **)mir14_block_resize(runtime, NULL, stack_size);
    mir14_heap_each(runtime, suspect, &collector);
    mir14_heap_each(runtime, rescue_if_held, &collector);
    uint64_t doomed_count = collector.suspect_count ? doom_plugin_boxes(&collector) : 0;
    if (collector.suspect_count) {
        free_garbage(&collector);
    }
    mir14_block_free(runtime, (void *)collector.stack);
    return doomed_count + collector.suspect_count;
}

// Garbage may hold more garbage through a box that is no suspect. Which boxes those are depends on
// the engine, so when it repeats, plugin boxes wait until no round finds anything.
uint64_t mir14_collect_cycles(Runtime *runtime, bool until_none_are_left) {
    Heap *heap = &runtime->heap;
    if (!runtime->program->may_make_cycles || heap->pauses) {
        return 0;
    }
    uint64_t total = 0;
    uint64_t found;
    heap->is_collecting = true;
    do {
        found = collect_once(runtime);
        total += found;
    } while (found && until_none_are_left);
    heap->is_collecting = false;
    if (!runtime->error) {
        mir14_foreign_finish_doomed(runtime);
    }
    return total;
}

void mir14_collect(Runtime *runtime) {
    // Only a plugin box, once it is finalised, can leave more garbage behind.
    bool may_leave_more = true;
    while (may_leave_more) {
        bool has_plugin_boxes = runtime->newest_plugin_box;
        may_leave_more = mir14_collect_cycles(runtime, true) > 0 && has_plugin_boxes;
    }
}
