// Delivering what a dropped stream has written, while the program's tasks go on. Each such stream
// gets a thread: in the shared pool, a few peers that take nothing would hold up all name lookups.
#include "sockets.h"

#include <pthread.h>

enum {
    THREAD_STACK_SIZE = 256 << 10
};

typedef struct Delivery {
    pthread_t thread;
    Socket socket;
    bool has_discarded;
    int error;
    LIST_ENTRY(Delivery) links;
} Delivery;

static void *run_delivery(void *data) {
    Delivery *delivery = data;
    delivery->error = tcp_await_delivery(NULL, &delivery->socket, delivery->has_discarded);
    close_quietly(delivery->socket.descriptor);
    return NULL;
}

// The thread takes no signals, which belong to the host.
static bool start_thread(Delivery *delivery) {
    sigset_t all;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
    bool has_started = pthread_attr_setsigmask_np(&attributes, &all) == 0 &&
                       pthread_create(&delivery->thread, &attributes, run_delivery, delivery) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

static void report(mir14_context *context, int error) {
    char text[256];
    snprintf(text, sizeof text,
             "error: cannot deliver what was written to a dropped TcpStream: %s\n",
             describe_errno(error));
    mir14_report_failure(context, text, strlen(text));
}

// Ends each delivery whose thread `join` finds to have ended.
static void collect(Sockets *sockets, int (*join)(pthread_t, void **)) {
    for (Delivery *each = LIST_FIRST(&sockets->deliveries), *next; each; each = next) {
        next = LIST_NEXT(each, links);
        if (join(each->thread, NULL) != 0)
            continue;
        if (each->error != 0)
            report(sockets->context, each->error);
        LIST_REMOVE(each, links);
        free(each);
    }
}

bool tcp_deliver_in_background(mir14_context *context, const Socket *socket, bool has_discarded) {
    Sockets *sockets = mir14_get_data(context);
    collect(sockets, pthread_tryjoin_np);
    Delivery *delivery = malloc(sizeof *delivery);
    if (!delivery)
        return false;
    *delivery = (Delivery){.socket = *socket, .has_discarded = has_discarded};
    if (!start_thread(delivery)) {
        free(delivery);
        return false;
    }
    LIST_INSERT_HEAD(&sockets->deliveries, delivery, links);
    return true;
}

void tcp_finish_deliveries(Sockets *sockets) {
    collect(sockets, pthread_join);
}
