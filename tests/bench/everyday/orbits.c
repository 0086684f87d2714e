// Pulls bodies towards each other: vectors within bodies, and a box of two vectors as a result.
#include <stdio.h>

enum {
    BODIES = 200
};

typedef struct {
    double x, y, z;
} Vec;

typedef struct {
    Vec place, speed;
    double mass;
} Body;

static Vec plus_times(Vec a, Vec b, double k) {
    return (Vec){a.x + b.x * k, a.y + b.y * k, a.z + b.z * k};
}

static void pull(Body *a, const Body *b) {
    Vec way = {b->place.x - a->place.x, b->place.y - a->place.y, b->place.z - a->place.z};
    double square = way.x * way.x + way.y * way.y + way.z * way.z;
    a->speed = plus_times(a->speed, way, b->mass * 0.0001 / (100.0 + square));
}

int main(void) {
    static Body bodies[BODIES];
    for (int i = 0; i < BODIES; i++)
        bodies[i] = (Body){.place = {i, i * i % 17, 0.5}, .mass = 1 + i % 3};
    for (int step = 0; step < 2400; step++) {
        for (int a = 0; a < BODIES; a++)
            for (int b = 0; b < BODIES; b++)
                pull(&bodies[a], &bodies[b]);
        for (Body *body = bodies; body < bodies + BODIES; body++)
            body->place = plus_times(body->place, body->speed, 0.1);
    }
    printf("first at %.3f %.3f\n", bodies[0].place.x, bodies[0].place.y);
}
