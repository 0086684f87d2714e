// Floods mazes breadth first: positions as pairs, and a table of moves written where it is used.
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
    SIZE = 300
};

typedef struct {
    long x, y, steps;
} Visit;

static bool is_wall(long x, long y, long round) {
    return (x * 7 + y * 13 + round) % 11 == 0;
}

static long flood(long round) {
    static const long moves[4][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
    static bool seen[SIZE * SIZE];
    static Visit queue[SIZE * SIZE];
    memset(seen, 0, sizeof seen);
    seen[0] = true;
    queue[0] = (Visit){0, 0, 0};
    long total = 0;
    for (long next = 0, count = 1; next < count; next++) {
        Visit visit = queue[next];
        total += visit.steps;
        for (int i = 0; i < 4; i++) {
            long x = visit.x + moves[i][0];
            long y = visit.y + moves[i][1];
            if (x < 0 || y < 0 || x >= SIZE || y >= SIZE || seen[x * SIZE + y] ||
                is_wall(x, y, round))
                continue;
            seen[x * SIZE + y] = true;
            queue[count++] = (Visit){x, y, visit.steps + 1};
        }
    }
    return total;
}

int main(void) {
    long total = 0;
    for (long round = 0; round < 200; round++)
        total += flood(round);
    printf("steps %ld\n", total);
}
