/* A page's report as JSON or CSV. */
#include "cli/web/visit.h"

enum { MOST_BODY_MIB = 256 };

/* Only the part of the room that is written takes memory. */
static bool write_body(struct visit *visit, struct table *table, struct error *err)
{
    struct buffer *body = &visit->body;
    size_t most = ((size_t)MOST_BODY_MIB << 20) - 1;
    FILE *stream = buffer_reserve(body, most) ? fmemopen(body->data, most, "w") : NULL;
    if (!stream)
        return fail_memory(err);
    const struct renderer *renderer = renderer_named(span_of(visit->address.format));
    const struct render_options options = {0};
    /* A page that is no command's has a user's results, of which each section counts. */
    bool ok = visit->page->command ? table_check(table, err) && renderer->write(table, &options, stream, err)
                                   : render_results(renderer, table, &options, stream, err);
    if (ok && (fflush(stream) != 0 || ferror(stream)))
        ok = fail(err, "ask for fewer rows, or use the command line, which sets no limit",
                  "the answer is larger than the limit of %d MiB", MOST_BODY_MIB);
    body->size = ok ? (size_t)ftell(stream) : 0;
    fclose(stream);
    return ok;
}

bool visit_send_data(struct visit *visit, struct error *err)
{
    struct table table = {0};
    bool ok = visit_parse(visit, err) && visit_report(visit, &table, err) && write_body(visit, &table, err);
    table_free(&table);
    return ok;
}
