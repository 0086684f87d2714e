#include "mir/prepare.h"
#include "mir/resolve.h"
#include "mir/tail_calls.h"
#include "vm/machine.h"

#include <sys/resource.h>

enum {
    PROMISED_DEPTH = 110 * 1000, // The manual's, and some for the frames beneath.
    SMALLEST_STACK = 256 << 20,
    LARGEST_STACK = 1 << 30,
};

// The system provides the pages only as they are touched.
static void make_stack(Vm *vm) {
    size_t size = SMALLEST_STACK;
    VECTOR_EACH (function, &vm->program->functions) {
        size_t needed = (size_t)PROMISED_DEPTH * vm->routines[(*function)->index].frame_size;
        if (needed > size)
            size = needed < LARGEST_STACK ? needed : LARGEST_STACK;
    }
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0 && size > address_space.rlim_cur / 4)
        size = address_space.rlim_cur / 4;
    vm->stack.top = ARENA_ARRAY(vm->arena, Value, size / SLOT_SIZE);
    vm->stack.end = vm->stack.top + size / SLOT_SIZE;
    vm->stack.each_held = vm_each_held;
}

int vm_run(MirProgram *program, VmOptions options) {
    mir_require_main(program);
    mir_prepare(program);
    Arena *arena = program->session->arena;
    Vm vm = {
        .program = program,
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
    make_stack(&vm);
    vm.runtime = arena_allocate(arena, 1, vm.image.instance_size);
    vm.runtime->value_stack = &vm.stack;
    return (int)mir14_run(vm.runtime, &vm.image, (int64_t)options.arguments.count,
                          (char **)options.arguments.items);
}
