// Replaces a file's contents all at once: they are written to a temporary file in the same folder,
// which is then renamed over it. Readers see the old contents or the new, and a failure leaves the
// old. A symbolic link is followed, and the file keeps its permissions and, if allowed, its owner.
// A device or a pipe cannot be replaced, and is written directly. Failure sets errno.
#pragma once

#include "descriptors.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>

typedef struct Replacement {
    int descriptor; // Takes the new contents.
    int folder;     // -1 if the file is written directly.
    char name[NAME_MAX + 1];
    char temporary_name[32];
} Replacement;

// Sets the folder and the name from a path, which is relative to the present folder.
static inline bool replacement_enter(Replacement *replacement, char *path) {
    char *slash = strrchr(path, '/');
    char *name = slash ? slash + 1 : path;
    if (*name == '\0' || strlen(name) > NAME_MAX) {
        errno = *name == '\0' ? ENOENT : ENAMETOOLONG;
        return false;
    }
    memcpy(replacement->name, name, strlen(name) + 1);
    *name = '\0';
    int folder = open_at(replacement->folder, slash ? path : ".", O_PATH | O_DIRECTORY, 0);
    close_quietly(replacement->folder);
    replacement->folder = folder;
    return folder >= 0;
}

// Follows links by hand, because the last may lead to a file that does not exist yet.
static inline bool replacement_locate(Replacement *replacement, const char *path) {
    const int most_links = 40;
    char next[PATH_MAX];
    snprintf(next, sizeof(next), "%s", path);
    replacement->folder = AT_FDCWD;
    for (int links = 0; links <= most_links; links++) {
        if (!replacement_enter(replacement, next))
            return false;
        ssize_t length = readlinkat(replacement->folder, replacement->name, next, sizeof(next) - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT;
        next[length] = '\0';
    }
    errno = ELOOP;
    return false;
}

static inline bool replacement_create(Replacement *replacement, mode_t mode) {
    uint64_t number = 0;
    if (getentropy(&number, sizeof(number)) != 0)
        return false;
    snprintf(replacement->temporary_name, sizeof(replacement->temporary_name), ".mir14-%016" PRIx64,
             number);
    replacement->descriptor = open_at(replacement->folder, replacement->temporary_name,
                                      O_WRONLY | O_CREAT | O_EXCL, mode);
    return replacement->descriptor >= 0;
}

// Only root can give a file away, but anyone can keep a group that they belong to.
static inline bool replacement_inherit(const Replacement *replacement, const struct stat *old) {
    bool keeps_group = fchown(replacement->descriptor, old->st_uid, old->st_gid) == 0 ||
                       fchown(replacement->descriptor, (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & ACCESSPERMS;
    // Another group must not gain the old one's rights, so it gets those of everyone else.
    if (!keeps_group)
        mode = (mode & ~S_IRWXG) | ((mode & S_IRWXO) << 3);
    // Some file systems, such as FAT, have no permissions.
    return fchmod(replacement->descriptor, mode) == 0 || errno == EPERM || errno == ENOTSUP;
}

// Leaves the file as it was. Keeps errno.
static inline void replacement_abandon(Replacement *replacement) {
    int error = errno;
    close_quietly(replacement->descriptor);
    if (replacement->folder >= 0)
        unlinkat(replacement->folder, replacement->temporary_name, 0);
    close_quietly(replacement->folder);
    errno = error;
}

// A file that is new gets `mode`, less the umask. After a failure there is nothing to abandon.
static inline bool replacement_begin(Replacement *replacement, const char *path, mode_t mode) {
    *replacement = (Replacement){.descriptor = -1, .folder = -1};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return false;
    if (exists && !S_ISREG(old.st_mode))
        return (replacement->descriptor = open_path(path, O_WRONLY)) >= 0;
    if (exists && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
        return false;
    if (!replacement_locate(replacement, path) ||
        !replacement_create(replacement, exists ? S_IRUSR | S_IWUSR : mode)) {
        close_quietly(replacement->folder);
        return false;
    }
    if (!exists || replacement_inherit(replacement, &old))
        return true;
    replacement_abandon(replacement);
    return false;
}

// A folder that may be written but not read cannot be opened to be synchronised by itself.
static inline bool replacement_sync_folder(const Replacement *replacement) {
    int folder = open_at(replacement->folder, ".", O_RDONLY, 0);
    if (folder >= 0)
        return close_after(folder, sync_descriptor(folder));
    if (errno != EACCES)
        return false;
    sync();
    return true;
}

// Puts the new contents in place. If durable, both they and the renaming are on the disk by then.
static inline bool replacement_commit(Replacement *replacement, bool is_durable) {
    int written = replacement->descriptor;
    replacement->descriptor = -1;
    bool is_whole = close_after(written, !is_durable || sync_descriptor(written));
    int folder = replacement->folder;
    if (folder < 0)
        return is_whole;
    if (is_whole && renameat(folder, replacement->temporary_name, folder, replacement->name) == 0)
        return close_after(folder, !is_durable || replacement_sync_folder(replacement));
    replacement_abandon(replacement);
    return false;
}
