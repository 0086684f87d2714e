#include "asl/profile.h"

#include <string.h>

void profile_clear(Arena *arena, Profile *profile) {
    profile->count = 0;
    VECTOR_PUSH(arena, profile, (Step){0, 0});
}

// Searches from the end, near which a list scheduler mostly works.
static size_t step_at(const Profile *profile, AslTime time) {
    size_t index = profile->count - 1;
    while (profile->items[index].time > time)
        index--;
    return index;
}

static size_t split_at(Arena *arena, Profile *profile, AslTime time) {
    size_t index = step_at(profile, time);
    if (profile->items[index].time == time)
        return index;
    VECTOR_PUSH(arena, profile, (Step){0, 0});
    Step *step = &profile->items[index];
    memmove(step + 1, step, (profile->count - index - 1) * sizeof(Step));
    step[1].time = time;
    return index + 1;
}

static void join_at(Profile *profile, size_t index) {
    if (index == 0 || index >= profile->count)
        return;
    Step *step = &profile->items[index];
    if (step->level != step[-1].level)
        return;
    profile->count--;
    memmove(step, step + 1, (profile->count - index) * sizeof(Step));
}

void profile_add(Arena *arena, Profile *profile, AslTime from, AslTime until, int64_t amount) {
    if (from >= until)
        return;
    size_t first = split_at(arena, profile, from);
    size_t last = until == FOREVER ? profile->count : split_at(arena, profile, until);
    for (size_t i = first; i < last; i++)
        profile->items[i].level += amount;
    join_at(profile, last);
    join_at(profile, first);
}

AslTime profile_find_room(const Profile *profile, AslTime from, AslTime duration, int64_t limit) {
    for (size_t i = step_at(profile, from);
         i < profile->count && profile->items[i].time < from + duration; i++) {
        if (profile->items[i].level > limit)
            from = i + 1 < profile->count ? profile->items[i + 1].time : FOREVER;
    }
    return from;
}

AslTime profile_last_excess(const Profile *profile, AslTime from, int64_t limit) {
    for (size_t i = profile->count; i-- > 0;) {
        if (profile->items[i].level > limit)
            return profile->items[i].time;
        if (profile->items[i].time <= from)
            break;
    }
    return FOREVER;
}

AslTime profile_next_change(const Profile *profile, AslTime time) {
    size_t index = step_at(profile, time);
    return profile->items[index + 1 < profile->count ? index + 1 : index].time;
}
