// Macros that stand for a constant or for a function. To learn their values, the header is parsed
// again with variables after it that each of them initialises.
#include "bind/binder.h"
#include "mir/build.h"
#include "mir/spelling.h"
#include "support/capture.h"

// The variables of one macro, a line each.
typedef enum Probe {
    PROBE_VALUE,
    PROBE_WORD, // For a pointer, such as `(void *)-1`.
    PROBE_SIZE, // For a string, which may hold NUL.
    PROBE_COUNT,
} Probe;

// After the header's line, and those that take away what depends on where or when it is used.
static const char *const unstable[] = {"__FILE__", "__LINE__",      "__DATE__",
                                       "__TIME__", "__TIMESTAMP__", "__COUNTER__"};
enum {
    FIRST_PROBE_LINE = 2 + COUNT_OF(unstable)
};

// Anything else could derail the parser, and cost the macros that follow their values.
static bool may_be_expression(const Lines *tokens) {
    int depth = 0;
    for (size_t i = 1; i < tokens->count && depth >= 0; i++) {
        char letter = tokens->items[i][0];
        if (strchr("{};", letter))
            return false;
        depth += (letter == '(' || letter == '[') - (letter == ')' || letter == ']');
    }
    return tokens->count > 1 && depth == 0;
}

static const char *write_probes(Binder *binder, const Lines *names) {
    static const char *const forms[] = {"", "(long long)", "sizeof"};
    Capture capture;
    FILE *stream = capture_begin(&capture);
    for (size_t i = 0; i < COUNT_OF(unstable); i++)
        fprintf(stream, "#undef %s\n", unstable[i]);
    for (size_t i = 0; i < names->count * PROBE_COUNT; i++)
        fprintf(stream,
                i % PROBE_COUNT == PROBE_VALUE ? "static __auto_type mirbind_%zu = %s%s;\n"
                                               : "static __auto_type mirbind_%zu = %s(%s);\n",
                i, forms[i % PROBE_COUNT], names->items[i / PROBE_COUNT]);
    return capture_end(&capture, binder->arena).bytes;
}

// The probe on the line of a location, or `count` if there is none.
static size_t probe_at(CXTranslationUnit unit, CXSourceLocation location, size_t count) {
    CXFile file = NULL;
    unsigned line = 0;
    clang_getExpansionLocation(location, &file, &line, NULL, NULL);
    size_t probe = (size_t)line - FIRST_PROBE_LINE;
    bool is_probe = probe < count && clang_File_isEqual(file, clang_getFile(unit, MAIN_FILE));
    return is_probe ? probe : count;
}

// Gives the variables, by probe. One whose line has an error is a null cursor.
static CXCursor *run_probes(Binder *binder, const Lines *names) {
    size_t count = names->count * PROBE_COUNT;
    CXCursor *variables = ARENA_ARRAY(binder->arena, CXCursor, count + 1);
    for (size_t i = 0; i < count; i++)
        variables[i] = clang_getNullCursor();
    CXTranslationUnit unit = parse_header(binder, write_probes(binder, names));
    Cursors everything = children_of(binder, clang_getTranslationUnitCursor(unit));
    VECTOR_EACH (cursor, &everything)
        if (cursor->kind == CXCursor_VarDecl)
            variables[probe_at(unit, clang_getCursorLocation(*cursor), count)] = *cursor;
    for (unsigned i = 0; i < clang_getNumDiagnostics(unit); i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        variables[probe_at(unit, clang_getDiagnosticLocation(diagnostic), count)] =
            clang_getNullCursor();
        clang_disposeDiagnostic(diagnostic);
    }
    return variables;
}

