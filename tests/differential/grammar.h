// Random text from a grammar file. The same seed gives the same text everywhere.
//
//   # A comment.
//   [GUARDS]                     guards for all the rules that follow
//   symbol WEIGHT GUARDS: text   a rule; lines indented by four spaces continue its text
//
// The weight is 1 if left out. A guard is `flag` or `!flag`, and a rule is used only where all of
// its guards hold. In the text:
//
//   $symbol     one of its rules, at random     $#       a number of this use of the rule
//   $symbol'a   the same text for each 'a       $+flag   sets the flag, until the next $-flag
//   $*symbol    all of its rules, a line each   $?flag   sets it, two times in five
//   $&symbol    all of its rules, in one line  ${       itself, for a template
//
// Where it can, a symbol avoids the rules that would nest any symbol more than twice.
#pragma once

#include "runner/command.h"

typedef struct Grammar Grammar;

Grammar *grammar_read(Session *session, const char *path);
// Adds the rules of another file.
void grammar_extend(Grammar *grammar, const char *path);

// Expands the symbol `program`, with only these flags set. The result lives in `arena`.
Text grammar_generate(const Grammar *grammar, Arena *arena, uint64_t seed, Words flags);
