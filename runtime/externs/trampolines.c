#include "runtime/externs/trampolines.h"

#include <assert.h>
#include <pthread.h>
#include <sys/mman.h>

// For each target: the code of one trampoline, which leaves its record's address in a scratch
// register; and the entry, which fills in a SavedRegisters and calls the record's handler.
// clang-format off
#if defined __x86_64__
#define TRAMPOLINE_CODE                                                                            \
    "0: endbr64\n"                                                                                 \
    "lea 0b+distance(%rip),%r10\n"                                                                 \
    "jmp *(%r10)\n"
#define ENTRY_CODE                                                                                 \
    "endbr64\n"                                                                                    \
    "sub $136,%rsp; .cfi_def_cfa_offset 144\n"                                                     \
    "mov %rdi,(%rsp); mov %rsi,8(%rsp); mov %rdx,16(%rsp)\n"                                       \
    "mov %rcx,24(%rsp); mov %r8,32(%rsp); mov %r9,40(%rsp)\n"                                      \
    ".irp n,0,1,2,3,4,5,6,7\n movsd %xmm\\n,64+8*\\n(%rsp)\n .endr\n"                              \
    "mov %r10,%rdi; mov %rsp,%rsi; lea 144(%rsp),%rdx\n"                                           \
    "call *8(%r10)\n"                                                                              \
    "movq %rax,%xmm0\n"                                                                            \
    "add $136,%rsp; .cfi_def_cfa_offset 8\n"                                                       \
    "ret\n"
#elif defined __aarch64__
#define TRAMPOLINE_CODE                                                                            \
    "adr x16,.+distance\n"                                                                         \
    "ldr x17,[x16]\n"                                                                              \
    "br x17\n"
#define ENTRY_CODE                                                                                 \
    "hint 34\n" /* bti c */                                                                        \
    "stp x29,x30,[sp,-144]!; .cfi_def_cfa_offset 144; .cfi_offset 29,-144; .cfi_offset 30,-136\n"  \
    "mov x29,sp\n"                                                                                 \
    ".irp n,0,1,2,3,4,5,6,7\n str x\\n,[sp,16+8*\\n]; str d\\n,[sp,80+8*\\n]\n .endr\n"            \
    "mov x0,x16; add x1,sp,16; add x2,sp,144\n"                                                    \
    "ldr x17,[x16,8]; blr x17\n"                                                                   \
    "fmov d0,x0\n"                                                                                 \
    "ldp x29,x30,[sp],144; .cfi_def_cfa_offset 0; .cfi_restore 29; .cfi_restore 30\n"              \
    "ret\n"
#elif defined __riscv
#define TRAMPOLINE_CODE                                                                            \
    "auipc t1,distance>>12\n"                                                                      \
    "ld t2,0(t1)\n"                                                                                \
    "jr t2\n"
#define ENTRY_CODE                                                                                 \
    "addi sp,sp,-144; .cfi_def_cfa_offset 144\n"                                                   \
    "sd ra,136(sp); .cfi_offset ra,-8\n"                                                           \
    ".irp n,0,1,2,3,4,5,6,7\n sd a\\n,8*\\n(sp); fsd fa\\n,64+8*\\n(sp)\n .endr\n"                 \
    "mv a0,t1; mv a1,sp; addi a2,sp,144\n"                                                         \
    "ld t2,8(t1); jalr t2\n"                                                                       \
    "fmv.d.x fa0,a0\n"                                                                             \
    "ld ra,136(sp); .cfi_restore ra\n"                                                             \
    "addi sp,sp,144; .cfi_def_cfa_offset 0\n"                                                      \
    "ret\n"
#elif defined __sparc__
#define TRAMPOLINE_CODE                                                                            \
    "rd %pc,%g1; sethi %hi(distance),%g5; add %g1,%g5,%g1\n"                                       \
    "ldx [%g1],%g5\n"                                                                              \
    "jmp %g5; nop\n"
