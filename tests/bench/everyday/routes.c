// Shortest routes between towns: one Heap for boxes and for ints, a queue, back links.
#include <stdio.h>
#include <stdlib.h>

static long seed = 42;

static long rnd(long n) {
    seed = seed * 48271 % 2147483647;
    return seed % n;
}

enum {
    TOWNS = 2500,
    SIDE = 50,
    MOST_ROADS = 4
};

typedef struct Town Town;

typedef struct {
    Town *target;
    long length;
} Road;

struct Town {
    int id, road_count;
    Road roads[MOST_ROADS];
};

typedef struct {
    long key;
    Town *town;
} Entry;

typedef struct {
    Entry *items;
    int size, capacity;
} Heap;

static void swap(Heap *heap, int i, int j) {
    Entry item = heap->items[i];
    heap->items[i] = heap->items[j];
    heap->items[j] = item;
}

static void push(Heap *heap, Entry item) {
    if (heap->size == heap->capacity) {
        heap->capacity = 2 * heap->capacity + 8;
        Entry *items = realloc(heap->items, heap->capacity * sizeof item);
        if (!items)
            abort();
        heap->items = items;
    }
    int i = heap->size++;
    heap->items[i] = item;
    for (; i > 0 && heap->items[i].key < heap->items[(i - 1) / 2].key; i = (i - 1) / 2)
        swap(heap, i, (i - 1) / 2);
}

static Entry pop(Heap *heap) {
    swap(heap, 0, --heap->size);
    for (int i = 0; 2 * i + 1 < heap->size;) {
        int child = 2 * i + 1;
        if (child + 1 < heap->size && heap->items[child + 1].key < heap->items[child].key)
            child++;
        if (heap->items[child].key >= heap->items[i].key)
            break;
        swap(heap, i, child);
        i = child;
    }
    return heap->items[heap->size];
}

static void connect(Town *a, Town *b) {
    long length = 1 + rnd(100);
    a->roads[a->road_count++] = (Road){b, length};
    b->roads[b->road_count++] = (Road){a, length};
}

// -1 for every town but the start.
static long *unreached(const Town *start) {
    long *marks = malloc(TOWNS * sizeof *marks);
    for (int i = 0; i < TOWNS; i++)
        marks[i] = -1;
    marks[start->id] = 0;
    return marks;
}

static long *distances_from(Town *start) {
    long *best = unreached(start);
    Heap open = {0};
    push(&open, (Entry){0, start});
    while (open.size > 0) {
        Entry visit = pop(&open);
        if (visit.key > best[visit.town->id])
            continue;
        for (int i = 0; i < visit.town->road_count; i++) {
            Road road = visit.town->roads[i];
            long distance = visit.key + road.length;
            if (best[road.target->id] < 0 || distance < best[road.target->id]) {
                best[road.target->id] = distance;
                push(&open, (Entry){distance, road.target});
            }
        }
    }
    free(open.items);
    return best;
}

static long most_hops(Town *start) {
    long *hops = unreached(start);
    Town *queue[TOWNS] = {start};
    long most = 0;
    for (int head = 0, tail = 1; head < tail; head++) {
        Town *town = queue[head];
        most = hops[town->id];
        for (int i = 0; i < town->road_count; i++) {
            Town *target = town->roads[i].target;
            if (hops[target->id] < 0) {
                hops[target->id] = most + 1;
                queue[tail++] = target;
            }
        }
    }
    free(hops);
    return most;
}

int main(void) {
    static Town towns[TOWNS];
    for (int i = 0; i < TOWNS; i++) {
        towns[i].id = i;
        if (i % SIDE > 0)
            connect(&towns[i], &towns[i - 1]);
        if (i >= SIDE)
            connect(&towns[i], &towns[i - SIDE]);
    }
    long farthest = 0;
    long hops = 0;
    for (int trip = 0; trip < 400; trip++) {
        Town *start = &towns[rnd(TOWNS)];
        long *distances = distances_from(start);
        Heap longest = {0};
        for (int i = 0; i < TOWNS; i++) {
            push(&longest, (Entry){distances[i], NULL});
            if (longest.size > 20)
                pop(&longest);
        }
        while (longest.size > 0)
            farthest += pop(&longest).key;
        free(longest.items);
        free(distances);
        hops += most_hops(start);
    }
    printf("farthest %ld hops %ld\n", farthest, hops);
}
