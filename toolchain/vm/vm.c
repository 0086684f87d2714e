#include "mir/prepare.h"
#include "mir/resolve.h"
#include "mir/tail_calls.h"
#include "runtime/system/stack.h"
#include "vm/machine.h"

#include <sys/resource.h>

enum {
    PROMISED_DEPTH = 110 * 1000, // The manual's, and some for the frames beneath.
    SMALLEST_STACK = 256 << 20,
    LARGEST_STACK = 1 << 30,
};

// The fraction of a limited address space that a stack of values may take.
enum {
    MAIN_SHARE = 4,
    WORKER_SHARE = 32,
};

static size_t stack_size(const Vm *vm, unsigned share) {
    size_t size = SMALLEST_STACK;
    VECTOR_EACH (function, &vm->program->functions) {
        size_t needed = (size_t)PROMISED_DEPTH * vm->routines[(*function)->index].frame_size;
        if (needed > size)
            size = needed < LARGEST_STACK ? needed : LARGEST_STACK;
    }
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0 && size > address_space.rlim_cur / share)
        size = address_space.rlim_cur / share;
    return size;
}

// The system provides the pages only as they are touched. `bottom` is NULL if it has none.
static Stack make_stack(Vm *vm, unsigned share) {
    Stack stack = mir14_stack_map(stack_size(vm, share));
    Value *values = (Value *)stack.bottom;
    if (values)
        vm->stack = (ValueStack){values, values + stack.size / SLOT_SIZE, NULL, vm_each_held,
                                 vm_trace_frames};
    return stack;
}

static void enter_thread(const Program *image, ThreadBody run, void *context) {
    Arena scratch = {0};
    Vm vm = *((const Vm *)image)->blank;
    vm.scratch = &scratch;
    vm.is_worker = true;
    Stack stack = make_stack(&vm, WORKER_SHARE);
    run(stack.bottom ? &vm.image : NULL, context);
    if (stack.bottom)
        mir14_stack_unmap(stack);
    arena_free(&scratch);
}

static int run_main(const Vm *blank) {
    Vm vm = *blank;
    Stack stack = make_stack(&vm, MAIN_SHARE);
    if (!stack.bottom)
        out_of_memory();
    Runtime *runtime = arena_allocate(vm.arena, 1, vm.image.instance_size);
    int64_t status = mir14_run(runtime, &vm.image, (int64_t)vm.options.arguments.count,
                               (char **)vm.options.arguments.items);
    mir14_stack_unmap(stack);
    return (int)status;
}

int vm_run(MirProgram *program, VmOptions options) {
    mir_require_main(program);
    mir_prepare(program);
    Arena *arena = program->session->arena;
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    Vm vm = {
        .program = program,
        .lock = &lock,
        .blank = &vm,
        .arena = arena,
        .scratch = session_scratch(program->session),
        .options = options,
        .routines = ARENA_ARRAY(arena, Routine, program->functions.count),
        .externs = ARENA_ARRAY(arena, Extern *, program->functions.count),
        .unwind = {.code = CODE_UNWIND},
        .runtime_call = {{.code = CODE_CALL, .result = SLOT_SIZE, .frame_size = 2 * SLOT_SIZE},
                         {.code = CODE_LEAVE}},
    };
    const bool *is_tail_callee = mir_find_tail_callees(arena, program);
    for (size_t i = 0; i < program->functions.count; i++)
        vm.routines[i].owns_parameters = is_tail_callee[i];
    vm_describe_boxes(&vm);
    VECTOR_EACH (function, &program->functions)
        if ((*function)->kind == MIR_FUNCTION_DEFINED)
            vm_decode(&vm, *function);
    vm_finish_image(&vm);
    vm.image.enter_thread = enter_thread;
    return run_main(&vm);
}
