#include "support/temporary.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Temporary {
    const char *path;
    pid_t owner; // A forked child must leave its parent's files alone.
    struct Temporary *older;
} Temporary;

// A signal handler can reach nothing but a global.
static Temporary *_Atomic newest;

static const int ending_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT,
                                     SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ};

// Makes only system calls, so that a signal handler may run it.
static void remove_tree(int parent, const char *name) {
    if (string_equal(name, ".") || string_equal(name, "..") || unlinkat(parent, name, 0) == 0)
        return;
    int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return;
    struct dirent64 entries[4];
    for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t offset = 0; offset < size;) {
            const struct dirent64 *entry = (const void *)((const char *)entries + offset);
            remove_tree(folder, entry->d_name);
            offset += entry->d_reclen;
        }
    }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void temporary_remove_all(void) {
    for (const Temporary *temporary = newest; temporary; temporary = temporary->older) {
        if (temporary->owner == getpid())
            remove_tree(AT_FDCWD, temporary->path);
    }
}

static void end_by_signal(int number) {
    temporary_remove_all();
    raise(number);
}

// A signal that is ignored, as under nohup, stays ignored.
static void watch_for_the_end(void) {
    struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = SA_RESETHAND};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction previous;
        if (sigaction(ending_signals[i], NULL, &previous) == 0 && previous.sa_handler == SIG_DFL)
            sigaction(ending_signals[i], &action, NULL);
    }
    atexit(temporary_remove_all);
}

// Sessions nest and clean up latest first, so this is always the newest.
static void release(void *resource) {
    Temporary *temporary = resource;
    remove_tree(AT_FDCWD, temporary->path);
    newest = temporary->older;
}

void temporary_register(Session *session, const char *path) {
    if (!newest)
        watch_for_the_end();
    Temporary *temporary = ARENA_NEW(session->arena, Temporary);
    *temporary = (Temporary){path, getpid(), newest};
    newest = temporary;
    session_defer(session, release, temporary);
}
