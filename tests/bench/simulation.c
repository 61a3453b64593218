#include "tests/bench/simulation.h"

#include "ingest/read.h"
#include "query/series/reports.h"
#include "schema/support/timestamp.h"
#include "schema/warehouse.h"
#include "tests/support/store.h"

#include <math.h>
#include <stdio.h>

enum { JUDGED_IN_A_SERIES = 40, NIGHTS_AFTERWARDS = 10, PARTS = 7, GROUP_EVERY = 10 };

/* The function that regresses, which stands before the scenario's own. */
#define CULPRIT_SHARE 0.01
#define GROUP_WOBBLE 0.3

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

/* One series, night by night. */
struct play {
    const struct scenario *s;
    uint64_t *state;
    double *wobbles;
    size_t nights;
    struct query q;
    struct error err;
};

static void need(const struct play *p, bool ok)
{
    if (!ok) {
        fprintf(stderr, "%s\n", p->err.message);
        abort();
    }
}

static struct play start_play(const struct scenario *s, uint64_t *state)
{
    struct play p = {s, state, must(calloc(s->functions + 1, sizeof *p.wobbles))};
    for (size_t i = 0; i <= s->functions; i++)
        p.wobbles[i] = s->wobble * (s->are_alike ? 1 : exp2(2 * uniform(state) - 1));
    need(&p, (p.q.db = warehouse_open_scratch(&p.err)) && query_add_functions(p.q.db, &p.err));
    return p;
}

static void end_play(struct play *p)
{
    sqlite3_close(p->q.db);
    arena_free(&p->q.arena);
    free(p->wobbles);
}

static double deviate(const struct play *p)
{
    double z = normal(p->state);
    /* A chi-square with four degrees of freedom is twice the sum of two exponentials. */
    return p->s->noise == NOISE_HEAVY_TAILS ? z / sqrt(-log(uniform(p->state) * uniform(p->state))) : z;
}

static void write_night(const struct play *p, double step, struct buffer *out)
{
    const struct scenario *s = p->s;
    double samples = s->samples * exp(s->machine * normal(p->state)),
           group = exp(GROUP_WOBBLE * normal(p->state));
    group = s->noise == NOISE_GROUP && uniform(p->state) < 1.0 / GROUP_EVERY ? group : 1;
    for (size_t i = 0; i <= s->functions; i++) {
        bool is_in_group = i % GROUP_EVERY == GROUP_EVERY / 2;
        double share =
            i ? s->shares[i - 1] * (1 - CULPRIT_SHARE) * (is_in_group ? group : 1) : CULPRIT_SHARE + step;
        double count = poisson(p->state, samples * share * exp(p->wobbles[i] * deviate(p)));
        if (count > 0)
            buffer_format(out, "main;part%zu;piece%zu;f%zu %.0f\n", is_in_group ? PARTS : i % PARTS,
                          is_in_group ? (size_t)PARTS * PARTS : i % ((size_t)PARTS * PARTS), i, count);
    }
}

static void write_results(const struct play *p, double step, struct buffer *out)
{
    double machine = exp(p->s->machine * normal(p->state));
    for (size_t i = 0; i < p->s->functions; i++)
        buffer_format(out, "BenchmarkF%zu 1 %.1f ns/op\n", i,
                      1000.0 * (double)(i + 1) * machine * (i ? 1 : 1 + step) *
                          exp(p->wobbles[i] * deviate(p)));
}

static void add_night(struct play *p, double step)
{
    struct buffer text = {0};
    char time[TIMESTAMP_SIZE];
    struct profile *profile;
    (p->s->of_cases ? write_results : write_night)(p, step, &text);
    struct origin origin = {"night", -1, buffer_span(&text)};
    struct run_spec spec = {"made-up", .taken_at = timestamp_format(86400 * (int64_t)++p->nights, time)};
    need(p, profile_read(&(struct read_request){&(struct read_options){0}, &origin, 1}, &profile, &p->err) &&
                store_once(p->q.db, profile, &spec, NULL, &(int64_t){0}, &(bool){0}, &p->err));
    profile_free(profile);
    buffer_free(&text);
}

/* Counts tonight's alarms: about others, and about the culprit. */
static void check_night(struct play *p, size_t alarms[2])
{
    struct table table = {0};
    need(p, series_open(&p->q, &(struct series_request){0}, &p->err) &&
                report_check(&p->q, &(struct check_request){.limit = ALL_ROWS}, &table, &p->err));
    for (size_t i = 0; i < table_row_count(&table); i++) {
        const struct value *row = table_row(&table, i);
        if (span_is(value_as_span(table_cell(&table, row, "verdict")), "regressed"))
            alarms[span_is_caseless(
                value_as_span(table_cell(&table, row, p->s->of_cases ? "case" : "function")), "f0")]++;
    }
    table_free(&table);
}

double false_alarm_rate(const struct scenario *scenario, size_t nights, uint64_t seed)
{
    size_t judged = 0, failed = 0;
    while (judged < nights) {
        struct play p = start_play(scenario, &seed);
        while (p.nights < DEFAULT_WINDOW)
            add_night(&p, 0);
        for (size_t i = 0; i < JUDGED_IN_A_SERIES; i++, judged++) {
            size_t alarms[2] = {0};
            add_night(&p, 0);
            check_night(&p, alarms);
            failed += alarms[0] || alarms[1];
        }
        end_play(&p);
    }
    return (double)failed / (double)judged;
}

struct detection detection_rate(const struct scenario *scenario, double step, size_t nights, size_t trials,
                                uint64_t seed)
{
    size_t found = 0, dated_right = 0;
    for (size_t trial = 0; trial < trials; trial++) {
        struct play p = start_play(scenario, &seed);
        size_t alarms[2] = {0};
        int64_t is_right = 0;
        while (p.nights < DEFAULT_WINDOW + nights) {
            add_night(&p, p.nights < DEFAULT_WINDOW ? 0 : step);
            if (p.nights > DEFAULT_WINDOW)
                check_night(&p, alarms);
        }
        bool is_found = alarms[1] && !alarms[0];
        for (size_t i = 0; is_found && i < NIGHTS_AFTERWARDS; i++) {
            add_night(&p, step);
            check_night(&p, alarms);
        }
        need(&p, sql_integer(p.q.db,
                             "SELECT count(*) = 1 AND since = :first AND status = 'open' FROM series_findings"
                             " WHERE lower(subject) = 'f0' AND id NOT NULL",
                             PARAMS({"first", value_integer(DEFAULT_WINDOW + 1)}), &is_right, &p.err));
        found += is_found;
        dated_right += is_found && is_right && alarms[1] == 1;
        end_play(&p);
    }
    return (struct detection){(double)found / (double)trials, (double)dated_right / fmax((double)found, 1)};
}
