/* Says what a comparison found, and what it could not have found. */
#include "query/regress/diff/diff.h"

#include "query/table/figures.h"

#include <math.h>

static int64_t count_of(const struct diff *d, enum verdict verdict)
{
    int64_t count = 0;
    for (size_t i = 0; i < d->comparison.width; i++)
        count += d->comparison.columns[i].verdict == verdict;
    return count;
}

/* The largest change with that verdict among the rows, in words; NULL if the limit left them all out. */
static const char *largest(const struct diff *d, struct table *table, enum verdict verdict)
{
    const struct value *best = NULL;
    double most = -1;
    for (size_t i = 0; i < table_row_count(table); i++) {
        const struct value *row = table_row(table, i);
        double size = fabs(value_as_real(table_cell(table, row, "change")));
        if (span_is(value_as_span(table_cell(table, row, "verdict")), verdict_name(verdict)) && size > most) {
            best = row;
            most = size;
        }
    }
    if (!best)
        return NULL;
    const char *name = table_cell(table, best, d->by).text;
    bool is_path = strcmp(d->by, "path") == 0, is_whole = d->comparison.columns[WHOLE_RUN].verdict == verdict;
    if (!name && !is_whole)
        name = table_text(table, "the code with no %s", d->by);
    struct finding finding = {
        is_whole                        ? NULL
        : is_path && strrchr(name, ';') ? strrchr(name, ';') + 1
                                        : name,
        table_cell(table, best, "via").text,
        table_cell(table, best, "base"),
        table_cell(table, best, "new"),
        value_as_real(table_cell(table, best, "change")),
        d->metric,
        d->unit,
    };
    return finding_in_words(table, &finding);
}

static const char *headline(const struct diff *d, struct table *table, enum verdict verdict, const char *noun)
{
    int64_t count = count_of(d, verdict);
    const char *words = largest(d, table, verdict);
    return table_text(table, "%s%s%s.", figure_plural(count, noun).text,
                      !words      ? ""
                      : count > 1 ? ", the largest: "
                                  : ": ",
                      words ? words : "");
}

static const char *summary(const struct diff *d, struct table *table)
{
    if (count_of(d, VERDICT_REGRESSED))
        return headline(d, table, VERDICT_REGRESSED, "regression");
    if (count_of(d, VERDICT_IMPROVED))
        return table_text(table, "No regression, and %s",
                          headline(d, table, VERDICT_IMPROVED, "improvement"));
    if (count_of(d, VERDICT_MOVED))
        return "No regression: cost only moved, as it does when a function is renamed or inlined.";
    if (d->comparison.detectable > BLIND_ABOVE)
        return "No regression shows, but there are too few samples to tell.";
    return table_text(table, "No regression: no %s changed by %s.", d->by,
                      d->rules.is_exact
                          ? table_text(table, "%s of the run or more", figure_share(d->rules.min_change).text)
                          : "more than noise explains");
}

static void describe_side(const struct diff *d, enum side side, struct table *table)
{
    bool names_metric = strcmp(d->unit, "count") == 0;
    double base = value_as_real(d->kept[BASE]), new = value_as_real(d->kept[NEW]);
    table_add_header(
        table, "%s %s, %s%s%s%s%s%s",
        side == BASE ? "Base:" : "New: ", side == BASE ? d->request->base.label : d->request->new.label,
        figure_amount(d->kept[side], d->unit, d->metric).text, names_metric ? "" : " of ",
        names_metric ? "" : d->metric, d->is_per_iteration ? " per iteration" : "",
        d->counts[side] > 1 ? " on average" : "",
        side == NEW && base != 0 ? table_text(table, " (%s)", figure_change((new - base) / fabs(base)).text)
                                 : "");
}

static void add_notes(const struct diff *d, struct table *table)
{
    const struct comparison *c = &d->comparison;
    table_add_note(table, "%s",
                   d->request->sorts_by_total
                       ? "The verdicts are about self cost, so a caller is not blamed for its callees."
                       : "Costs are self costs; --sort total shows them with callees included.");
    if (fabs(c->scale - 1) >= 0.02)
        table_add_note(
            table, "Costs are %s %s throughout, as on a %s machine. The verdicts and 'of run' take that out.",
            figure_share(fabs(c->scale - 1)).text, c->scale > 1 ? "higher" : "lower",
            c->scale > 1 ? "slower" : "faster");
    if (!d->rules.is_exact && c->detectable < 1)
        table_add_note(table, "A small %s must grow by about %s of the run to show.", d->by,
                       figure_share(c->detectable).text);
    if (!d->rules.is_exact && d->runs.count == SIDES)
        table_add_note(table, "With one run a side, %s. Give repetitions as A,B,C to measure it.",
                       d->hits[BASE] > 0
                           ? "sampling error is known but the noise between runs is not"
                           : "the noise between runs is only guessed, from how well the functions agree");
    if (d->has_some_iterations && !d->is_per_iteration)
        table_add_note(table, "Only some of the runs have --iterations, so all are compared as measured.");
}

void diff_describe(const struct diff *d, struct table *table)
{
    table->unit = table_text(table, "%s", d->unit);
    table->total = d->totals[BASE];
    set_summary(table, summary(d, table));
    table_add_fact(table, "regressions", value_integer(count_of(d, VERDICT_REGRESSED)));
    table_add_fact(table, "metric", value_text(d->metric));
    table_add_fact(table, "unit", value_text(d->unit));
    table_add_fact(table, "total", d->totals[BASE]);
    table_add_fact(table, "base_total", d->kept[BASE]);
    table_add_fact(table, "new_total", d->kept[NEW]);
    table_add_fact(table, "scale", value_real(d->comparison.scale));
    table_add_fact(table, "detectable", value_real(d->comparison.detectable));
    table_add_flag(table, "per_iteration", d->is_per_iteration);
    table_add_flag(table, "exact", d->is_exact);
    describe_side(d, BASE, table);
    describe_side(d, NEW, table);
    if (d->filter_text)
        table_add_header(table, "Both are after %s. Percentages are of %s.", d->filter_text,
                         d->request->measure.filters.normalize ? "what is left of the base"
                                                               : "the whole base");
    if (d->doubt)
        table_add_header(table, "%s", d->doubt);
    if (!d->is_exact)
        table_add_header(table, "This is an estimate: a call graph holds no full paths.");
    add_notes(d, table);
}
