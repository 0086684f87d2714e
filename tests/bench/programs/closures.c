// Stresses closures over collections: orders are filtered, mapped, sorted and folded by lambdas.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define ORDERS 20000

static long long random_state = 20240229;

static long long below(long long n) {
    random_state = random_state * 48271 % 2147483647;
    return random_state % n;
}

typedef struct Order {
    long long region, price, quantity;
} Order;

typedef union Item {
    const Order *order;
    long long number;
} Item;

typedef struct List {
    Item *items;
    size_t count;
} List;

typedef struct Predicate {
    bool (*test)(const void *context, Item item);
    const void *context;
} Predicate;

static List filter(List list, Predicate accepts) {
    List kept = {malloc(list.count * sizeof(Item)), 0};
    for (size_t i = 0; i < list.count; i++)
        if (accepts.test(accepts.context, list.items[i]))
            kept.items[kept.count++] = list.items[i];
    return kept;
}

static List map(List list, Item (*change)(const void *, Item), const void *context) {
    List changed = {malloc(list.count * sizeof(Item)), list.count};
    for (size_t i = 0; i < list.count; i++)
        changed.items[i] = change(context, list.items[i]);
    return changed;
}

static long long fold(List list, long long total, long long (*combine)(long long, Item)) {
    for (size_t i = 0; i < list.count; i++)
        total = combine(total, list.items[i]);
    return total;
}

// The first `count` items in the order that `precedes` gives, by insertion.
static List top(List list, size_t count, bool (*precedes)(const void *, Item, Item),
                const void *context) {
    List best = {malloc((count + 1) * sizeof(Item)), 0};
    for (size_t i = 0; i < list.count; i++) {
        size_t place = best.count;
        for (; place > 0 && precedes(context, list.items[i], best.items[place - 1]); place--)
            best.items[place] = best.items[place - 1];
        best.items[place] = list.items[i];
        if (best.count < count)
            best.count++;
    }
    return best;
}

static bool is_outside(const void *region, Item item) {
    return item.order->region != *(const long long *)region;
}

static bool costs_over(const void *least, Item item) {
    return item.order->price > *(const long long *)least;
}

static bool both(const void *context, Item item) {
    const Predicate *pair = context;
    return pair[0].test(pair[0].context, item) && pair[1].test(pair[1].context, item);
}

static Item worth(const void *rate, Item item) {
    return (Item){.number =
                      item.order->price * item.order->quantity * *(const long long *)rate % 100003};
}

static bool is_worth_more(const void *rate, Item a, Item b) {
    return worth(rate, a).number > worth(rate, b).number;
}

static long long add(long long sum, Item item) {
    return sum + item.number;
}

static long long mix(long long sum, Item item) {
    return (sum * 31 + item.order->price) % 1000003;
}

int main(void) {
    static Order storage[ORDERS];
    static Item items[ORDERS];
    for (int i = 0; i < ORDERS; i++) {
        storage[i].region = below(8);
        storage[i].price = 1 + below(5000);
        storage[i].quantity = 1 + below(20);
        items[i].order = &storage[i];
    }
    List orders = {items, ORDERS};
    long long revenue = 0, check = 0;
    for (int round = 0; round < 2000; round++) {
        long long region = round % 8;
        long long least = below(2500);
        long long rate = 80 + below(20);
        Predicate pair[] = {{is_outside, &region}, {costs_over, &least}};
        List chosen = filter(orders, (Predicate){both, pair});
        List values = map(chosen, worth, &rate);
        revenue += fold(values, 0, add);
        List best = top(chosen, 10, is_worth_more, &rate);
        check = fold(best, check, mix);
        free(chosen.items);
        free(values.items);
        free(best.items);
    }
    printf("%lld\n%lld\n", revenue, check);
    return 0;
}
