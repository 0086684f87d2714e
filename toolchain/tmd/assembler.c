#include "tmd/assembler.h"

#include "support/output.h"
#include "tmd/emit/writer.h"

#include <stdlib.h>
#include <string.h>

Assembler assembler_start(Session *session, const Machine *machine, const char *compiler,
                          bool debug) {
    const char *folder = scratch_folder(session);
    const char *object = string_format(session->arena, "%s/program.o", folder);
    Command command = {.errors = string_format(session->arena, "%s/errors", folder)};
    command_add(session, &command, compiler);
    // The assembler writes the line table, which must be of the same version as our own sections.
    if (debug)
        command_add(session, &command, "-gdwarf-4");
    VECTOR_EACH (option, &machine->assembler_options) {
        command_add(session, &command, "-Xassembler");
        command_add(session, &command, *option);
    }
    const char *const rest[] = {"-c", "-x", "assembler", "-", "-o", object};
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        command_add(session, &command, rest[i]);
    return (Assembler){session, machine, command, feed_start(session, &command), .object = object};
}

bool assembler_finish(Assembler *assembler) {
    Session *session = assembler->session;
    int status = feed_finish(session, assembler->input);
    assembler->messages =
        session_read(session, assembler->command.errors, (Location){0})->text.bytes;
    return status == 0;
}

// A message is the rule's mark, a position within its code, "Error: " and the complaint.
bool assembler_report_rules(const Assembler *assembler) {
    static const char severity[] = "error: ";
    Session *session = assembler->session;
    Table reported = {0};
    char *rest = string_copy(session->arena, assembler->messages, strlen(assembler->messages));
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *complaint = strcasestr(line, severity);
        Text mark = {line, strcspn(line, ":")};
        if (strstr(line, RULE_MARK) != line || !complaint || table_get(&reported, mark))
            continue;
        table_set(session->arena, &reported, mark, line);
        Location rule = assembler->machine->location;
        char *comma;
        rule.line = (uint32_t)strtoul(line + strlen(RULE_MARK), &comma, 10);
        rule.column = (uint32_t)strtoul(comma + 1, NULL, 10);
        session_report(session, rule, "error", "the assembler rejects this code: %s",
                       complaint + strlen(severity));
    }
    return reported.count > 0;
}
