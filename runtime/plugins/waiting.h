// Waits, for plugins and for the runtime itself. They go to the plugin that schedules the
// instance's tasks, if there is one and no finaliser is running. Otherwise they block.
#pragma once

#include "runtime/plugins/state.h"

// The entries of mir14_host.

mir14_status mir14_host_wait_any(mir14_context *context, mir14_watch *watches, size_t count,
                                 int64_t milliseconds);
void mir14_host_forget_descriptor(mir14_context *context, int descriptor);
mir14_status mir14_host_run_in_pool(mir14_context *context, void (*work)(void *),
                                    void (*abandon)(void *), void *data);
bool mir14_host_has_tasks(mir14_context *context);
void mir14_host_set_scheduler(mir14_context *context, const mir14_scheduler *scheduler);
void mir14_host_report_failure(mir14_context *context, const char *text, size_t length);
