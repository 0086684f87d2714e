// Books meeting rooms: Result with ?, Option, an enum of refusals, and a small box or null.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static long seed = 42;

static long rnd(long n) {
    seed = seed * 48271 % 2147483647;
    return seed % n;
}

enum {
    ROOMS = 40,
    MOST_BOOKINGS = 40,
    CLOSING = 1080
};

typedef struct {
    long start, end;
} Span;

typedef struct {
    long number, seats, count;
    Span bookings[MOST_BOOKINGS];
} Room;

typedef enum {
    BOOKED,
    TOO_LATE,
    TOO_MANY,
    CLASH
} Status;

typedef struct {
    Status status;
    long amount, room;
} Outcome;

static bool overlap(Span a, Span b, Span *shared) {
    shared->start = a.start > b.start ? a.start : b.start;
    shared->end = a.end < b.end ? a.end : b.end;
    return shared->start < shared->end;
}

static bool first_clash(const Room *room, Span span, Span *shared) {
    for (long i = 0; i < room->count; i++)
        if (overlap(room->bookings[i], span, shared))
            return true;
    return false;
}

static Outcome book(Room *room, long start, long minutes, long people) {
    Span span = {start, start + minutes};
    if (span.end > CLOSING)
        return (Outcome){TOO_LATE, span.end - CLOSING, 0};
    if (people > room->seats)
        return (Outcome){TOO_MANY, people - room->seats, 0};
    Span shared;
    if (first_clash(room, span, &shared))
        return (Outcome){CLASH, shared.end - shared.start, room->number};
    room->bookings[room->count++] = span;
    return (Outcome){BOOKED, minutes * (room->seats - people), 0};
}

int main(void) {
    static Room rooms[ROOMS];
    for (int i = 0; i < ROOMS; i++)
        rooms[i] = (Room){.number = i, .seats = 4 + rnd(12)};
    long totals[4] = {0};
    for (int day = 0; day < 4000; day++) {
        for (int i = 0; i < ROOMS; i++)
            rooms[i].count = 0;
        for (int i = 0; i < 1000; i++) {
            Room *room = &rooms[rnd(ROOMS)];
            long start = 480 + 15 * rnd(40);
            long minutes = 15 + 15 * rnd(6);
            Outcome outcome = book(room, start, minutes, 2 + rnd(8));
            totals[outcome.status] += outcome.amount + outcome.room;
        }
    }
    printf("waste %ld late %ld crowd %ld clashes %ld\n", totals[BOOKED], totals[TOO_LATE],
           totals[TOO_MANY], totals[CLASH]);
}
