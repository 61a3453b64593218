#include "ingest/input/log.h"

#include "schema/support/system.h"

/* Removes the start of the text if it has this shape, where 0 stands for any digit. */
static bool skip_shape(struct span *text, const char *shape)
{
    size_t size = 0;
    for (; shape[size]; size++)
        if (size == text->size ||
            (shape[size] == '0' ? !is_digit(text->data[size]) : text->data[size] != shape[size]))
            return false;
    *text = span_tail(*text, size);
    return true;
}

static bool skip_time(struct span *line, bool needs_date)
{
    struct span rest = *line;
    bool has_bracket = span_skip(&rest, "[");
    bool has_date = skip_shape(&rest, "0000-00-00T") || skip_shape(&rest, "0000-00-00 ");
    if ((needs_date && !has_date) || !skip_shape(&rest, "00:00:00"))
        return false;
    if (skip_shape(&rest, ".0") || skip_shape(&rest, ",0"))
        while (skip_shape(&rest, "0"))
            continue;
    if (!span_skip(&rest, "Z") && !skip_shape(&rest, "+00:00"))
        skip_shape(&rest, "-00:00");
    if ((has_bracket && !span_skip(&rest, "]")) || (rest.size && !span_skip(&rest, " ")))
        return false;
    /* GitLab adds the stream, and a plus where the line goes on from the one before. */
    if (has_date && (skip_shape(&rest, "00O") || skip_shape(&rest, "00E")) && !span_skip(&rest, " "))
        span_skip(&rest, "+");
    *line = rest;
    return true;
}

/* `gh run view --log` puts the job and the step before the time. */
static struct span without_time(struct span line)
{
    struct span rest = line, job, step;
    if (skip_time(&line, false) || !span_next(&rest, '\t', &job) || !span_next(&rest, '\t', &step))
        return line;
    span_skip(&rest, "\xef\xbb\xbf");
    return skip_time(&rest, true) ? rest : line;
}

/* What follows an escape character, less the rest of its sequence. */
static struct span after_escape(struct span text)
{
    size_t size = 0;
    if (span_skip(&text, "]")) { /* a link or a title, up to a bell or the next escape */
        while (size < text.size && text.data[size] != '\a' && text.data[size] != '\033')
            size++;
        return span_tail(text, size + (size < text.size && text.data[size] == '\a'));
    }
    char highest = span_skip(&text, "[") ? '?' : '/';
    while (size < text.size && text.data[size] >= ' ' && text.data[size] <= highest)
        size++;
    return span_tail(text, size + (size < text.size));
}

struct span log_clean(struct span line, struct buffer *scratch)
{
    struct span before;
    if (line.size && memchr(line.data, '\033', line.size)) {
        scratch->size = 0;
        for (; span_next(&line, '\033', &before); line = after_escape(line))
            buffer_add(scratch, before);
        line = buffer_span(scratch);
    }
    while (span_chop(&line, "\r"))
        continue;
    line = without_time(line);
    const char *back = system_find_last(line, '\r');
    return back ? span_tail(line, (size_t)(back - line.data) + 1) : line;
}

bool log_read(struct input *in,
              bool (*take)(void *context, struct span line, bool is_ended, struct error *err), void *context,
              struct error *err)
{
    struct buffer scratch = {0};
    bool ok = true;
    for (struct span line; ok && input_line(in, &line);) {
        line = log_clean(line, &scratch);
        ok = (!scratch.failed || fail_memory(err)) && take(context, line, input_line_ended(in), err);
    }
    if (!ok)
        error_locate(err, input_where(in));
    buffer_free(&scratch);
    return ok && !input_failed(in, err);
}

bool log_has(struct span head, const char *mark, bool (*passes)(struct span line))
{
    struct buffer scratch = {0};
    struct span before, after, line;
    char ending = head.size && memchr(head.data, '\n', head.size) ? '\n' : '\r';
    bool found = false;
    while (!found && span_split(head, mark, &before, &after)) {
        const char *last_end = system_find_last(before, ending);
        head = last_end ? span_tail(head, (size_t)(last_end - head.data) + 1) : head;
        found = span_next(&head, ending, &line) && passes(log_clean(line, &scratch));
    }
    buffer_free(&scratch);
    return found;
}
