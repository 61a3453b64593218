#include "cli/web/visit.h"

#include "cli/render/document.h"
#include "cli/render/html.h"
#include "cli/render/markup.h"
#include "cli/web/links.h"
#include "schema/support/clock.h"
#include "schema/support/text.h"

/* What goes along from page to page, and need not suit the next run or view. The likeliest come first. */
#define CARRIED_FIELDS                                                                                       \
    "root sort per-call by backtrace thread label between interval through case metric unit"

/* ---- Making a page ---- */

static bool show_report(struct visit *visit, struct error *err)
{
    struct table table = {0};
    bool ok = visit_report(visit, &table, err);
    if (ok)
        visit_add_heading(visit, table.title, &table);
    ok = ok && visit_add_rows(visit, &table, err);
    table_free(&table);
    return ok;
}

static bool try_to_show(struct visit *visit, struct error *err)
{
    visit->document_flags = 0;
    visit->has_no_report = false;
    visit->title.size = visit->content.size = 0;
    return visit_parse(visit, err) && lease_lock(&visit->lease, err) &&
           (visit->page->show ? visit->page->show : show_report)(visit, err);
}

/* If the page can be shown without those fields, they stay dropped. */
static bool try_without(struct visit *visit, const char *names)
{
    struct address *address = &visit->address;
    size_t count = address->fields.count;
    struct field *before = arena_array(&address->arena, count + 1, sizeof *before);
    struct error ignored;
    if (!before || !count || visit->lease.end)
        return false;
    memcpy(before, address->fields.items, count * sizeof *before);
    address_drop(address, names);
    if (address->fields.count < count && try_to_show(visit, &ignored)) {
        markup(&visit->notices, "<p class=\"aside-note\" role=\"status\">This is shown without");
        for (size_t i = 0; i < count; i++)
            if (span_is_among(span_of(before[i].name), names))
                markup(&visit->notices, " <code>%s=%s</code>", before[i].name, before[i].value);
        return true;
    }
    memcpy(address->fields.items, before, count * sizeof *before);
    address->fields.count = count;
    return false;
}

/* A choice that does not apply here is left out, and the page says so. */
static bool show_leniently(struct visit *visit, struct error *err)
{
    bool is_shown = false;
    if (try_to_show(visit, err))
        return true;
    for (struct span rest = span_of(CARRIED_FIELDS), name; !is_shown && span_next_word(&rest, &name);)
        is_shown = try_without(visit, visit_text(visit, "%.*s", SPAN_SHOWN(name)));
    if (!is_shown && !try_without(visit, CARRIED_FIELDS))
        return false;
    struct span reason = span_of(err->message), option, rest;
    if (span_starts(reason, "--") && span_split(reason, ": ", &option, &rest))
        reason = rest;
    markup(&visit->notices, ": %s.</p>\n", reason.data);
    return true;
}

/* Results have a page of their own, and the filter bar's two fields become one filter. */
static const char *better_address(struct visit *visit)
{
    const struct subject_side *new = &visit->subject.sides[NEW];
    if (new->traits.is_results && !(visit->page->flags & PAGE_OF_RESULTS))
        return link_to_side(visit, "results", NEW, 0, NULL);
    if (!visit_field(visit, "filter") || !filter_exists(visit_field(visit, "filter")))
        return NULL;
    struct span name = span_trim(span_of(visit_field(visit, "name")));
    struct field added = {visit_field(visit, "filter"), visit_text(visit, "%.*s", (int)name.size, name.data)};
    address_drop(&visit->address, "filter name");
    return link_to(visit, visit->page->route, CARRY_ALL | KEEP_TERMS, FIELDS(added));
}

static bool show(struct visit *visit, struct error *err)
{
    struct error refusal;
    bool has_subject = subject_find(visit, err);
    if ((visit->location = better_address(visit)) || !has_subject)
        return visit->location != NULL;
    if (visit->form && visit_parse(visit, &refusal) && visit->page->post(visit, &refusal))
        return true;
    if (visit->form) {
        lease_explain(&visit->lease, &refusal);
        html_add_failure(&visit->notices, &refusal);
        visit->status = HTTP_BAD_REQUEST;
    }
    return show_leniently(visit, err);
}

/* ---- From a path to an answer ---- */

/* All links are relative, so behind a proxy any prefix will do. */
static const char *name_in_path(struct visit *visit, bool *is_asset)
{
    struct span directory = {0}, name = span_of(visit->path);
    span_split_last(name, "/", &directory, &name);
    *is_asset = span_chop(&directory, "/assets");
    visit->root = *is_asset ? "../" : "";
    for (size_t i = 0; !visit->server->listens_on && i < directory.size; i++)
        visit->root = directory.data[i] == '/' ? visit_text(visit, "../%s", visit->root) : visit->root;
    return name.data;
}

static bool send_asset(struct visit *visit, const char *name)
{
    for (size_t i = 0; i < ASSETS; i++) {
        if (strcmp(assets[i].name, name) == 0) {
            visit->type = assets[i].is_script ? "text/javascript" : "text/css";
            buffer_add_text(&visit->body, assets[i].text);
        }
    }
    return visit->type != NULL;
}

