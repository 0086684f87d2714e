// Finds the arrays from keys() and values() that the program only indexes and measures. Those may
// stay unfinished, and copy their entries as they are read; see runtime/values/listings.h. Any
// other is finished where it is made, so that its accesses need no test.
#pragma once

#include "opt/layout.h"

// Sets `may_be_listing` and `has_listed_values`. The arrays must have their leaders already.
void choose_listings(Layouts *layouts, const TypedProgram *typed);
