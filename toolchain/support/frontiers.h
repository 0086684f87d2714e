// Dominance frontiers, found on demand. Written out they can take the square of the graph's size;
// this takes linear memory, and logarithmic time for each member that it reports.
#pragma once

#include "support/graph.h"

typedef struct Frontiers Frontiers;

Frontiers *frontiers_new(const Graph *graph, const Dominance *dominance);

// Appends the members of a reachable node's frontier. Since the last frontiers_reset() each edge is
// reported once at most, so a member that an earlier call gave may be left out.
void frontiers_take(Frontiers *frontiers, uint32_t node, Indices *members);
void frontiers_reset(Frontiers *frontiers);
