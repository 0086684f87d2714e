// Faulty MIR JSON gets the right message at the right place. In each case ' stands for a double
// quote, and @ goes before the byte that the caret must point at.
#include "load/load.h"
#include "runner/scratch.h"

#include <stdlib.h>
#include <string.h>

#define FUNCTION(text) "{'functions': [\n{'name': 'main', " text "}]}"
#define CODE(text) FUNCTION("'blocks': [{'id': 0, 'instructions': [\n" text ",\n{'op': 'ret'}]}]")
#define CONSTANT(text) CODE("{'op': 'const', 'dst': 1, 'value': " text "}")
#define CALL(text) CODE("{'op': 'mir_call', 'dst': 1, 'args': [], 'callee': " text "}")

static const char *const cases[][2] = {
    {"@", "the file ends too early"},
    {"{'functions': [\n@", "the file ends too early"},
    {"{'functions': [],\r\n\t@}", "expected a key in quotes"},
    {"{@functions: []}", "expected a key in quotes"},
    {"{'a': [1, @]}", "unexpected ']'"},
    {"{'a': 1 @'b': 2}", "unexpected '\"'"},
    {"{'a' @1}", "unexpected '1'"},
    {"{'a': @nul}", "unexpected 'n'"},
    {"{'a': @'open\n}", "does not end on its line"},
    {"{'a': 'x@\\q'}", "unknown escape"},
    {"{'a': 'x@\\u00zz'}", "four hex digits"},
    {"{'a': @'\\ud83d'}", "half a surrogate pair"},
    {"{'functions': []} @{}", "unexpected '{'"},
    {"{'functions': []}@}", "unexpected '}'"},
    {"{'functions': @\x01[]}", "unexpected byte 0x01"},
    {"@[]", "expected an object, found an array"},
    {"@{}", "lacks \"functions\""},
    {"{'functions': [], 'functions': @[]}", "given twice"},
    {"{'schema_version': @'2.0', 'functions': []}", "schema versions 0 and 1"},
    {"{'mir14': @2, 'functions': []}", "another version"},
    {"{'functions': [{'name': @'a\\u0000b'}]}", "cannot hold NUL"},
    {"{'functions': [@{'name': 'f', 'extern': true, 'params': [{'annotation': 'int'}]}]}",
     "an extern cannot take the type 'int'"},
    {"{'functions': [@{'name': 'f()', 'extern': true}]}", "cannot be a name in C"},
    {"{'functions': [{'name': 'p.f', 'plugin': @'p'}]}", "not in \"plugins\""},
    {FUNCTION("'blocks': @[]"), "needs a block"},
    {FUNCTION("'blocks': [@{'id': 0}]"), "block 0 does not end"},
    {FUNCTION("'blocks': [{'id': 0}, @{'id': 0}]"), "block 0 is given twice"},
    {CODE("{'op': 'jump', 'target': @5}"), "no block 5"},
    {CODE("{'op': @'frob'}"), "unknown op 'frob'"},
    {CODE("@{'op': 'copy', 'dst': 1}"), "lacks \"src\""},
    {CODE("{'op': 'copy', 'dst': @-1, 'src': 1}"), "cannot be negative"},
    {CODE("{'op': 'binop', 'operation': @'**', 'dst': 1, 'lhs': 1, 'rhs': 1}"), "operation '**'"},
    {CODE("{'op': 'print', 'value': @7}"), "%7"},
    {CODE("{'op': 'copy', 'dst': 1, 'src': @7}, {'op': 'print', 'value': 1}"), "%7"},
    {CODE("{'op': 'newbox', 'dst': 1, 'type': @'Absent'}"), "unknown box 'Absent'"},
    {CODE("@{'op': 'new_closure', 'dst': 1}"), "not supported"},
    {CODE("{'op': 'const', 'dst': 2, 'value': 0}, {'op': 'branch', 'cond': 2, 'then': 1, 'else': 2}"
          "]}, {'id': 2, 'inst': [{'op': 'jump', 'target': 1}]}, "
          "{'id': 1, 'inst': [@{'op': 'phi', 'dst': 1, "
          "'incoming': [[2, 2]]}, {'op': 'print', 'value': 1}"),
     "no value for the predecessor"},
    {CONSTANT("{'type': 'i64', 'value': @9223372036854775808}"), "out of the range"},
    {CONSTANT("{'type': 'i64', 'value': @1.5}"), "expected an integer"},
    {CONSTANT("{'type': 'f64', 'value': @1e999}"), "out of the range"},
    {CONSTANT("{'type': 'bool', 'value': @2}"), "must be 0, 1"},
    {CONSTANT("{'type': @'i128', 'value': 1}"), "cannot have the type 'i128'"},
    {CONSTANT("{'type': 'string', 'value': {'hex': @'f'}}"), "pairs of hex digits"},
    {CALL("{'type': 'Global', 'name': @'absent/0'}"), "unknown function 'absent'"},
    {CALL("{'type': 'Extern', 'name': @'env.codegen.emit_object'}"), "not supported"},
    {CALL("{'type': 'Extern', 'name': @'nyash.string.concat3_hhh'}"), "takes 3 arguments"},
    {CALL("@{'type': 'Closure', 'params': [], 'captures': []}"), "not supported"},
    {CALL("@{'type': 'Value', 'value': 9}"), "not supported"},
    {CALL("@{'type': 'Method', 'name': 'f'}"), "has no receiver"},
};

static int load(Session *session, void *path) {
    load_program(session, (MirNames){(const char **)&path, 1, 1}, (MirNames){0});
    return 0;
}

static bool passes(Session *session, const char *path, const char *marked, const char *message) {
    size_t offset = strcspn(marked, "@");
    char *text = string_format(session->arena, "%.*s%s", (int)offset, marked, marked + offset + 1);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    file_write(session, path, text_of(text));
    Location caret = source_locate(&(Source){.path = path, .text = text_of(text)}, offset);
    const char *start =
        string_format(session->arena, "%s:%u:%u: error: ", path, caret.line, caret.column);

    char said[2048] = {0};
    FILE *stream = fmemopen(said, sizeof said - 1, "w");
    int status = session_run("test", stream, load, (void *)path);
    fclose(stream);
    said[strcspn(said, "\n")] = '\0';
    if (status == EXIT_BAD_INPUT && strstr(said, start) == said && strstr(said, message))
        return true;
    printf("%.200s\n  wanted: %s...%s\n  got:    %s\n", text, start, message, said);
    return false;
}

static int run(Session *session, void *data) {
    (void)data;
    const char *path = path_join(session->arena, scratch_folder(session), "case.json");
    bool has_failed = false;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        has_failed |= !passes(session, path, cases[i][0], cases[i][1]);
    char deep[1003] = {0};
    memset(deep, '[', sizeof deep - 1);
    deep[1000] = '@';
    has_failed |= !passes(session, path, deep, "nests more than 1000 deep");
    return has_failed;
}

int main(void) {
    return session_run("json_diagnostics", stderr, run, NULL);
}
