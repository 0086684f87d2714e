// What the plugins for sockets share: looking up a host, taking turns, and reporting a failure.
#pragma once

#include "deadline.h"
#include "guest.h"

#include <inttypes.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>

// Reports errno, as a call on a socket or wait_until() has left it.
static inline mir14_status fail_on_socket(mir14_context *context, const char *action) {
    if (errno == ECANCELED)
        return MIR14_ERROR;
    if (errno == EBADF)
        return mir14_fail(context, "StateError", "cannot %s: the socket is closed", action);
    if (errno == ETIMEDOUT)
        return mir14_fail(context, "TimeoutError", "cannot %s in time", action);
    return mir14_fail(context, "IOError", "cannot %s: %s", action, describe_errno(errno));
}

// A socket that is always ready would keep other tasks from running, and its own from being
// cancelled. So call this before each use, with the socket's count. It fails as wait_until() does.
static inline bool share_thread(mir14_context *context, unsigned *use_count) {
    enum {
        USES_IN_A_TURN = 32
    };
    if (++*use_count % USES_IN_A_TURN != 0 || mir14_wait_any(context, NULL, 0, 0) == MIR14_OK)
        return true;
    errno = ECANCELED;
    return false;
}

static inline mir14_status check_timeout(mir14_context *context, int64_t milliseconds) {
    return milliseconds < 0 ? mir14_fail(context, "ValueError", "a timeout cannot be negative")
                            : MIR14_OK;
}

// A timeout of 0 is none.
static inline Deadline deadline_of_timeout(int64_t milliseconds) {
    return milliseconds > 0 ? deadline_in(milliseconds) : NO_DEADLINE;
}

// On the heap, since a task that is cancelled does not wait for the answer.
typedef struct Lookup {
    struct addrinfo wanted;
    struct addrinfo *addresses;
    int code;
    int error; // For EAI_SYSTEM.
    char service[8];
    char host[];
} Lookup;

static inline void ask_resolver(void *data) {
    Lookup *lookup = data;
    do {
        lookup->code =
            getaddrinfo(lookup->host, lookup->service, &lookup->wanted, &lookup->addresses);
        lookup->error = errno;
    } while (lookup->code == EAI_SYSTEM && errno == EINTR);
}

static inline void ask_resolver_as_guest(void *lookup) {
    if (!call_as_guest(ask_resolver, lookup))
        ((Lookup *)lookup)->code = EAI_MEMORY;
}

static inline void abandon_lookup(void *data) {
    Lookup *lookup = data;
    if (lookup->addresses)
        freeaddrinfo(lookup->addresses);
    free(lookup);
}

static inline const char *describe_lookup(const Lookup *lookup) {
    locale_t hosts_locale = uselocale(c_locale());
    const char *text = gai_strerror(lookup->code);
    uselocale(hosts_locale);
    return lookup->code == EAI_SYSTEM ? describe_errno(lookup->error) : text;
}

// Gives a list for freeaddrinfo(). `action` is for the message. Only a name needs the pool.
static inline mir14_status look_up(mir14_context *context, const char *action, mir14_string host,
                                   int64_t port, struct addrinfo wanted,
                                   struct addrinfo **addresses) {
    if (port < 0 || port > UINT16_MAX)
        return mir14_fail(context, "ValueError", "%" PRId64 " is not a port", port);
    Lookup *lookup = calloc(1, sizeof *lookup + host.length + 1);
    if (!lookup)
        return mir14_fail_out_of_memory(context);
    memcpy(lookup->host, host.chars, host.length);
    snprintf(lookup->service, sizeof lookup->service, "%d", (uint16_t)port);
    lookup->wanted = wanted;
    lookup->wanted.ai_flags |= AI_NUMERICSERV | AI_NUMERICHOST;
    ask_resolver(lookup);
    if (lookup->code == EAI_NONAME) {
        lookup->wanted.ai_flags &= ~AI_NUMERICHOST;
        mir14_status status =
            mir14_run_in_pool(context, ask_resolver_as_guest, abandon_lookup, lookup);
        if (status != MIR14_OK)
            return status;
    }
    *addresses = lookup->addresses;
    const char *failure = lookup->code != 0 ? describe_lookup(lookup) : NULL;
    free(lookup);
    return failure ? mir14_fail(context, "IOError", "cannot %s: %s", action, failure) : MIR14_OK;
}
