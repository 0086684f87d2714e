// Clusters points by k-means: small immutable boxes in arrays, sums that start as 0, swaps.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static long seed = 42;

static long rnd(long n) {
    seed = seed * 48271 % 2147483647;
    return seed % n;
}

enum {
    POINTS = 50000
};

typedef struct {
    double x, y;
} Point;

typedef struct {
    Point centre, sum;
    long members;
    double error;
} Cluster;

static Point plus(Point a, Point b) {
    return (Point){a.x + b.x, a.y + b.y};
}

static double distance(Point a, Point b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

static void shuffle(Point *items, long count) {
    for (long i = 1; i < count; i++) {
        long j = rnd(i + 1);
        Point item = items[i];
        items[i] = items[j];
        items[j] = item;
    }
}

static Cluster *nearest(Cluster *clusters, int k, Point point) {
    Cluster *best = NULL;
    double least = 0;
    for (int i = 0; i < k; i++) {
        double away = distance(point, clusters[i].centre);
        if (!best || away < least) {
            best = &clusters[i];
            least = away;
        }
    }
    return best;
}

static double settle(const Point *points, long count, int k) {
    Cluster *clusters = malloc(k * sizeof *clusters);
    for (int i = 0; i < k; i++)
        clusters[i] = (Cluster){.centre = points[i]};
    double error = 0;
    for (int step = 0; step < 10; step++) {
        for (long i = 0; i < count; i++) {
            Cluster *cluster = nearest(clusters, k, points[i]);
            cluster->sum = plus(cluster->sum, points[i]);
            cluster->members++;
            cluster->error += distance(points[i], cluster->centre);
        }
        error = 0;
        for (Cluster *c = clusters; c < clusters + k; c++) {
            if (c->members > 0)
                c->centre = (Point){c->sum.x / c->members, c->sum.y / c->members};
            error += c->error;
            *c = (Cluster){.centre = c->centre};
        }
    }
    free(clusters);
    return error;
}

int main(void) {
    Point *points = malloc(POINTS * sizeof *points);
    for (int i = 0; i < POINTS; i++) {
        points[i].x = rnd(4) * 100;
        points[i].y = rnd(3) * 100;
        points[i].x += rnd(8000) / 100.0;
        points[i].y += rnd(8000) / 100.0;
    }
    double least = INFINITY;
    for (int attempt = 0; attempt < 14; attempt++) {
        shuffle(points, POINTS);
        least = fmin(least, settle(points, POINTS, 8));
    }
    printf("least error %.0f\n", floor(least));
}
