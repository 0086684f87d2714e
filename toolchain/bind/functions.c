// The functions of a header, as externs.
#include "bind/binder.h"
#include "mir/lexer.h"

void index_function(Binder *binder, CXCursor declaration) {
    table_set(binder->arena, &binder->functions, text_of(name_of(binder, declaration)),
              arena_copy(binder->arena, &declaration, 1, sizeof declaration));
}

// A C compiler knows these by name too.
static bool returns_twice(const char *name) {
    static const char *const names[] = {"setjmp", "sigsetjmp", "getcontext", "vfork"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_equal(name + strspn(name, "_"), names[i]))
            return true;
    return false;
}

static const char *obstacle_to_linking(CXCursor function, const char *symbol) {
    if (clang_getCursorLinkage(function) != CXLinkage_External)
        return "it is static, so no library has it";
    if (!mir_is_word(text_of(symbol)) || strncmp(symbol, "mir14_", strlen("mir14_")) == 0)
        return "an extern cannot name its symbol";
    return returns_twice(symbol) ? "it returns twice" : NULL;
}

bool bind_function(Binder *binder, const char *name, const char *c_name) {
    const CXCursor *function = table_get(&binder->functions, text_of(c_name));
    if (!function || !claim_name(binder, name))
        return function != NULL;
    // The header may have sent the name elsewhere, as glibc's do for sscanf() and stat().
    const char *symbol = take_string(binder, clang_Cursor_getMangling(*function));
    CXType type = clang_getCursorType(*function);
    Spelling signature = spell_signature(binder, type, false);
    const char *obstacle =
        signature.text ? obstacle_to_linking(*function, symbol) : signature.obstacle;
    if (obstacle) {
        leave_out(binder, name, obstacle);
        return true;
    }
    bool is_renamed = !string_equal(name, symbol);
    add_line(binder, SECTION_FUNCTIONS, "extern %s%s%s%s", name, signature.text,
             is_renamed ? " as " : "", is_renamed ? symbol : "");
    bind_types_in(binder, type);
    return true;
}
