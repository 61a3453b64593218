#include "ingest/read_options.h"

#include "schema/support/text.h"

static void add_text(struct buffer *out, const char *key, const char *text)
{
    if (!text)
        return;
    buffer_format(out, "\"%s\":", key);
    text_add_json(out, span_of(text));
    buffer_add_char(out, ',');
}

void read_options_write(struct buffer *out, const struct read_options *options)
{
    buffer_add_char(out, '{');
    add_text(out, "from", options->from);
    add_text(out, "encoding", options->encoding);
    add_text(out, "value", options->value);
    add_text(out, "decimal", options->decimal);
    add_text(out, "better", options->better);
    buffer_add_text(out, options->strict ? "\"strict\":true," : "");
    buffer_add_text(out, options->merge_threads ? "\"merge_threads\":true," : "");
    buffer_add_text(out, "\"renames\":[");
    for (size_t i = 0; i < options->rename_count; i++) {
        buffer_add_text(out, i ? "," : "");
        text_add_json(out, span_of(options->renames[i]));
    }
    buffer_add_text(out, "]}");
}
