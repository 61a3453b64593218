#include "ingest/tie.h"

#include "schema/names.h"
#include "schema/support/text.h"
#include "schema/units.h"

#include <math.h>

/* Go finds b.N in trial rounds, each up to so many times the last. */
#define GO_GROWTH 100.0

/* A profile that has this much of the time that the harness reports is taken to have all of the benchmark's
 * work. */
#define NEARLY_ALL 0.9

static bool fail_case(const struct profile *results, const char *name, size_t fitting, struct error *err)
{
    struct nearest nearest = {.typed = span_of(name).data};
    if (!name)
        (void)fail(err, "name the one that the profile is of with --case NAME, or import the two files apart",
                   "the results have %zu cases", fitting);
    else if (fitting)
        (void)fail(err, "write --case NAME@PACKAGE", "--case: %zu cases are called '%s'", fitting, name);
    else
        (void)fail(err, "'profdb results FILE' lists the cases", "--case: the results have no case '%s'",
                   name);
    for (size_t i = 1; name && !fitting && i < results->cases.count; i++)
        nearest_offer(&nearest, results->cases.items[i].name);
    nearest_hint(&nearest, err);
    return false;
}

static bool find_case(const struct profile *results, const char *name, uint32_t *out, struct error *err)
{
    size_t fitting = 0;
    *out = 1;
    for (uint32_t i = 1; i < results->cases.count; i++) {
        const struct result_case *c = &results->cases.items[i];
        if (name ? name_is_of_case(span_of(name), c->name, c->package) : c->outcome == CASE_OK) {
            *out = i;
            fitting++;
        }
    }
    return fitting == 1 || (!name && results->cases.count == 2) ||
           fail_case(results, name, name || fitting ? fitting : results->cases.count - 1, err);
}

/* The nanoseconds that the profile has below that function; 0 if it measures no time. */
static bool time_below(const struct profile *p, const char *function, double *out)
{
    const struct metric *m = &p->metrics.items[p->default_metric];
    bool *is_below = calloc(p->tree.nodes.count, sizeof *is_below);
    *out = 0;
    for (size_t i = 1; is_below && i < p->tree.nodes.count; i++)
        is_below[i] = is_below[p->tree.nodes.items[i].parent] ||
                      span_is(p->functions.items[p->tree.nodes.items[i].function].name, function);
    for (size_t i = 1; is_below && i < m->costs.count; i++)
        *out += is_below[p->stacks.items[p->samples.items[i].stack].node]
                    ? value_as_real(amount_value(m->costs.items[i], m->is_real))
                    : 0;
    *out *= (double)unit_nanoseconds(m->spec.unit.data);
    free(is_below);
    return is_below != NULL;
}

/* Go reports only the last round of each repetition, and profiles all. How many there were depends on its
 * version, on b.Loop, and on luck, so a CPU profile's own time decides. Otherwise they are taken to be the
 * usual 1, 100, 10,000... */
static bool count_iterations(const struct profile *profile, const struct profile *results, uint32_t handle,
                             struct value *out)
{
    uint32_t metric = results->cases.items[handle].first_metric;
    bool is_go = span_starts(span_of(results->format), "go-");
    double reported = 0, trials = 0, time = 0, profiled = 0;
    for (const struct result *r = results->results.items; r < array_end(&results->results); r++) {
        double count = r->case_handle == handle && r->metric == metric ? (double)r->iterations : 0;
        reported += count;
        time += span_is(results->metrics.items[metric].spec.name, "time") ? count * r->value : 0;
        for (int64_t round = 0; is_go && pow(GO_GROWTH, (double)round) < count; round++)
            trials += pow(GO_GROWTH, (double)round);
    }
    if (is_go && !time_below(profile, "testing.(*B).runN", &profiled))
        return false;
    double count =
        time > 0 && profiled >= NEARLY_ALL * time ? reported * fmax(1, profiled / time) : reported + trials;
    *out = count > 0 && count < 0x1p62 ? value_integer(llround(count)) : value_null();
    return true;
}

static struct span family_of(struct span name)
{
    struct span rest;
    span_split(name, "/", &name, &rest);
    return name;
}

/* Go's benchmarks are functions, named like their cases. */
static const char *find_other(const struct profile *profile, const struct profile *results, uint32_t handle)
{
    for (size_t f = 1; f < profile->functions.count; f++) {
        struct span package, name;
        for (size_t i = 1; profile->functions.items[f].is_used &&
                           span_split(profile->functions.items[f].name, ".Benchmark", &package, &name) &&
                           i < results->cases.count;
             i++)
            if (span_equal(name, family_of(results->cases.items[i].name)) &&
                !span_equal(name, family_of(results->cases.items[handle].name)))
                return results->cases.items[i].name.data;
    }
    return NULL;
}

bool tie_find(const struct profile *profile, const struct profile *results, const char *name,
              struct arena *arena, struct tie *out, struct error *err)
{
    uint32_t handle;
    if (!profile_is_results(results))
        return fail(err, "give --results what the benchmark's harness printed",
                    "--results: this is a profile (%s)", results->format);
    if (profile_is_results(profile))
        return fail(err, "write 'profdb import PROFILE --results FILE'",
                    "--results goes with a profile, and this file has results too");
    if (!find_case(results, name, &handle, err))
        return false;
    const struct result_case *c = &results->cases.items[handle];
    size_t namesakes = 0;
    for (size_t i = 1; i < results->cases.count; i++)
        namesakes += span_equal(results->cases.items[i].name, c->name);
    out->other = find_other(profile, results, handle);
    out->name = arena_format(arena, "%s%s%s", c->name.data, namesakes > 1 ? "@" : "",
                             namesakes > 1 ? c->package.data : "");
    return (out->name && count_iterations(profile, results, handle, &out->iterations)) || fail_memory(err);
}
