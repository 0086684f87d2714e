// Parses and resolves a program with no lowering linked in, as a language server does.
#include "mir/build.h"
#include "nyash/resolve/names.h"

#include <stdlib.h>

static const char text[] = "box Base { size() { return 1 } }\n"
                           "box Main from Base {\n"
                           "  main(count) {\n"
                           "    { local count = count + 1\n"
                           "      count = 2 }\n"
                           "    return count\n"
                           "  }\n"
                           "}\n";

#define CHECK(condition) check(condition, #condition)

static void check(bool holds, const char *condition) {
    if (!holds)
        fail_internally("%s does not hold", condition);
}

typedef struct Uses {
    Arena *arena;
    const char *lines; // "use:declaration", for each use of a variable.
} Uses;

static void note_use(const Node *node, void *context) {
    Uses *uses = context;
    if (node->kind == NODE_NAME && node->variable)
        uses->lines = string_format(uses->arena, "%s %u:%u", uses->lines, node->location.line,
                                    node->variable->location.line);
}

static int resolve(Session *session, void *unused) {
    (void)unused;
    MirProgram *program = mir_program_new(session);
    Nyash *nyash = nyash_new(program, (NyashLoader){0});
    Source source = {.path = "unsaved.hako", .text = text_of(text)};
    nyash_read_source(nyash, &source);
    nyash_resolve(nyash, MIR_TESTS_NEVER);
    CHECK(program->boxes.count == 0 && program->functions.count == 0);

    const Box *box = ny_find_box(nyash, "Main", NULL, (Location){&source, 1, 1});
    CHECK(box == nyash->entry.box);
    CHECK(ny_find_method(box, "size")->location.line == 1);

    Function *main = ny_find_method(box, "main");
    ny_bind_function(nyash, main);
    Uses uses = {session->arena, ""};
    ny_node_walk(main->body, note_use, &uses);
    CHECK(string_equal(uses.lines, " 4:3 5:4 6:3"));
    CHECK(!main->parameters.items[0].variable->is_assigned);
    return EXIT_SUCCESS;
}

int main(void) {
    return session_run("resolve_alone", stderr, resolve, NULL);
}
