// The rules for `call tail` and `boxcall tail`, and what both engines make of them.
#pragma once

#include "mir/program.h"

// Fails unless the tail call is the block's last act, and nothing is left to do with its result.
void mir_verify_tail_call(Session *session, const MirFunction *function, const MirBlock *block,
                          const MirInstruction *call);

// Whether the block ends in a tail call.
bool mir_ends_in_tail_call(const MirBlock *block);

// A function's tail call of a built-in, an extern or a plugin cannot recur, so it becomes an
// ordinary call.
void mir_demote_tail_calls(MirFunction *function);

// Turns a function's direct tail calls of itself into jumps to its entry. Says whether it had any.
bool mir_loop_tail_calls(MirProgram *program, MirFunction *function);

// By index, whether some tail call may run each function of a prepared program.
bool *mir_find_tail_callees(Arena *arena, const MirProgram *program);
