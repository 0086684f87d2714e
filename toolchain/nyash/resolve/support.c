// The parts of std/ that syntax rests on: `list.map(f)`, `a.equals(b)` and a template's formats.
#include "nyash/resolve/names.h"
#include "support/installation.h"

#define ARRAY_METHOD(name, count) {name, count, MIR_TYPE_ARRAY, "collections", "Arrays"}

const LibraryMethod library_methods[] = {
    ARRAY_METHOD("all", 1),
    ARRAY_METHOD("any", 1),
    ARRAY_METHOD("chunks", 1),
    ARRAY_METHOD("concat", 1),
    ARRAY_METHOD("count", 1),
    ARRAY_METHOD("each", 1),
    ARRAY_METHOD("filter", 1),
    ARRAY_METHOD("find", 1),
    ARRAY_METHOD("findIndex", 1),
    ARRAY_METHOD("first", 0),
    ARRAY_METHOD("flatMap", 1),
    ARRAY_METHOD("flatten", 0),
    ARRAY_METHOD("fold", 2),
    ARRAY_METHOD("groupBy", 1),
    ARRAY_METHOD("last", 0),
    ARRAY_METHOD("lowerBound", 1),
    ARRAY_METHOD("map", 1),
    ARRAY_METHOD("max", 0),
    ARRAY_METHOD("maxBy", 1),
    ARRAY_METHOD("min", 0),
    ARRAY_METHOD("minBy", 1),
    ARRAY_METHOD("partition", 1),
    ARRAY_METHOD("reduce", 1),
    ARRAY_METHOD("reversed", 0),
    ARRAY_METHOD("sort", 1),
    ARRAY_METHOD("sortBy", 1),
    ARRAY_METHOD("sorted", 0),
    ARRAY_METHOD("sorted", 1),
    ARRAY_METHOD("sum", 0),
    ARRAY_METHOD("unique", 0),
    ARRAY_METHOD("zip", 1),
    {"entries", 0, MIR_TYPE_MAP, "collections", "_Maps"},
    {"equals", 1, MIR_TYPE_ANY, "equality", "_Equality"},
};

const size_t library_method_count = COUNT_OF(library_methods);

const LibraryMethod *ny_find_library_method(const Node *call) {
    for (size_t i = 0; i < library_method_count; i++) {
        const LibraryMethod *method = &library_methods[i];
        if (method->argument_count + 1 == call->children.count &&
            string_equal(method->name, call->name))
            return method->receiver == MIR_TYPE_ANY || child(call, 0)->kind != NODE_ME ? method
                                                                                       : NULL;
    }
    return NULL;
}

bool ny_reflects_on_methods(const char *function) {
    return string_equal(function, "has_method") || string_equal(function, "call_method");
}

// A box with `values()` would add a test to every `for`, so only the static boxes stay.
static void hide(File *file) {
    size_t kept = 0;
    VECTOR_EACH (box, &file->boxes)
        if ((*box)->kind == BOX_STATIC)
            file->boxes.items[kept++] = *box;
    file->boxes.count = kept;
    file->is_hidden = true;
    file->is_imported = true;
}

static void read_module(Nyash *nyash, const char *module) {
    const char *name = string_format(nyash->session->arena, "std/%s.hako", module);
    const char *path = installed_file(nyash->session, INSTALLED_SOURCES, name);
    size_t count = nyash->files.count;
    const Source *source = nyash->loader.read(nyash->loader.context, path, (Location){0});
    if (nyash->files.count > count)
        hide(ny_file_of(nyash, source));
}

static void expose_payloads(Nyash *nyash) {
    VECTOR_EACH (file, &nyash->files)
        VECTOR_EACH (box, &(*file)->boxes)
            if ((*box)->enumeration && (*box)->fields.count > 0) {
                ny_variant_expose_payload(nyash->session, *box);
                VECTOR_PUSH(nyash->session->arena, &nyash->payloads, *box);
            }
}

void ny_read_support(Nyash *nyash) {
    // What their other boxes need does not count, as only their static boxes stay.
    static const char *const modules[] = {"format", "equality", "collections"};
    Table needed = nyash->support;
    nyash->support = (Table){0};
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (set_has(&needed, modules[i]))
            read_module(nyash, modules[i]);
    nyash->support = needed;
    if (set_has(&nyash->support, "equality"))
        expose_payloads(nyash);
}
