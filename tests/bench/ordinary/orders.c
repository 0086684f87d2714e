// Shop orders as map records, grouped and summed by customer, region and product.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long seed = 42;
static long rnd(long n) {
    seed = seed * 48271 % 2147483647;
    return seed % n;
}

/* String keys (borrowed), open addressing. */
typedef struct {
    const char *key;
    union {
        long n;
        double x;
        void *p;
    };
} Slot;
typedef struct {
    Slot *slots;
    size_t cap, size;
} Table;
static Table table(void) {
    return (Table){calloc(16, sizeof(Slot)), 16, 0};
}
static Slot *find(const Table *t, const char *key) {
    size_t h = 2166136261u;
    for (const char *p = key; *p; p++)
        h = (h ^ (unsigned char)*p) * 16777619u;
    for (;; h++) {
        Slot *s = &t->slots[h & (t->cap - 1)];
        if (!s->key || !strcmp(s->key, key))
            return s;
    }
}
static Slot *put(Table *t, const char *key) {
    if (t->size * 2 >= t->cap) {
        Table big = {calloc(t->cap * 2, sizeof(Slot)), t->cap * 2, t->size};
        for (size_t i = 0; i < t->cap; i++)
            if (t->slots[i].key)
                *find(&big, t->slots[i].key) = t->slots[i];
        free(t->slots);
        *t = big;
    }
    Slot *s = find(t, key);
    if (!s->key) {
        s->key = key;
        t->size++;
    }
    return s;
}

enum {
    CUSTOMER,
    PRODUCT,
    REGION
};
typedef struct {
    long id;
    const char *by[3], *status;
    long quantity, price, total;
} Order;
static char customers[2000][16], products[150][8];

static Order *make_orders(int count) {
    static const char *regions[] = {"north", "south", "east", "west", "central"};
    static const char *statuses[] = {"paid",    "paid",     "paid",     "shipped",
                                     "shipped", "refunded", "cancelled"};
    Order *orders = malloc(count * sizeof *orders);
    for (int i = 0; i < count; i++) {
        Order *o = &orders[i];
        o->id = i;
        o->by[CUSTOMER] = customers[rnd(2000)];
        o->by[PRODUCT] = products[rnd(150)];
        o->by[REGION] = regions[rnd(5)];
        o->status = statuses[rnd(7)];
        o->quantity = 1 + rnd(9);
        o->price = 100 + rnd(5000);
    }
    return orders;
}
int main(void) {
    const char *fields[] = {"customer", "product", "region"};
    long report[3] = {0}, groups = 0;
    int count = 20000;
    for (int i = 0; i < 2000; i++)
        sprintf(customers[i], "customer-%d", i);
    for (int i = 0; i < 150; i++)
        sprintf(products[i], "sku%d", i);
    for (int day = 0; day < 100; day++) {
        Order *orders = make_orders(count);
        for (Order *o = orders; o < orders + count; o++) {
            long total = o->quantity * o->price;
            if (o->quantity >= 5)
                total -= total / 10;
            o->total = strcmp(o->status, "refunded") ? total : -total;
        }
        for (int f = 0; f < 3; f++) {
            Table sums = table();
            for (Order *o = orders; o < orders + count; o++)
                if (strcmp(o->status, "cancelled") != 0)
                    put(&sums, o->by[f])->n += o->total;
            long best = 0;
            for (size_t i = 0; i < sums.cap; i++)
                if (sums.slots[i].n > best)
                    best = sums.slots[i].n;
            report[f] += best;
            groups += sums.size;
            free(sums.slots);
        }
        free(orders);
    }
    for (int f = 0; f < 3; f++)
        printf("%s %ld\n", fields[f], report[f]);
    printf("groups %ld\n", groups);
}
