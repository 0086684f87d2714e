// Steps a game's entities: maps as objects, with fields added later and closures as methods.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static long seed = 42;

static long rnd(long n) {
    seed = seed * 48271 % 2147483647;
    return seed % n;
}

enum {
    WIDTH = 800,
    HEIGHT = 600,
    COUNT = 1800
};

static const double gravity = 0.25;

typedef struct Entity {
    double x, y, dx, dy, speed;
    void (*update)(struct Entity *);
    struct Entity *prey;
    long life; // -1 for those that do not die.
    long score;
} Entity;

static Entity *entity(void (*update)(Entity *)) {
    Entity *e = malloc(sizeof *e);
    *e = (Entity){.x = rnd(WIDTH), .update = update, .life = -1};
    e->y = rnd(HEIGHT);
    return e;
}

static void move(Entity *e) {
    e->x += e->dx;
    e->y += e->dy;
    if (e->x < 0 || e->x > WIDTH)
        e->dx = -e->dx;
    if (e->y < 0 || e->y > HEIGHT)
        e->dy = -e->dy;
}

static void fall(Entity *e) {
    e->dy += gravity;
    e->life--;
    move(e);
}

static void hunt(Entity *e) {
    e->dx = (e->prey->x - e->x) * e->speed;
    e->dy = (e->prey->y - e->y) * e->speed;
    move(e);
    if (fabs(e->prey->x - e->x) + fabs(e->prey->y - e->y) < 20)
        e->score++;
}

static Entity *spark(void) {
    Entity *e = entity(fall);
    e->life = 20 + rnd(200);
    e->dx = (rnd(9) - 4) * 0.5;
    return e;
}

static Entity *walker(void) {
    Entity *e = entity(move);
    e->dx = rnd(7) - 3;
    e->dy = rnd(7) - 3;
    return e;
}

static Entity *hunter(Entity *prey) {
    Entity *e = entity(hunt);
    e->prey = prey;
    e->speed = (1 + rnd(8)) / 64.0;
    return e;
}

int main(void) {
    static Entity *entities[COUNT];
    for (int i = 0; i < COUNT; i += 3) {
        entities[i] = walker();
        entities[i + 1] = hunter(entities[i]);
        entities[i + 2] = spark();
    }
    long sparks = 0;
    for (int frame = 0; frame < 20000; frame++) {
        for (int i = 0; i < COUNT; i++) {
            Entity *e = entities[i];
            e->update(e);
            if (e->life == 0) {
                free(e);
                entities[i] = spark();
                sparks++;
            }
        }
    }
    long score = 0;
    double spread = 0;
    for (int i = 0; i < COUNT; i++) {
        score += entities[i]->score;
        spread += entities[i]->x + entities[i]->y;
    }
    printf("sparks %ld score %ld spread %.0f\n", sparks, score, floor(spread));
}
