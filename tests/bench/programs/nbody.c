// Stresses float fields and float arithmetic: a star and five planets under mutual gravity.
#include <stdio.h>

#define SIZE 1500000

typedef struct {
    double x, y, z, vx, vy, vz, mass;
} Body;

static void attract(Body *body, Body *other, double dt) {
    double dx = other->x - body->x;
    double dy = other->y - body->y;
    double dz = other->z - body->z;
    double square = dx * dx + dy * dy + dz * dz;
    // Three Newton steps towards the square root.
    double distance = 1.0 + 0.2 * square;
    distance = 0.5 * (distance + square / distance);
    distance = 0.5 * (distance + square / distance);
    distance = 0.5 * (distance + square / distance);
    double pull = dt / (square * distance);
    double mine = other->mass * pull;
    double theirs = body->mass * pull;
    body->vx += dx * mine;
    body->vy += dy * mine;
    body->vz += dz * mine;
    other->vx -= dx * theirs;
    other->vy -= dy * theirs;
    other->vz -= dz * theirs;
}

static void drift(Body *body, double dt) {
    body->x += body->vx * dt;
    body->y += body->vy * dt;
    body->z += body->vz * dt;
}

static void advance(Body *bodies, int count, double dt) {
    for (int i = 0; i < count; i++) {
        for (int j = i + 1; j < count; j++)
            attract(&bodies[i], &bodies[j], dt);
        drift(&bodies[i], dt);
    }
}

int main(void) {
    Body bodies[] = {
        {0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0},          {0.7, 0.0, 0.01, 0.0, 1.19, 0.02, 0.00002},
        {0.0, 1.1, -0.02, -0.95, 0.0, 0.01, 0.00005}, {-1.7, 0.0, 0.03, 0.0, -0.77, -0.01, 0.00004},
        {0.0, -2.6, 0.02, 0.62, 0.0, 0.02, 0.00009},  {3.9, 0.0, -0.05, 0.0, 0.51, 0.01, 0.00003},
    };
    int count = sizeof bodies / sizeof *bodies;
    for (int step = 0; step < SIZE; step++)
        advance(bodies, count, 0.002);
    for (int i = 0; i < count; i++) {
        const Body *body = &bodies[i];
        printf("%lld\n", (long long)((body->x + body->y + body->z + 100.0) * 100000.0));
    }
    return 0;
}
