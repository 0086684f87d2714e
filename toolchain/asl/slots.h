// Puts values into as few slots as possible. Taking them in order of arrival is exact.
#pragma once

#include "asl/problem.h"

// Gives each value its slot, in the problem's arena.
size_t *assign_slots(const AslProblem *problem, const AslTime *starts);
