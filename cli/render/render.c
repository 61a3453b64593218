#include "cli/render/render.h"

struct figure render_omitted(const struct table *table)
{
    struct figure line;
    snprintf(line.text, sizeof line.text, "... %s%.40s; --limit 0 shows all",
             table->omits_more ? "over " : "", figure_plural(table->omitted, "more row").text);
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
