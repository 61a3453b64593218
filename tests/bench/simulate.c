/* Prints the table of docs/regressions.md. Standard input has a real profile's self costs, one to a line.
 * Usage: simulate SEED [cases], which prints that of docs/results.md */
#include "tests/bench/simulation.h"

#include "schema/support/array.h"

#include <stdio.h>
#include <string.h>

enum { NIGHTS = 4000, TRIALS = 300 };

/* Each list ends with a row of zeros. */
static const struct setting {
    double samples, wobble;
    enum noise_kind noise;
} real_settings[] = {{5000, 0.05},
                     {5000, 0.1},
                     {200000, 0.05},
                     {5000, 0.1, NOISE_HEAVY_TAILS},
                     {5000, 0.1, NOISE_GROUP},
                     {0}},
  zipf_settings[] = {{5000, 0.1}, {0}};

static void print_rows(const char *shape, const struct setting *settings, const double *shares,
                       size_t functions, uint64_t seed)
{
    static const char *const noise_names[] = {"", ", heavy tails", ", a group"};
    for (size_t i = 0; settings[i].samples > 0; i++) {
        struct scenario s = {shares, functions,        settings[i].samples, settings[i].wobble,
                             0.15,   settings[i].noise};
        struct detection large = detection_rate(&s, 0.02, 1, TRIALS, seed + i);
        struct detection small = detection_rate(&s, 0.01, 4, TRIALS, seed + i);
        double dated =
            (large.found * large.dated_right + small.found * small.dated_right) / (large.found + small.found);
        printf("| %s | %zu | %.0f | %.0f%%%s | %.2f%% | %.1f%% | %.1f%% | %.1f%% |\n", shape, functions,
               s.samples, 100 * s.wobble, noise_names[s.noise], 100 * false_alarm_rate(&s, NIGHTS, seed + i),
               100 * large.found, 100 * small.found, 100 * dated);
        fflush(stdout);
    }
}

static void print_cases(uint64_t seed)
{
    static const double cases[][3] = {{100, 0, true}, {100, 0.05, true}, {100, 0, false}, {3, 0, true}};
    puts("| cases | each one's noise | the machine's noise | nights with a false alarm | 40% steps found at "
         "once | 20% steps "
         "found in five nights |\n|---:|---:|---:|---:|---:|---:|");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct scenario s = {.functions = (size_t)cases[i][0],
                             .wobble = 0.05,
                             .machine = cases[i][1],
                             .of_cases = true,
                             .are_alike = cases[i][2] > 0};
        printf("| %zu | %s | %.0f%% | %.2f%% | %.1f%% | %.1f%% |\n", s.functions,
               s.are_alike ? "5%" : "2.5% to 10%", 100 * s.machine,
               100 * false_alarm_rate(&s, NIGHTS, seed + i),
               100 * detection_rate(&s, 0.4, 1, TRIALS, seed + i).found,
               100 * detection_rate(&s, 0.2, 5, TRIALS, seed + i).found);
        fflush(stdout);
    }
}

int main(int count, char **words)
{
    uint64_t seed = count > 1 ? strtoull(words[1], NULL, 10) << 8 : 0;
    if (count > 2 && strcmp(words[2], "cases") == 0) {
        print_cases(seed);
        return 0;
    }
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
         "| 1% steps found | of those, dated exactly and alarmed once |\n"
         "|---|---:|---:|---:|---:|---:|---:|---:|");
    if (real.count)
        print_rows("real", real_settings, real.items, real.count, seed);
    free(real.items);
    for (size_t functions = 100; functions <= 1000; functions *= 10) {
        double *shares = zipf_shares(functions, 1);
        print_rows("Zipf", zipf_settings, shares, functions, seed);
        free(shares);
    }
    return 0;
}
