// Writes a merged condition as straight code and one branch; see opt/conditions.h.
#pragma once

#include "lower/values.h"

// `holds` is the result of the first test. Gives whether the condition leads to its first exit.
LirTerm lower_merged_condition(Body *body, const MergedCondition *condition, LirTerm holds);
