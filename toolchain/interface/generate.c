#include "interface/generate.h"

#include "interface/writers.h"

#include <string.h>

// An interface may use others, for their boxes.
static const MirPlugin *own_plugin(const MirProgram *program) {
    Session *session = program->session;
    const Source *first = session->sources.items[0];
    const MirPlugin *found = NULL;
    VECTOR_EACH (plugin, &program->plugins) {
        if ((*plugin)->location.source != first)
            continue;
        if (found)
            fail_at(session, (*plugin)->location,
                    "C is generated for one plugin at a time; give '%s' a file of its own",
                    (*plugin)->name);
        found = *plugin;
    }
    if (!found)
        fail_at(session, (Location){0},
                "%s declares no plugin; for its exports, add --library=NAME", first->path);
    return found;
}

static Writer begin(FILE *stream, Session *session, const char *prefix, Location location) {
    Writer writer = {stream, session, session->arena, prefix, {0}};
    require_identifier(&writer, prefix, location);
    if (string_equal(prefix, "mir14") || strncmp(prefix, "mir14_", strlen("mir14_")) == 0)
        fail_at(session, location, "the C names that start with 'mir14_' are the runtime's");
    return writer;
}

static void write_plugin(FILE *stream, const MirProgram *program,
                         void (*write)(Writer *, const MirPlugin *)) {
    const MirPlugin *plugin = own_plugin(program);
    Writer writer = begin(stream, program->session, plugin->name, plugin->location);
    write(&writer, plugin);
}

static void write_library(FILE *stream, const MirProgram *program, const char *library,
                          void (*write)(Writer *, const MirProgram *)) {
    Writer writer = begin(stream, program->session, library, (Location){0});
    write(&writer, program);
}

void interface_write_header(FILE *stream, const MirProgram *program, const char *library) {
    if (library)
        write_library(stream, program, library, write_library_header);
    else
        write_plugin(stream, program, write_plugin_header);
}

void interface_write_glue(FILE *stream, const MirProgram *program, const char *library) {
    // A project may run clang-tidy on all that it compiles, and cannot mend this file.
    fputs("// NOLINTBEGIN\n", stream);
    if (library)
        write_library(stream, program, library, write_library_glue);
    else
        write_plugin(stream, program, write_plugin_glue);
    fputs("// NOLINTEND\n", stream);
}
