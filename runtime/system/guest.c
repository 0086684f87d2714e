#include "runtime/system/guest.h"

#include "runtime/io/descriptors.h"
#include "runtime/io/streams.h"
#include "runtime/system/stack.h"

#include <errno.h>
#include <fenv.h>
#include <pthread.h>

enum {
    STACK_RESERVE = 128 << 10, // Below stack_limit, for the runtime and C functions.
    SMALLEST_STACK = 2 * STACK_RESERVE,
    LARGEST_STACK = 1 << 30,
    OWN_STACK = 2 << 20,
};

// Takes a signal that this thread's write has raised. One that was pending before is the host's.
static void discard_signal(int number, const sigset_t *pending_before) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    if (!sigismember(pending_before, number))
        sigtimedwait(&set, NULL, &(struct timespec){0});
}

// As write(), but a closed pipe or the limit on a file's size is only an error. The signals that
// they raise would end the host.
static ssize_t write_without_signals(int descriptor, const void *bytes, size_t length) {
    sigset_t fatal;
    sigemptyset(&fatal);
    sigset_t pending = fatal;
    sigaddset(&fatal, SIGPIPE);
    sigaddset(&fatal, SIGXFSZ);
    sigset_t outer;
    pthread_sigmask(SIG_BLOCK, &fatal, &outer);
    if (sigismember(&outer, SIGPIPE) || sigismember(&outer, SIGXFSZ))
        sigpending(&pending);
    ssize_t written = write(descriptor, bytes, length);
    int reason = errno;
    // A pipe that closes midway raises its signal too, though the write gives a count.
    if (written != (ssize_t)length)
        discard_signal(written < 0 && reason == EFBIG ? SIGXFSZ : SIGPIPE, &pending);
    pthread_sigmask(SIG_SETMASK, &outer, NULL);
    errno = reason;
    return written;
}

void mir14_guest_begin(Runtime *runtime) {
    reserve_standard_descriptors();
    runtime->write_in_host = write_without_signals;
}

void mir14_guest_end(Runtime *runtime) {
    // Otherwise the host's exit() would write it, and could die of SIGPIPE. A failure sets the
    // stream's error flag.
    if (runtime->has_printed)
        (void)mir14_stream_flush(runtime, stdout);
    if (runtime->spare_stack)
        mir14_stack_unmap((Stack){runtime->spare_stack, OWN_STACK});
}

// The bytes of the thread's stack below `here`; 0 on any other stack, such as a coroutine's.
static size_t room_on_thread_stack(uintptr_t here) {
    // Kept, because asking for the main thread's stack reads /proc.
    static _Thread_local struct {
        void *bottom;
        size_t size;
    } thread;
    pthread_attr_t attributes;
    if (!thread.bottom && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &thread.bottom, &thread.size);
        pthread_attr_destroy(&attributes);
    }
    size_t room = here - (uintptr_t)thread.bottom;
    if (room >= thread.size)
        return 0;
    return room < LARGEST_STACK ? room : LARGEST_STACK;
}

typedef struct GuestCall {
    Runtime *runtime;
    void (*body)(Runtime *, void *);
    void *data;
    uintptr_t stack_bottom;
    bool has_returned;
} GuestCall;

static void call_on_this_stack(void *data) {
    GuestCall *call = data;
    Runtime *runtime = call->runtime;
    uintptr_t outer_limit = runtime->stack_limit;
    uintptr_t outer_top = runtime->stack_top;
    runtime->stack_limit = call->stack_bottom + STACK_RESERVE;
    runtime->stack_top = (uintptr_t)__builtin_frame_address(0);
    call->has_returned = mir14_guard(runtime, call->body, call->data);
    runtime->stack_limit = outer_limit;
    runtime->stack_top = outer_top;
}

static void call_on_own_stack(GuestCall *call) {
    Runtime *runtime = call->runtime;
    Stack stack = runtime->spare_stack ? (Stack){runtime->spare_stack, OWN_STACK}
                                       : mir14_stack_map(OWN_STACK);
    if (!stack.bottom) {
        runtime->ending = ENDING_MEMORY;
        return;
    }
    runtime->spare_stack = NULL;
    call->stack_bottom = (uintptr_t)stack.bottom;
    mir14_stack_call(stack, call_on_this_stack, call);
    // A nested call from yet another stack has left one.
    if (runtime->spare_stack)
        mir14_stack_unmap(stack);
    else
        runtime->spare_stack = stack.bottom;
}

bool mir14_guest_call(Runtime *runtime, void (*body)(Runtime *, void *), void *data) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    bool is_nested = here < runtime->stack_top && here > runtime->stack_limit - STACK_RESERVE;
    if (is_nested)
        return mir14_guard(runtime, body, data);

    // The host may round differently, flush small numbers to zero, or trap on a division by zero.
    femode_t host_modes;
    fegetmode(&host_modes);
    fesetmode(FE_DFL_MODE);
    size_t room = room_on_thread_stack(here);
    GuestCall call = {runtime, body, data, here - room, false};
    if (room >= SMALLEST_STACK)
        call_on_this_stack(&call);
    else
        call_on_own_stack(&call);
    fesetmode(&host_modes);
    return call.has_returned;
}
