// A library works whatever its host has set for the process, and never ends the host. Each test
// runs in a process of its own.
#include "check.h"
#include "guest.h"
#include "listener.h"

#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>
#include <wchar.h>

enum {
    LINE_COUNT = 50000,
    PAUSE_MICROSECONDS = 30 * 1000,
};

static guest_instance *guest;

static bool failed_with(const char *part) {
    return strstr(guest_error(guest), part) != NULL;
}

static bool succeeds(pid_t process) {
    int status = -1;
    return TEMP_FAILURE_RETRY(waitpid(process, &status, 0)) == process && status == 0;
}

// Runs `peer` in another process, at the far end of a pipe that replaces a standard descriptor.
static pid_t connect_peer(int descriptor, void (*peer)(void), int flags) {
    int ends[2];
    CHECK(pipe(ends) == 0);
    int own = descriptor == STDIN_FILENO ? 0 : 1;
    pid_t process = fork();
    int kept = process == 0 ? !own : own;
    dup2(ends[kept], process == 0 ? kept : descriptor);
    close(ends[0]);
    close(ends[1]);
    if (process == 0) {
        peer();
        _exit(0);
    }
    fcntl(descriptor, F_SETFL, flags);
    return process;
}

static void ignore(int number) {
    (void)number;
}

// The handler lacks SA_RESTART.
static void interrupt_often(void) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
}

static void write_slowly(void) {
    static const char *const parts[] = {"first ", "line\r", "\nthe ", "rest"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        usleep(PAUSE_MICROSECONDS);
        dprintf(STDOUT_FILENO, "%s", parts[i]);
    }
}

static void read_count_slowly(void) {
    char expected[32];
    char line[32];
    FILE *input = fdopen(STDIN_FILENO, "r");
    usleep(PAUSE_MICROSECONDS);
    CHECK(fgets(line, sizeof line, input) && strcmp(line, "from C\n") == 0);
    for (int i = 0; i < LINE_COUNT; i++) {
        snprintf(expected, sizeof expected, "%d\n", i);
        CHECK(fgets(line, sizeof line, input) && strcmp(line, expected) == 0);
    }
    for (int i = 0; i < LINE_COUNT; i++)
        CHECK(getc(input) == 'x');
}

static void check_slow_peers(int flags) {
    mir14_string text;
    pid_t writer = connect_peer(STDIN_FILENO, write_slowly, flags);
    CHECK(guest_read_line(guest, &text) == MIR14_OK && strcmp(text.chars, "first line") == 0);
    CHECK(guest_read_all(guest, &text) == MIR14_OK && strcmp(text.chars, "the rest") == 0);
    pid_t reader = connect_peer(STDOUT_FILENO, read_count_slowly, flags);
    puts("from C");
    CHECK(guest_count_to(guest, LINE_COUNT, NULL) == MIR14_OK);
    CHECK(succeeds(writer) && succeeds(reader));
}

static void test_interrupted_streams(void) {
    interrupt_often();
    check_slow_peers(0);
}

