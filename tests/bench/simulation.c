#include "tests/bench/simulation.h"

#include "query/regress/regress.h"
#include "query/regress/statistics/replay.h"

#include <math.h>

enum { JUDGED_IN_A_SERIES = 50 };

/* The function that regresses, which stands before the scenario's own. */
#define CULPRIT_SHARE 0.01
enum { CULPRIT = FIRST_FUNCTION };

static void *must(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

/* SplitMix64, between 0 and 1. */
static double uniform(uint64_t *state)
{
    uint64_t z = *state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return ((double)((z ^ z >> 31) >> 11) + 0.5) * 0x1p-53;
}

static double normal(uint64_t *state)
{
    double radius = sqrt(-2 * log(uniform(state)));
    return radius * cos(2 * M_PI * uniform(state));
}

static double poisson(uint64_t *state, double mean)
{
    if (mean > 300)
        return round(mean + sqrt(mean) * normal(state));
    double count = 0, term = exp(-mean), left = uniform(state) - term;
    while (left > 0 && term > 0) {
        term *= mean / ++count;
        left -= term;
    }
    return count;
}

double *zipf_shares(size_t functions, double exponent)
{
    double *shares = must(calloc(functions, sizeof *shares)), sum = 0;
    for (size_t i = 0; i < functions; i++)
        sum += shares[i] = pow((double)i + 1, -exponent);
    for (size_t i = 0; i < functions; i++)
        shares[i] /= sum;
    return shares;
}

/* Replays `count` nights, on which the culprit has gained `step` after the first window. */
static void play(const struct scenario *s, size_t count, double step, uint64_t *state, struct replay *out)
{
    size_t width = CULPRIT + 1 + s->functions;
    struct observation *nights = must(calloc(count, sizeof *nights));
    double *costs = must(calloc(count * width, sizeof *costs)),
           *wobbles = must(calloc(width, sizeof *wobbles));
    for (size_t i = CULPRIT; i < width; i++)
        wobbles[i] = s->wobble * exp2(2 * uniform(state) - 1);
    for (size_t night = 0; night < count; night++) {
        double *row = costs + night * width, samples = s->samples * exp(s->machine * normal(state));
        for (size_t i = CULPRIT; i < width; i++) {
            double share = i == CULPRIT ? CULPRIT_SHARE + (night >= DEFAULT_WINDOW ? step : 0)
                                        : s->shares[i - CULPRIT - 1] * (1 - CULPRIT_SHARE);
            row[WHOLE_RUN] += row[i] = poisson(state, samples * share * exp(wobbles[i] * normal(state)));
        }
        nights[night] = (struct observation){row, 1};
    }
    struct rules rules = {.is_scaled = true, .min_change = DEFAULT_MIN_CHANGE};
    if (!replay_series(&(struct series){nights, count, width, DEFAULT_WINDOW, rules, -1}, out))
        abort();
    free(nights);
    free(costs);
    free(wobbles);
}

static bool is_alarm(const struct step *step)
{
    return step->column >= FIRST_FUNCTION && step->direction > 0 && step->night >= DEFAULT_WINDOW;
}

double false_alarm_rate(const struct scenario *scenario, size_t nights, uint64_t seed)
{
    size_t judged = 0, alarms = 0;
    for (; judged < nights; judged += JUDGED_IN_A_SERIES) {
        struct replay replay;
        play(scenario, DEFAULT_WINDOW + JUDGED_IN_A_SERIES, 0, &seed, &replay);
        for (size_t i = 0, last = 0; i < replay.steps.count; i++) {
            const struct step *step = &replay.steps.items[i];
            alarms += is_alarm(step) && step->night != last;
            last = is_alarm(step) ? step->night : last;
        }
        replay_free(&replay);
    }
    return (double)alarms / (double)judged;
}

double detection_rate(const struct scenario *scenario, double step, size_t nights, size_t trials,
                      uint64_t seed)
{
    size_t found = 0;
    for (size_t trial = 0; trial < trials; trial++) {
        struct replay replay;
        size_t right = 0, wrong = 0;
        play(scenario, DEFAULT_WINDOW + nights, step, &seed, &replay);
        for (size_t i = 0; i < replay.steps.count; i++) {
            const struct step *seen = &replay.steps.items[i];
            right += is_alarm(seen) && seen->column == CULPRIT;
            wrong += is_alarm(seen) && seen->column != CULPRIT;
        }
        found += right && !wrong;
        replay_free(&replay);
    }
    return (double)found / (double)trials;
}
