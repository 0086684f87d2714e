// Where each value is live, and which values share a home.
//
// Instructions are numbered through the whole function. Instruction i reads at position 2i and
// writes at 2i + 1.
#pragma once

#include "tmd/code.h"

// From `start` up to, but without, `end`.
typedef struct Segment {
    uint32_t start;
    uint32_t end;
} Segment;

typedef struct Range {
    VECTOR(Segment) segments; // In order. One that a call writes begins a new segment.
    double weight;            // How often it would touch memory if it were spilled.
    uint32_t leader;          // The value whose range now includes this one, or itself.
} Range;

// By value. Numbers the blocks' instructions. The time is that of visiting each block once for
// each value that is live in it.
Range *find_ranges(CodeFunction *function);

// Unites the two ends of moves whose ranges do not overlap, the most frequent moves first.
void coalesce_ranges(const CodeFunction *function, Range *ranges);

static inline uint32_t range_leader(Range *ranges, uint32_t value) {
    while (ranges[value].leader != value) {
        ranges[value].leader = ranges[ranges[value].leader].leader;
        value = ranges[value].leader;
    }
    return value;
}
