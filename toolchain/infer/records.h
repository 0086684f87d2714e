// Records: maps that the program uses like boxes, through constant keys. A record has a field for
// each such key, which holds null while the key is absent, so `order["price"]` is one load. It is
// still a MapBox in all that it does; runtime/values/record.h has the rest of its methods.
#pragma once

#include "infer/typed.h"
#include "support/partition.h"

// Turns the leader of each suitable group of maps into a record that can stand for the whole group.
void make_records(TypedProgram *typed, Partition groups);

// If the target is a `get` or `set` of a constant key, makes it an access to the record's field.
void aim_at_record_slot(CallTarget *target, const SsaNode *node, const Shape *record);
