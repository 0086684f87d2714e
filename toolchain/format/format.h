// The one style of Nyash and MIR sources, which docs/commands.md describes. Only white space and
// semicolons change, and formatting the result changes nothing more.
#pragma once

#include "support/session.h"

// Each gives the source's new text, which NUL follows. A syntax error fails as it does in the
// parser. No other file is read, and no warning is left in the session.
Text format_nyash(Session *session, const Source *source);
Text format_mir(Session *session, const Source *source);