static bool find_page(struct visit *visit, struct error *err)
{
    const struct page *page = *visit->root ? NULL : page_named(visit->address.route);
    struct nearest nearest = {.typed = visit->address.route};
    if (page && !page->command && visit->server->hides_sql)
        return fail(err, "'profdb serve --listen' has it only with --sql", "the SQL page is off");
    if (page && (page->flags & PAGE_HAS_DATA || visit->call.is_for_people))
        return (visit->page = page) != NULL;
    for (size_t i = 0; pages[i]; i++)
        if (*pages[i]->route)
            nearest_offer(&nearest, span_of(pages[i]->route));
    (void)fail(err, "start at the first page, /", "there is no page %s", visit->path);
    nearest_hint(&nearest, err);
    return false;
}

static bool open_warehouse(struct visit *visit, struct error *err)
{
    struct call *call = &visit->call;
    double seconds = visit->server->most_seconds;
    visit->lease.deadline = seconds > 0 ? clock_seconds() + seconds : 0;
    if (!lease_open(&visit->lease, WAREHOUSE_UNTOUCHED, err))
        return false;
    call->query.db = call->warehouse = visit->lease.db;
    return lease_lock(&visit->lease, err);
}

/* A status other than HTTP_OK comes with an error. */
static enum http_status answer(struct visit *visit, const char *name, struct error *err)
{
    bool is_parsed = address_parse(&visit->address, name, visit->query, err) &&
                     address_parse(&visit->posted, "", visit->form, err);
    visit->call.is_for_people = strcmp(visit->address.format, "html") == 0;
    if (!is_parsed)
        return HTTP_BAD_REQUEST;
    if (!find_page(visit, err))
        return HTTP_NOT_FOUND;
    if (visit->form && !visit->page->post) {
        (void)fail(err, "only a finding's page takes a form", "nothing can be posted to %s", visit->path);
        return HTTP_BAD_METHOD;
    }
    if (!open_warehouse(visit, err))
        return HTTP_UNAVAILABLE;
    if (visit->call.is_for_people ? show(visit, err) : visit_send_data(visit, err))
        return HTTP_OK;
    return visit->lease.end ? HTTP_UNAVAILABLE : HTTP_BAD_REQUEST;
}

static void explain(struct visit *visit, struct error *err)
{
    lease_explain(&visit->lease, err);
    if (!visit->call.is_for_people) {
        visit->address.format = "json";
        visit->body.size = 0;
        buffer_add_text(&visit->body, "{\"error\": ");
        text_add_json(&visit->body, span_of(err->message));
        buffer_add_text(&visit->body, ", \"hint\": ");
        text_add_json(&visit->body, span_of(err->hint));
        buffer_add_text(&visit->body, "}\n");
        return;
    }
    visit->document_flags = 0;
    visit->title.size = visit->content.size = visit->notices.size = 0;
    visit_add_heading(visit, visit->status == HTTP_NOT_FOUND ? "No such page" : "This page cannot be shown",
                      NULL);
    html_add_failure(&visit->content, err);
}

static void finish_page(struct visit *visit)
{
    struct buffer *out = &visit->body;
    buffer_add_text(&visit->title, visit->title.size ? " \xc2\xb7 profdb" : "profdb");
    document_start(out, buffer_text(&visit->title), visit->root, visit->document_flags);
    visit_add_masthead(out, visit);
    markup(out, "<main id=\"content\">\n");
    if (visit->page)
        visit_add_toolbar(out, visit);
    buffer_add(out, buffer_span(&visit->notices));
    buffer_add(out, buffer_span(&visit->content));
    markup(out, "</main>\n");
    document_end(out, visit->root, visit->document_flags);
    out->failed |= visit->title.failed || visit->notices.failed || visit->content.failed;
}

void visit_answer(struct visit *visit)
{
    struct error err = {0};
    bool is_asset;
    const char *name = name_in_path(visit, &is_asset);
    visit->status = HTTP_OK;
    if (is_asset && !visit->form && strcmp(visit->root, "../") == 0 && send_asset(visit, name))
        return;
    visit->call = (struct call){visit->server->console, .forbids_paths = true};
    visit->lease.server = visit->server;
    visit->namer.q = &visit->call.query;
    visit->linker = (struct linker){link_of_place, visit};
    enum http_status status = answer(visit, name, &err);
    function_namer_free(&visit->namer);
    lease_close(&visit->lease);
    visit->call.warehouse = NULL;
    visit->status = status != HTTP_OK ? status : visit->location ? HTTP_SEE_OTHER : visit->status;
    if (status != HTTP_OK)
        explain(visit, &err);
    struct span format = span_of(visit->address.format);
    visit->type = span_is(format, "json")  ? "application/json"
                  : span_is(format, "csv") ? "text/csv"
                                           : "text/html";
    if (visit->call.is_for_people && !visit->location)
        finish_page(visit);
    visit->body.failed |= visit->has_failed;
}

void visit_free(struct visit *visit)
{
    subject_free(&visit->subject);
    call_free(&visit->call);
    address_free(&visit->address);
    address_free(&visit->posted);
    buffer_free(&visit->title);
    buffer_free(&visit->notices);
    buffer_free(&visit->content);
    buffer_free(&visit->body);
}
