// Runs a command to its end, without a shell, and captures what it wrote and what it cost.
#pragma once

#include "support/session.h"

typedef VECTOR(const char *) Words;

typedef struct Command {
    Words words;
    Text input;
    const char *folder;   // Where it runs; NULL for here.
    unsigned cpu_seconds; // After which it is killed; 0 for two minutes.
} Command;

typedef struct Outcome {
    int status; // The exit status, or the negated number of the signal that ended it.
    Text output;
    Text errors; // NUL follows both.
    double seconds;
    double cpu_seconds; // With its children.
    long peak_kilobytes;
} Outcome;

// Appends the words up to a NULL.
void words_add(Arena *arena, Words *words, ...) __attribute__((sentinel));
void words_add_all(Arena *arena, Words *words, Words more);
Words words_split(Arena *arena, const char *text, const char *separators);
// Each with a newline after it.
Text lines_join(Arena *arena, Words lines);

Outcome command_run(Session *session, Command command);

// "exit 3" or "killed by Segmentation fault".
const char *outcome_ending(Arena *arena, Outcome outcome);

// Whether a sanitizer reported a fault.
bool outcome_is_unsound(Outcome outcome);

// Takes the first line off `rest`, without its newline.
Text take_line(Text *rest);

// Describes the first line at which two outputs differ, or gives NULL if they are equal.
const char *first_difference(Arena *arena, Text wanted, Text got);
