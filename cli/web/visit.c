#include "cli/web/visit.h"

#include "cli/render/document.h"
#include "cli/render/markup.h"
#include "schema/support/clock.h"
#include "schema/support/text.h"

static const char subject_sql[] = {
#include "query/pictures/subject.sql.inc"
};

enum { STEPS_BETWEEN_LOOKS = 20000, MOST_BODY_MIB = 256 };

struct route {
    const char *name;
    bool (*show)(struct visit *visit, struct error *err);
    bool has_data; /* It is also served as JSON and CSV. */
};

/* docs/pictures.md lists these. A command that is not here cannot be reached. */
static const struct route routes[] = {
    {"", page_home},
    {"benchmark", page_benchmark},
    {"flame", page_flame},
    {"sql", page_sql, true},
    {"runs", page_report, true},
    {"info", page_report, true},
    {"top", page_report, true},
    {"tree", page_report, true},
    {"nodes", page_report, true},
    {"stacks", page_report, true},
    {"callers", page_report, true},
    {"callees", page_report, true},
    {"function", page_report, true},
    {"cycles", page_report, true},
    {"diff", page_report, true},
    {"check", page_report, true},
    {"changes", page_report, true},
    {"history", page_report, true},
};

static const struct route *find_route(const struct address *address, const char *path, struct error *err)
{
    struct nearest nearest = {.typed = address->route};
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (strcmp(routes[i].name, address->route) == 0 &&
            (routes[i].has_data || strcmp(address->format, "html") == 0))
            return &routes[i];
        if (*routes[i].name)
            nearest_offer(&nearest, span_of(routes[i].name));
    }
    (void)fail(err, "start at the first page, /", "there is no page %s", path);
    nearest_hint(&nearest, err);
    return NULL;
}

bool visit_is_late(const struct visit *visit)
{
    return visit->deadline > 0 && clock_seconds() > visit->deadline;
}

static int should_stop(void *visit)
{
    return visit_is_late(visit);
}

static bool open_warehouse(struct visit *visit, const char *path, struct error *err)
{
    struct call *call = &visit->call;
    if (!(call->warehouse = warehouse_open(path, WAREHOUSE_UNTOUCHED, NULL, err))) {
        /* Only a connection that may write can undo what a killed import left. */
        sqlite3_close_v2(warehouse_open(path, WAREHOUSE_READ, NULL, err));
        call->warehouse = warehouse_open(path, WAREHOUSE_UNTOUCHED, NULL, err);
    }
    if (!call->warehouse || !query_add_functions(call->warehouse, err) ||
        !call_open(call, WAREHOUSE_READ, err))
        return false;
    visit->deadline = visit->most_seconds > 0 ? clock_seconds() + visit->most_seconds : 0;
    sqlite3_progress_handler(call->warehouse, STEPS_BETWEEN_LOOKS, should_stop, visit);
    return true;
}

bool visit_find_subject(struct visit *visit, const char *run, const char *benchmark, struct error *err)
{
    struct query *q = &visit->call.query;
    struct run_set runs;
    struct value row[4];
    visit->subject = (struct subject){.benchmark = benchmark};
    if (!run)
        return true;
    if (!runs_select(q, run, benchmark, SELECT_TO_LIST, &runs, err) ||
        !sql_row(q->db, subject_sql, PARAMS({"run", value_integer(runs.ids[runs.count - 1])}), &q->arena, row,
                 4, err))
        return false;
    /* A link must lead to the same run tomorrow, when `latest` is another. */
    visit->subject =
        (struct subject){runs.count == 1 ? arena_format(&q->arena, "%lld", (long long)runs.ids[0]) : run,
                         runs.count == 1 ? row[0].text : runs.label,
                         row[1].text,
                         runs.ids[runs.count - 1],
                         runs.count == 1 ? value_as_integer(row[2]) : 0,
                         runs.count == 1 ? value_as_integer(row[3]) : 0};
    return visit->subject.run || fail_memory(err);
}

static ssize_t add_to_body(void *context, const char *bytes, size_t size)
{
    struct buffer *body = context;
    if (body->size + size > (size_t)MOST_BODY_MIB << 20)
        return 0;
    buffer_add_bytes(body, bytes, size);
    return (ssize_t)size;
}

