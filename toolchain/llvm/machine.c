#include "llvm/unit.h"

#include "support/process.h"
#include "llvm/memory.h"

#include <errno.h>
#include <llvm-c/Target.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

// What Debian's C compiler assumes for each architecture, so that its libraries link and run.
static const Machine defaults[ARCHITECTURE_COUNT] = {
    [ARCHITECTURE_X86_64] = {.triple = "x86_64-unknown-linux-gnu",
                             .cpu = "x86-64",
                             .tuning = "generic",
                             .features = "",
                             .stack_pointer = "rsp"},
    [ARCHITECTURE_AARCH64] = {.triple = "aarch64-unknown-linux-gnu",
                              .cpu = "generic",
                              .features = "+neon",
                              .stack_pointer = "sp"},
    [ARCHITECTURE_RISCV64] = {.triple = "riscv64-unknown-linux-gnu",
                              .cpu = "generic-rv64",
                              .features = "+m,+a,+f,+d,+c,+zicsr,+zifencei",
                              .abi = "lp64d",
                              .stack_pointer = "sp"},
    [ARCHITECTURE_SPARC64] = {.triple = "sparc64-unknown-linux-gnu",
                              .cpu = "v9",
                              .features = "",
                              .stack_pointer = "o6"},
};

static const char *adopt_message(Session *session, char *message) {
    const char *copy = string_copy(session->arena, message, strlen(message));
    LLVMDisposeMessage(message);
    return copy;
}

// Of two settings of one feature, the later wins.
static void add_features(Session *session, Machine *machine, const char *features) {
    const char *comma = *machine->features && *features ? "," : "";
    machine->features = string_format(session->arena, "%s%s%s", machine->features, comma, features);
}

static Machine describe(Session *session, const LlvmOptions *options) {
    Machine machine = defaults[options->target.architecture];
    if (options->cpu) {
        machine.cpu = options->cpu;
        machine.tuning = NULL;
    }
    if (string_equal(machine.cpu, "native")) {
        machine.cpu = adopt_message(session, LLVMGetHostCPUName());
        add_features(session, &machine, adopt_message(session, LLVMGetHostCPUFeatures()));
    }
    if (options->features)
        add_features(session, &machine, options->features);
    return machine;
}

static LLVMTargetRef find_target(Session *session, const Machine *machine) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
    LLVMInitializeAllAsmParsers();
    LLVMTargetRef target;
    char *message;
    if (LLVMGetTargetFromTriple(machine->triple, &target, &message))
        fail_at(session, (Location){0}, "this LLVM was built without the target '%s': %s",
                machine->triple, adopt_message(session, message));
    return target;
}

static void dispose(void *handle) {
    LLVMDisposeTargetMachine(handle);
}

Machine machine_find(Session *session, const LlvmOptions *options) {
    llvm_on_out_of_memory(out_of_memory);
    Machine machine = describe(session, options);
    machine.target = find_target(session, &machine);
    return machine;
}

LLVMTargetMachineRef machine_create_generator(Session *session, const Machine *machine, int level) {
    LLVMTargetMachineOptionsRef settings = LLVMCreateTargetMachineOptions();
    LLVMTargetMachineOptionsSetCPU(settings, machine->cpu);
    LLVMTargetMachineOptionsSetFeatures(settings, machine->features);
    LLVMTargetMachineOptionsSetABI(settings, machine->abi ? machine->abi : "");
    LLVMTargetMachineOptionsSetCodeGenOptLevel(settings, (LLVMCodeGenOptLevel)level);
    LLVMTargetMachineOptionsSetRelocMode(settings, LLVMRelocPIC);
    LLVMTargetMachineRef generator =
        LLVMCreateTargetMachineWithOptions(machine->target, machine->triple, settings);
    LLVMDisposeTargetMachineOptions(settings);
    session_defer(session, dispose, generator);
    return generator;
}

// Compiles a function that passes a float, as every program needs to.
static _Noreturn void try_machine(Session *session, const LlvmOptions *options) {
    Arena *arena = session->arena;
    LirModule *module = lir_module_new(arena);
    LirSymbol *function = lir_add_symbol(module, LIR_FUNCTION, LIR_EXPORTED, "probe");
    VECTOR_PUSH(arena, &function->signature.results, LIR_F64);
    LirInstruction zero = {LIR_CONST, lir_add_value(module, function, LIR_F64), .result_count = 1};
    LirInstruction leave = {.opcode = LIR_RETURN};
    VECTOR_PUSH(arena, &leave.operands, zero.result);
    LirBlock *entry = lir_add_block(module, function);
    VECTOR_PUSH(arena, &entry->instructions, zero);
    VECTOR_PUSH(arena, &entry->instructions, leave);
    LlvmOptions plain = {options->target, options->cpu, .features = options->features};
    Build build = build_plan(session, module, &plain, LLVM_FORMAT_OBJECT);
    build_object(session, &build);
    _exit(0);
}

// LLVM complains on standard error and then carries on or aborts, so a child process tries first.
// Gives the first line of its complaint, or NULL.
static const char *probe(Session *session, const LlvmOptions *options) {
    int ends[2];
    fflush(NULL);
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0)
        fail_at(session, (Location){0}, "cannot start a process: %s", strerror(errno));
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        close(ends[0]);
        dup2(ends[1], STDERR_FILENO);
        try_machine(session, options);
    }
    close(ends[1]);
    FILE *stream = fdopen(ends[0], "r");
    char line[256];
    bool complained = fgets(line, sizeof line, stream) != NULL;
    fclose(stream);
    int status = process_wait(session, child);
    if (complained)
        return string_copy(session->arena, line, strcspn(line, "\n"));
    return status == 0 ? NULL : "LLVM cannot generate code";
}

static void check_feature_signs(Session *session, const char *features) {
    for (const char *feature = features;; feature++) {
        int length = (int)strcspn(feature, ",");
        if (length < 2 || (*feature != '+' && *feature != '-'))
            fail_usage(session, "the feature '%.*s' must be + or - and a name, as in +avx2,-bmi",
                       length, feature);
        feature += length;
        if (*feature == '\0')
            return;
    }
}

void llvm_check_machine(Session *session, const LlvmOptions *options) {
    if (options->features)
        check_feature_signs(session, options->features);
    if (options->cpu && string_equal(options->cpu, "native") && !options->target.is_host)
        fail_usage(session, "--cpu=native is this machine's CPU, which is not %s",
                   options->target.name);
    if (options->cpu && string_equal(options->cpu, "help"))
        fail_usage(session, "LLVM lists the CPUs and features: llc -mtriple=%s -mcpu=help",
                   options->target.triple);
    find_target(session, &defaults[options->target.architecture]);
    const char *complaint = probe(session, options);
    if (!complaint)
        return;
    const char *afterthought = strstr(complaint, " (ignoring");
    int length = (int)(afterthought ? (size_t)(afterthought - complaint) : strlen(complaint));
    fail_usage(session, "cannot use this CPU and these features for %s: %.*s",
               options->target.triple, length, complaint);
}
