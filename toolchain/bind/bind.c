#include "bind/binder.h"
#include "mir/lexer.h"
#include "support/capture.h"

const char *take_string(Binder *binder, CXString string) {
    const char *bytes = clang_getCString(string);
    const char *copy = string_format(binder->arena, "%s", bytes ? bytes : "");
    clang_disposeString(string);
    return copy;
}

const char *name_of(Binder *binder, CXCursor cursor) {
    return take_string(binder, clang_getCursorSpelling(cursor));
}

void add_line(Binder *binder, Section section, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *line = string_format_list(binder->arena, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(binder->arena, &binder->sections[section], line);
}

void leave_out(Binder *binder, const char *name, const char *reason) {
    add_line(binder, SECTION_LEFT_OUT, "//   %s: %s", name, reason);
}

bool claim_name(Binder *binder, const char *name) {
    if (table_get(&binder->names, text_of(name)))
        return false;
    table_set(binder->arena, &binder->names, text_of(name), name);
    bool is_usable = mir_is_word(text_of(name)) && !string_equal(name, "main");
    if (!is_usable)
        leave_out(binder, name, "MIR cannot use this name");
    return is_usable;
}

static void bind_enumerator(Binder *binder, CXCursor constant, CXCursor enumeration) {
    const char *name = name_of(binder, constant);
    Spelling type = spell_type(binder, clang_getEnumDeclIntegerType(enumeration), ROLE_FIELD);
    if (!claim_name(binder, name))
        return;
    if (!type.text)
        leave_out(binder, name, type.obstacle);
    else
        add_line(binder, SECTION_CONSTANTS, "const %s = %lld", name,
                 type.text[0] == 'i' ? clang_getEnumConstantDeclValue(constant)
                                     : (long long)clang_getEnumConstantDeclUnsignedValue(constant));
}

static void bind_declaration(Binder *binder, CXCursor cursor, CXCursor parent) {
    const char *name = name_of(binder, cursor);
    switch (cursor.kind) {
    case CXCursor_FunctionDecl:
        bind_function(binder, name, name);
        break;
    case CXCursor_VarDecl:
        if (claim_name(binder, name))
            leave_out(binder, name, "a variable");
        break;
    case CXCursor_EnumConstantDecl:
        bind_enumerator(binder, cursor, parent);
        break;
    case CXCursor_TypedefDecl:
        bind_types_in(binder, clang_getCursorType(cursor));
        break;
    case CXCursor_StructDecl:
    case CXCursor_UnionDecl:
    case CXCursor_EnumDecl: {
        bind_types_in(binder, clang_getCursorType(cursor));
        Cursors members = children_of(binder, cursor);
        VECTOR_EACH (member, &members)
            bind_declaration(binder, *member, cursor);
        break;
    }
    default:
        break;
    }
}

static Text write_sections(Binder *binder) {
    static const char *const titles[] = {"Functions.", "Constants.", "Types, for std.c.",
                                         "Not bound:"};
    CXTargetInfo target = clang_getTranslationUnitTargetInfo(binder->unit);
    const char *triple = take_string(binder, clang_TargetInfo_getTriple(target));
    clang_TargetInfo_dispose(target);
    Capture capture;
    FILE *stream = capture_begin(&capture);
    fprintf(stream, "// Written by mirbind from %s, for %s.\n", basename(binder->options->header),
            triple);
    for (Section section = 0; section < SECTION_COUNT; section++) {
        if (binder->sections[section].count > 0)
            fprintf(stream, "\n// %s\n", titles[section]);
        VECTOR_EACH (line, &binder->sections[section])
            fprintf(stream, "%s\n", *line);
    }
    return capture_end(&capture, binder->arena);
}

// Macros come first, since in C one hides any declaration of its name.
Text bind_header(Session *session, const BindOptions *options) {
    Binder binder = {session, session->arena, options, .index = clang_createIndex(false, false)};
    session_defer(session, clang_disposeIndex, binder.index);
    read_header(&binder);
    CXCursor root = clang_getTranslationUnitCursor(binder.unit);
    Cursors everything = children_of(&binder, root);
    Cursors macros = {0};
    VECTOR_EACH (cursor, &everything) {
        if (cursor->kind == CXCursor_FunctionDecl)
            index_function(&binder, *cursor);
        else if (cursor->kind == CXCursor_MacroDefinition && is_own(&binder, *cursor))
            VECTOR_PUSH(binder.arena, &macros, *cursor);
    }
    bind_macros(&binder, &macros);
    VECTOR_EACH (cursor, &everything)
        if (is_own(&binder, *cursor))
            bind_declaration(&binder, *cursor, root);
    list_unbound_macros(&binder, &macros);
    return write_sections(&binder);
}
