/* Simulated annealing for the QAP, as a deadheat command solver.
   Build: cc -O2 -o anneal anneal.c -lm
   Run:   ./anneal INSTANCE SEED CPU_SECONDS START_TEMPERATURE COOLING */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int n, *place;
static long long *flow, *distance;

#define FLOW(i, j) flow[(i) * n + (j)]
#define DISTANCE(i, j) distance[place[i] * n + place[j]]

static void swap(int i, int j) {
    int held = place[i];
    place[i] = place[j];
    place[j] = held;
}

/* The terms of the cost that involve facility i or facility j. */
static long long share(int i, int j) {
    long long sum = 0;
    for (int k = 0; k < n; k++) {
        sum += FLOW(i, k) * DISTANCE(i, k) + FLOW(j, k) * DISTANCE(j, k);
        if (k != i && k != j) sum += FLOW(k, i) * DISTANCE(k, i) + FLOW(k, j) * DISTANCE(k, j);
    }
    return sum;
}

static int read_instance(const char *path) {
    FILE *file = fopen(path, "r");
    char header[100];
    if (!file || !fgets(header, sizeof header, file) || (n = atoi(header)) < 2) return 0;
    flow = malloc(2 * sizeof *flow * n * n);
    distance = flow + n * n;
    for (int k = 0; k < 2 * n * n; k++)
        if (fscanf(file, "%lld", flow + k) != 1) return 0;
    return 1;
}

/* No flush is needed: deadheat gives the program a terminal, and times each line itself. */
static void report(long long cost) {
    printf("cost %lld\nsolution", cost);
    for (int i = 0; i < n; i++) printf(" %d", place[i] + 1);
    printf("\n");
}

int main(int argc, char **argv) {
    if (argc != 6 || !read_instance(argv[1])) {
        fprintf(stderr, "usage: anneal INSTANCE SEED CPU_SECONDS START_TEMPERATURE COOLING\n");
        return 2;
    }
    srand48(atol(argv[2]));
    place = malloc(n * sizeof *place);
    for (int i = 0; i < n; i++) place[i] = i;
    for (int i = 1; i < n; i++) swap(i, lrand48() % (i + 1));

    long long cost = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) cost += FLOW(i, j) * DISTANCE(i, j);
    long long best = cost;
    report(best);

    double temperature = atof(argv[4]) * cost / n;
    while (clock() < atof(argv[3]) * CLOCKS_PER_SEC) {
        for (int step = 0; step < 1000; step++) {
            int i = lrand48() % n, j = (i + 1 + lrand48() % (n - 1)) % n;
            long long before = share(i, j);
            swap(i, j);
            long long change = share(i, j) - before;
            if (change > -temperature * log(drand48())) swap(i, j);
            else if ((cost += change) < best) report(best = cost);
        }
        temperature *= 1 - atof(argv[5]);
    }
    return 0;
}
