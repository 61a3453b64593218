#include "cli/pictures/request.h"

#include "cli/output.h"
#include "cli/render/render.h"

enum { DEFAULT_NODES = 50 };

bool picture_format(const struct call *call, const char *choices, struct span *out, struct error *err)
{
    *out = output_format(call, choices);
    return output_check(call, choices, err);
}

/* The first argument and any --base, with the metric and the filters. */
static bool picture_spec_of(struct call *call, struct picture_spec *out, struct error *err)
{
    const char *names[PICTURE_SIDES] = {call->arguments.items[0], call_option(call, "base")};
    struct run_set runs[PICTURE_SIDES] = {0};
    if (!call_select(call, names, names[SIDE_BASE] ? PICTURE_SIDES : 1, DETAIL_TREE, runs, err))
        return false;
    out->base = runs[SIDE_BASE];
    return call_scope_spec(call, &runs[SIDE_NEW], &out->shown, err);
}

bool flame_of_call(struct call *call, struct picture_spec *spec, struct flame *out, struct error *err)
{
    struct flame_request request = {.is_inverted = call_flag(call, "invert")};
    double percent = DEFAULT_FLAME_PERCENT;
    if (!call_real(call, "min-pct", 0, &percent, err) || !picture_spec_of(call, spec, err))
        return false;
    request.picture = *spec;
    request.least_share = percent / 100;
    return flame_make(&call->query, &request, out, err);
}

bool graph_of_call(struct call *call, struct picture_spec *spec, struct drawn_graph *out, struct error *err)
{
    int64_t most = DEFAULT_NODES;
    return call_integer(call, "max-nodes", 0, &most, err) && picture_spec_of(call, spec, err) &&
           drawn_graph_make(&call->query, spec, most ? most : ALL_ROWS, out, err);
}

bool picture_write(struct call *call, struct buffer *content, struct error *err)
{
    struct output output = {0};
    bool ok = call_unlock(call, err) && output_open(&output, call, err) &&
              render_flush(content, output.stream, err);
    return output_close(&output, ok, err);
}
