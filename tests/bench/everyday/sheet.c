// Builds and edits spreadsheets: formulas are closures, and cells link to their readers.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static long seed = 42;

static long rnd(long n) {
    seed = seed * 48271 % 2147483647;
    return seed % n;
}

enum {
    COLUMNS = 200,
    ROWS = 9,
    RANGE = 4
};

typedef struct Cell {
    double value, rate;
    bool stale;
    double (*formula)(const struct Cell *);
    struct Cell *a, *b;
    struct Cell **readers;
    int reader_count, reader_capacity;
} Cell;

static double get(Cell *cell) {
    if (cell->stale) {
        cell->value = cell->formula(cell);
        cell->stale = false;
    }
    return cell->value;
}

static void invalidate_readers(const Cell *cell) {
    for (int i = 0; i < cell->reader_count; i++) {
        Cell *reader = cell->readers[i];
        if (!reader->stale) {
            reader->stale = true;
            invalidate_readers(reader);
        }
    }
}

static void add_reader(Cell *cell, Cell *reader) {
    if (cell->reader_count == cell->reader_capacity) {
        cell->reader_capacity = 2 * cell->reader_capacity + 4;
        Cell **readers = realloc(cell->readers, cell->reader_capacity * sizeof *readers);
        if (!readers)
            abort();
        cell->readers = readers;
    }
    cell->readers[cell->reader_count++] = reader;
}

static double difference(const Cell *cell) {
    return get(cell->a) - get(cell->b);
}

static double larger(const Cell *cell) {
    double a = get(cell->a);
    double b = get(cell->b);
    return a > b ? a : b;
}

static double scaled(const Cell *cell) {
    return get(cell->a) * cell->rate;
}

static double average(const Cell *cell) {
    double sum = 0;
    for (int i = 0; i < RANGE; i++)
        sum += get(cell->a + i);
    return sum / RANGE;
}

static void give_formula(Cell *cell, Cell *above) {
    static double (*const formulas[])(const Cell *) = {difference, larger, scaled, average};
    cell->a = &above[rnd(COLUMNS)];
    cell->b = &above[rnd(COLUMNS)];
    cell->formula = formulas[rnd(4)];
    cell->stale = true;
    if (cell->formula == average) {
        cell->a = &above[rnd(COLUMNS - RANGE)];
        for (int i = 0; i < RANGE; i++)
            add_reader(cell->a + i, cell);
        return;
    }
    add_reader(cell->a, cell);
    if (cell->formula == scaled)
        cell->rate = rnd(8) / 4.0;
    else
        add_reader(cell->b, cell);
}

int main(void) {
    double total = 0;
    for (int sheet = 0; sheet < 300; sheet++) {
        Cell(*cells)[COLUMNS] = calloc(ROWS, sizeof *cells);
        for (int row = 1; row < ROWS; row++)
            for (int column = 0; column < COLUMNS; column++)
                give_formula(&cells[row][column], cells[row - 1]);
        for (int edit = 0; edit < 30; edit++) {
            Cell *input = &cells[0][rnd(COLUMNS)];
            input->value = rnd(1000);
            invalidate_readers(input);
            for (int column = 0; column < COLUMNS; column++)
                total += get(&cells[ROWS - 1][column]);
        }
        for (int row = 0; row < ROWS; row++)
            for (int column = 0; column < COLUMNS; column++)
                free(cells[row][column].readers);
        free(cells);
    }
    printf("total %.0f\n", floor(total));
}
