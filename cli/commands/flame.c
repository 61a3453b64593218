#include "cli/pictures/flame.h"

#include "cli/output.h"
#include "cli/pictures/request.h"

static bool draw(struct call *call, struct error *err)
{
    struct span format;
    struct picture_spec spec;
    struct flame flame = {0};
    struct buffer file = {0};
    bool ok = picture_format(call, "svg|html", &format, err) && flame_of_call(call, &spec, &flame, err);
    if (ok && span_is(format, "html"))
        flame_write_html(&file, &flame);
    else if (ok)
        flame_write_svg(&file, &flame);
    ok = ok && picture_write(call, &file, err);
    buffer_free(&file);
    flame_free(&flame);
    return ok;
}

static const struct option options[] = {
    {"base", "RUN", "colour by the change since this run, and show what disappeared"},
    {"invert", NULL, "start from the functions that were running, and go out to their callers"},
    {"min-pct", "P", "merge the frames narrower than P% (default: 0.05)"},
    {"format", "svg|html", "the output format (default: by the suffix of -o, else svg)"},
    OUTPUT_OPTION,
    {0},
};

const struct command flame_command = {
    .name = "flame",
    .arguments = "RUN",
    .summary = "draw a flame graph",
    .details = "The file needs nothing else, and no network. In a browser, both formats have zoom, search, "
               "tooltips, keyboard control and an inverted view. Elsewhere the SVG is a still picture.\n"
               "With --base, red grew and blue shrank, beyond what the machine's speed and sampling error "
               "explain. Paths that only the base has stand at the right.",
    .examples = "profdb flame latest -o flame.html\n"
                "profdb flame latest --base latest~1 -o change.svg\n"
                "profdb flame cpu.pb.gz --focus main.parse --invert -o parse.html",
    .options = {options, SCOPE_OPTIONS},
    .run = draw,
};
