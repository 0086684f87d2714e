// Stresses arrays of float arrays: repeated dense matrix multiplication.
#include <stdio.h>
#include <stdlib.h>

#define SIZE 720

// A stream of floats in [-0.5, 0.5).
typedef struct {
    double step, value;
} Noise;

static double noise_next(Noise *s) {
    s->step += 0.7548776662;
    if (s->step >= 1.0)
        s->step -= 1.0;
    s->value += s->step;
    if (s->value >= 1.0)
        s->value -= 1.0;
    return s->value - 0.5;
}

static double **generate(int n, Noise *noise) {
    double **rows = malloc(n * sizeof *rows);
    for (int i = 0; i < n; i++) {
        rows[i] = malloc(n * sizeof **rows);
        for (int j = 0; j < n; j++)
            rows[i][j] = noise_next(noise);
    }
    return rows;
}

static double **multiply(double **a, double **b, int n) {
    double **rows = malloc(n * sizeof *rows);
    for (int i = 0; i < n; i++) {
        const double *left = a[i];
        double *row = calloc(n, sizeof *row);
        for (int k = 0; k < n; k++) {
            double scale = left[k];
            const double *right = b[k];
            for (int j = 0; j < n; j++)
                row[j] += scale * right[j];
        }
        rows[i] = row;
    }
    return rows;
}

static void report(double **a, int n) {
    int positive = 0;
    double total = 0.0;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            if (a[i][j] > 0.0) {
                positive++;
                total += a[i][j];
            }
        }
    }
    printf("%d\n%lld\n", positive, (long long)(total * 1000.0));
}

static void matrix_free(double **rows, int n) {
    for (int i = 0; i < n; i++)
        free(rows[i]);
    free(rows);
}

int main(void) {
    Noise noise = {0.25, 0.5};
    double **a = generate(SIZE, &noise);
    double **b = generate(SIZE, &noise);
    for (int round = 0; round < 3; round++) {
        double **product = multiply(a, b, SIZE);
        matrix_free(a, SIZE);
        a = product;
    }
    report(a, SIZE);
    matrix_free(a, SIZE);
    matrix_free(b, SIZE);
    return 0;
}
