// The ways in which mir14_run() ends, each in a child process whose two outputs share a pipe.
#include "fixture.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MEMORY_LIMIT = 200 << 20
};

// The status of a child that a signal ends is the signal's negated number.
static void expect(Entry main, void (*prepare)(void), int status, const char *output) {
    int ends[2];
    CHECK(pipe(ends) == 0);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        CHECK(dup2(ends[1], STDOUT_FILENO) >= 0 && dup2(ends[1], STDERR_FILENO) >= 0);
        if (prepare) {
            prepare();
        }
        Program program = fixture_program;
        program.main = main;
        _exit((int)mir14_run(runtime_new(), &program, 0, NULL));
    }
    close(ends[1]);
    FILE *stream = fdopen(ends[0], "r");
    char found[4096] = {0};
    CHECK(fread(found, 1, sizeof found - 1, stream) < sizeof found - 1);
    fclose(stream);
    int ending;
    CHECK(waitpid(child, &ending, 0) == child);
    ending = WIFEXITED(ending) ? WEXITSTATUS(ending) : -WTERMSIG(ending);
    if (ending != status || strcmp(found, output) != 0) {
        fprintf(stderr, "expected %d and:\n%sfound %d and:\n%s", status, output, ending, found);
        _Exit(1);
    }
}

#define MAIN(name)                                                                                 \
    static Value name(Runtime *runtime, UNUSED Object *self, UNUSED const Value *arguments)

// It is the stack's guard that stops this one.
static int64_t recurse(int64_t depth) {
    volatile char frame[200];
    frame[0] = 1;
    return depth == 0 ? 0 : recurse(depth - 1) + frame[0];
}

MAIN(recurse_deeply) {
    mir14_print(runtime, value_int(recurse(100000)));
    return value_int(-1);
}

MAIN(recurse_for_ever) {
    mir14_print(runtime, value_int(1));
    return value_int(recurse(INT64_MAX));
}

MAIN(allocate_past_the_limit) {
    mir14_print(runtime, value_int(1));
    Value list = value_null();
    for (size_t bytes = 0; bytes < MEMORY_LIMIT; bytes += sizeof(Pair)) {
        list = pair_new(runtime, list, value_null());
    }
    return list;
}

MAIN(print_once) {
    mir14_print(runtime, value_int(1));
    return value_null();
}

MAIN(print_for_ever) {
    while (!runtime->error) {
        mir14_print(runtime, value_int(1));
    }
    return value_null();
}

static void say_goodbye(UNUSED Runtime *runtime, UNUSED PluginBox *box, UNUSED void *state) {
    puts("finalised");
}

MAIN(exit_with_a_plugin_box) {
    mir14_foreign_new(runtime, CLASS_FOREIGN, "Box", 0)->finaliser = say_goodbye;
    mir14_exit(runtime, 256 + 3);
    return value_null();
}

MAIN(fail_with_a_trace) {
    mir14_print(runtime, value_int(1));
    mir14_raise(runtime, "ValueError", "no %s", "good");
    mir14_error_trace(runtime, SITE_RANGE_LINES + 3);
    mir14_error_trace(runtime, 2 * SITE_RANGE_LINES + 9);
    return value_null();
}

MAIN(leak_a_box) {
    pair_new(runtime, value_null(), value_null());
    return value_null();
}

MAIN(receive_a_foreign_fault) {
    raise(SIGSEGV);
    return value_int(runtime->exit_status);
}

static void limit_memory(void) {
    CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){MEMORY_LIMIT, MEMORY_LIMIT}) == 0);
}

static void forbid_core_files(void) {
    CHECK(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0);
}

static void fill_the_disk(void) {
    CHECK(dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO) >= 0);
}

static void close_the_pipe(void) {
    int ends[2];
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0);
    signal(SIGPIPE, SIG_DFL);
}

static void close_the_pipe_without_a_signal(void) {
    close_the_pipe();
    signal(SIGPIPE, SIG_IGN);
}

int main(void) {
    const char *out_of_stack = "1\nerror: out of stack: the recursion is too deep\n";
    const char *disk_full = "error: cannot write to standard output: No space left on device\n";
    expect(recurse_deeply, NULL, 255, "100000\n");
    expect(recurse_for_ever, NULL, 1, out_of_stack);
    expect(exit_with_a_plugin_box, NULL, 3, "finalised\n");
    expect(fail_with_a_trace, NULL, 1,
           "1\ninner.mir:3: ValueError: no good\n  in fail at inner.mir:3\n  in main at "
           "outer.mir:265\n");
    expect(print_once, fill_the_disk, 1, disk_full);
    expect(print_for_ever, fill_the_disk, 1, disk_full);
    expect(exit_with_a_plugin_box, fill_the_disk, 1, disk_full);
    expect(print_for_ever, close_the_pipe, -SIGPIPE, "");
    expect(print_for_ever, close_the_pipe_without_a_signal, 1,
           "error: cannot write to standard output: Broken pipe\n");
    // AddressSanitizer needs more address space than any limit leaves, and takes faults itself.
    if (HEAP_IS_CHECKED) {
        expect(leak_a_box, NULL, 1, "leak: Pair with a count of 1\n");
        return 0;
    }
    expect(recurse_deeply, limit_memory, 255, "100000\n");
    expect(recurse_for_ever, limit_memory, 1, out_of_stack);
    expect(allocate_past_the_limit, limit_memory, 1, "1\nerror: out of memory\n");
    expect(receive_a_foreign_fault, forbid_core_files, -SIGSEGV, "");
}
