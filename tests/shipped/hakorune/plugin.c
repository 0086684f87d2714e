// A plugin written to Hakorune's ABI, sharing nothing with the bridge. ProbeBox is regular; the
// others have the names and the oddities of Hakorune's own.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define FINI UINT32_MAX

typedef struct Call {
    uint32_t instance;
    uint32_t method;
    const uint8_t *in;
    size_t in_size;
    uint8_t *out;
    size_t *out_size;
} Call;

typedef struct TypeBox {
    uint32_t tag;
    uint16_t version;
    uint16_t size;
    const char *name;
    uint32_t (*resolve)(const char *);
    int32_t (*invoke)(uint32_t, uint32_t, const uint8_t *, size_t, uint8_t *, size_t *);
    uint64_t capabilities;
} TypeBox;

static uint32_t next_instance = 1;
static int32_t initialisations;
static char finalised[256];

int32_t nyash_plugin_init(void) {
    initialisations++;
    return -1;
}

static int32_t reply(Call call, uint8_t tag, const void *payload, size_t size) {
    size_t capacity = *call.out_size;
    *call.out_size = 8 + size;
    if (capacity < 8 + size)
        return -1;
    memcpy(call.out, (uint8_t[]){1, 0, 1, 0, tag, 0, (uint8_t)size, (uint8_t)(size >> 8)}, 8);
    if (payload)
        memcpy(call.out + 8, payload, size);
    else
        memset(call.out + 8, 'x', size);
    return 0;
}

static int32_t reply_handle(Call call, uint32_t type, uint32_t instance) {
    return reply(call, 8, (uint32_t[]){type, instance}, 8);
}

// The bytes of the arguments, in hexadecimal.
static int32_t reply_dump(Call call) {
    char text[256];
    size_t length = 0;
    for (size_t i = 0; i < call.in_size && length + 3 < sizeof(text); i++)
        length += (size_t)snprintf(text + length, 3, "%02x", call.in[i]);
    return reply(call, 6, text, length);
}

// A fini writes nothing, not even the size.
static int32_t live(Call call) {
    if (call.method == FINI) {
        size_t length = strlen(finalised);
        snprintf(finalised + length, sizeof(finalised) - length, "%u ", call.instance);
        return 0;
    }
    memcpy(call.out, &next_instance, 4);
    next_instance++;
    *call.out_size = 4;
    return 0;
}

static int64_t first_i64(Call call) {
    int64_t number = 0;
    memcpy(&number, call.in + 8, 8);
    return number;
}

static int32_t probe(Call call) {
    switch (call.method) {
    case 1:
        return reply_dump(call);
    case 2:
        return reply(call, call.in[4], call.in + 8, call.in_size - 8);
    case 3:
        return reply(call, 7, NULL, (size_t)first_i64(call));
    case 4:
        return (int32_t)first_i64(call);
    case 5:
        return reply_handle(call, (uint32_t)first_i64(call), call.instance);
    case 6:
        reply(call, 6, finalised, strlen(finalised));
        finalised[0] = '\0';
        return 0;
    case 7:
        return reply(call, 2, &initialisations, 4);
    case 8:
        return reply(call, (uint8_t)first_i64(call), &(float){1.5F}, 4);
    default:
        return live(call);
    }
}

static int32_t file(Call call) {
    if (call.method == 1)
        return reply_dump(call);
    return call.method == 2 ? reply_handle(call, 0, next_instance++) : live(call);
}

static int32_t math(Call call) {
    return call.method == 0 ? reply_handle(call, 50, 77) : reply_dump(call);
}

static int32_t console(Call call) {
    return call.method == 0 || call.method == FINI ? -3 : reply(call, 2, &call.method, 4);
}

static int32_t net(Call call) {
    if (call.method == 2)
        return reply_handle(call, 31, 0);
    return call.method == FINI ? -3 : call.method == 0 ? live(call) : reply_dump(call);
}

static int32_t client(Call call) {
    return call.method == 1 ? reply(call, 6, "connect failed", 14) : net(call);
}

static int32_t document(Call call) {
    if (call.method == 2)
        return reply_handle(call, 71, next_instance++);
    return call.method == 1 ? reply_dump(call) : live(call);
}

static int32_t node(Call call) {
    return call.method == 0 ? -8 : live(call);
}

static int32_t stubborn(Call call) {
    return call.method == FINI ? -5 : call.method == 0 ? live(call) : reply_dump(call);
}

static uint32_t position(const char *name, const char *const *names) {
    for (uint32_t i = 0; names[i]; i++) {
        if (strcmp(name, names[i]) == 0)
            return i + 1;
    }
    return 0;
}

#define INVOKER(Name, function)                                                                    \
    static int32_t invoke_##Name(uint32_t instance, uint32_t method, const uint8_t *in,            \
                                 size_t in_size, uint8_t *out, size_t *out_size) {                 \
        return function((Call){instance, method, in, in_size, out, out_size});                     \
    }

// The methods are numbered from 1.
#define BOX(Name, function, version, ...)                                                          \
    INVOKER(Name, function)                                                                        \
    static uint32_t resolve_##Name(const char *name) {                                             \
        return position(name, (const char *const[]){__VA_ARGS__, NULL});                           \
    }                                                                                              \
    const TypeBox nyash_typebox_##Name = {                                                         \
        0x54594258, version, sizeof(TypeBox), #Name, resolve_##Name, invoke_##Name, 0}

BOX(ProbeBox, probe, 1, "dump", "echo", "long", "status", "handle", "finalised", "inits", "tagged");
BOX(FileBox, file, 1, "read", "cloneSelf");
BOX(MathBox, math, 1, "sqrt");
BOX(ConsoleBox, console, 1, "log", "println");
BOX(SockClientBox, net, 1, "connect", "connection");
BOX(SockConnBox, net, 1, "recvTimeout");
BOX(ClientBox, client, 1, "get");
BOX(JsonDocBox, document, 0xaa01, "parse", "root");
BOX(JsonNodeBox, node, 0xaa01, "kind");

INVOKER(StubbornBox, stubborn)
const TypeBox nyash_typebox_StubbornBox = {
    0x54594258, 1, sizeof(TypeBox), "StubbornBox", NULL, invoke_StubbornBox, 0};
const TypeBox nyash_typebox_AlienBox = {.tag = 0x12345678};
