// Where plugins' modules are looked for, in order:
//
//  1. the folders in MIR14_PLUGIN_PATH;
//  2. those that a tool names, if the program runs in one;
//  3. otherwise the RUNPATH of the executable or shared library that holds the runtime, then its
//     own folder, then ../lib from there.
//
// The working directory is never implied.
#pragma once

#include <stddef.h>

#define PLUGIN_MODULE_SUFFIX ".mir14.so"
#define PLUGIN_ARCHIVE_SUFFIX ".mir14.a"

// For a tool that runs programs in its own process. The folders must outlast the run.
void mir14_set_plugin_folders(const char *const *folders, size_t count);
