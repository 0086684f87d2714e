// Heat spreading over a plate from wandering burners: grids that start as int 0, Vec boxes,
// static-box settings.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long seed = 42;
static long rnd(long n) {
    seed = seed * 48271 % 2147483647;
    return seed % n;
}

enum {
    SIZE = 160,
    BURNERS = 500
};
static const double diffusion = 0.2, cooling = 0.999;
typedef struct {
    double x, y;
} Vec;
typedef double Row[SIZE];
static double peak;
static long bounces;

static Vec add(Vec a, Vec b) {
    return (Vec){a.x + b.x, a.y + b.y};
}
static Vec scale(Vec a, double k) {
    return (Vec){a.x * k, a.y * k};
}
static Row *diffuse(Row *grid) {
    Row *next = calloc(SIZE, sizeof(Row));
    for (int y = 1; y < SIZE - 1; y++)
        for (int x = 1; x < SIZE - 1; x++) {
            double around = grid[y - 1][x] + grid[y + 1][x] + grid[y][x - 1] + grid[y][x + 1];
            next[y][x] = (grid[y][x] + diffusion * (around - 4 * grid[y][x])) * cooling;
            if (next[y][x] > peak)
                peak = next[y][x];
        }
    free(grid);
    return next;
}
static void burn(Row *grid, Vec *positions, Vec *velocities) {
    for (int i = 0; i < BURNERS; i++) {
        Vec p = add(positions[i], scale(velocities[i], 0.5));
        if (p.x < 1 || p.y < 1 || p.x >= SIZE - 1 || p.y >= SIZE - 1) {
            velocities[i] = scale(velocities[i], -1);
            bounces++;
        } else {
            positions[i] = p;
            grid[(int)p.y][(int)p.x] += 5;
        }
    }
}
int main(void) {
    Vec positions[BURNERS], velocities[BURNERS];
    for (int i = 0; i < BURNERS; i++) {
        positions[i].x = 1 + rnd(SIZE - 2);
        positions[i].y = 1 + rnd(SIZE - 2);
        velocities[i].x = rnd(7) - 3;
        velocities[i].y = rnd(7) - 3;
    }
    Row *grid = calloc(SIZE, sizeof(Row));
    for (int step = 0; step < 4000; step++) {
        burn(grid, positions, velocities);
        grid = diffuse(grid);
    }
    double total = 0;
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++)
            total += grid[y][x];
    printf("heat %.3f\npeak %.3f bounces %ld\n", total, peak, bounces);
}
