// A worker's static boxes and globals are born afresh, but a top-level constant has one value in
// the whole program, so a worker gets a copy of it. One that cannot be copied is born afresh too.
//
// A birth may itself start a worker. That one bears only the boxes that came earlier, as it would
// otherwise start another, without end.
#include "runtime/workers/crew.h"

static size_t size_of_fields(const Runtime *runtime, const Object *box) {
    return runtime_class(runtime, box->class_id)->size - sizeof *box;
}

// A constant's box is all zeros until it is marked as defined.
static bool is_defined(const Runtime *runtime, const Object *box) {
    const char *fields = (const char *)(box + 1);
    for (size_t index = 0; index < size_of_fields(runtime, box); index++)
        if (fields[index])
            return true;
    return false;
}

void mir14_copy_constants(Copier *copier, const Runtime *from) {
    Runtime *to = copier->runtime;
    for (const uint64_t *class_id = to->program->constants; *class_id; class_id++) {
        const Class *class = runtime_class(to, *class_id);
        const Object *box = runtime_static_box(from, class);
        if (!is_defined(to, box))
            continue;
        mir14_copy_static_box(copier, box);
        if (mir14_end_round(copier, true))
            memset(runtime_static_box(to, class) + 1, 0, size_of_fields(to, box));
    }
}

static bool is_past_birth_limit(const Runtime *runtime) {
    const Worker *worker = runtime->family ? runtime->family->worker : NULL;
    return worker && runtime->births_done == worker->crew->birth_limit;
}

uint64_t mir14_begin_birth(Runtime *runtime, Object *constant) {
    bool is_inherited = constant && is_defined(runtime, constant);
    return !is_inherited && !is_past_birth_limit(runtime);
}

void mir14_end_birth(Runtime *runtime) {
    runtime->births_done += !is_past_birth_limit(runtime);
}
