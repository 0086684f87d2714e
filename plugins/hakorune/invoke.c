// One call into a plugin: its arguments encoded as that plugin likes them, and room for its reply.
#include "bridge.h"

#include "../common/guest.h"
#include "../common/utf8.h"

#include <stdlib.h>

// A call whose reply does not fit has to be made again, and may act twice. So offer plenty.
enum {
    FIRST_REPLY_CAPACITY = 1024 * 1024,
    MOST_ATTEMPTS = 3,
    FINI_REPLY_CAPACITY = 64
};

mir14_status hakorune_fail_status(mir14_context *context, const Call *call) {
    static const char *const MEANINGS[] = {
        "an unknown status", "its reply is too long", "bad type",      "bad method",
        "bad arguments",     "the plugin failed",     "out of memory", "bad UTF-8",
        "bad instance",      "version mismatch"};
    uint32_t index = -(uint32_t)call->status;
    return mir14_fail(context, "PluginError", "%s.%s: %s (%d)", call->type->name, call->method,
                      MEANINGS[index < sizeof(MEANINGS) / sizeof(MEANINGS[0]) ? index : 0],
                      call->status);
}

mir14_status hakorune_fail_reply(mir14_context *context, const Call *call, const char *fault) {
    return mir14_fail(context, "PluginError", "%s.%s: its reply %s", call->type->name, call->method,
                      fault);
}

static mir14_status fail_argument(mir14_context *context, const Call *call, const char *kind,
                                  const char *fault) {
    return mir14_fail(context, kind, "%s.%s: an argument %s", call->type->name, call->method,
                      fault);
}

static mir14_status encode_int(mir14_context *context, const Call *call, int64_t number,
                               TlvEntry *entry) {
    bool is_narrow = call->type->deviations & TAKES_I32;
    *entry = (TlvEntry){.tag = is_narrow ? TLV_I32 : TLV_I64, .integer = number};
    if (is_narrow && number != (int32_t)number)
        return fail_argument(context, call, "ValueError", "does not fit in 32 bits");
    return MIR14_OK;
}

static mir14_status encode_float(mir14_context *context, const Call *call, double number,
                                 TlvEntry *entry) {
    *entry = (TlvEntry){.tag = TLV_F64, .real = number};
    if (!(call->type->deviations & (TAKES_NO_FLOATS | TAKES_I32)))
        return MIR14_OK;
    if (number >= -0x1p63 && number < 0x1p63 && number == (double)(int64_t)number)
        return encode_int(context, call, (int64_t)number, entry);
    return fail_argument(context, call, "ValueError", "is not a whole number");
}

static mir14_status encode_string(mir14_context *context, const Call *call, mir14_bytes text,
                                  TlvEntry *entry) {
    if (text.length > TLV_LONGEST_PAYLOAD)
        return fail_argument(context, call, "ValueError", "is longer than 65535 bytes");
    bool is_text = is_utf8(text.data, text.length);
    *entry = (TlvEntry){
        .tag = is_text ? TLV_STRING : TLV_BYTES, .bytes = text.data, .length = text.length};
    return MIR14_OK;
}

static mir14_status encode_box(mir14_context *context, const Call *call, mir14_value value,
                               TlvEntry *entry) {
    const hakorune_HakoruneBox *box = hakorune_as_HakoruneBox(context, value);
    if (!box)
        return fail_argument(context, call, "TypeError",
                             "is not null, a bool, a number, a string or a live HakoruneBox");
    *entry = (TlvEntry){.tag = TLV_HANDLE, .handle = box->instance->handle};
    return MIR14_OK;
}

static mir14_status encode(mir14_context *context, const Call *call, mir14_value value,
                           TlvEntry *entry) {
    switch (mir14_kind_of(context, value)) {
    case MIR14_NULL:
        *entry = (TlvEntry){.tag = TLV_VOID};
        return MIR14_OK;
    case MIR14_BOOL:
        *entry = (TlvEntry){.tag = TLV_BOOL, .integer = mir14_bool_of(context, value)};
        return MIR14_OK;
    case MIR14_INT:
        return encode_int(context, call, mir14_int_of(context, value), entry);
    case MIR14_FLOAT:
        return encode_float(context, call, mir14_float_of(context, value), entry);
    case MIR14_STRING:
        return encode_string(context, call, mir14_bytes_of(context, value), entry);
    default:
        return encode_box(context, call, value, entry);
    }
}

static bool would_be_skipped(const Call *call, const TlvEntry *first) {
    size_t length = strlen(call->type->name);
    return (call->type->deviations & SKIPS_RECEIVER) && first->tag == TLV_STRING &&
           first->length >= length + 2 && memcmp(first->bytes, call->type->name, length) == 0 &&
           first->bytes[length] == '(' && first->bytes[first->length - 1] == ')';
}