bool visit_send_data(struct visit *visit, struct table *table, bool is_of_query, struct error *err)
{
    FILE *stream = fopencookie(&visit->body, "w", (cookie_io_functions_t){.write = add_to_body});
    if (!stream)
        return fail_memory(err);
    const struct renderer *renderer = renderer_named(span_of(visit->address.format));
    const struct render_options options = {0};
    bool ok = is_of_query ? render_results(renderer, table, &options, stream, err)
                          : table_check(table, err) && renderer->write(table, &options, stream, err);
    if (ok && (fflush(stream) != 0 || ferror(stream)))
        ok = fail(err, "ask for fewer rows, or use the command line, which sets no limit",
                  "the answer is larger than the limit of %d MiB", MOST_BODY_MIB);
    fclose(stream);
    return ok;
}

void visit_add_failure(struct visit *visit, const struct error *err)
{
    markup(&visit->content,
           "<div class=\"card failure\" role=\"alert\"><p><b>%s</b></p><p class=\"quiet\">%s</p></div>\n",
           err->message, err->hint);
}

static void explain(struct visit *visit, struct error *err)
{
    if (visit_is_late(visit)) {
        visit->status = HTTP_UNAVAILABLE;
        (void)fail(err, "narrow it to one benchmark or run, or give 'profdb serve' a longer --time-limit",
                   "this page took longer than the limit of %g s", visit->most_seconds);
    }
    if (strcmp(visit->address.format, "html") != 0) {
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
    visit->title.size = visit->content.size = 0;
    buffer_add_text(&visit->title,
                    visit->status == HTTP_NOT_FOUND ? "No such page" : "This page cannot be shown");
    markup(&visit->content, "<h1>%s</h1>\n", buffer_text(&visit->title));
    visit_add_failure(visit, err);
}

static void finish_page(struct visit *visit)
{
    unsigned flags = visit->document_flags | DOCUMENT_SERVED;
    buffer_add_text(&visit->title, visit->title.size ? " \xc2\xb7 profdb" : "profdb");
    document_start(&visit->body, buffer_text(&visit->title), flags);
    visit_add_masthead(&visit->body, visit);
    markup(&visit->body, "<main>\n");
    buffer_add(&visit->body, buffer_span(&visit->content));
    markup(&visit->body, "</main>\n");
    document_end(&visit->body, flags);
    visit->body.failed |= visit->title.failed || visit->content.failed;
}

static bool send_asset(struct visit *visit, const char *path)
{
    for (size_t i = 0; i < ASSETS; i++) {
        if (strcmp(assets[i].path, path) == 0) {
            visit->type = assets[i].is_script ? "text/javascript" : "text/css";
            buffer_add_text(&visit->body, assets[i].text);
        }
    }
    return visit->type != NULL;
}

static enum http_status show(struct visit *visit, const char *warehouse, const char *path, const char *query,
                             struct error *err)
{
    if (!address_parse(&visit->address, path, query, err))
        return HTTP_BAD_REQUEST;
    const struct route *route = find_route(&visit->address, path, err);
    if (!route)
        return HTTP_NOT_FOUND;
    visit->call.forbids_paths = true;
    visit->call.is_for_people = strcmp(visit->address.format, "html") == 0;
    visit->linker = (struct linker){visit_add_link, visit};
    if (!open_warehouse(visit, warehouse, err))
        return HTTP_UNAVAILABLE;
    return route->show(visit, err) ? HTTP_OK : HTTP_BAD_REQUEST;
}

void visit_answer(struct visit *visit, const char *warehouse, const char *path, const char *query)
{
    struct error err = {0};
    visit->status = HTTP_OK;
    if (send_asset(visit, path))
        return;
    visit->status = show(visit, warehouse, path, query, &err);
    sqlite3_close_v2(visit->call.warehouse);
    visit->call.warehouse = NULL;
    if (visit->status != HTTP_OK)
        explain(visit, &err);
    struct span format = span_of(visit->address.format);
    visit->type = span_is(format, "json")  ? "application/json"
                  : span_is(format, "csv") ? "text/csv"
                                           : "text/html";
    if (span_is(format, "html"))
        finish_page(visit);
}

void visit_free(struct visit *visit)
{
    call_free(&visit->call);
    address_free(&visit->address);
    buffer_free(&visit->title);
    buffer_free(&visit->content);
    buffer_free(&visit->body);
}
