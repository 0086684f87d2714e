// The plain form of a verified program, which the VM and the optimiser both start from.
#pragma once

#include "mir/program.h"

// Afterwards, with the same meaning:
//  - there is no phi and no join argument, and only handlers have a block parameter;
//  - every block is reachable, and none jumps to the entry block;
//  - a block has a handler only if one of its instructions can fail;
//  - type annotations of defined functions are also checked by `typeop as` instructions;
//  - `new` of a user box is `alloc` and a call of its birth; `new` of an ArrayBox or MapBox is
//    `alloc`; `new` of a plugin's box is a call of its birth;
//  - a call of an extern has the proxies that mir/c_calls.h describes;
//  - `bind` names only defined functions, and so does a tail call, which never names its own;
//  - reflection is plain MIR, and errors' messages are made late; see reflection.h and messages.h.
void mir_prepare(MirProgram *program);

// In a prepared function, adds a MIR_CALL_DROP wherever a register's value has had its last use,
// other than by `ret` or by an instruction that assigns the same register. Drops on a branch's
// edge go in a block of their own. A handler's registers are used by each instruction under it
// for which mir_can_fail() holds. Both engines release in the order of these drops.
//
// The way into a handler has no drops. Instead its `survivors` are the registers that it still
// needs, and an engine releases all others before it calls mir14_error_catch().
void mir_end_lifetimes(MirProgram *program, MirFunction *function);
