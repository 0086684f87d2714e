// Writing a resolved program as text. The caller checks the stream for errors.
#pragma once

#include "mir/program.h"

// One .mir file that reads back as the same program, however many files it came from.
void mir_print(FILE *stream, const MirProgram *program);

// A Graphviz drawing of each function's control flow.
void mir_print_dot(FILE *stream, const MirProgram *program);

// One instruction, without indentation or newline.
void mir_print_instruction(FILE *stream, const MirFunction *function,
                           const MirInstruction *instruction);

// The canonical text of a plugin's interface, which changes only when its C side has to. It has a
// line for each box, then one for each function in order, without the names of parameters:
//
//   box Counter { log }
//   Counter.birth(int)
//   Counter.save(string, bool?): int raises
//   counter.reset()
const char *mir_plugin_signature(Arena *arena, const MirPlugin *plugin);
