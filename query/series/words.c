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
        table_cell(table, row, "scope"),
        table_cell(table, row, "function"),
        table_cell(table, row, "case"),
        table_cell(table, row, "file"),
        table_cell(table, row, "module"),
        table_cell(table, row, "via"),
        table_cell(table, row, "base"),
        table_cell(table, row, "new"),
        value_as_real(table_cell(table, row, "change")),
        table_cell(table, row, "metric").text,
        table_cell(table, row, "unit").text,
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

const char *finding_in_words(struct table *table, const struct finding_words *f)
{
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
