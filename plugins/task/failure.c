// The report of an error that nobody joins. As a plugin's box, it is due as soon as the program
// lets go of the task, and at the latest when the program ends, in whatever way.
#include "task_plugin.h"

#include <mir14/wait.h>

#include <stdlib.h>

struct task_Failure {
    bool is_dismissed;
    size_t length;
    char report[];
};

task_Failure *task_Failure_birth(mir14_context *context, mir14_bytes report) {
    (void)context;
    task_Failure *self = calloc(1, sizeof *self + report.length);
    if (self) {
        self->length = report.length;
        memcpy(self->report, report.data, report.length);
    }
    return self;
}

void task_Failure_dismiss(task_Failure *self) {
    self->is_dismissed = true;
}

mir14_status task_Failure_fini(mir14_context *context, task_Failure *self) {
    if (!self->is_dismissed)
        mir14_report_failure(context, self->report, self->length);
    free(self);
    return MIR14_OK;
}
