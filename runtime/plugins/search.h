// Where plugins' modules are looked for: the folders in MIR14_PLUGIN_PATH, the RUNPATH of the
// executable or shared library that holds the runtime, its own folder, and ../lib from there. The
// working directory is never implied.
#pragma once

#include <stddef.h>

#define PLUGIN_MODULE_SUFFIX ".mir14.so"
#define PLUGIN_ARCHIVE_SUFFIX ".mir14.a"

// For a tool that runs programs in its own process: replaces all those folders. The list must
// outlast the run.
void mir14_set_plugin_folders(const char *const *folders, size_t count);
