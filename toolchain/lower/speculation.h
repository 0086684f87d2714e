// Writes the two copies of a float block, which opt/speculation.h describes.
#pragma once

#include "lower/body.h"

// Writes all the nodes but the terminator, and goes on where the copies meet.
void lower_float_block(Body *body, const SsaBlock *block);
