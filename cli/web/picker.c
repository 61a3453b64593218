/* The run picker. */
#include "cli/web/toolbar.h"

#include "cli/render/markup.h"

static void add_menu(struct buffer *out, struct visit *visit, enum side side, const char *label)
{
    const struct subject_side *own = &visit->subject.sides[side];
    const struct table *near = &own->near;
    const char *route = visit->page->route, *field = page_run_field(visit->page, side);
    if (!table_row_count(near))
        return;
    markup(out, "<details class=\"menu\"><summary aria-label=\"Choices for %s\"></summary><ul>", label);
    if (side == BASE && own->term && !page_takes(visit->page, "new"))
        markup(out, "<li><a href=\"%s\">No base</a></li>",
               link_to(visit, route, CARRY_ALL, FIELDS({field, NULL})));
    for (size_t i = 0; i < table_row_count(near); i++) {
        const struct value *row = table_row(near, i);
        const char *id = link_number(visit, table_cell(near, row, "run").integer);
        markup(out, span_is(span_of(own->term), id) ? "<li><a aria-current=\"true\"" : "<li><a");
        markup(out, " href=\"%s\"><b>%s</b> <span>%s</span> <small>%.*s %.*s</small></a></li>",
               link_to(visit, route, CARRY_ALL, FIELDS({field, id})), id, table_cell(near, row, "name").text,
               SPAN_SHOWN(figure_day(table_cell(near, row, "taken_at"))),
               SPAN_SHOWN(commit_shortened(value_as_span(table_cell(near, row, "commit")))));
    }
    markup(out, "<li><a href=\"%s\">Search all runs\xe2\x80\xa6</a></li></ul></details>",
           link_to(visit, "runs", 0, FIELDS({"benchmark", visit->subject.benchmark})));
}

static void add_picker(struct buffer *out, struct visit *visit, enum side side)
{
    const char *field = page_run_field(visit->page, side), *typed = visit_field(visit, field);
    const char *label = side == BASE ? "Base" : strcmp(field, "new") == 0 ? "New" : "Run";
    markup(out,
           "<div class=\"picker\"><label>%s <input name=\"%s\" value=\"%s\" size=\"9\" placeholder=\"%s\" "
           "title=\"An id, a name, a commit, a date, latest~1, or several such as 1..5\"></label>",
           label, field, typed ? typed : visit->subject.sides[side].term,
           side == BASE ? "latest~1" : "latest");
    add_menu(out, visit, side, label);
    markup(out, "</div>");
}

/* Both sides of a comparison move, so that it stays one of neighbours. */
static void add_step(struct buffer *out, struct visit *visit, int64_t new, int64_t base, const char *text)
{
    const char *base_field = page_run_field(visit->page, BASE);
    if (!new || (visit->subject.sides[BASE].term && !base))
        markup(out, "<span aria-hidden=\"true\">%s</span>", text);
    else
        markup(out, "<a href=\"%s\">%s</a>",
               link_to(visit, visit->page->route, CARRY_ALL,
                       FIELDS({page_run_field(visit->page, NEW), link_number(visit, new)},
                              {base_field, link_number(visit, base)})),
               text);
}

void toolbar_add_pickers(struct buffer *out, struct visit *visit)
{
    const struct subject_side *new = &visit->subject.sides[NEW], *base = &visit->subject.sides[BASE];
    for (enum side side = 0; side < SIDES; side++)
        if (page_run_field(visit->page, side))
            add_picker(out, visit, (enum side)side);
    if (!new->earlier && !new->later)
        return;
    markup(out, "<div class=\"steps\">");
    add_step(out, visit, new->earlier, base->earlier, "\xe2\x80\xb9 earlier");
    add_step(out, visit, new->later, base->later, "later \xe2\x80\xba");
    markup(out, "</div>");
}
