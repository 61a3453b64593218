/* Prints the table of docs/regressions.md. Standard input has a real profile's self costs, one to a line.
 * Usage: simulate [SEED] */
#include "tests/bench/simulation.h"

#include "schema/support/array.h"

#include <stdio.h>

enum { NIGHTS = 2000, TRIALS = 300 };

static void print_rows(const char *shape, const double *shares, size_t functions, uint64_t seed)
{
    static const double settings[][2] = {{5000, 0.05}, {5000, 0.1}, {200000, 0.05}, {200000, 0.2}};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        struct scenario scenario = {shares, functions, settings[i][0], settings[i][1], 0.15};
        printf("| %s | %zu | %.0f | %.0f%% | %.2f%% | %.1f%% | %.1f%% |\n", shape, functions,
               scenario.samples, 100 * scenario.wobble, 100 * false_alarm_rate(&scenario, NIGHTS, seed + i),
               100 * detection_rate(&scenario, 0.02, 1, TRIALS, seed + i),
               100 * detection_rate(&scenario, 0.01, 4, TRIALS, seed + i));
        fflush(stdout);
    }
}

int main(int count, char **words)
{
    uint64_t seed = count > 1 ? strtoull(words[1], NULL, 10) << 8 : 0;
    ARRAY(double) real = {0};
    double sum = 0;
    for (char line[64]; fgets(line, sizeof line, stdin);) {
        double cost = strtod(line, NULL);
        if (cost > 0 && !array_add(&real, cost))
            abort();
        sum += cost;
    }
    for (size_t i = 0; i < real.count; i++)
        real.items[i] /= sum;
    puts("| shape | functions | samples | noise between nights | nights with a false alarm | 2% steps found "
         "| 1% steps found |\n"
         "|---|---:|---:|---:|---:|---:|---:|");
    if (real.count)
        print_rows("real", real.items, real.count, seed);
    free(real.items);
    for (size_t functions = 100; functions <= 5000; functions *= 50) {
        double *shares = zipf_shares(functions, 1);
        print_rows("Zipf", shares, functions, seed);
        free(shares);
    }
    return 0;
}
