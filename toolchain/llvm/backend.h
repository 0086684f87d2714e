// The LLVM back end: verified LIR becomes LLVM IR, which is verified, optimised, and then written
// out or loaded into this process. No header of LLVM is needed to use it.
#pragma once

#include "lir/module.h"
#include "support/output.h"
#include "support/target.h"

typedef struct LlvmOptions {
    Target target;
    const char *cpu;      // NULL for the distribution's default, or "native".
    const char *features; // Such as "+avx2,-bmi", or NULL.
    int level;
    bool debug;
    bool sanitize;
    bool keep_names; // Of registers and labels, in the IR.
    FILE *phi_trace; // Gets a line of JSON for each PHI, unless NULL.
    Output *dump;    // Gets the IR as it is before optimisation, unless NULL.
} LlvmOptions;

typedef enum LlvmFormat {
    LLVM_FORMAT_IR,
    LLVM_FORMAT_ASSEMBLY,
    LLVM_FORMAT_OBJECT,
} LlvmFormat;

typedef struct LlvmBackend {
    // A usage error if LLVM would misread, ignore or abort on the options' CPU or features.
    void (*check_machine)(Session *session, const LlvmOptions *options);

    void (*emit)(Session *session, const LirModule *module, const LlvmOptions *options,
                 LlvmFormat format, FILE *stream);

    // Compiles in memory, and gives the address of the exported `entry`, which is good until the
    // session ends. `imports` has the address of each imported symbol, by index.
    void *(*load)(Session *session, const LirModule *module, const LlvmOptions *options,
                  void *const *imports, const LirSymbol *entry);
} LlvmBackend;

// Loading LLVM takes longer than compiling a small program, so the back end is a module in the
// installation, and is opened by the first call of this.
const LlvmBackend *llvm_backend(Session *session);
