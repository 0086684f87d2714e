// The stacks of fibers. Each is a mapping with a guard, of which the system provides only the pages
// that are touched.
//
//   guard | reserve | native frames, growing down | Fiber | the VM's values, growing up
//
// The two stacks of the VM grow apart from within one page, so a shallow fiber touches no other.
//
// A few stacks are large, and are preferred. So a program can recurse deeply in its fibers, or have
// very many, within the 256 GB of addresses that some processors give a process.
#include "runtime/fibers/state.h"

#include <sys/mman.h>
#include <sys/resource.h>

enum {
    // Each takes two of the 65,530 mappings that Linux allows a process by default.
    FIBER_LIMIT = 30000,
    NATIVE_STACK_SIZE = 8 << 20,
    VALUE_STACK_SIZE = 16 << 20,
    LARGE_STACK_COUNT = 32,
    LARGE_STACK_SCALE = 8,
    VALUES_IN_FIRST_PAGE = 1 << 10, // In bytes.
    LAST_FRAME_SIZE = 16 << 10,     // At most, with those of the switch.
    MOST_IDLE_STACKS = 256,
    FEW_IDLE_STACKS = 4,
    STACK_COST = 8 << 10, // What a new stack takes from the heap's budget.
};

// Where the address space is limited, large or idle stacks would take it from the heap.
void mir14_prepare_stacks(Fibers *fibers) {
    struct rlimit limit;
    bool is_limited = getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
    fibers->large = (StackPool){.scale = LARGE_STACK_SCALE,
                                .vacancies = is_limited ? 0 : LARGE_STACK_COUNT,
                                .most_idle = LARGE_STACK_COUNT};
    fibers->small = (StackPool){.scale = 1,
                                .vacancies = FIBER_LIMIT,
                                .most_idle = is_limited ? FEW_IDLE_STACKS : MOST_IDLE_STACKS};
}

static Fiber *map_stack(Runtime *runtime, StackPool *pool) {
    bool has_values = runtime->value_stack != NULL;
    size_t native_size = pool->scale * NATIVE_STACK_SIZE;
    Stack stack = mir14_stack_map(native_size + (has_values ? pool->scale * VALUE_STACK_SIZE : 0));
    if (!stack.bottom)
        return NULL;
    // A huge page would make each fiber cost megabytes.
    char *mapping = signal_stack_of(stack);
    madvise(mapping, (size_t)(stack.bottom + stack.size - mapping), MADV_NOHUGEPAGE);
    char *top = stack.bottom + native_size - (has_values ? VALUES_IN_FIRST_PAGE : 0);
    Fiber *fiber = (Fiber *)top - 1;
    fiber->stack = stack;
    fiber->pool = pool;
    pool->vacancies--;
    runtime->heap.budget -= STACK_COST;
    return fiber;
}

static void unmap_stack(Fiber *fiber) {
    fiber->pool->vacancies++;
    mir14_stack_unmap(fiber->stack);
}

static Fiber *take_from(Runtime *runtime, StackPool *pool) {
    Fiber *fiber = pool->idle;
    if (!fiber)
        return pool->vacancies > 0 ? map_stack(runtime, pool) : NULL;
    pool->idle = fiber->next_idle;
    pool->idle_count--;
    return fiber;
}

static Fiber *find_stack(Runtime *runtime) {
    Fibers *fibers = runtime->fibers;
    if (fibers->busy_count == FIBER_LIMIT)
        return NULL;
    Fiber *fiber = take_from(runtime, &fibers->large);
    return fiber ? fiber : take_from(runtime, &fibers->small);
}

static void refuse_stack(Runtime *runtime) {
    int busy_count = (int)runtime->fibers->busy_count;
    if (busy_count == FIBER_LIMIT)
        mir14_raise(runtime, "LimitError",
                    "too many fibers and tasks are started and unfinished; the limit is %d",
                    FIBER_LIMIT);
    else
        mir14_raise(runtime, "LimitError",
                    "the system gives no stack for another fiber, with %d started and unfinished; "
                    "see vm.max_map_count and ulimit -v",
                    busy_count);
}

bool mir14_check_stack_count(Runtime *runtime) {
    const Program *program = runtime->program;
    if (runtime->fibers->busy_count == FIBER_LIMIT && program->collect_cycles)
        program->collect_cycles(runtime);
    if (runtime->fibers->busy_count == FIBER_LIMIT)
        refuse_stack(runtime);
    return !runtime->error;
}

Fiber *mir14_take_stack(Runtime *runtime) {
    const Program *program = runtime->program;
    heap_check_budget(runtime);
    Fiber *fiber = find_stack(runtime);
    // Fibers that are garbage may be holding the stacks.
    while (!fiber && program->collect_cycles && program->collect_cycles(runtime) > 0)
        fiber = find_stack(runtime);
    if (fiber)
        runtime->fibers->busy_count++;
    else
        refuse_stack(runtime);
    return fiber;
}

// Clearing AddressSanitizer's marks from a whole stack takes a megabyte for each fiber.
static Stack part_in_use(const Fiber *fiber) {
    if (fiber->status == FIBER_ENDED)
        return mir14_native_stack(fiber);
    char *bottom = fiber->last_frame - LAST_FRAME_SIZE;
    return (Stack){bottom, (size_t)((const char *)fiber - bottom)};
}

// An abandoned stack stays mapped, as a plugin may point into it until it is unloaded.
void mir14_give_back_stack(Runtime *runtime, Fiber *fiber) {
    Fibers *fibers = runtime->fibers;
    fibers->busy_count--;
    if (fiber->status != FIBER_RETURNED)
        mir14_context_forget_frames(part_in_use(fiber));
    StackPool *pool = fiber->pool;
    if (pool->idle_count >= pool->most_idle && !fibers->has_abandoned) {
        unmap_stack(fiber);
        return;
    }
    fiber->next_idle = pool->idle;
    pool->idle = fiber;
    pool->idle_count++;
}

Stack mir14_native_stack(const Fiber *fiber) {
    return (Stack){fiber->stack.bottom, (size_t)((const char *)fiber - fiber->stack.bottom)};
}

void mir14_begin_stack(Runtime *runtime, Fiber *fiber) {
    runtime->fibers->running = fiber;
    runtime->stack_limit = (uintptr_t)fiber->stack.bottom + OWN_STACK_RESERVE;
    runtime->stack_top = runtime->stack_top ? (uintptr_t)fiber : 0;
    runtime->boundary = NULL;
    runtime->c_call = NULL;
    runtime->held_values = NULL;
    runtime->text_method_depth = 0;
    ValueStack *values = runtime->value_stack;
    if (values) {
        values->top = (Value *)(fiber + 1);
        values->end = (Value *)(fiber->stack.bottom + fiber->stack.size);
        values->operation = NULL;
    }
}

static void empty_pool(Runtime *runtime, StackPool *pool) {
    while (pool->idle)
        unmap_stack(take_from(runtime, pool));
}

bool mir14_unmap_stacks(Runtime *runtime) {
    empty_pool(runtime, &runtime->fibers->large);
    empty_pool(runtime, &runtime->fibers->small);
    return !runtime->fibers->has_abandoned;
}
