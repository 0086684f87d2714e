// The host's function, which the library's C code and its plugin call.
#pragma once

extern void (*listener)(void);
