#include "../common/network.h"
#include "../common/values.h"
#include "udp_plugin.h"

enum {
    LARGEST_DATAGRAM = 1 << 16
};

struct udp_UdpSocket {
    mir14_context *context; // For close() and the fini.
    int descriptor;
    int family;
    int64_t timeout;
    unsigned use_count;
    char datagram[LARGEST_DATAGRAM];
};

static bool bind_to(mir14_context *context, int descriptor, const struct addrinfo *address,
                    void *data) {
    (void)context;
    udp_UdpSocket *self = data;
    self->family = address->ai_family;
    return bind(descriptor, address->ai_addr, address->ai_addrlen) == 0;
}

mir14_status udp_UdpSocket_birth(mir14_context *context, mir14_string host, int64_t port,
                                 udp_UdpSocket **result) {
    udp_UdpSocket *self = calloc(1, sizeof *self);
    if (!self)
        return mir14_fail_out_of_memory(context);
    self->context = context;
    Opening opening = {"bind to", SOCK_DGRAM, bind_to, self};
    mir14_status status = open_at_host(context, opening, host, port, &self->descriptor);
    if (status == MIR14_OK)
        *result = self;
    else
        free(self);
    return status;
}

mir14_status udp_UdpSocket_port(mir14_context *context, udp_UdpSocket *self, int64_t *result) {
    Address address = {0};
    if (getsockname(self->descriptor, &address.any, &(socklen_t){sizeof address}) != 0)
        return fail_on_socket(context, "find the port");
    *result = port_of(&address);
    return MIR14_OK;
}

mir14_status udp_UdpSocket_setTimeout(mir14_context *context, udp_UdpSocket *self,
                                      int64_t milliseconds) {
    mir14_status status = check_timeout(context, milliseconds);
    if (status == MIR14_OK)
        self->timeout = milliseconds;
    return status;
}

mir14_status udp_UdpSocket_setBroadcast(mir14_context *context, udp_UdpSocket *self, bool allowed) {
    if (setsockopt(self->descriptor, SOL_SOCKET, SO_BROADCAST, &(int){allowed}, sizeof(int)) != 0)
        return fail_on_socket(context, "allow broadcasts");
    return MIR14_OK;
}

static bool wait_to_retry(const udp_UdpSocket *self, Deadline deadline, unsigned wanted) {
    return errno == EAGAIN &&
           wait_until(self->context, deadline, self->descriptor, wanted | MIR14_OFTEN);
}

mir14_status udp_UdpSocket_send(mir14_context *context, udp_UdpSocket *self, mir14_bytes contents,
                                mir14_string host, int64_t port) {
    char action[NI_MAXHOST];
    snprintf(action, sizeof action, "send to %s port %" PRId64, host.chars, port);
    if (!share_thread(context, &self->use_count))
        return fail_on_socket(context, action);
    struct addrinfo wanted = {
        .ai_family = self->family, .ai_socktype = SOCK_DGRAM, .ai_flags = AI_V4MAPPED};
    struct addrinfo *to = NULL;
    mir14_status status = look_up(context, action, host, port, wanted, &to);
    if (status != MIR14_OK)
        return status;
    Deadline deadline = deadline_of_timeout(self->timeout);
    while (status == MIR14_OK && sendto(self->descriptor, contents.data, contents.length, 0,
                                        to->ai_addr, to->ai_addrlen) < 0)
        if (!wait_to_retry(self, deadline, MIR14_WRITABLE))
            status = fail_on_socket(context, action);
    freeaddrinfo(to);
    return status;
}

mir14_status udp_UdpSocket_receive(mir14_context *context, udp_UdpSocket *self,
                                   mir14_value *result) {
    if (!share_thread(context, &self->use_count))
        return fail_on_socket(context, "receive");
    Deadline deadline = deadline_of_timeout(self->timeout);
    Address sender = {0};
    ssize_t length = 0;
    while ((length = recvfrom(self->descriptor, self->datagram, sizeof self->datagram, 0,
                              &sender.any, &(socklen_t){sizeof sender})) < 0)
        if (!wait_to_retry(self, deadline, MIR14_READABLE))
            return fail_on_socket(context, "receive");
    mir14_value host = mir14_null();
    mir14_status status = name_host(context, &sender, &host);
    if (status != MIR14_OK)
        return status;
    *result = mir14_new_map(context);
    put(context, *result, "contents", mir14_new_string(context, self->datagram, (size_t)length));
    put(context, *result, "host", host);
    put(context, *result, "port", mir14_int(port_of(&sender)));
    return MIR14_OK;
}

void udp_UdpSocket_close(udp_UdpSocket *self) {
    mir14_forget_descriptor(self->context, self->descriptor);
    close_quietly(self->descriptor);
    self->descriptor = CLOSED;
}

void udp_UdpSocket_fini(udp_UdpSocket *self) {
    udp_UdpSocket_close(self);
    free(self);
}
