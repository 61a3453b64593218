/* A flame graph as data for its script, and the HTML around that. */
#include "cli/pictures/flame.h"

#include "cli/console.h"
#include "cli/pictures/labels.h"
#include "cli/render/document.h"
#include "cli/render/markup.h"
#include "schema/support/interner.h"
#include "schema/units.h"

#include <math.h>

int flame_hue(const struct flame_function *function)
{
    static const int hues[] = {28, 208, 140, 258, 46, 192, 342, 88, 226, 12, 36};
    struct span family = span_of(function->module), key = span_of(function->key), rest;
    if (!span_split_last(span_of(function->file), "/", &family, &rest) &&
        !span_split(key, "::", &family, &rest) && !span_split(key, ".", &family, &rest) && !family.size)
        family = span_of(*function->file ? function->file : function->key);
    return hues[hash_bytes(family) % COUNT_OF(hues)] + (int)(hash_bytes(key) % 15) - 7;
}

static void add_number(struct buffer *out, const char *before, double number)
{
    buffer_add_text(out, before);
    if (number == floor(number) && fabs(number) < 1e15)
        buffer_add_integer(out, (int64_t)number);
    else
        buffer_format(out, "%.9g", isfinite(number) ? number : 0);
}

static void add_string(struct buffer *out, const char *before, struct span text)
{
    buffer_add_text(out, before);
    markup_add_json(out, text);
}

/* Costs are written as multiples of `step`, which keeps the file small. */
static void add_cost(struct buffer *out, const struct flame *flame, const struct flame_cost *cost,
                     double step)
{
    for (int side = 0; side < (flame->sides.has_base ? PICTURE_SIDES : 1); side++) {
        add_number(out, ",", cost->self[side] / step);
        add_number(out, ",", cost->total[side] / step);
    }
}

static double common_step(const struct flame *flame)
{
    double step = 1e9;
    for (size_t i = 0; i < flame->costs.count; i++)
        for (int side = 0; side < PICTURE_SIDES; side++)
            while (step > 1 && fmod(flame->costs.items[i].total[side], step) != 0)
                step /= 10;
    return step;
}

static void add_function(struct buffer *out, const struct flame *flame, const struct flame_function *function,
                         double step)
{
    add_number(out, ",", flame_hue(function));
    add_number(out, ",", function->has_estimated_frames + 2 * function->has_estimated_total);
    add_cost(out, flame, &function->cost, step);
    const double *total = function->cost.total, *least = function->least_total;
    for (int side = 0;
         (least[SIDE_NEW] != total[SIDE_NEW] || least[SIDE_BASE] != total[SIDE_BASE]) && side < PICTURE_SIDES;
         side++)
        add_number(out, ",", least[side] / step);
}

/* Functions share their files, and most go by their own names in a link, which is written as 1. */
static void add_functions(struct buffer *out, const struct flame *flame, const char *const *names,
                          double step)
{
    struct buffer room = {0};
    struct interner files = {0};
    buffer_add_text(out, ",\n\"functions\":[");
    for (size_t i = 1; i < flame->functions.count; i++) {
        const struct flame_function *function = &flame->functions.items[i];
        struct span label = label_of(&room, function->name, FLAME_LONGEST_NAME),
                    name = span_of(names ? names[i] : NULL);
        add_string(out, i > 1 ? ",\n[" : "\n[", label);
        if (name.size && !span_equal(name, label))
            add_string(out, ",", name);
        else
            add_number(out, ",", name.size > 0);
        struct span file = span_of(*function->file ? function->file : function->module);
        uint32_t number = file.size ? interner_add(&files, file) : 0;
        out->failed |= file.size && !number;
        add_number(out, ",", number);
        add_function(out, flame, function, step);
        buffer_add_char(out, ']');
    }
    buffer_add_text(out, "],\n\"files\":[\"\"");
    for (uint32_t i = 1; i <= files.strings.count; i++)
        add_string(out, ",", interner_get(&files, i));
    buffer_add_char(out, ']');
    out->failed |= room.failed;
    buffer_free(&room);
    interner_free(&files);
}

static void add_facts(struct buffer *out, const struct flame *flame, const struct flame_links *links)
{
    const struct sides *sides = &flame->sides;
    add_string(out, "{\"title\":", span_of(sides->about.title));
    buffer_add_text(out, ",\"headers\":[");
    for (size_t i = 0; i < sides->about.headers.count; i++)
        add_string(out, i ? "," : "", span_of(sides->about.headers.items[i]));
    add_string(out, "],\"metric\":", span_of(sides->metric));
    add_string(out, ",\"unit\":", span_of(sides->about.unit));
    add_string(out, ",\"functionLink\":", span_of(links ? links->function : NULL));
    add_string(out, ",\"focusLink\":", span_of(links ? links->focus : NULL));
    add_string(out, ",\"search\":", span_of(links ? links->search : NULL));
    add_number(out, ",\"nanoseconds\":", (double)unit_nanoseconds(sides->about.unit));
    add_number(out, ",\"whole\":", sides->whole[SIDE_NEW]);
    add_number(out, ",\"baseWhole\":", sides->whole[SIDE_BASE]);
    add_number(out, ",\"hasBase\":", sides->has_base);
    add_number(out, ",\"isInverted\":", flame->is_inverted);
    add_number(out, ",\"scale\":", sides->scale);
    add_number(out, ",\"hit\":", sides->hit);
}

void flame_add_data(struct buffer *out, const struct flame *flame, const struct flame_links *links)
{
    double step = common_step(flame);
    add_facts(out, flame, links);
    add_number(out, ",\"step\":", step);
    add_functions(out, flame, links ? links->names : NULL, step);
    buffer_add_text(out, ",\n\"frames\":[");
    for (size_t i = 0; i < flame->tree.nodes.count; i++) {
        const struct call_node *node = &flame->tree.nodes.items[i];
        add_number(out, !i ? "" : i % 16 ? "," : ",\n", (double)(i - node->parent));
        add_number(out, ",", node->function);
        add_cost(out, flame, &flame->costs.items[i], step);
    }
    buffer_add_text(out, "]}");
}

void flame_add_html(struct buffer *out, const struct flame *flame, const struct flame_links *links)
{
    markup(out,
           "<div class=\"flame\"><noscript>This flame graph needs JavaScript; 'profdb flame --format svg' "
           "draws one that does not.</noscript><script type=\"application/json\">");
    flame_add_data(out, flame, links);
    markup(out, "</script></div>\n");
}

void flame_write_html(struct buffer *out, const struct flame *flame)
{
    const struct table *about = &flame->sides.about;
    document_start(out, about->title, NULL, DOCUMENT_FLAME | DOCUMENT_FILLED);
    markup(out, "<main>\n<h1>%s</h1>\n", about->title);
    document_add_headers(out, about);
    flame_add_html(out, flame, NULL);
    markup(out, "</main>\n");
    document_end(out, NULL, DOCUMENT_FLAME);
}
