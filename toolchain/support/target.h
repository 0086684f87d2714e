// The machines that programs are built for. All are 64-bit Linux.
#pragma once

#include "support/session.h"

typedef enum Architecture {
    ARCHITECTURE_X86_64,
    ARCHITECTURE_AARCH64,
    ARCHITECTURE_RISCV64,
    ARCHITECTURE_SPARC64,
    ARCHITECTURE_COUNT,
} Architecture;

typedef struct Target {
    Architecture architecture;
    const char *name;   // Of the architecture, such as "riscv64".
    const char *triple; // Without a vendor, as cross compilers are named: "riscv64-linux-gnu".
    uint16_t elf_machine;
    bool is_big_endian;
    bool is_host;
} Target;

// NULL gives the host. A triple that is not supported is a usage error that says why.
Target target_named(Session *session, const char *triple);

// The architecture with the GNU C library.
Target target_of(Architecture architecture);
