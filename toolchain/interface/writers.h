// The four writers behind generate.h.
#pragma once

#include "interface/c_text.h"

void write_plugin_header(Writer *writer, const MirPlugin *plugin);
void write_plugin_glue(Writer *writer, const MirPlugin *plugin);
void write_library_header(Writer *writer, const MirProgram *program);
void write_library_glue(Writer *writer, const MirProgram *program);
