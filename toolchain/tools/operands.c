#include "tools/operands.h"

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

bool is_script(const char *path) {
    FILE *file = access(path, X_OK) == 0 ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    char start[2];
    bool found = fread(start, sizeof start, 1, file) == 1 && memcmp(start, "#!", 2) == 0;
    fclose(file);
    return found;
}