static bool wants_header(const Call *call, size_t count) {
    const char *method = call->method;
    if (call->type->deviations & READS_UNHEADED)
        return count > 0 || (strcmp(method, "read") != 0 && strcmp(method, "readBytes") != 0);
    return !(call->type->deviations & CONNECTS_UNHEADED) || strcmp(method, "connect") != 0;
}

typedef struct Exchange {
    Call *call;
    const uint8_t *message;
    size_t size;
    uint8_t *reply;
} Exchange;

static void exchange(void *data) {
    const Exchange *parts = data;
    Call *call = parts->call;
    call->status = call->type->descriptor->invoke(call->instance, call->method_id, parts->message,
                                                  parts->size, parts->reply, &call->reply_size);
}

// Hakorune's plugins are written for a Rust host, which has a large stack and ignores SIGPIPE.
// Gives false if memory has run out.
static bool call_plugin(Exchange parts) {
    if (is_stack_known_short())
        return call_as_guest(exchange, &parts);
    HeldSignals held;
    hold_write_signals(&held);
    exchange(&parts);
    release_write_signals(&held, true);
    return true;
}

// Some plugins succeed without writing a reply or its size, so the reply begins as an empty one.
static mir14_status send_message(mir14_context *context, Call *call, const uint8_t *message,
                                 size_t size) {
    hakorune_HakoruneManifest *manifest = call->type->library->manifest;
    call->status = STATUS_SHORT_BUFFER;
    call->reply_size = FIRST_REPLY_CAPACITY;
    for (int attempt = 0; attempt < MOST_ATTEMPTS && call->status == STATUS_SHORT_BUFFER &&
                          (attempt == 0 || call->reply_size > manifest->reply_capacity);
         attempt++) {
        if (call->reply_size > manifest->reply_capacity) {
            uint8_t *reply = call->reply_size <= INT32_MAX ? calloc(1, call->reply_size) : NULL;
            if (!reply)
                return hakorune_fail_status(context, call);
            free(manifest->reply);
            manifest->reply = reply;
            manifest->reply_capacity = call->reply_size;
        }
        memset(manifest->reply, 0, 2 * TLV_HEADER_SIZE);
        call->reply_size = manifest->reply_capacity;
        if (!call_plugin((Exchange){call, message, size, manifest->reply}))
            return mir14_fail_out_of_memory(context);
    }
    if (call->status == STATUS_OK && call->reply_size > manifest->reply_capacity)
        return hakorune_fail_reply(context, call, "is longer than its buffer");
    return MIR14_OK;
}

static mir14_status send_entries(mir14_context *context, Call *call, const TlvEntry *entries,
                                 size_t count) {
    size_t size = hakorune_tlv_size(entries, count);
    uint8_t *message = malloc(size);
    if (!message)
        return mir14_fail_out_of_memory(context);
    hakorune_tlv_encode(entries, count, message);
    size_t skipped = wants_header(call, count) ? 0 : TLV_HEADER_SIZE;
    mir14_status status = send_message(context, call, message + skipped, size - skipped);
    free(message);
    return status;
}

mir14_status hakorune_invoke(mir14_context *context, Call *call, mir14_value arguments) {
    size_t count = mir14_is_null(arguments) ? 0 : mir14_length(context, arguments);
    if (count >= TLV_MOST_ENTRIES)
        return fail_argument(context, call, "ValueError", "is one too many");
    // The first place is kept for a copy of an argument that the plugin will skip.
    TlvEntry *entries = calloc(count + 1, sizeof(TlvEntry));
    if (!entries)
        return mir14_fail_out_of_memory(context);
    mir14_status status = MIR14_OK;
    for (size_t i = 0; i < count && status == MIR14_OK; i++)
        status = encode(context, call, mir14_get_item(context, arguments, i), &entries[i + 1]);
    if (status == MIR14_OK) {
        bool needs_copy = count > 0 && would_be_skipped(call, &entries[1]);
        if (needs_copy)
            entries[0] = entries[1];
        status = send_entries(context, call, entries + !needs_copy, count + needs_copy);
    }
    free(entries);
    return status;
}

int32_t hakorune_finalise(const Instance *instance) {
    uint8_t message[TLV_HEADER_SIZE];
    uint8_t reply[FINI_REPLY_CAPACITY] = {0};
    hakorune_tlv_encode(&(TlvEntry){0}, 0, message);
    Call call = {.type = instance->type,
                 .instance = instance->handle.instance,
                 .method_id = METHOD_FINI,
                 .status = STATUS_OUT_OF_MEMORY,
                 .reply_size = sizeof(reply)};
    call_plugin((Exchange){&call, message, sizeof(message), reply});
    int32_t status = call.status;
    bool is_harmless = status == STATUS_BAD_METHOD || status == STATUS_BAD_INSTANCE ||
                       status == STATUS_SHORT_BUFFER;
    return is_harmless ? STATUS_OK : status;
}
