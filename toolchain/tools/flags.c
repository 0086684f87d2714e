#include "tools/flags.h"

#include "support/output.h"
#include "support/suggestion.h"

#include <string.h>

static int answer(Session *session, const char *text) {
    Output *output = output_open(session, "-");
    fputs(text, output->stream);
    output_commit(session, output);
    return FLAG_ANSWERED;
}

// The part of an argument before any `=`.
static const char *name_in(Arena *arena, const char *argument) {
    return string_copy(arena, argument, strcspn(argument, "="));
}

static _Noreturn void fail_unknown(Session *session, const Usage *usage, const char *argument) {
    Suggestion suggestion = {.wanted = name_in(session->arena, argument)};
    for (const struct option *flag = usage->long_flags; flag->name; flag++)
        suggestion_consider(&suggestion, string_format(session->arena, "--%s", flag->name));
    fail_usage(session, "unknown option '%s'%s", argument,
               suggestion_text(session->arena, &suggestion));
}

// C compilers spell -static and -target so. getopt_long() would read -check as -c -h.
static bool lacks_second_dash(Arena *arena, const Usage *usage, const char *argument) {
    const char *name = name_in(arena, argument);
    for (const struct option *flag = usage->long_flags; name[0] == '-' && flag->name; flag++) {
        if (string_equal(name + 1, flag->name))
            return true;
    }
    return false;
}

static int count_arguments(char **arguments) {
    int count = optind;
    while (arguments[count])
        count++;
    return count;
}

int flag_next(Session *session, const Usage *usage, char **arguments) {
    const char *argument = arguments[optind];
    if (argument && lacks_second_dash(session->arena, usage, argument))
        fail_unknown(session, usage, argument);
    int flag = getopt_long(count_arguments(arguments), arguments, usage->short_flags,
                           usage->long_flags, NULL);
    switch (flag) {
    case 'h':
    case FLAG_HELP:
        return answer(session, usage->help);
    case FLAG_VERSION:
        return answer(session,
                      string_format(session->arena, "%s " MIR14_VERSION "\n", session->tool));
    case ':':
        fail_usage(session, "%s needs a value", argument);
    case '?':
        fail_unknown(session, usage, argument);
    default:
        return flag;
    }
}

int flag_choice(Session *session, const char *flag, const char *value, const char *const *choices) {
    const char *listed = "";
    for (int i = 0; choices[i]; i++) {
        if (string_equal(value, choices[i]))
            return i;
        const char *separator = choices[i + 1] ? ", " : " or ";
        listed =
            string_format(session->arena, "%s%s%s", listed, i > 0 ? separator : "", choices[i]);
    }
    fail_usage(session, "%s takes %s, not '%s'", flag, listed, value);
}
