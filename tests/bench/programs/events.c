// Stresses boxes in containers: an event simulation of jobs that queue at a network of stations.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define STATIONS 1000

static long long random_state = 20240229;

static long long below(long long n) {
    random_state = random_state * 48271 % 2147483647;
    return random_state % n;
}

typedef struct Job {
    long long born, visits;
    struct Job *next;
} Job;

typedef struct Station {
    Job *first, *last;
    bool busy;
    long long served;
} Station;

typedef struct Event {
    long long time, order;
    Station *station;
    Job *job;
} Event;

typedef struct Simulation {
    Event agenda[STATIONS]; // A binary heap. A station has at most one event.
    size_t pending;
    Station stations[STATIONS];
    long long now, scheduled, finished, delay;
} Simulation;

static bool before(const Event *event, const Event *other) {
    return event->time < other->time || (event->time == other->time && event->order < other->order);
}

static void add_event(Simulation *simulation, Event event) {
    Event *events = simulation->agenda;
    size_t i = simulation->pending++;
    for (; i > 0 && before(&event, &events[(i - 1) / 2]); i = (i - 1) / 2)
        events[i] = events[(i - 1) / 2];
    events[i] = event;
}

static Event next_event(Simulation *simulation) {
    Event *events = simulation->agenda;
    size_t count = --simulation->pending, i = 0;
    Event first = events[0], last = events[count];
    while (2 * i + 1 < count) {
        size_t child = 2 * i + 1;
        if (child + 1 < count && before(&events[child + 1], &events[child]))
            child++;
        if (!before(&events[child], &last))
            break;
        events[i] = events[child];
        i = child;
    }
    events[i] = last;
    return first;
}

static void serve(Simulation *simulation, Station *station, Job *job) {
    station->busy = true;
    add_event(simulation,
              (Event){simulation->now + 1 + below(1000), ++simulation->scheduled, station, job});
}

static void send(Simulation *simulation, Job *job) {
    Station *station = &simulation->stations[below(STATIONS)];
    if (!station->busy) {
        serve(simulation, station, job);
        return;
    }
    job->next = NULL;
    *(station->first ? &station->last->next : &station->first) = job;
    station->last = job;
}

static void admit(Simulation *simulation) {
    Job *job = malloc(sizeof *job);
    *job = (Job){simulation->now, 1 + below(6), NULL};
    send(simulation, job);
}

static void step(Simulation *simulation) {
    Event event = next_event(simulation);
    Station *station = event.station;
    simulation->now = event.time;
    station->served++;
    station->busy = false;
    Job *waiting = station->first;
    if (waiting) {
        station->first = waiting->next;
        serve(simulation, station, waiting);
    }
    if (--event.job->visits > 0) {
        send(simulation, event.job);
    } else {
        simulation->finished++;
        simulation->delay += simulation->now - event.job->born;
        free(event.job);
        admit(simulation);
    }
}

int main(void) {
    static Simulation simulation;
    for (int i = 0; i < 4000; i++)
        admit(&simulation);
    while (simulation.finished < 1000000)
        step(&simulation);
    printf("%lld\n%lld\n%lld\n", simulation.now, simulation.delay, simulation.stations[0].served);
    return 0;
}
