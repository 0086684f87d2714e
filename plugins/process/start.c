// Starting a child, by posix_spawnp(), which never runs a shell.
#include "child.h"

#include "../common/c_locale.h"

#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum {
    STREAM_COUNT = 3
};

typedef struct Launch {
    mir14_context *context;
    mir14_value options;
    const char **arguments;
    const char **environment;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int far_ends[STREAM_COUNT]; // Of the pipes.
} Launch;

static mir14_value option(const Launch *launch, const char *name) {
    return mir14_get_entry(launch->context, launch->options,
                           mir14_new_cstring(launch->context, name));
}

// The command and the environment.

// A NUL is refused, since it would cut the text short, and so change what is run.
static mir14_status text_of(mir14_context *context, mir14_value value, const char **text) {
    mir14_status status = mir14_expect(context, value, MIR14_STRING);
    if (status != MIR14_OK)
        return status;
    mir14_bytes bytes = mir14_bytes_of(context, value);
    if (memchr(bytes.data, '\0', bytes.length))
        return mir14_fail(context, "ValueError", "a process cannot be given a text with a NUL");
    *text = mir14_string_of(context, value).chars;
    return MIR14_OK;
}

static mir14_status list_arguments(Launch *launch, mir14_value command) {
    mir14_context *context = launch->context;
    size_t count = mir14_length(context, command);
    if (count == 0)
        return mir14_fail(context, "ValueError", "a command must name a program");
    launch->arguments = (const char **)calloc(count + 1, sizeof(char *));
    mir14_status status = launch->arguments ? MIR14_OK : mir14_fail_out_of_memory(context);
    for (size_t i = 0; launch->arguments && status == MIR14_OK && i < count; i++)
        status = text_of(context, mir14_get_item(context, command, i), &launch->arguments[i]);
    return status;
}

static size_t count_inherited(const Launch *launch) {
    size_t count = 0;
    if (mir14_bool_of(launch->context, option(launch, "inheritsEnvironment")))
        while (environ && environ[count])
            count++;
    return count;
}

// `added` has texts such as "NAME=value", and the keys of `environment` are the names they replace.
static mir14_status list_environment(Launch *launch) {
    mir14_context *context = launch->context;
    mir14_value replaced = option(launch, "environment");
    mir14_value added = option(launch, "added");
    size_t inherited_count = count_inherited(launch);
    size_t added_count = mir14_length(context, added);
    const char **next = (const char **)calloc(inherited_count + added_count + 1, sizeof(char *));
    if (!next)
        return mir14_fail_out_of_memory(context);
    launch->environment = next;
    for (size_t i = 0; i < inherited_count; i++)
        if (!mir14_has_entry(context, replaced,
                             mir14_new_string(context, environ[i], strcspn(environ[i], "="))))
            *next++ = environ[i];
    mir14_status status = MIR14_OK;
    for (size_t i = 0; status == MIR14_OK && i < added_count; i++)
        status = text_of(context, mir14_get_item(context, added, i), next++);
    return status;
}

// The standard streams. Each of these gives 0 or an errno.

static int connect_pipe(Launch *launch, int stream, int *near_end) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    int near = stream == STDIN_FILENO;
    *near_end = above_standard(ends[near]);
    launch->far_ends[stream] = above_standard(ends[!near]);
    if (*near_end < 0 || launch->far_ends[stream] < 0 || fcntl(*near_end, F_SETFL, O_NONBLOCK) != 0)
        return errno;
    return posix_spawn_file_actions_adddup2(&launch->actions, launch->far_ends[stream], stream);
}

static int connect_stream(Launch *launch, int stream, int *near_end) {
    static const char *const names[] = {"stdin", "stdout", "stderr"};
    const char *way = mir14_string_of(launch->context, option(launch, names[stream])).chars;
    if (strcmp(way, "pipe") == 0)
        return connect_pipe(launch, stream, near_end);
    if (strcmp(way, "none") == 0)
        return posix_spawn_file_actions_addopen(&launch->actions, stream, "/dev/null", O_RDWR, 0);
    if (strcmp(way, "stdout") == 0)
        return posix_spawn_file_actions_adddup2(&launch->actions, STDOUT_FILENO, stream);
    return 0;
}