// The stack pointer is 2047 below the frame, of which the first 176 bytes are the callee's.
#define ENTRY_CODE                                                                                 \
    "save %sp,-368,%sp; .cfi_window_save; .cfi_register 15,31; .cfi_def_cfa_register 30\n"         \
    ".irp n,0,1,2,3,4,5\n stx %i\\n,[%sp+2223+8*\\n]\n .endr\n"                                    \
    ".irp n,0,2,4,6,8,10,12,14,16,18,20,22,24,26,28,30\n std %f\\n,[%sp+2287+4*\\n]\n .endr\n"     \
    "mov %g1,%o0; add %sp,2223,%o1; add %fp,2175,%o2\n"                                            \
    "ldx [%g1+8],%g5; call %g5; nop\n"                                                             \
    "stx %o0,[%sp+2223]; ldd [%sp+2223],%f0; mov %o0,%i0\n"                                        \
    "ret; restore\n"
#endif

#define QUOTE(number) #number
#define SET(name, number) ".set " name "," QUOTE(number) "\n"
#define LABEL(name) ".globl " name "; .hidden " name "\n" name ":\n"

__asm__(".pushsection .text.mir14_trampoline,\"ax\",%progbits\n"
        SET("distance", TRAMPOLINE_DISTANCE)
        ".balign 16\n"
        LABEL("mir14_trampoline_template") TRAMPOLINE_CODE
        ".skip 64\n" // So that a whole record's length can be copied.
        ".balign 16\n"
        LABEL("mir14_trampoline_entry") ".cfi_startproc\n" ENTRY_CODE ".cfi_endproc\n"
        ".popsection\n");
// clang-format on

__attribute__((visibility("hidden"))) extern const char mir14_trampoline_template[];
__attribute__((visibility("hidden"))) void mir14_trampoline_entry(void);

static_assert(sizeof(Trampoline) == 64, "records and code have one stride");

enum {
    QUARANTINE_LENGTH = 1 << 15
};

// All instances share these, as they share the address space.
static struct {
    pthread_mutex_t lock;
    Trampoline *unused;
    Trampoline *unused_end;
    Trampoline *oldest_released;
    Trampoline *newest_released;
    size_t released_count;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool map_more(void) {
    char *code = mmap(NULL, 2 * TRAMPOLINE_DISTANCE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED)
        return false;
    for (size_t offset = 0; offset < TRAMPOLINE_DISTANCE; offset += sizeof(Trampoline))
        memcpy(code + offset, mir14_trampoline_template, sizeof(Trampoline));
    __builtin___clear_cache(code, code + TRAMPOLINE_DISTANCE);
    if (mprotect(code, TRAMPOLINE_DISTANCE, PROT_READ | PROT_EXEC) != 0)
        return false;
    pool.unused = trampoline_at(code);
    pool.unused_end = trampoline_at(code + TRAMPOLINE_DISTANCE);
    return true;
}

static Trampoline *take(void) {
    if (pool.released_count > QUARANTINE_LENGTH) {
        Trampoline *oldest = pool.oldest_released;
        pool.oldest_released = oldest->next_released;
        pool.released_count--;
        return oldest;
    }
    return pool.unused != pool.unused_end || map_more() ? pool.unused++ : NULL;
}

Trampoline *mir14_trampoline_new(TrampolineHandler handler) {
    pthread_mutex_lock(&pool.lock);
    Trampoline *trampoline = take();
    pthread_mutex_unlock(&pool.lock);
    if (trampoline) {
        trampoline->entry = mir14_trampoline_entry;
        trampoline->handler = handler;
    }
    return trampoline;
}

void mir14_trampoline_release(Trampoline *trampoline) {
    trampoline->runtime = NULL;
    pthread_mutex_lock(&pool.lock);
    if (pool.released_count++ == 0)
        pool.oldest_released = trampoline;
    else
        pool.newest_released->next_released = trampoline;
    pool.newest_released = trampoline;
    pthread_mutex_unlock(&pool.lock);
}
