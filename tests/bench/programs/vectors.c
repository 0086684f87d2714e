// Stresses short-lived small objects returned from methods: rays cast at spheres with immutable 3-D
// vectors.
#include <stdio.h>

#define SIZE 2600

typedef struct {
    double x, y, z;
} Vec;

static Vec add(Vec a, Vec b) {
    return (Vec){a.x + b.x, a.y + b.y, a.z + b.z};
}
static Vec sub(Vec a, Vec b) {
    return (Vec){a.x - b.x, a.y - b.y, a.z - b.z};
}
static Vec scale(Vec a, double k) {
    return (Vec){a.x * k, a.y * k, a.z * k};
}
static double dot(Vec a, Vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vec cross(Vec a, Vec b) {
    return (Vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

enum {
    SPHERES = 8
};

typedef struct {
    Vec eye;
    Vec centres[SPHERES];
    long long hits;
} Scene;

// The light gathered from every unit sphere that the ray passes through.
static Vec cast(Scene *scene, Vec ray) {
    Vec light = {0.0, 0.0, 0.0};
    double inverse = 1.0 / dot(ray, ray);
    for (int i = 0; i < SPHERES; i++) {
        Vec centre = scene->centres[i];
        double along = dot(sub(centre, scene->eye), ray) * inverse;
        Vec offset = sub(add(scene->eye, scale(ray, along)), centre);
        double miss = dot(offset, offset);
        if (miss < 1.0) {
            scene->hits++;
            light = add(light, scale(add(cross(offset, ray), centre), 1.0 - miss));
        }
    }
    return light;
}

static Vec render(Scene *scene, int size) {
    double step = 1.0 / size;
    Vec right = scale((Vec){1.0, 0.05, 0.0}, step);
    Vec up = scale((Vec){-0.05, 1.0, 0.1}, step);
    Vec start = {-0.5, -0.5, 1.0};
    Vec total = {0.0, 0.0, 0.0};
    for (int row = 0; row < size; row++) {
        Vec ray = start;
        for (int column = 0; column < size; column++) {
            total = add(total, cast(scene, ray));
            ray = add(ray, right);
        }
        start = add(start, up);
    }
    return scale(total, step * step);
}

int main(void) {
    Scene scene = {.eye = {0.1, 0.2, -4.0}};
    Vec centre = {1.5, 0.3, 0.5};
    Vec axis = {0.1, 0.2, 0.7};
    for (int i = 0; i < SPHERES; i++) {
        scene.centres[i] = centre;
        centre = scale(add(centre, cross(axis, centre)), 0.85);
    }
    Vec total = render(&scene, SIZE);
    printf("%lld\n%lld\n", scene.hits, (long long)(dot(total, total) * 1000000000.0));
    return 0;
}
