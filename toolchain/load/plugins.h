// Finding the plugins of a program that has been loaded.
#pragma once

#include "mir/program.h"
#include "support/libraries.h"

// The folder of each plugin's interface.
MirNames plugin_interface_folders(const MirProgram *program);

// For a tool that runs the program itself. Has the runtime look for plugins in MIR14_PLUGIN_PATH,
// in the libraries' folders, beside their interfaces and among the shipped ones. Fails for a plugin
// that is neither there nor in one of the libraries.
void use_plugin_folders(Session *session, const MirProgram *program, const Libraries *libraries);

// A plugin's entry point if one of the libraries has it, else NULL.
void *linked_plugin_entry(Session *session, const MirPlugin *plugin, const Libraries *libraries);
