// Jobs: the closures that workers run. The runtime calls each in an instance of its own. What a job
// holds is a copy with the shape of its original, so nothing more is needed for its types.
#include "infer/flow.h"

static void start_job(Inference *inference, Shape *job) {
    const MirFunction *function = mir_closure_target(job->function, job->slot_count);
    if (!function || job->entry)
        return;
    Clone *entry = flow_closure_entry(inference, job, function, true);
    for (size_t i = 0; i < job->slot_count; i++)
        flow_include(inference, &job->slots[i], &entry->parameters[i]);
}

void jobs_start(Inference *inference, const Type *jobs) {
    inference->typed->has_workers = true;
    VECTOR_EACH (job, &jobs->shapes)
        if ((*job)->kind == SHAPE_CLOSURE)
            start_job(inference, *job);
}