static void test_nonblocking_streams(void) {
    check_slow_peers(O_NONBLOCK);
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void test_interrupted_waits(void) {
    mir14_string text;
    interrupt_often();
    connect_peer(STDIN_FILENO, write_slowly, 0);
    CHECK(guest_read_file(guest, "/dev/stdin", &text) == MIR14_OK && text.length == 20);
    double start = seconds();
    CHECK(guest_nap(guest, 30, NULL) == MIR14_OK && seconds() - start >= 0.03);
}

static void read_a_little(void) {
    char byte;
    CHECK(read(STDIN_FILENO, &byte, 1) == 1);
}

static void do_nothing(void) {
}

static void check_signals_untouched(void) {
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    CHECK(!sigismember(&blocked, SIGPIPE) && !sigismember(&blocked, SIGXFSZ));
    CHECK(signal(SIGPIPE, SIG_DFL) == SIG_DFL && signal(SIGTERM, SIG_DFL) == SIG_DFL);
}

static void test_closed_pipe(void) {
    connect_peer(STDOUT_FILENO, read_a_little, 0);
    CHECK(guest_write_file(guest, "/dev/stdout", 1 << 20, NULL) == MIR14_ERROR);
    CHECK(failed_with("Broken pipe"));
    CHECK(guest_count_to(guest, LINE_COUNT, NULL) == MIR14_EXITED);
    CHECK(failed_with("cannot write to standard output"));
    check_signals_untouched();
}

// The line is still buffered when the call returns, and must not be left for exit() to write.
static void test_closed_pipe_at_exit(void) {
    CHECK(succeeds(connect_peer(STDOUT_FILENO, do_nothing, 0)));
    dup2(STDOUT_FILENO, STDERR_FILENO);
    CHECK(guest_complain(guest, "unheard", NULL) == MIR14_OK);
    CHECK(guest_say(guest, "unread", NULL) == MIR14_OK);
}

static void test_file_size_limit(void) {
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", memfd_create("file", 0));
    CHECK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20}) == 0);
    CHECK(guest_write_file(guest, path, 2 << 20, NULL) == MIR14_ERROR);
    CHECK(failed_with("File too large"));
    check_signals_untouched();
}

static void test_closed_descriptors(void) {
    guest_destroy(guest);
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    CHECK(guest_create(&guest) == MIR14_OK);
    CHECK(open("/dev/null", O_RDWR) > STDERR_FILENO);
    CHECK(guest_read_line(guest, NULL) == MIR14_ERROR && failed_with("Bad file descriptor"));
    CHECK(guest_count_to(guest, 1, NULL) == MIR14_EXITED);
}

static bool has_written(int file, const char *expected) {
    char text[64] = "";
    return pread(file, text, sizeof text - 1, 0) >= 0 && strcmp(text, expected) == 0;
}

static void test_other_buffering(void) {
    int file = memfd_create("output", 0);
    stdout = fdopen(file, "w");
    CHECK(fseek(stdout, 0, SEEK_SET) == 0 && guest_count_to(guest, 1, NULL) == MIR14_OK);
    CHECK(ftell(stdout) == 4);
    setlinebuf(stdout);
    CHECK(guest_say(guest, "line", NULL) == MIR14_OK && has_written(file, "0\nx\nline\n"));

    file = memfd_create("wide output", 0);
    stdout = fdopen(file, "w");
    CHECK(wprintf(L"wide ") > 0 && guest_say(guest, "narrow", NULL) == MIR14_OK);
    CHECK(has_written(file, "wide narrow\n"));

    CHECK(fwide(stdin, 1) > 0 && guest_read_all(guest, NULL) == MIR14_ERROR);

    static char *text;
    static size_t length;
    stdout = open_memstream(&text, &length);
    CHECK(guest_count_to(guest, 1, NULL) == MIR14_OK && strcmp(text, "0\nx\n") == 0);
}

static void test_language(void) {
    setenv("LANGUAGE", "fr", true);
    CHECK(setlocale(LC_ALL, "C.UTF-8") != NULL);
    CHECK(guest_read_file(guest, "/absent/file", NULL) == MIR14_ERROR);
    CHECK(failed_with("No such file or directory"));
}

static void test_floating_point_modes(void) {
    double ratio = 0;
    fesetround(FE_UPWARD);
    int traps = feenableexcept(FE_DIVBYZERO) < 0 ? 0 : FE_DIVBYZERO; // Not every machine has them.
    CHECK(guest_ratio(guest, 1, 3, &ratio) == MIR14_OK && ratio == 0x1.5555555555555p-2);
    CHECK(guest_ratio(guest, 1, 0, &ratio) == MIR14_OK && ratio > DBL_MAX);
    CHECK(fegetround() == FE_UPWARD && fegetexcept() == traps);
}

static void call_back_in(void) {
    CHECK(guest_depth(guest, 100, NULL) == MIR14_OK);
}

