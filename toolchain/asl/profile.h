// How much of one resource is in use at each time: a step function, so that its cost does not
// depend on how long operations last.
#pragma once

#include "asl/network.h"

typedef struct Step {
    AslTime time;
    int64_t level; // From this time until the next step.
} Step;

// The first step is at time 0, and neighbours differ in level.
typedef VECTOR(Step) Profile;

// Makes the level 0 for all time. A zeroed profile needs this before any other call.
void profile_clear(Arena *arena, Profile *profile);

// Changes the level from `from` until `until`, which may be FOREVER.
void profile_add(Arena *arena, Profile *profile, AslTime from, AslTime until, int64_t amount);

// The first time from `from` on at which the level stays within `limit` for `duration`, or FOREVER.
AslTime profile_find_room(const Profile *profile, AslTime from, AslTime duration, int64_t limit);

// When the last step above `limit` begins, or FOREVER if there is none from `from` on.
AslTime profile_last_excess(const Profile *profile, AslTime from, int64_t limit);

// The first change after `time`, or else the last change.
AslTime profile_next_change(const Profile *profile, AslTime time);