static int connect_streams(Launch *launch, process_Child *child) {
    int *near_ends[] = {&child->input, &child->output.descriptor, &child->errors.descriptor};
    int error = 0;
    for (int stream = 0; error == 0 && stream < STREAM_COUNT; stream++)
        error = connect_stream(launch, stream, near_ends[stream]);
    return error ? error : posix_spawn_file_actions_addclosefrom_np(&launch->actions, STREAM_COUNT);
}

// Spawning.

// A host may have blocked signals or ignored SIGPIPE, which other programs do not expect.
static void set_attributes(posix_spawnattr_t *attributes, bool leads_group) {
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, (short)(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                                 (leads_group ? POSIX_SPAWN_SETPGROUP : 0)));
}

static int open_handle(process_Child *child) {
    child->handle = above_standard((int)syscall(SYS_pidfd_open, child->id, 0));
    if (child->handle >= 0)
        return 0;
    int error = errno;
    if (error != ESRCH && kill(child->id, SIGKILL) == 0)
        TEMP_FAILURE_RETRY(waitpid(child->id, NULL, 0));
    // If SIGCHLD is ignored, a quick child may be gone already.
    child->status_error = error;
    return error == ESRCH ? 0 : error;
}

static int spawn(Launch *launch, process_Child *child, const char *folder) {
    int error = connect_streams(launch, child);
    if (error == 0 && folder)
        error = posix_spawn_file_actions_addchdir_np(&launch->actions, folder);
    bool leads_group = mir14_bool_of(launch->context, option(launch, "group"));
    set_attributes(&launch->attributes, leads_group);
    if (error == 0)
        error =
            posix_spawnp(&child->id, launch->arguments[0], &launch->actions, &launch->attributes,
                         (char **)launch->arguments, (char **)launch->environment);
    if (error != 0)
        return error;
    child->leads_group = leads_group;
    return open_handle(child);
}

static mir14_status launch_child(Launch *launch, process_Child *child, mir14_value command) {
    mir14_context *context = launch->context;
    const char *folder = NULL;
    mir14_status status = list_arguments(launch, command);
    if (status == MIR14_OK)
        status = list_environment(launch);
    if (status == MIR14_OK && !mir14_is_null(option(launch, "folder")))
        status = text_of(context, option(launch, "folder"), &folder);
    if (status != MIR14_OK)
        return status;
    child->name = strdup(mir14_string_of(context, mir14_get_item(context, command, 0)).chars);
    if (!child->name)
        return mir14_fail_out_of_memory(context);
    int error = spawn(launch, child, folder);
    if (error != 0 && folder)
        return mir14_fail(context, "IOError", "cannot run '%s' in '%s': %s", child->name, folder,
                          describe_errno(error));
    if (error != 0)
        return mir14_fail(context, "IOError", "cannot run '%s': %s", child->name,
                          describe_errno(error));
    return MIR14_OK;
}

static void clean_up(Launch *launch) {
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        close_quietly(launch->far_ends[stream]);
    posix_spawn_file_actions_destroy(&launch->actions);
    posix_spawnattr_destroy(&launch->attributes);
    free((void *)launch->arguments);
    free((void *)launch->environment);
}

mir14_status process_Child_birth(mir14_context *context, mir14_value command, mir14_value options,
                                 process_Child **result) {
    process_Child *child = malloc(sizeof *child);
    if (!child)
        return mir14_fail_out_of_memory(context);
    Launch launch = {.context = context, .options = options, .far_ends = {CLOSED, CLOSED, CLOSED}};
    posix_spawn_file_actions_init(&launch.actions);
    posix_spawnattr_init(&launch.attributes);
    mir14_value timeout = option(&launch, "timeout");
    *child = (process_Child){
        .context = context,
        .handle = CLOSED,
        .input = CLOSED,
        .output.descriptor = CLOSED,
        .errors.descriptor = CLOSED,
        .output_limit = (size_t)mir14_int_of(context, option(&launch, "outputLimit")),
        .deadline =
            mir14_is_null(timeout) ? NO_DEADLINE : deadline_in(mir14_int_of(context, timeout))};
    mir14_status status = launch_child(&launch, child, command);
    clean_up(&launch);
    if (status == MIR14_OK)
        *result = child;
    else
        process_Child_fini(child);
    return status;
}
