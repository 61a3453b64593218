#include "cli/render/render.h"

const struct renderer *renderer_named(struct span name)
{
    static const struct renderer *const renderers[] = {&text_renderer, &csv_renderer,      &tsv_renderer,
                                                       &json_renderer, &markdown_renderer, &html_renderer};
    for (size_t i = 0; i < COUNT_OF(renderers); i++)
        if (span_is(name, renderers[i]->name))
            return renderers[i];
    return NULL;
}

struct figure render_omitted(const struct table *table)
{
    struct figure line;
    snprintf(line.text, sizeof line.text, "... %.40s; --limit 0 shows all",
             figure_plural(table->omitted, "more row").text);
    return line;
}

bool render_flush(struct buffer *text, FILE *out, struct error *err)
{
    if (text->failed)
        return fail_memory(err);
    fwrite(buffer_span(text).data, 1, text->size, out);
    text->size = 0;
    return true;
}
