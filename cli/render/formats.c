/* The output formats by name. */
#include "cli/render/gate.h"
#include "schema/support/interner.h"

const struct renderer *renderer_named(struct span name)
{
    static const struct renderer *const renderers[] = {&text_renderer,  &csv_renderer,      &tsv_renderer,
                                                       &json_renderer,  &markdown_renderer, &html_renderer,
                                                       &junit_renderer, &github_renderer};
    for (size_t i = 0; i < COUNT_OF(renderers); i++)
        if (span_is(name, renderers[i]->name))
            return renderers[i];
    return NULL;
}

/* A JSON reader would keep only one of two equal keys, so the second `id` becomes `id_2`. */
static void make_names_distinct(struct table *table)
{
    struct interner seen = {0};
    for (size_t i = 0; !table->failed && i < table->columns.count; i++) {
        const char **name = &table->columns.items[i].name, *written = *name;
        for (int copy = 2; !table->failed && interner_find(&seen, span_of(*name)); copy++)
            *name = table_text(table, "%s_%d", written, copy);
        table->failed |= !interner_add(&seen, span_of(*name));
    }
    interner_free(&seen);
}

bool render_results(const struct renderer *renderer, struct table *table,
                    const struct render_options *options, FILE *out, struct error *err)
{
    for (struct table *section = table; renderer == &json_renderer && section; section = section->next)
        make_names_distinct(section);
    bool ok = table_check(table, err) && renderer->write(table, options, out, err);
    /* These two leave further sections out, but here each is a result that was asked for. */
    bool is_delimited = renderer == &csv_renderer || renderer == &tsv_renderer;
    for (struct table *section = table; ok && is_delimited && section && section->next;
         section = section->next) {
        fputc('\n', out);
        ok = renderer->write(section->next, options, out, err);
    }
    return ok;
}
