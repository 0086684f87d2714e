// A libFuzzer harness for the language of EXTENSION. Any input may be refused with a message. One
// that passes the verifier must also pass the optimiser, and give LIR that passes LIR's verifier.
#include "lower/compile.h"
#include "lir/verify.h"
#include "load/load.h"
#include "runner/scratch.h"

#include <stdlib.h>

typedef struct Attempt {
    Text input;
    bool is_verified;
} Attempt;

static int compile(Session *session, void *data) {
    Attempt *attempt = data;
    const char *path = path_join(session->arena, scratch_folder(session), "input" EXTENSION);
    file_write(session, path, attempt->input);
    MirProgram *program = load_program(session, (MirNames){&path, 1, 1}, (MirNames){0});
    if (!program->main)
        return 0;
    attempt->is_verified = true;
    session->diagnostics = stderr;
    // The input's length picks the settings, so that a finding can be repeated.
    CompileOptions options = {.level = attempt->input.length % 4 == 0 ? 0 : 2,
                              .debug = attempt->input.length % 3 == 0};
    lir_verify(session, compile_to_lir(program, &options));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Attempt attempt = {.input = {(const char *)bytes, length}};
    FILE *silence = fopen("/dev/null", "we");
    int status = session_run("fuzz", silence, compile, &attempt);
    fclose(silence);
    if (status != 0 && attempt.is_verified)
        abort();
    return 0;
}
