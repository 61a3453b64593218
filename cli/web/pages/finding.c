/* A finding's page with its triage form, and the list of findings. */
#include "cli/web/pages/overviews.h"

#include "cli/measure.h"
#include "cli/pictures/labels.h"
#include "cli/render/document.h"
#include "cli/render/markup.h"
#include "cli/web/keeper.h"

enum { LONGEST_HEADING = 320 };

static const char *finding_of(const struct visit *visit, struct error *err)
{
    if (!visit_field(visit, "id"))
        (void)fail(err, "the first page, /, lists the findings", "this page needs the parameter 'id'");
    return visit_field(visit, "id");
}

/* A form that was refused keeps what was typed. */
static const char *field_or(struct visit *visit, const char *name, const char *otherwise)
{
    return visit->form ? address_field(&visit->posted, name) : otherwise;
}

static void add_form(struct visit *visit, const struct table *rows, const struct value *row)
{
    static const struct field choices[] = {{"investigating", "Someone is on it. It stays in the inbox."},
                                           {"accepted", "The new level is the baseline."},
                                           {"noise", "Its nights stay out of the baseline."},
                                           {"open", "Nothing is decided."}};
    struct buffer *out = &visit->content;
    const char *id = table_cell(rows, row, "finding").text;
    struct span status = span_of(field_or(visit, "as", table_cell(rows, row, "status").text));
    markup(out, "<h2>Decide</h2>\n");
    if (!visit->server->can_write) {
        markup(out,
               "<p class=\"header\">Run <code>profdb triage %s --as accepted --note WHY</code>, or start the "
               "server "
               "with <code>--write</code> to decide here.</p>\n",
               id);
        return;
    }
    markup(out,
           "<form class=\"triage card\" method=\"post\" action=\"%s\"><fieldset aria-label=\"Decision\">",
           link_to(visit, "finding", CARRY_ALL, FIELDS({"id", id}, {"benchmark", visit->subject.benchmark})));
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        markup(out,
               "<label><input type=\"radio\" name=\"as\" value=\"%s\" required%s> <b>%s</b> <span "
               "class=\"quiet\">%s</span></label>",
               choices[i].name, span_is(status, choices[i].name) ? " checked" : "", choices[i].name,
               choices[i].value);
    markup(out,
           "</fieldset><div><label>Note <textarea name=\"note\" rows=\"2\">\n%s</textarea></label>"
           "<label>Link <input name=\"link\" value=\"%s\" placeholder=\"https://\"></label>"
           "<label>Your name <input name=\"author\" value=\"%s\" autocomplete=\"name\"></label>"
           "<button class=\"primary\">Record</button></div></form>\n",
           field_or(visit, "note", table_cell(rows, row, "note").text),
           field_or(visit, "link", table_cell(rows, row, "link").text),
           field_or(visit, "author", visit->server->author));
}

static void add_comparisons(struct visit *visit, const struct accused *a)
{
    if (!a->runs[BASE].count || !a->runs[NEW].count)
        return;
    const char *base = link_runs(visit, &a->runs[BASE]), *new = link_runs(visit, &a->runs[NEW]);
    const struct field *fields = FIELDS({"base", base}, {"new", new}, {"run", new}, {"metric", a->metric});
    visit_add_links(visit, FIELDS({"Compare the two nights", link_to(visit, "diff", CARRY_MEASURE, fields)},
                                  {"Their flame graph", link_to(visit, "flame", CARRY_MEASURE, fields)},
                                  {"Their call graph", link_to(visit, "graph", CARRY_MEASURE, fields)}));
}

static bool add_page(struct visit *visit, struct overview *o, const struct dossier *d, struct error *err)
{
    const struct value *row = table_row(&d->rows, 0);
    struct buffer room = {0};
    visit->document_flags = DOCUMENT_FLAME;
    visit->subject.benchmark = visit_text(visit, "%s", table_cell(&d->rows, row, "benchmark").text);
    visit_add_heading(
        visit, label_of(&room, table_cell(&d->rows, row, "sentence").text, LONGEST_HEADING).data, NULL);
    visit->has_failed |= room.failed;
    buffer_free(&room);
    overview_add_history(o, d);
    add_comparisons(visit, &d->accused);
    if (!overview_add_evidence(o, d, err))
        return false;
    if (!o->inquiry)
        markup(o->out, "<p class=\"note\">With <code>profdb serve --repo DIR</code>, this page also ranks "
                       "the commits that may have caused it.</p>\n");
    add_form(visit, &d->rows, row);
    return true;
}

static bool show_finding(struct visit *visit, struct error *err)
{
    const char *id = finding_of(visit, err);
    struct overview o;
    struct dossier dossier = {.has_evidence = true};
    struct inquiry inquiry = {0};
    bool ok = id && visit_start_overview(visit, &o, err) &&
              dossier_read(&o, o.request.benchmark, id, &dossier, err) &&
              (!visit->server->repo || inquiry_open(o.inquiry = &inquiry, visit->server->repo, err)) &&
              add_page(visit, &o, &dossier, err);
    inquiry_free(&inquiry);
    dossier_free(&dossier);
    return ok;
}

/* The form shows the note and the link, so one that comes back empty was removed. */
static bool decide(struct visit *visit, struct error *err)
{
    struct address *form = &visit->posted;
    struct series_request request;
    struct decision decision = {address_field(form, "as"), address_lines(form, "note"),
                                address_lines(form, "link"), address_field(form, "author")};
    const char *id = finding_of(visit, err);
    bool is_known = false;
    for (struct span rest = span_of(DECISIONS), name; span_next(&rest, '|', &name);)
        is_known |= span_equal(name, span_of(decision.status));
    lease_unlock(&visit->lease);
    if (!id || !(is_known || fail(err, "choose one of " DECISIONS, "the form has no decision")) ||
        !((decision.note && decision.link) || fail_memory(err)) ||
        !call_series_request(&visit->call, &request, err) ||
        !keeper_decide(&visit->lease, &request, id, &decision, err))
        return false;
    visit->location = link_to(visit, "finding", CARRY_ALL, NULL);
    return true;
}

static const char *link_id(struct visit *visit, const struct link_place *place)
{
    if (place->kind != LINK_CELL || strcmp(place->column->name, "id") != 0)
        return NULL;
    return link_to(
        visit, "finding", CARRY_JUDGING,
        FIELDS({"id", place_cell(place, "id").text}, {"benchmark", place_cell(place, "benchmark").text}));
}

const struct page finding_page = {"finding", "findings", .own_fields = "id", .show = show_finding,
                                  .post = decide};
const struct page findings_page = {"findings", "findings", PAGE_HAS_DATA, "metric status", .link = link_id};
