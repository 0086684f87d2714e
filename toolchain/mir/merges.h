// Converting a verified program between the ways in which a value reaches a merge. Meaning and
// lifetimes stay as they are.
#pragma once

#include "mir/program.h"

// Replaces every phi and join argument by copies on the edges.
void mir_phi_off(MirProgram *program);

// Makes every merge a phi, and assigns each register once. The exception is a register that a
// handler reads, since no edge could carry it there. Unreachable blocks are left out.
void mir_phi_on(MirProgram *program);
