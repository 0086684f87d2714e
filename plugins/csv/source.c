#include "source.h"

#include "../common/deadline.h"
#include "../common/descriptors.h"

#include <poll.h>

bool csv_source_convert(Source *source, const char *encoding) {
    source->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)source->converter == -1)
        return false;
    source->is_converted = true;
    source->encoded = source->text;
    source->text = (Buffer){0};
    return true;
}

static void drop_front(Buffer *buffer, size_t count) {
    if (count == 0)
        return;
    buffer->length -= count;
    memmove(buffer->bytes, buffer->bytes + count, buffer->length);
}

// Other tasks run while a pipe or a terminal has nothing to read, and one may close the source.
static bool await_input(const Source *source) {
    while (source->descriptor >= 0 &&
           poll(&(struct pollfd){source->descriptor, POLLIN, 0}, 1, 0) <= 0) {
        if (!wait_until(source->context, NO_DEADLINE, source->descriptor, MIR14_READABLE))
            return false;
        errno = EBADF;
        if (source->descriptor < 0)
            return false;
    }
    return true;
}

static bool read_chunk(Source *source, Buffer *buffer) {
    if (!await_input(source) || !buffer_reserve(buffer, CHUNK_SIZE))
        return false;
    ssize_t count = 0;
    if (source->descriptor >= 0)
        count = read_some(source->descriptor, buffer->bytes + buffer->length, CHUNK_SIZE);
    if (count < 0)
        return false;
    buffer->length += (size_t)count;
    source->has_ended = count == 0;
    return true;
}

static bool convert(Source *source) {
    Buffer *text = &source->text;
    char *input = source->encoded.bytes;
    size_t input_left = source->encoded.length;
    int error = E2BIG;
    while (error == E2BIG) {
        if (!buffer_reserve(text, CHUNK_SIZE))
            return false;
        char *output = text->bytes + text->length;
        size_t room = CHUNK_SIZE;
        size_t outcome = iconv(source->converter, &input, &input_left, &output, &room);
        error = outcome == (size_t)-1 ? errno : 0;
        text->length += CHUNK_SIZE - room;
    }
    drop_front(&source->encoded, source->encoded.length - input_left);
    if (error == EILSEQ || (error != 0 && source->has_ended)) {
        buffer_append_text(text, "\xff");
        source->has_ended = true;
    }
    return !text->has_failed;
}

bool csv_source_refill(Source *source) {
    drop_front(&source->text, source->used);
    source->used = 0;
    if (!source->is_converted)
        return read_chunk(source, &source->text);
    return read_chunk(source, &source->encoded) && convert(source);
}

bool csv_source_fill(Source *source, size_t count) {
    while (!source->has_ended && source_available(source) < count) {
        if (!csv_source_refill(source))
            return false;
    }
    return true;
}

void csv_source_close(Source *source) {
    if (source->is_converted)
        iconv_close(source->converter);
    mir14_forget_descriptor(source->context, source->descriptor);
    close_quietly(source->descriptor);
    free(source->text.bytes);
    free(source->encoded.bytes);
    *source = (Source){.context = source->context, .descriptor = -1, .has_ended = true};
}
