// host LOCALE calls guest.hako on a small thread, in that locale, while a signal handler interrupts
// it every millisecond. SIGPIPE and SIGXFSZ would end the process.
#include "guest.h"

#include <fcntl.h>
#include <locale.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    SMALL_STACK = 128 * 1024,
    MODEST_STACK = 300 * 1024, // The runtime stays on this one, which is too small for SQLite.
    DAWDLE_MICROSECONDS = 20000
};

#define REQUIRE(condition) require(condition, #condition)

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        exit(1);
    }
}

int is_open(int descriptor) {
    return fcntl(descriptor, F_GETFD) >= 0;
}

int count_sockets_without_delay(void) {
    int count = 0;
    for (int descriptor = 0; descriptor < 64; descriptor++) {
        int is_set = 0;
        getsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &is_set, &(socklen_t){sizeof(is_set)});
        count += is_set != 0;
    }
    return count;
}

static int open_late(const char *path, int flags) {
    usleep(DAWDLE_MICROSECONDS);
    int descriptor = open(path, flags);
    usleep(DAWDLE_MICROSECONDS);
    return descriptor;
}

static void serve_pipes(int lock) {
    int input = open_late("in", O_WRONLY);
    REQUIRE(write(input, "first ", 6) == 6);
    usleep(DAWDLE_MICROSECONDS);
    REQUIRE(write(input, "half\n", 5) == 5);
    close(input);

    FILE *output = fdopen(open_late("out", O_RDONLY), "r");
    int count = 0;
    for (int byte = 0; (byte = getc(output)) != EOF; count++)
        REQUIRE(byte == '0' + (count % 10));
    REQUIRE(count == 200000);
    fclose(output);

    usleep(DAWDLE_MICROSECONDS);
    close(lock);
    close(open_late("gone", O_RDONLY));
}

static void serve_request(int listener) {
    FILE *peer = fdopen(accept(listener, NULL, NULL), "r");
    for (char line[256] = ""; line[0] != '\r';)
        REQUIRE(fgets(line, sizeof(line), peer));
    dprintf(fileno(peer), "HTTP/1.1 204 -\r\nConnection: close\r\nX-ID: 1\r\n\r\n");
    fclose(peer);
}

static void tick(int signal) {
    (void)signal;
}

static void set_ticking(int how) {
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(how, &alarm, NULL);
}

static void check(guest_instance *guest, mir14_status status) {
    require(status == MIR14_OK, guest_error(guest));
    sigset_t mask;
    struct sigaction action;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    sigaction(SIGPIPE, NULL, &action);
    REQUIRE(!sigismember(&mask, SIGPIPE) && !sigismember(&mask, SIGXFSZ));
    REQUIRE(action.sa_handler == SIG_DFL && uselocale(NULL) == LC_GLOBAL_LOCALE);
}

static void *run_guest(void *port) {
    set_ticking(SIG_UNBLOCK);
    guest_instance *guest = NULL;
    REQUIRE(guest_create(&guest) == MIR14_OK);
    check(guest, guest_nest(guest));
    check(guest, guest_wait(guest));
    check(guest, guest_pipe(guest));
    REQUIRE(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, 100000}) == 0);
    check(guest, guest_overflow(guest));
    check(guest, guest_speak(guest, ntohs(*(uint16_t *)port)));
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    check(guest, guest_open(guest));
    guest_destroy(guest);
    return NULL;
}

static void *nest_only(void *unused) {
    guest_instance *guest = NULL;
    REQUIRE(guest_create(&guest) == MIR14_OK);
    check(guest, guest_nest(guest));
    guest_destroy(guest);
    return unused;
}

static pthread_t start_thread(size_t stack_size, void *(*body)(void *), void *data) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    REQUIRE(pthread_create(&thread, &attributes, body, data) == 0);
    pthread_attr_destroy(&attributes);
    return thread;
}

static int listen_on_loopback(struct sockaddr_in *address) {
    *address = (struct sockaddr_in){AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    REQUIRE(bind(listener, (struct sockaddr *)address, sizeof(*address)) == 0);
    REQUIRE(listen(listener, 1) == 0);
    getsockname(listener, (struct sockaddr *)address, &(socklen_t){sizeof(*address)});
    return listener;
}

int main(int count, char **arguments) {
    REQUIRE(count == 2 && setlocale(LC_ALL, arguments[1]));
    REQUIRE(mkfifo("in", 0600) == 0 && mkfifo("out", 0600) == 0 && mkfifo("gone", 0600) == 0);
    int lock = open("lock", O_RDWR | O_CREAT, 0600);
    REQUIRE(flock(lock, LOCK_EX) == 0);
    struct sockaddr_in address;
    int listener = listen_on_loopback(&address);

    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL);
    set_ticking(SIG_BLOCK);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);

    pthread_t thread = start_thread(SMALL_STACK, run_guest, &address.sin_port);
    serve_pipes(lock);
    serve_request(listener);
    pthread_join(thread, NULL);
    return pthread_join(start_thread(MODEST_STACK, nest_only, NULL), NULL);
}
