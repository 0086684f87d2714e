// Ranks players with map, filter, fold and sort; stages are closures in fields; one Stack holds
// three types.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *grow(void *items, size_t size) {
    void *grown = realloc(items, size);
    if (!grown)
        abort();
    return grown;
}

static long seed = 42;
static long rnd(long n) {
    seed = seed * 48271 % 2147483647;
    return seed % n;
}

typedef struct {
    const char *name;
    int age, score;
} Player;
typedef struct {
    Player *items;
    int n;
} List;
typedef struct {
    const char *title;
    List (*action)(List, int);
    int argument;
} Stage;
#define STACK(T)                                                                                   \
    struct {                                                                                       \
        T *items;                                                                                  \
        int n, cap;                                                                                \
    }
#define PUSH(s, x)                                                                                 \
    do {                                                                                           \
        if ((s).n == (s).cap)                                                                      \
            (s).items = grow((s).items, ((s).cap = (s).cap * 2 + 8) * sizeof *(s).items);          \
        (s).items[(s).n++] = x;                                                                    \
    } while (0)

static List room(List in) {
    return (List){malloc(in.n * sizeof(Player)), 0};
}
static List eligible(List in, int min_age) {
    List out = room(in);
    for (int i = 0; i < in.n; i++)
        if (in.items[i].age >= min_age)
            out.items[out.n++] = in.items[i];
    return out;
}
static List reward(List in, int bonus) {
    List out = room(in);
    for (Player *p = in.items; p < in.items + in.n; p++)
        out.items[out.n++] = (Player){p->name, p->age, p->score + bonus * (p->age % 7)};
    return out;
}
static List qualified(List in, int unused) {
    (void)unused;
    List out = room(in);
    for (int i = 0; i < in.n; i++)
        if (in.items[i].score % 3)
            out.items[out.n++] = in.items[i];
    return out;
}
static int by_rank(const void *x,
                   const void *y) { /* names lie in one array, which keeps the order stable */
    const Player *a = x, *b = y;
    return a->score != b->score ? b->score - a->score
           : a->age != b->age   ? a->age - b->age
                                : a->name - b->name;
}
static List ranked(List in, int unused) {
    (void)unused;
    qsort(in.items, in.n, sizeof(Player), by_rank);
    return in;
}

int main(void) {
    static char names[5000][12];
    static Player everyone[5000];
    STACK(Player) winners = {0};
    STACK(const char *) titles = {0};
    STACK(double) means = {0};
    long digest = 0, letters = 0;
    double mean = 0;
    for (int i = 0; i < 5000; i++) {
        sprintf(names[i], "player%d", i);
        everyone[i].name = names[i];
        everyone[i].age = 10 + rnd(60);
        everyone[i].score = rnd(10000);
    }
    for (int season = 0; season < 600; season++) {
        Stage stages[] = {{"eligible", eligible, 16 + season % 20},
                          {"bonus", reward, rnd(500)},
                          {"qualified", qualified, 0},
                          {"ranked", ranked, 0}};
        List players = {everyone, 5000};
        for (int i = 0; i < 4; i++) {
            List next = stages[i].action(players, stages[i].argument);
            if (players.items != everyone && players.items != next.items)
                free(players.items);
            players = next;
            PUSH(titles, stages[i].title);
        }
        double sum = 0;
        for (int i = 0; i < players.n; i++)
            digest = (digest * 31 + players.items[i].score) % 1000003;
        for (int i = 0; i < players.n; i++)
            sum += players.items[i].score / (players.items[i].age + 0.5);
        PUSH(means, sum / players.n);
        for (int i = 0; i < 100; i++)
            PUSH(winners, players.items[i]);
        free(players.items);
    }
    while (winners.n)
        letters += strlen(winners.items[--winners.n].name);
    while (titles.n)
        letters += strlen(titles.items[--titles.n]);
    while (means.n)
        mean += means.items[--means.n];
    printf("digest %ld\nletters %ld mean %.3f\n", digest, letters, mean);
}
