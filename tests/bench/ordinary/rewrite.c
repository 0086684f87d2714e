// Differentiates and simplifies random expression trees: enums, nested patterns, Option.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long seed = 42;
static long rnd(long n) {
    seed = seed * 48271 % 2147483647;
    return seed % n;
}

/* Subtrees are shared, so nodes are counted. Constructors take over their arguments. */
typedef enum {
    NUM,
    VAR,
    NEG,
    ADD,
    MUL
} Tag;
typedef struct Expr {
    Tag tag;
    int refs;
    union {
        long n;
        struct {
            struct Expr *a, *b;
        };
    };
} Expr;
static Expr *leaf(Tag tag, long n) {
    Expr *e = malloc(sizeof *e);
    e->tag = tag;
    e->refs = 1;
    e->n = n;
    return e;
}
static Expr *op(Tag tag, Expr *a, Expr *b) {
    Expr *e = malloc(sizeof *e);
    e->tag = tag;
    e->refs = 1;
    e->a = a;
    e->b = b;
    return e;
}
static Expr *share(Expr *e) {
    e->refs++;
    return e;
}
static void drop(Expr *e) {
    if (--e->refs)
        return;
    if (e->tag >= NEG)
        drop(e->a);
    if (e->tag >= ADD)
        drop(e->b);
    free(e);
}
static Expr *generate(int depth) {
    if (!depth)
        return rnd(2) == 0 ? leaf(NUM, rnd(4)) : leaf(VAR, rnd(3));
    int pick = rnd(7);
    Expr *left = generate(depth - 1);
    return pick == 0 ? op(NEG, left, 0) : op(pick < 4 ? ADD : MUL, left, generate(depth - 1));
}
static Expr *derive(Expr *e, long x) {
    switch (e->tag) {
    case NUM:
        return leaf(NUM, 0);
    case VAR:
        return leaf(NUM, e->n == x);
    case NEG:
        return op(NEG, derive(e->a, x), 0);
    case ADD:
        return op(ADD, derive(e->a, x), derive(e->b, x));
    default:
        return op(ADD, op(MUL, derive(e->a, x), share(e->b)),
                  op(MUL, share(e->a), derive(e->b, x)));
    }
}
static int is(Expr *e, long n) {
    return e->tag == NUM && e->n == n;
}
static Expr *rule(Expr *e) {
    if (e->tag < NEG)
        return 0;
    Expr *a = e->a, *b = e->b;
    if (e->tag == NEG)
        return a->tag == NUM ? leaf(NUM, (1009 - a->n) % 1009) : a->tag == NEG ? share(a->a) : 0;
    if (a->tag == NUM && b->tag == NUM)
        return leaf(NUM, (e->tag == ADD ? a->n + b->n : a->n * b->n) % 1009);
    if (e->tag == ADD)
        return is(a, 0) ? share(b) : is(b, 0) ? share(a) : 0;
    return is(a, 0) || is(b, 0) ? leaf(NUM, 0) : is(a, 1) ? share(b) : is(b, 1) ? share(a) : 0;
}
static Expr *simplify(Expr *e) {
    Expr *rebuilt = e->tag < NEG ? share(e) : op(e->tag, simplify(e->a), e->b ? simplify(e->b) : 0),
         *better = rule(rebuilt);
    if (!better)
        return rebuilt;
    drop(rebuilt);
    return better;
}
static long size(Expr *e) {
    return 1 + (e->tag >= NEG ? size(e->a) : 0) + (e->tag >= ADD ? size(e->b) : 0);
}
static long evaluate(Expr *e, const long *values) {
    switch (e->tag) {
    case NUM:
        return e->n;
    case VAR:
        return values[e->n];
    case NEG:
        return (1009 - evaluate(e->a, values)) % 1009;
    case ADD:
        return (evaluate(e->a, values) + evaluate(e->b, values)) % 1009;
    default:
        return evaluate(e->a, values) * evaluate(e->b, values) % 1009;
    }
}
int main(void) {
    long nodes = 0, total = 0;
    for (int i = 0; i < 8000; i++) {
        Expr *e = generate(7), *d = derive(e, i % 3), *slope = simplify(d);
        nodes += size(slope);
        total += evaluate(slope, (long[]){i % 1009, 7, 11});
        drop(e);
        drop(d);
        drop(slope);
    }
    printf("nodes %ld\ntotal %ld\n", nodes, total);
}
