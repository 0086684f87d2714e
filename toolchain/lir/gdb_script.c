#include "lir/gdb_script.h"

#include "support/installation.h"

const char *lir_gdb_script_section(Session *session) {
    // The first byte says that the entry is the path of a Python file.
    const char *bytes = "1";
    for (const char *byte = installed_file(session, INSTALLED_SOURCES, "gdb/mir14.py"); *byte;
         byte++)
        bytes = string_format(session->arena, "%s,%d", bytes, (unsigned char)*byte);
    return string_format(session->arena,
                         ".pushsection .debug_gdb_scripts,\"\"\n.byte %s,0\n.popsection\n", bytes);
}
