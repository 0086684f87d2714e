// MIR14 to MIR JSON, in the shapes of Hakorune's 1.0 and the additions of docs/json.md.
#pragma once

#include "mir/program.h"

// One file that reads back to the same behaviour, however many the resolved program came from.
// The caller checks the stream for errors.
void json_write_mir(FILE *stream, const MirProgram *program);
