// Programs of any size, from a template. The lines from `@each` to `@end` are repeated. In them, @0
// is the copy's number, and @1 to @3 are constants of its own. @4 is the next copy's number, and
// @n the number of copies.
#include "bench/bench.h"

#include <string.h>

static void write_copy(FILE *stream, Text text, unsigned copy, unsigned count) {
    const unsigned numbers[] = {copy, 3 + (copy % 17), 101 + copy, 2 + (copy % 29), copy + 1};
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] != '@') {
            fputc(text.bytes[i], stream);
            continue;
        }
        size_t index = (size_t)(text.bytes[++i] - '0');
        fprintf(stream, "%u", index < COUNT_OF(numbers) ? numbers[index] : count);
    }
}

// The text up to the marker, or to the end if there is none. `rest` moves past both.
static Text take_until(const char **rest, const char *marker) {
    const char *found = strstr(*rest, marker);
    Text part = {*rest, found ? (size_t)(found - *rest) : strlen(*rest)};
    *rest += part.length + (found ? strlen(marker) : 0);
    return part;
}

const char *expand_template(Bench *bench, const char *name, unsigned count) {
    const char *source = string_format(bench->arena, "%s/%s.in", BENCH_FOLDER, name);
    const char *rest = session_read(bench->session, source, (Location){0})->text.bytes;
    const char *path = scratch_path(bench, basename(name));
    Output *output = output_open(bench->session, path);
    while (*rest) {
        write_copy(output->stream, take_until(&rest, "@each\n"), 0, count);
        Text repeated = take_until(&rest, "@end\n");
        for (unsigned copy = 0; copy < count; copy++)
            write_copy(output->stream, repeated, copy, count);
    }
    output_commit(bench->session, output);
    return path;
}
