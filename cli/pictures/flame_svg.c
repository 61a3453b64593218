/* A flame graph as a still SVG picture, for where no script runs: a README, a slide, an editor. */
#include "cli/pictures/flame.h"

#include "cli/pictures/colours.h"
#include "cli/pictures/labels.h"
#include "cli/render/document.h"
#include "cli/render/markup.h"
#include "query/table/figures.h"

#include <math.h>

enum {
    WIDTH = 1200,
    MARGIN = 12,
    ROW = 18,
    LINE = 18,
    MOST_ROWS = 200,
    MOST_BOXES = 4000,
    LONGEST_TIP = 100
};
#define LETTER_WIDTH 6.4
#define NARROWEST 1.0
#define FEWEST_GONE_HITS 4.5 /* A rarer path comes and goes by chance. */

/* A comparison has a second block beside the first, of the paths that only the base has. */
enum block { PRESENT, GONE, BLOCKS };

struct box {
    uint32_t frame;
    enum block block;
    int row;
    double x, width;
};

struct drawing {
    const struct flame *flame;
    double (*widths)[BLOCKS]; /* by frame, as costs */
    double pixels;            /* for a cost of 1 */
    ARRAY(struct box) boxes;  /* row by row */
    struct buffer room;
};

static void find_widths(struct drawing *d)
{
    const struct flame *flame = d->flame;
    for (size_t i = flame->tree.nodes.count; i-- > 0;) {
        const double *total = flame->costs.items[i].total;
        double *width = d->widths[i];
        width[PRESENT] = fmax(width[PRESENT], fabs(total[SIDE_NEW]));
        if (width[PRESENT] == 0)
            width[GONE] = fmax(width[GONE], fabs(total[SIDE_BASE]) * flame->sides.scale);
        if (total[SIDE_NEW] == 0 && width[GONE] < FEWEST_GONE_HITS * flame->sides.hit &&
            flame->costs.items[flame->tree.nodes.items[i].parent].total[SIDE_NEW] != 0)
            width[GONE] = 0;
        for (int block = 0; i && block < BLOCKS; block++)
            d->widths[flame->tree.nodes.items[i].parent][block] += width[block];
    }
}

static int widest_first(const void *left, const void *right)
{
    const struct box *a = left, *b = right;
    return a->width != b->width ? COMPARE(b->width, a->width) : COMPARE(a->frame, b->frame);
}

static bool add_children(struct drawing *d, struct box parent)
{
    const struct call_node *nodes = d->flame->tree.nodes.items;
    size_t first = d->boxes.count;
    for (uint32_t child = nodes[parent.frame].first_child; child; child = nodes[child].next_sibling) {
        struct box box = {child, parent.block, parent.row + 1, 0, d->widths[child][parent.block] * d->pixels};
        if (box.width >= NARROWEST && !array_add(&d->boxes, box))
            return false;
    }
    qsort(d->boxes.items + first, d->boxes.count - first, sizeof parent, widest_first);
    for (size_t i = first; i < d->boxes.count; parent.x += d->boxes.items[i++].width)
        d->boxes.items[i].x = parent.x;
    return true;
}

static bool lay_out(struct drawing *d)
{
    if (!(d->widths = calloc(d->flame->tree.nodes.count, sizeof *d->widths)))
        return false;
    find_widths(d);
    double present = d->widths[0][PRESENT], gone = d->widths[0][GONE], gap = gone > 0 ? MARGIN : 0;
    d->pixels = present + gone > 0 ? (WIDTH - 2 * MARGIN - gap) / (present + gone) : 0;
    bool ok =
        array_add(&d->boxes, (struct box){0, PRESENT, 0, MARGIN, present * d->pixels}) &&
        array_add(&d->boxes, (struct box){0, GONE, 0, MARGIN + gap + present * d->pixels, gone * d->pixels});
    for (size_t i = 0; ok && i < d->boxes.count && d->boxes.count < MOST_BOXES; i++)
        ok = d->boxes.items[i].row + 1 == MOST_ROWS || add_children(d, d->boxes.items[i]);
    return ok;
}