// Gives null if the variable's value is no number and no string.
static MirOperand evaluate(Binder *binder, CXCursor variable) {
    CXEvalResult result = clang_Cursor_Evaluate(variable);
    if (!result)
        return mir_null();
    MirOperand value = mir_null();
    CXEvalResultKind kind = clang_EvalResult_getKind(result);
    if (kind == CXEval_Int)
        value = mir_int(clang_EvalResult_getAsLongLong(result));
    else if (kind == CXEval_Float)
        value = mir_float(clang_EvalResult_getAsDouble(result));
    else if (kind == CXEval_StrLiteral)
        value = mir_string(
            text_of(string_format(binder->arena, "%s", clang_EvalResult_getAsStr(result))));
    clang_EvalResult_dispose(result);
    return value;
}

// Gives null unless MIR has a literal of just that value.
static MirOperand value_of(Binder *binder, const CXCursor *probes) {
    CXType type = clang_getCanonicalType(clang_getCursorType(probes[PROBE_VALUE]));
    if (type.kind == CXType_Invalid || !spell_type(binder, type, ROLE_RESULT).text)
        return mir_null();
    MirOperand value = evaluate(binder, probes[PROBE_VALUE]);
    if (type.kind == CXType_Bool && value.kind == MIR_OPERAND_INT)
        return mir_bool(value.integer != 0);
    if (value.kind != MIR_OPERAND_STRING)
        return type.kind == CXType_Pointer ? evaluate(binder, probes[PROBE_WORD]) : value;
    bool is_whole =
        clang_Type_getSizeOf(clang_getPointeeType(type)) == 1 &&
        evaluate(binder, probes[PROBE_SIZE]).integer == (int64_t)value.string.length + 1;
    return is_whole ? value : mir_null();
}

static void add_constant(Binder *binder, const char *name, MirOperand value) {
    Capture capture;
    mir_print_operand(capture_begin(&capture), NULL, value);
    add_line(binder, SECTION_CONSTANTS, "const %s = %s", name,
             capture_end(&capture, binder->arena).bytes);
}

// The C library's own, which no program is meant to use.
static bool is_internal(const char *name) {
    return strncmp(name, "__", 2) == 0;
}

// A macro for a function's name makes its probe a pointer to that function.
static bool bind_alias(Binder *binder, const char *name, CXCursor probe) {
    Cursors parts = {0};
    for (; probe.kind != CXCursor_DeclRefExpr; probe = parts.items[0]) {
        parts = children_of(binder, probe);
        bool is_transparent = probe.kind == CXCursor_VarDecl || probe.kind == CXCursor_ParenExpr ||
                              probe.kind == CXCursor_UnexposedExpr;
        if (!is_transparent || parts.count != 1)
            return false;
    }
    return bind_function(binder, name, name_of(binder, probe));
}

void bind_macros(Binder *binder, const Cursors *definitions) {
    Lines names = {0};
    VECTOR_EACH (macro, definitions) {
        Lines tokens = tokens_of(binder, *macro);
        if (!clang_Cursor_isMacroFunctionLike(*macro) && may_be_expression(&tokens) &&
            !is_internal(tokens.items[0]))
            VECTOR_PUSH(binder->arena, &names, tokens.items[0]);
    }
    const CXCursor *probes = run_probes(binder, &names);
    VECTOR_EACH (name, &names) {
        MirOperand value = value_of(binder, probes);
        if (value.kind == MIR_OPERAND_NULL)
            bind_alias(binder, *name, probes[PROBE_VALUE]);
        else if (claim_name(binder, *name))
            add_constant(binder, *name, value);
        probes += PROBE_COUNT;
    }
}

// An empty macro, such as the guard of a header, has nothing to bind.
void list_unbound_macros(Binder *binder, const Cursors *definitions) {
    VECTOR_EACH (macro, definitions) {
        const char *name = name_of(binder, *macro);
        if (is_internal(name) || tokens_of(binder, *macro).count < 2 || !claim_name(binder, name))
            continue;
        leave_out(binder, name,
                  clang_Cursor_isMacroFunctionLike(*macro)
                      ? "a function-like macro"
                      : "a macro that is no constant of up to 64 bits, and no string without NUL");
    }
}