static void renew_guest(void) {
    guest_destroy(guest);
    CHECK(guest_create(&guest) == MIR14_OK);
}

static void go_deep(void) {
    int64_t number = 0;
    renew_guest();
    listener = call_back_in;
    CHECK(guest_notify(guest, NULL) == MIR14_OK);
    CHECK(guest_depth(guest, 1000, &number) == MIR14_OK && number == 1000);
    CHECK(guest_show_nested_arrays(guest, 20000, &number) == MIR14_OK && number > 20000);
    CHECK(guest_show_nested_boxes(guest, 100, &number) == MIR14_OK && number == 200);
    CHECK(guest_drop_chain(guest, 100, NULL) == MIR14_OK);
    CHECK(guest_depth(guest, -1, NULL) == MIR14_STACK_EXHAUSTED);
    renew_guest();
    CHECK(guest_show_nested_boxes(guest, 50000, NULL) == MIR14_STACK_EXHAUSTED);
    renew_guest();
    CHECK(guest_drop_chain(guest, 20000, NULL) == MIR14_STACK_EXHAUSTED);
    renew_guest();
}

static void *go_deep_on_thread(void *data) {
    go_deep();
    return data;
}

static void test_small_threads(void) {
    const size_t sizes[] = {PTHREAD_STACK_MIN, 1 << 20};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        pthread_attr_t attributes;
        pthread_t thread;
        pthread_attr_init(&attributes);
        CHECK(pthread_attr_setstacksize(&attributes, sizes[i]) == 0);
        CHECK(pthread_create(&thread, &attributes, go_deep_on_thread, NULL) == 0);
        CHECK(pthread_join(thread, NULL) == 0);
        pthread_attr_destroy(&attributes);
    }
}

static void *step_on_thread(void *data) {
    CHECK(guest_step(guest, 10000, data) == MIR14_OK);
    return NULL;
}

// The fiber calls the host, which calls back in on the fiber's stack.
static void test_fibers(void) {
    struct sigaction before;
    struct sigaction after;
    int64_t number = -1;
    pthread_t thread;
    listener = call_back_in;
    sigaction(SIGSEGV, NULL, &before);
    CHECK(guest_step(guest, 0, &number) == MIR14_OK && number == 0);
    CHECK(pthread_create(&thread, NULL, step_on_thread, &number) == 0);
    CHECK(pthread_join(thread, NULL) == 0 && number == 10000);
    sigaction(SIGSEGV, NULL, &after);
    CHECK(before.sa_handler == after.sa_handler);
    CHECK(guest_step(guest, -1, NULL) == MIR14_STACK_EXHAUSTED);
    renew_guest();
    CHECK(guest_step(guest, 0, NULL) == MIR14_OK);
}

static void go_deep_and_exit(void) {
    go_deep();
    _exit(0);
}

static void test_coroutine(void) {
    static char stack[32 << 10];
    ucontext_t coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&coroutine, go_deep_and_exit, 0);
    CHECK(setcontext(&coroutine) == 0);
}

#define TEST(function) {#function, function}

int main(void) {
    static const struct {
        const char *name;
        void (*run)(void);
    } tests[] = {
        TEST(test_interrupted_streams),
        TEST(test_nonblocking_streams),
        TEST(test_interrupted_waits),
        TEST(test_closed_pipe),
        TEST(test_closed_pipe_at_exit),
        TEST(test_file_size_limit),
        TEST(test_closed_descriptors),
        TEST(test_other_buffering),
        TEST(test_language),
        TEST(test_floating_point_modes),
        TEST(test_small_threads),
        TEST(test_coroutine),
        TEST(test_fibers),
    };
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    bool all_pass = true;
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        pid_t process = fork();
        if (process == 0) {
            CHECK(guest_create(&guest) == MIR14_OK);
            tests[i].run();
            guest_destroy(guest);
            return 0;
        }
        if (!succeeds(process)) {
            fprintf(stderr, "%s failed\n", tests[i].name);
            all_pass = false;
        }
    }
    return !all_pass;
}
