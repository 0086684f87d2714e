// What is done to a path without opening it.
#include "../common/values.h"
#include "failure.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Only absence is an answer: a path that cannot be examined is an error.
static mir14_status judge(mir14_context *context, int outcome, mir14_string path, bool *exists) {
    *exists = outcome == 0;
    if (*exists || errno == ENOENT || errno == ENOTDIR)
        return MIR14_OK;
    return fail_to(context, "examine", path.chars);
}

mir14_status files_exists(mir14_context *context, mir14_string path, bool *result) {
    struct stat facts;
    return judge(context, stat(path.chars, &facts), path, result);
}

mir14_status files_isLink(mir14_context *context, mir14_string path, bool *result) {
    struct stat facts;
    mir14_status status = judge(context, lstat(path.chars, &facts), path, result);
    *result = *result && S_ISLNK(facts.st_mode);
    return status;
}

mir14_status files_status(mir14_context *context, mir14_string path, mir14_value *result) {
    struct stat facts;
    bool exists = false;
    mir14_status status = judge(context, stat(path.chars, &facts), path, &exists);
    *result = exists ? mir14_new_map(context) : mir14_null();
    if (!exists)
        return status;
    const char *kind = S_ISDIR(facts.st_mode) ? "directory" : "other";
    put(context, *result, "kind",
        mir14_new_cstring(context, S_ISREG(facts.st_mode) ? "file" : kind));
    put(context, *result, "size", mir14_int(facts.st_size));
    put(context, *result, "modified", mir14_int(facts.st_mtime));
    return MIR14_OK;
}

static int is_real_entry(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int compare_entries(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

mir14_status files_list(mir14_context *context, mir14_string path, mir14_value *result) {
    struct dirent **entries = NULL;
    int count = scandir(path.chars, &entries, is_real_entry, compare_entries);
    if (count < 0)
        return fail_to(context, "list", path.chars);
    *result = mir14_new_array(context);
    for (int i = 0; i < count; i++) {
        mir14_push(context, *result, mir14_new_cstring(context, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return MIR14_OK;
}

// In this order, it does not matter if another process makes it first.
static bool ensure_directory(const char *path) {
    if (mkdir(path, 0777) == 0)
        return true;
    int error = errno;
    struct stat facts;
    bool exists = stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
    errno = error;
    return exists;
}

mir14_status files_makeDirectory(mir14_context *context, mir14_string path) {
    char *prefix = strdup(path.chars);
    if (!prefix)
        return mir14_fail_out_of_memory(context);
    mir14_status status = MIR14_OK;
    for (size_t end = 0; end <= path.length && status == MIR14_OK; end++) {
        if (end < path.length && (end == 0 || prefix[end] != '/'))
            continue;
        prefix[end] = '\0';
        if (!ensure_directory(prefix))
            status = fail_to(context, "make the directory", prefix);
        prefix[end] = path.chars[end];
    }
    free(prefix);
    return status;
}

mir14_status files_makeUniqueDirectory(mir14_context *context, mir14_string prefix,
                                       mir14_value *result) {
    char *path = NULL;
    if (asprintf(&path, "%sXXXXXX", prefix.chars) < 0)
        return mir14_fail_out_of_memory(context);
    mir14_status status = mkdtemp(path) ? MIR14_OK : fail_to(context, "make the directory", path);
    *result = mir14_new_cstring(context, path);
    free(path);
    return status;
}

mir14_status files_remove(mir14_context *context, mir14_string path) {
    return remove(path.chars) == 0 ? MIR14_OK : fail_to(context, "remove", path.chars);
}

mir14_status files_rename(mir14_context *context, mir14_string source, mir14_string target) {
    if (rename(source.chars, target.chars) == 0)
        return MIR14_OK;
    return fail_between(context, "rename", source.chars, target.chars);
}

mir14_status files_resolve(mir14_context *context, mir14_string path, mir14_value *result) {
    char *resolved = realpath(path.chars, NULL);
    if (!resolved)
        return fail_to(context, "resolve", path.chars);
    *result = mir14_new_cstring(context, resolved);
    free(resolved);
    return MIR14_OK;
}

mir14_status files_permissions(mir14_context *context, mir14_string path, mir14_value *result) {
    struct stat facts;
    if (stat(path.chars, &facts) != 0)
        return fail_to(context, "examine", path.chars);
    *result = mir14_format(context, "%03o", facts.st_mode & ALLPERMS);
    return MIR14_OK;
}

mir14_status files_setPermissions(mir14_context *context, mir14_string path, mir14_string digits) {
    if (digits.length < 3 || digits.length > 4 || strspn(digits.chars, "01234567") < digits.length)
        return mir14_fail(context, "ValueError", "'%s' is not three or four octal digits, like 644",
                          digits.chars);
    if (TEMP_FAILURE_RETRY(chmod(path.chars, (mode_t)strtoul(digits.chars, NULL, 8))) != 0)
        return fail_to(context, "set the permissions of", path.chars);
    return MIR14_OK;
}

mir14_status files_makeLink(mir14_context *context, mir14_string target, mir14_string path) {
    if (symlink(target.chars, path.chars) != 0)
        return fail_between(context, "link", path.chars, target.chars);
    return MIR14_OK;
}

mir14_status files_makeHardLink(mir14_context *context, mir14_string target, mir14_string path) {
    if (linkat(AT_FDCWD, target.chars, AT_FDCWD, path.chars, AT_SYMLINK_FOLLOW) != 0)
        return fail_between(context, "link", path.chars, target.chars);
    return MIR14_OK;
}

mir14_status files_readLink(mir14_context *context, mir14_string path, mir14_value *result) {
    char target[PATH_MAX];
    ssize_t length = readlink(path.chars, target, sizeof(target));
    if (length < 0 && errno == EINVAL)
        return mir14_fail(context, "IOError", "'%s' is not a link", path.chars);
    if (length < 0)
        return fail_to(context, "read the link", path.chars);
    *result = mir14_new_string(context, target, (size_t)length);
    return MIR14_OK;
}
