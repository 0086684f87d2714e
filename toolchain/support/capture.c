#include "support/capture.h"

#include <stdlib.h>

FILE *capture_begin(Capture *capture) {
    capture->stream = open_memstream(&capture->bytes, &capture->length);
    if (!capture->stream)
        out_of_memory();
    return capture->stream;
}

Text capture_end(Capture *capture, Arena *arena) {
    bool has_failed = ferror(capture->stream);
    if (fclose(capture->stream) != 0 || has_failed)
        out_of_memory();
    Text text = {string_copy(arena, capture->bytes, capture->length), capture->length};
    free(capture->bytes);
    return text;
}
