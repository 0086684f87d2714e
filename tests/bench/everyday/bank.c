// Replays bank events: map records with different keys, a key that comes and goes, tallies.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static long seed = 42;

static long rnd(long n) {
    seed = seed * 48271 % 2147483647;
    return seed % n;
}

enum {
    ACCOUNTS = 3000,
    TABLE_SIZE = 8192,
    EVENTS = 10000
};

typedef enum {
    DEPOSIT,
    WITHDRAWAL,
    TRANSFER,
    FREEZE,
    RELEASE
} Type;

typedef enum {
    DONE,
    FROZEN,
    NO_FUNDS
} Outcome;

typedef struct {
    Type type;
    long account, target, amount;
} Event;

typedef struct {
    long number, balance, operations, overdraft, fee;
    bool frozen;
} Account;

// By number, with open addressing.
static Account *table[TABLE_SIZE];

static Account **find(long number) {
    for (size_t i = (size_t)number * 2654435761U >> 8;; i++) {
        Account **slot = &table[i % TABLE_SIZE];
        if (!*slot || (*slot)->number == number)
            return slot;
    }
}

static Event make_event(long accounts) {
    long roll = rnd(100);
    long who = 1000 + 7 * rnd(accounts);
    if (roll < 40)
        return (Event){DEPOSIT, who, 0, 1 + rnd(500)};
    if (roll < 70)
        return (Event){WITHDRAWAL, who, 0, 1 + rnd(700)};
    if (roll < 95) {
        long target = 1000 + 7 * rnd(accounts);
        return (Event){TRANSFER, who, target, 1 + rnd(300)};
    }
    return (Event){roll < 96 ? FREEZE : RELEASE, who, 0, 0};
}

static Outcome apply(const Event *event) {
    Account *account = *find(event->account);
    if (event->type == FREEZE || event->type == RELEASE) {
        account->frozen = event->type == FREEZE;
        return DONE;
    }
    if (account->frozen)
        return FROZEN;
    if (event->type == DEPOSIT) {
        account->balance += event->amount;
    } else {
        if (account->balance + account->overdraft < event->amount)
            return NO_FUNDS;
        account->balance -= event->amount + account->fee;
        if (event->type == TRANSFER)
            (*find(event->target))->balance += event->amount;
    }
    account->operations++;
    return DONE;
}

int main(void) {
    Account *accounts = calloc(ACCOUNTS, sizeof *accounts);
    for (long i = 0; i < ACCOUNTS; i++) {
        accounts[i].number = 1000 + 7 * i;
        accounts[i].overdraft = 100 * rnd(5);
        accounts[i].fee = rnd(3);
        *find(accounts[i].number) = &accounts[i];
    }
    long outcomes[3] = {0};
    for (int day = 0; day < 400; day++) {
        Event *events = malloc(EVENTS * sizeof *events);
        for (int i = 0; i < EVENTS; i++)
            events[i] = make_event(ACCOUNTS);
        for (int i = 0; i < EVENTS; i++)
            outcomes[apply(&events[i])]++;
        free(events);
    }
    long total = 0;
    long busiest = 0;
    for (int i = 0; i < ACCOUNTS; i++) {
        total += accounts[i].balance;
        if (accounts[i].operations > busiest)
            busiest = accounts[i].operations;
    }
    printf("done %ld\naccount frozen %ld\nno funds %ld\n", outcomes[DONE], outcomes[FROZEN],
           outcomes[NO_FUNDS]);
    printf("total %ld busiest %ld\n", total, busiest);
}
