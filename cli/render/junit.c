/* JUnit's XML, as Jenkins and GitLab read it: a test for each series, and one for each regression that
 * stands. */
#include "cli/render/gate.h"
#include "cli/render/markup.h"

struct suite {
    struct buffer cases, name, words, details;
    size_t tests, failures, skipped;
};

/* What is worth knowing but fails no job is a skipped test. */
static void add_case(struct suite *s, const struct table *table, const struct value *row, const char *name)
{
    const char *outcome = gate_fails(table, row) ? "failure" : "skipped";
    s->name.size = s->words.size = s->details.size = 0;
    gate_add_series(&s->name, table, row);
    gate_add_words(&s->words, table, row, false);
    gate_add_words(&s->details, table, row, true);
    markup(&s->cases, "    <testcase classname=\"%s\" name=\"%s\"", buffer_text(&s->name), name);
    if (table_cell_if_any(table, row, "path").type)
        markup(&s->cases, " file=\"%s\"", table_cell(table, row, "path").text);
    if (s->words.size)
        markup(&s->cases, ">\n      <%s message=\"%s\">%s</%s>\n    </testcase>\n", outcome,
               buffer_text(&s->words), buffer_text(&s->details), outcome);
    else
        markup(&s->cases, "/>\n");
    s->tests++;
    s->failures += gate_fails(table, row);
    s->skipped += s->words.size && !gate_fails(table, row);
}

static bool write_junit(struct table *table, const struct render_options *options, FILE *out,
                        struct error *err)
{
    (void)options;
    struct suite s = {0};
    struct buffer text = {0};
    for (size_t i = 0; i < table_row_count(table->next); i++)
        add_case(&s, table->next, table_row(table->next, i), "is judged");
    for (size_t i = 0; i < table_row_count(table); i++)
        if (gate_is_regression(table, table_row(table, i)))
            add_case(&s, table, table_row(table, i), table_cell(table, table_row(table, i), "about").text);
    markup(
        &text,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"profdb check\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
        s.tests, s.failures, s.skipped);
    buffer_add(&text, buffer_span(&s.cases));
    markup(&text, "    <system-out>%s", table->title);
    for (size_t i = 0; i < table->headers.count; i++)
        markup(&text, "\n%s", table->headers.items[i]);
    markup(&text, "</system-out>\n  </testsuite>\n</testsuites>\n");
    struct buffer *const used[] = {&s.cases, &s.name, &s.words, &s.details};
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        text.failed |= used[i]->failed;
        buffer_free(used[i]);
    }
    bool ok = render_flush(&text, out, err);
    buffer_free(&text);
    return ok;
}

const struct renderer junit_renderer = {"junit", false, write_junit};
