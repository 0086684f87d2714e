#include "support/target.h"

#include <elf.h>
#include <fnmatch.h>

#if defined(__x86_64__)
#define HOST_ARCHITECTURE ARCHITECTURE_X86_64
#elif defined(__aarch64__)
#define HOST_ARCHITECTURE ARCHITECTURE_AARCH64
#elif defined(__riscv)
#define HOST_ARCHITECTURE ARCHITECTURE_RISCV64
#elif defined(__sparc__)
#define HOST_ARCHITECTURE ARCHITECTURE_SPARC64
#else
#error "Mir14 runs on x86_64, aarch64, riscv64 and sparc64"
#endif

static const struct {
    const char *name;
    const char *spellings;
    const char *triple;
    uint16_t elf_machine;
} architectures[ARCHITECTURE_COUNT] = {
    {"x86_64", "@(x86_64|amd64)-*", "x86_64-linux-gnu", EM_X86_64},
    {"aarch64", "@(aarch64|arm64)-*", "aarch64-linux-gnu", EM_AARCH64},
    {"riscv64", "riscv64?(gc)-*", "riscv64-linux-gnu", EM_RISCV},
    {"sparc64", "@(sparc64|sparcv9)-*", "sparc64-linux-gnu", EM_SPARCV9},
};

static bool matches(const char *triple, const char *pattern) {
    return fnmatch(pattern, triple, FNM_EXTMATCH) == 0;
}

static bool has_32_bits(const char *triple) {
    return matches(triple, "@(i[3-6]86|arm?(v*|eb|el|hf)|thumb*|sparc|mips?(el)|powerpc|ppc)-*") ||
           matches(triple, "@(*([!-])32*([!-])-*|*-gnu@(x|_ilp)32)");
}

Target target_of(Architecture architecture) {
    return (Target){.architecture = architecture,
                    .name = architectures[architecture].name,
                    .triple = architectures[architecture].triple,
                    .elf_machine = architectures[architecture].elf_machine,
                    .is_big_endian = architecture == ARCHITECTURE_SPARC64,
                    .is_host = architecture == HOST_ARCHITECTURE};
}

Target target_named(Session *session, const char *triple) {
    if (!triple)
        return target_of(HOST_ARCHITECTURE);
    if (has_32_bits(triple))
        fail_usage(session, "'%s' is a 32-bit target; only 64-bit ones are supported", triple);
    for (Architecture architecture = 0; architecture < ARCHITECTURE_COUNT; architecture++) {
        if (matches(triple, architectures[architecture].spellings) &&
            matches(triple, "*-linux?(-gnu)"))
            return target_of(architecture);
    }
    fail_usage(session,
               "unknown target '%s'; choose x86_64-linux-gnu, aarch64-linux-gnu, "
               "riscv64-linux-gnu or sparc64-linux-gnu",
               triple);
}
