// The C side of a program's boundary. For a plugin's interface the header declares what its author
// defines, and the glue describes that to the runtime. For a library the header declares its
// exports, and the glue defines them.
//
// `library` is the library's name, or NULL for the plugin that the first source declares. A name
// that C cannot have is a located error. The caller checks the stream.
#pragma once

#include "mir/program.h"

void interface_write_header(FILE *stream, const MirProgram *program, const char *library);
void interface_write_glue(FILE *stream, const MirProgram *program, const char *library);
