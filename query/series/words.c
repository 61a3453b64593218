#include "query/series/words.h"

#include "query/table/figures.h"
#include "schema/names.h"

#include <math.h>

static const char *const extent_names[EXTENTS] = {"function", "subtree", "file", "module", "run"};

const char *extent_name(enum extent extent, bool of_cases)
{
    return extent == EXTENT_ITEM && of_cases ? "case" : extent_names[extent];
}

enum extent extent_named(struct span name)
{
    enum extent extent = EXTENT_RUN;
    while (extent > EXTENT_ITEM && !span_is(name, extent_names[extent]))
        extent--;
    return extent;
}

const char *kind_name(enum verdict verdict)
{
    return verdict == VERDICT_REGRESSED  ? "regression"
           : verdict == VERDICT_IMPROVED ? "improvement"
                                         : "moved";
}

struct value cost_value(double cost)
{
    return cost == 0                                    ? value_null()
           : cost == floor(cost) && fabs(cost) < 0x1p53 ? value_integer((int64_t)cost)
                                                        : value_real(cost);
}

struct finding_words finding_in_row(const struct table *table, const struct value *row)
{
    return (struct finding_words){
        table_cell_if_any(table, row, "scope"),
        table_cell_if_any(table, row, "function"),
        table_cell_if_any(table, row, "case"),
        table_cell_if_any(table, row, "file"),
        table_cell_if_any(table, row, "module"),
        table_cell(table, row, "via"),
        table_cell(table, row, "base"),
        table_cell(table, row, "new"),
        value_as_real(table_cell(table, row, "change")),
        table_cell_if_any(table, row, "metric").text,
        table_cell_if_any(table, row, "unit").text,
        table_cell_if_any(table, row, "commit"),
        table_cell_if_any(table, row, "name"),
        table_cell_if_any(table, row, "part"),
        table_cell_if_any(table, row, "part_via"),
        value_as_real(table_cell_if_any(table, row, "part_change")),
    };
}

const char *name_in_words(struct table *table, const char *name)
{
    struct buffer plain = {0};
    name_demangle(&plain, span_of(name));
    const char *text = table_text(table, "%s", buffer_text(&plain));
    table->failed |= plain.failed;
    buffer_free(&plain);
    return text;
}

const char *subject_in_words(struct table *table, const struct finding_words *f)
{
    enum extent extent = extent_named(value_as_span(f->scope));
    struct span place = span_base_name(value_as_span(extent == EXTENT_FILE ? f->file : f->module));
    if (extent == EXTENT_FILE || extent == EXTENT_MODULE)
        return table_text(table, "the %s %.*s", extent_names[extent], SPAN_SHOWN(place));
    if (!f->function.type)
        return f->case_name.type ? table_text(table, "%s", f->case_name.text) : "the whole run";
    return table_text(table, extent == EXTENT_SUBTREE ? "%s with all that it calls" : "%s",
                      name_in_words(table, f->function.text));
}

/* The cases together have no sum. */
static bool is_of_results(const struct finding_words *f)
{
    return !f->function.type && (f->case_name.type || !(f->base.type || f->new.type));
}

/* As many digits as the whole change needs. */
static const char *points_in_words(struct table *table, double change, double whole)
{
    return table_text(table, "%.*f", fabs(whole) < 0.0995, fabs(100 * change));
}

static const char *result_in_words(struct table *table, const struct finding_words *f)
{
    const char *all = points_in_words(table, f->change, f->change),
               *name = f->case_name.type ? f->case_name.text : "all the cases together";
    struct span since = f->commit.type ? commit_shortened(value_as_span(f->commit)) : value_as_span(f->name);
    const char *course = span_is_among(span_of(f->metric), "time throughput")
                             ? table_text(table, "%s %s %s%% %s", name, f->case_name.type ? "is" : "are", all,
                                          f->change > 0 ? "slower" : "faster")
                             : table_text(table, "the %s of %s is %s%% %s", f->metric, name, all,
                                          f->change > 0 ? "worse" : "better");
    course = table_text(table, "%s%s%.*s", course, since.size ? " since " : "", SPAN_SHOWN(since));
    if (!f->part.type)
        return course;
    const char *some = points_in_words(table, f->part_change, f->change);
    bool is_all = fabs(f->part_change) >= fabs(f->change) || strcmp(some, all) == 0;
    return table_text(table, "%s; %s in %s%s%s", course,
                      is_all ? "all of it is" : table_text(table, "%s of those %s points are", some, all),
                      name_in_words(table, f->part.text), f->part_via.type ? ", called from " : "",
                      name_in_words(table, f->part_via.text));
}

void note_changes(struct table *table)
{
    bool has_functions = false, has_cases = false;
    for (size_t i = 0; i < table_row_count(table); i++) {
        struct finding_words f = finding_in_row(table, table_row(table, i));
        has_functions |= f.function.type;
        has_cases |= is_of_results(&f);
    }
    if (has_cases && table_column(table, "change") && table_column(table, "function")) {
        table_column(table, "change")->title = "change";
        table_column(table, "function")->title = has_functions ? "case or function" : "case";
        table_add_note(table,
                       "A case's change is that of its result, less what all the cases share; + is worse.");
    }
    if (has_functions)
        table_add_note(table, "Costs are self costs; '%s' is %s with the machine's speed taken out.",
                       has_cases ? "change" : "of run", has_cases ? "a share of the run," : "the change");
}

const char *finding_in_words(struct table *table, const struct finding_words *f)
{
    if (is_of_results(f))
        return result_in_words(table, f);
    const char *name = subject_in_words(table, f), *course;
    struct figure base = figure_amount(f->base, f->unit, f->metric),
                  new = figure_amount(f->new, f->unit, f->metric);
    if (f->base.type == VALUE_NULL)
        course = table_text(table, "%s is new and costs %s", name, new.text);
    else if (f->new.type == VALUE_NULL)
        course = table_text(table, "%s, which cost %s, is gone", name, base.text);
    else
        course =
            table_text(table, "%s went from %s to %s", name, figure_cost(f->base, f->unit).text, new.text);
    bool is_place = extent_named(value_as_span(f->scope)) > EXTENT_SUBTREE && f->function.type;
    return table_text(
        table, "%s (%s%s)%s%s", course, figure_change(f->change).text, f->function.type ? " of the run" : "",
        is_place      ? ", most of all in "
        : f->via.type ? ", called from "
                      : "",
        is_place || f->via.type ? name_in_words(table, (is_place ? f->function : f->via).text) : "");
}

void set_summary(struct table *table, const char *sentence)
{
    table_set_title(table, "%s", sentence);
    table_add_fact(table, "summary", value_text(sentence));
}
