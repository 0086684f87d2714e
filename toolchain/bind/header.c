// Parsing the header, and telling its own files from the other headers that it happens to include.
#include "bind/binder.h"
#include "support/output.h"

#include <fnmatch.h>
#include <unistd.h>

typedef struct CursorList {
    Arena *arena;
    Cursors cursors;
} CursorList;

static enum CXChildVisitResult add_child(CXCursor child, CXCursor parent, CXClientData data) {
    (void)parent;
    CursorList *found = data;
    VECTOR_PUSH(found->arena, &found->cursors, child);
    return CXChildVisit_Continue;
}

Cursors children_of(Binder *binder, CXCursor parent) {
    CursorList found = {.arena = binder->arena};
    clang_visitChildren(parent, add_child, &found);
    return found.cursors;
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData data) {
    add_child(field, field, data);
    return CXVisit_Continue;
}

Cursors fields_of(Binder *binder, CXType record) {
    CursorList found = {.arena = binder->arena};
    clang_Type_visitFields(record, add_field, &found);
    return found.cursors;
}

Lines tokens_of(Binder *binder, CXCursor cursor) {
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(binder->unit, clang_getCursorExtent(cursor), &tokens, &count);
    Lines spellings = {0};
    for (unsigned i = 0; i < count; i++)
        if (clang_getTokenKind(tokens[i]) != CXToken_Comment)
            VECTOR_PUSH(binder->arena, &spellings,
                        take_string(binder, clang_getTokenSpelling(binder->unit, tokens[i])));
    clang_disposeTokens(binder->unit, tokens, count);
    return spellings;
}

static void dispose_unit(void *unit) {
    clang_disposeTranslationUnit(unit);
}

CXTranslationUnit parse_header(Binder *binder, const char *appendix) {
    const BindOptions *options = binder->options;
    bool is_file = access(options->header, F_OK) == 0;
    if (strpbrk(options->header, is_file ? "\"\n\r" : ">\n\r"))
        fail_usage(binder->session, "C cannot include a header named '%s'", options->header);
    const char *text =
        string_format(binder->arena, is_file ? "#include \"%s\"\n%s" : "#include <%s>\n%s",
                      options->header, appendix);
    struct CXUnsavedFile main_file = {MAIN_FILE, text, strlen(text)};
    Lines flags = {0};
    VECTOR_EACH (flag, &options->flags)
        VECTOR_PUSH(binder->arena, &flags, *flag);
    VECTOR_PUSH(binder->arena, &flags, "-ferror-limit=0");
    VECTOR_PUSH(binder->arena, &flags, "-w");
    CXTranslationUnit unit = clang_parseTranslationUnit(
        binder->index, main_file.Filename, flags.items, (int)flags.count, &main_file, 1,
        CXTranslationUnit_DetailedPreprocessingRecord | CXTranslationUnit_SkipFunctionBodies);
    if (!unit)
        fail_usage(binder->session, "clang cannot parse C with the flags after '--'");
    session_defer(binder->session, dispose_unit, unit);
    return unit;
}

static void report_errors(Binder *binder) {
    bool has_failed = false;
    for (unsigned i = 0; i < clang_getNumDiagnostics(binder->unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(binder->unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            CXSourceLocation place = clang_getDiagnosticLocation(diagnostic);
            Location location = {0};
            CXFile file = NULL;
            clang_getExpansionLocation(place, &file, &location.line, &location.column, NULL);
            Source source = {.path = take_string(binder, clang_getFileName(file))};
            location.source = file && !clang_Location_isFromMainFile(place) ? &source : NULL;
            session_report(binder->session, location, "error", "%s",
                           take_string(binder, clang_getDiagnosticSpelling(diagnostic)));
            has_failed = true;
        }
        clang_disposeDiagnostic(diagnostic);
    }
    if (has_failed)
        session_abandon(binder->session, EXIT_BAD_INPUT);
}

static void check_target(Binder *binder) {
    CXTargetInfo target = clang_getTranslationUnitTargetInfo(binder->unit);
    int width = clang_TargetInfo_getPointerWidth(target);
    clang_TargetInfo_dispose(target);
    if (width != 64)
        fail_usage(binder->session, "the target has pointers of %d bits, and MIR needs 64", width);
}

static const char *path_of(Binder *binder, CXFile file) {
    return take_string(binder, clang_File_tryGetRealPathName(file));
}

static void add_source(CXFile file, CXSourceLocation *includers, unsigned depth,
                       CXClientData data) {
    (void)includers;
    Binder *binder = data;
    if (depth > 0)
        output_protect(binder->session, path_of(binder, file));
}

bool is_own(const Binder *binder, CXCursor cursor) {
    CXFile file = NULL;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, NULL);
    return table_get(&binder->own_files, TABLE_KEY(file)) != NULL;
}

static bool matches(const char *pattern, const char *path) {
    return fnmatch(pattern, path, 0) == 0;
}

// A header's parts are included in quotes, or from its library's own folder, or from one of those
// in which the C library and the kernel keep the halves of their headers that depend on the target.
static bool includes_part(Binder *binder, CXCursor directive) {
    static const char *const system_folders[] = {"bits/*", "asm/*", "asm-generic/*", "linux/*"};
    const char *included = name_of(binder, directive);
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        if (matches(system_folders[i], included))
            return true;
    Lines tokens = tokens_of(binder, directive);
    if (tokens.count > 0 && VECTOR_LAST(&tokens)[0] == '"')
        return true;
    const char *header = binder->options->header;
    int folder = (int)strcspn(included, "/");
    const char *sibling = string_format(binder->arena, "*/%.*s/*", folder, included);
    return included[folder] == '/' && !matches("sys/*", included) &&
           matches(sibling, string_format(binder->arena, "/%s", header));
}

static bool is_asked_for(Binder *binder, CXFile file) {
    VECTOR_EACH (pattern, &binder->options->extra_files)
        if (matches(string_format(binder->arena, "*/%s", *pattern), path_of(binder, file)))
            return true;
    return false;
}

// A guarded file is read where it is first included, which may not be where it is found to be a
// part. So this goes on until nothing is added.
static void find_own_files(Binder *binder) {
    Cursors everything = children_of(binder, clang_getTranslationUnitCursor(binder->unit));
    size_t known = SIZE_MAX;
    while (known != binder->own_files.count) {
        known = binder->own_files.count;
        VECTOR_EACH (cursor, &everything) {
            if (cursor->kind != CXCursor_InclusionDirective)
                continue;
            CXFile file = clang_getIncludedFile(*cursor);
            if (clang_Location_isFromMainFile(clang_getCursorLocation(*cursor)) ||
                is_asked_for(binder, file) ||
                (is_own(binder, *cursor) && includes_part(binder, *cursor)))
                table_set(binder->arena, &binder->own_files, TABLE_KEY(file), file);
        }
    }
}

void read_header(Binder *binder) {
    binder->unit = parse_header(binder, "");
    report_errors(binder);
    check_target(binder);
    clang_getInclusions(binder->unit, add_source, binder);
    find_own_files(binder);
}
