/* What the parts of an overview share. */
#include "cli/web/overview/overview.h"

#include "cli/render/html.h"

#include <time.h>

/* Filtered costs are kept for only one benchmark. */
bool overview_judge(struct overview *o, const char *benchmark, struct error *err)
{
    struct series_request request = o->request;
    if (o->is_judged && (o->judged ? benchmark && strcmp(o->judged, benchmark) == 0 : !request.filters.count))
        return true;
    request.benchmark = o->judged = benchmark;
    return (o->is_judged = series_open(o->q, &request, err));
}

bool overview_read_inbox(struct overview *o, const struct inbox_request *request, struct table *out,
                         struct error *err)
{
    int64_t valid_until;
    o->request.skips_retired = !o->request.benchmark;
    return overview_judge(o, o->request.benchmark, err) &&
           inbox_keep(o->q, &o->request, time(NULL), &valid_until, err) &&
           report_inbox(o->q, request, out, err);
}

bool overview_add_flame(struct overview *o, const struct flame_request *request, const char *search,
                        struct error *err)
{
    struct flame flame = {0};
    struct flame_links links = {.search = search};
    o->is_judged &= !request->picture.base.count;
    bool ok = flame_make(o->q, request, &flame, err);
    if (ok && o->link_frames)
        o->link_frames(o->linker->context, &flame, &request->picture, &links);
    if (ok) {
        html_add_heading(o->out, &flame.sides.about, o->level);
        flame_add_html(o->out, &flame, &links);
    }
    flame_free(&flame);
    return ok;
}