static void add_tip(struct buffer *out, struct drawing *d, const struct box *box, const char *name)
{
    const struct sides *sides = &d->flame->sides;
    const double *total = d->flame->costs.items[box->frame].total;
    const char *unit = sides->about.unit;
    markup(out, "<title>%s: ", label_of(&d->room, name, LONGEST_TIP).data);
    if (box->block == GONE)
        markup(
            out, "%s gone",
            figure_amount(value_real(d->widths[box->frame][GONE] / sides->scale), unit, sides->metric).text);
    else
        markup(out, "%s%s (%s)",
               d->flame->functions.items[d->flame->tree.nodes.items[box->frame].function].has_estimated_frames
                   ? "about "
                   : "",
               figure_amount(value_real(total[SIDE_NEW]), unit, sides->metric).text,
               figure_share(share_of(value_real(total[SIDE_NEW]), value_real(sides->whole[SIDE_NEW]))).text);
    if (box->block == PRESENT && sides->has_base)
        markup(out, ", was %s", figure_cost(value_real(total[SIDE_BASE]), unit).text);
    markup(out, "</title>");
}

static void add_box(struct buffer *out, struct drawing *d, const struct box *box, int top)
{
    const struct flame *flame = d->flame;
    const struct flame_function *function =
        &flame->functions.items[flame->tree.nodes.items[box->frame].function];
    const char *name = box->frame ? function->name : box->block == GONE ? "disappeared" : "all";
    const double *total = flame->costs.items[box->frame].total;
    struct colour fill = box->block == GONE      ? colour_of_heat(total[SIDE_NEW] == 0 ? -0.6 : -0.15)
                         : flame->sides.has_base ? colour_of_heat(sides_heat(&flame->sides, total))
                         : box->frame            ? colour_of_hue(flame_hue(function))
                                                 : colour_of_heat(0);
    int y = top + box->row * ROW;
    markup(out, "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\">", box->x, y,
           box->width - 0.5, ROW - 1, fill.text);
    add_tip(out, d, box, name);
    markup(out, "</rect>");
    if (box->width > 5 * LETTER_WIDTH)
        markup(out, "<text x=\"%.1f\" y=\"%d\">%s</text>", box->x + 4, y + 12,
               label_of(&d->room, name, (size_t)((box->width - 8) / LETTER_WIDTH)).data);
    markup(out, "\n");
}

static void add_still(struct buffer *out, struct drawing *d)
{
    const struct table *about = &d->flame->sides.about;
    int top = 40 + LINE * (int)about->headers.count;
    int height = top + (d->boxes.items[d->boxes.count - 1].row + 1) * ROW + MARGIN;
    markup(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" "
        "height=\"%d\" viewBox=\"0 0 %d %d\">\n<title>%s</title>\n"
        "<g id=\"still\" font-family=\"Inter, Helvetica, Arial, sans-serif\" font-size=\"11\" "
        "fill=\"#1b1f27\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
        "<text x=\"%d\" y=\"26\" font-size=\"16\" font-weight=\"600\">%s</text>\n",
        WIDTH, height, WIDTH, height, about->title, MARGIN, about->title);
    for (size_t i = 0; i < about->headers.count; i++)
        markup(out, "<text x=\"%d\" y=\"%d\" font-size=\"12\" fill=\"#5b6472\">%s</text>\n", MARGIN,
               45 + LINE * (int)i, about->headers.items[i]);
    for (size_t i = 0; i < d->boxes.count; i++)
        if (d->boxes.items[i].width >= NARROWEST)
            add_box(out, d, &d->boxes.items[i], top);
    markup(out, "</g>\n");
}

void flame_write_svg(struct buffer *out, const struct flame *flame)
{
    struct drawing d = {flame};
    bool ok = lay_out(&d);
    if (ok)
        add_still(out, &d);
    markup(out, "<metadata id=\"flame-data\">");
    flame_add_data(out, flame, NULL);
    markup(out, "</metadata>\n");
    for (size_t i = 0; i < ASSETS; i++)
        if (i == ASSET_THEME || i >= ASSET_FLAME_STYLE)
            buffer_format(out,
                          assets[i].is_script ? "<script><![CDATA[\n%s]]></script>\n"
                                              : "<style><![CDATA[\n%s]]></style>\n",
                          assets[i].text);
    markup(out, "</svg>\n");
    out->failed |= !ok || d.room.failed;
    free(d.widths);
    free(d.boxes.items);
    buffer_free(&d.room);
}
