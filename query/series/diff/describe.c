/* Says what a comparison found, and what it could not have found. */
#include "query/series/diff/diff.h"

#include "query/series/words.h"
#include "query/table/figures.h"

#include <math.h>

static const char change_counts_sql[] = {
#include "query/series/diff/change_counts.sql.inc"
};

/* The largest change with that verdict among the rows of all sections, in words; NULL if the limit left all
 * out. */
static const char *largest(const struct diff *d, struct table *table, const char *verdict)
{
    struct finding_words best = {.change = 0};
    bool is_found = false;
    for (const struct table *section = table; section; section = section->next) {
        for (size_t i = 0; i < table_row_count(section); i++) {
            const struct value *row = table_row(section, i);
            struct finding_words f = finding_in_row(section, row);
            if (!span_is(value_as_span(table_cell(section, row, "verdict")), verdict) ||
                (is_found && fabs(f.change) <= fabs(best.change)))
                continue;
            struct span name = value_as_span(table_cell(section, row, d->by)), callers;
            if (strcmp(d->by, "path") == 0)
                span_split_last(name, ";", &callers, &name);
            struct value line = table_cell_if_any(section, row, "line");
            if (line.type)
                f.function = value_text(table_text(table, "line %lld of %s", (long long)line.integer,
                                                   name_in_words(table, f.function.text)));
            /* Only the whole run has no total. */
            if (section == table && strcmp(d->by, "line") != 0 &&
                (name.size || table_cell(section, row, "delta_total").type))
                f.function =
                    value_text(name.size ? name.data : table_text(table, "the code with no %s", d->by));
            best = f;
            is_found = true;
        }
    }
    best.metric = d->sides.request.metric;
    best.unit = d->sides.request.unit;
    return is_found ? finding_in_words(table, &best) : NULL;
}

static const char *headline(const struct diff *d, struct table *table, const char *verdict, int64_t count,
                            const char *noun)
{
    const char *words = largest(d, table, verdict);
    return table_text(table, "%s%s%s.", figure_plural(count, noun).text,
                      !words      ? ""
                      : count > 1 ? ", the largest: "
                                  : ": ",
                      words ? words : "");
}

enum { REGRESSIONS, IMPROVEMENTS, MOVES, DOUBT, FINDINGS };

static const char *summary(const struct diff *d, const struct value found[static FINDINGS],
                           struct table *table)
{
    if (found[REGRESSIONS].integer)
        return headline(d, table, "regressed", found[REGRESSIONS].integer, "regression");
    if (found[IMPROVEMENTS].integer)
        return table_text(table, "No regression, and %s",
                          headline(d, table, "improved", found[IMPROVEMENTS].integer, "improvement"));
    if (found[MOVES].integer)
        return "No regression: cost only moved, as it does when a function is renamed or inlined.";
    if (d->sides.detectable > BLIND_ABOVE)
        return "No regression shows, but there are too few samples to tell.";
    return table_text(table, "No regression: no %s changed by %s.", d->by,
                      d->sides.is_counted ? table_text(table, "%s of the run or more",
                                                       figure_share(d->sides.request.min_change).text)
                                          : "more than noise explains");
}

static void describe_side(const struct diff *d, enum side side, struct table *table)
{
    const struct sides_request *r = &d->sides.request;
    bool names_metric = strcmp(r->unit, "count") == 0;
    double base = value_as_real(d->sides.kept[BASE]), new = value_as_real(d->sides.kept[NEW]);
    table_add_header(table, "%s %s, %s%s%s%s%s%s", side == BASE ? "Base:" : "New: ", r->runs[side].label,
                     figure_amount(d->sides.kept[side], r->unit, r->metric).text, names_metric ? "" : " of ",
                     names_metric ? "" : r->metric, d->sides.is_per_iteration ? " per iteration" : "",
                     r->runs[side].count > 1 ? " on average" : "",
                     side == NEW && base != 0
                         ? table_text(table, " (%s)", figure_change((new - base) / fabs(base)).text)
                         : "");
}

static void add_notes(const struct diff *d, struct table *table)
{
    const struct weighed_sides *c = &d->sides;
    table_add_note(table, "%s",
                   d->request->sorts_by_total
                       ? "The verdicts are about self cost, so a caller is not blamed for its callees."
                       : "Costs are self costs; --sort total shows them with callees included.");
    if (d->request->sorts_by_total && !c->has_true_paths)
        table_add_note(table, "Where 'profdb top' gives a range for a total, this is its upper end.");
    if (fabs(c->scale - 1) >= 0.02)
        table_add_note(
            table, "Costs are %s %s throughout, as on a %s machine. The verdicts and 'of run' take that out.",
            figure_share(fabs(c->scale - 1)).text, c->scale > 1 ? "higher" : "lower",
            c->scale > 1 ? "slower" : "faster");
    if (!c->is_counted && c->detectable < 1)
        table_add_note(table, "A small %s must grow by about %s of the run to show.", d->by,
                       figure_share(c->detectable).text);
    if (!c->is_counted && c->request.runs[BASE].count + c->request.runs[NEW].count == SIDES)
        table_add_note(table, "With one run a side, %s. Give repetitions as A,B,C to measure it.",
                       c->is_sampled
                           ? "sampling error is known but the noise between runs is not"
                           : "the noise between runs is only guessed, from how well the functions agree");
    if (strcmp(d->by, "line") == 0 && !d->request->repo)
        table_add_note(table, "Lines are matched by number, so those that an edit has shifted look changed. "
                              "--repo matches them by their text.");
    if (c->has_some_iterations && !d->sides.is_per_iteration)
        table_add_note(table, "Only some of the runs have --iterations, so all are compared as measured.");
}

bool diff_describe(const struct diff *d, struct table *table, struct error *err)
{
    const struct sides_request *r = &d->sides.request;
    bool is_exact = d->sides.has_true_paths || (strcmp(d->by, "path") != 0 && !d->last.is_rebuilt);
    struct value found[FINDINGS];
    if (!sql_row(d->sides.q->db, change_counts_sql, NULL, &d->sides.q->arena, found, FINDINGS, err))
        return false;
    set_summary(table, summary(d, found, table));
    table_add_fact(table, "regressions", found[REGRESSIONS]);
    table_add_fact(table, "metric", value_text(r->metric));
    table_add_fact(table, "unit", value_text(r->unit));
    table_add_fact(table, "total", d->sides.totals[BASE]);
    table_add_fact(table, "base_total", d->sides.kept[BASE]);
    table_add_fact(table, "new_total", d->sides.kept[NEW]);
    table_add_fact(table, "scale", value_real(d->sides.scale));
    table_add_fact(table, "detectable", value_real(d->sides.detectable));
    table_add_flag(table, "per_iteration", d->sides.is_per_iteration);
    table_add_flag(table, "exact", is_exact);
    describe_side(d, BASE, table);
    describe_side(d, NEW, table);
    if (d->last.is_filtered)
        table_add_header(table, "Both are after %s. Percentages are of %s.", d->last.filter_text,
                         r->filters.normalize ? "what is left of the base" : "the whole base");
    if (found[DOUBT].type)
        table_add_header(table, "%s", found[DOUBT].text);
    if (!is_exact)
        table_add_header(table, "This is an estimate: %s.",
                         d->last.is_folded
                             ? "the profiler folds recursion, so it holds no paths within a cycle"
                             : "a call graph holds no full paths");
    add_notes(d, table);
    return true;
}
