// Stresses polymorphic method calls: five shape types mixed at random in one array.
#include <stdio.h>
#include <stdlib.h>

#define SIZE 5000

typedef struct {
    int a, b;
} Random;

static Random random_new(void) {
    return (Random){1234, 5678};
}

static int below(Random *r, int n) {
    r->a = r->a * 171 % 30269;
    r->b = r->b * 172 % 30307;
    return (r->a * 30307 + r->b) % n;
}

typedef struct Shape Shape;

typedef struct {
    int (*area)(const Shape *);
    void (*resize)(Shape *, int);
} Methods;

struct Shape {
    const Methods *methods;
};

typedef struct {
    Shape base;
    int side;
} Square;
typedef struct {
    Shape base;
    int width, height;
} Rectangle;
typedef struct {
    Shape base;
    int radius;
} Circle;
typedef struct {
    Shape base;
    int inner, border;
} Frame;
typedef struct {
    Shape base;
    int width, height, depth;
} Cuboid;

static int square_area(const Shape *shape) {
    const Square *s = (const Square *)shape;
    return s->side * s->side;
}

static void square_resize(Shape *shape, int n) {
    ((Square *)shape)->side = n;
}

static int rectangle_area(const Shape *shape) {
    const Rectangle *r = (const Rectangle *)shape;
    return r->width * r->height;
}

static void rectangle_resize(Shape *shape, int n) {
    Rectangle *r = (Rectangle *)shape;
    r->height = r->width;
    r->width = n;
}

static int circle_area(const Shape *shape) {
    const Circle *c = (const Circle *)shape;
    return 3 * c->radius * c->radius;
}

static void circle_resize(Shape *shape, int n) {
    ((Circle *)shape)->radius = n + 1;
}

static int frame_area(const Shape *shape) {
    const Frame *f = (const Frame *)shape;
    return 4 * f->border * (f->inner + f->border);
}

static void frame_resize(Shape *shape, int n) {
    ((Frame *)shape)->inner = n;
}

static int cuboid_area(const Shape *shape) {
    const Cuboid *c = (const Cuboid *)shape;
    return 2 * (c->width * c->height + c->height * c->depth + c->depth * c->width);
}

static void cuboid_resize(Shape *shape, int n) {
    ((Cuboid *)shape)->depth = n;
}

static const Methods Square_methods = {square_area, square_resize};
static const Methods Rectangle_methods = {rectangle_area, rectangle_resize};
static const Methods Circle_methods = {circle_area, circle_resize};
static const Methods Frame_methods = {frame_area, frame_resize};
static const Methods Cuboid_methods = {cuboid_area, cuboid_resize};

#define RETURN_NEW(Type, ...)                                                                      \
    do {                                                                                           \
        Type *made = malloc(sizeof *made);                                                         \
        *made = (Type){{&Type##_methods}, __VA_ARGS__};                                            \
        return &made->base;                                                                        \
    } while (0)

static Shape *make(Random *random) {
    int kind = below(random, 5);
    int a = below(random, 50) + 1;
    int b = below(random, 50) + 1;
    switch (kind) {
    case 0:
        RETURN_NEW(Square, a);
    case 1:
        RETURN_NEW(Rectangle, a, b);
    case 2:
        RETURN_NEW(Circle, a);
    case 3:
        RETURN_NEW(Frame, a, b);
    default:
        RETURN_NEW(Cuboid, a, b, a + b);
    }
}

static long long sweep(Shape **shapes, int count, int round) {
    long long total = round;
    for (int i = 0; i < count; i++) {
        Shape *shape = shapes[i];
        total += shape->methods->area(shape);
        shape->methods->resize(shape, total % 64 + 1);
    }
    return total;
}

int main(void) {
    Random random = random_new();
    Shape **shapes = malloc(SIZE * sizeof *shapes);
    for (int i = 0; i < SIZE; i++)
        shapes[i] = make(&random);
    long long total = 0;
    for (int round = 0; round < SIZE; round++)
        total += sweep(shapes, SIZE, round);
    printf("%lld\n", total);
    for (int i = 0; i < SIZE; i++)
        free(shapes[i]);
    free(shapes);
    return 0;
}
