#include "cli/pictures/request.h"

#include "cli/output.h"
#include "cli/render/render.h"

bool picture_format(const struct call *call, const char *choices, struct span *out, struct error *err)
{
    *out = output_format(call, choices);
    return output_check(call, choices, err);
}

bool picture_spec_of(struct call *call, enum detail detail, struct picture_spec *out, struct error *err)
{
    const char *names[PICTURE_SIDES] = {call->arguments.items[0], call_option(call, "base")};
    struct run_set runs[PICTURE_SIDES] = {0};
    if (!call_select(call, names, names[SIDE_BASE] ? PICTURE_SIDES : 1, detail, runs, err))
        return false;
    out->base = runs[SIDE_BASE];
    return call_scope_spec(call, &runs[SIDE_NEW], &out->shown, err);
}

bool flame_of_call(struct call *call, struct flame *out, struct error *err)
{
    struct flame_request request = {.is_inverted = call_flag(call, "invert")};
    double percent = DEFAULT_FLAME_PERCENT;
    if (!call_real(call, "min-pct", 0, &percent, err) ||
        !picture_spec_of(call, DETAIL_TREE, &request.picture, err))
        return false;
    request.least_share = percent / 100;
    return flame_make(&call->query, &request, out, err);
}

bool picture_write(struct call *call, struct buffer *content, struct error *err)
{
    struct output output = {0};
    bool ok = call_unlock(call, err) && output_open(&output, call, err) &&
              render_flush(content, output.stream, err);
    return output_close(&output, ok, err);
}
