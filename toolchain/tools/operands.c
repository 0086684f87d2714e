#include "tools/operands.h"

#include "tools/flags.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool is_lir(const char *path) {
    return fnmatch("*.lir", path, FNM_CASEFOLD) == 0;
}

bool is_link_input(const char *path) {
    return fnmatch("*.@(o|a|so*(.+([0-9])))", path, FNM_EXTMATCH) == 0;
}

const char *source_language(Session *session, const char *flag_value) {
    static const char *const languages[] = {"mir", "json", "hako", NULL};
    return languages[flag_choice(session, "-x", flag_value, languages)];
}

void check_language(Session *session, const char *language, const char *const *sources,
                    size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!language && string_equal(sources[i], "-"))
            fail_usage(session, "a source on standard input needs -x mir, -x json or -x hako");
}

bool is_script(const char *path) {
    FILE *file = access(path, X_OK) == 0 ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    char start[2];
    bool found = fread(start, sizeof start, 1, file) == 1 && memcmp(start, "#!", 2) == 0;
    fclose(file);
    return found;
}
