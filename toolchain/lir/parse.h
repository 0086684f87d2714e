// Reads the text that docs/lir.md describes.
#pragma once

#include "lir/module.h"

// Gives a verified module. A fault of syntax or of meaning is reported at its place in `source`.
LirModule *lir_parse(Session *session, const Source *source);
