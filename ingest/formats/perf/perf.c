/* The text that `perf script` prints, and perf.data by way of it. */
#include "ingest/reader.h"

#include "ingest/formats/perf/records.h"
#include "schema/support/limits.h"
#include "schema/support/timestamp.h"

/* What -F and -g made of the records, as far as the file's start shows. */
struct layout {
    size_t lines;
    size_t timed_samples; /* headers with a time, and an event or a frame */
    size_t chains;        /* other headers that a frame follows */
    size_t events;        /* headers with an event but no time */
    size_t frames, tabbed_frames;
    bool has_headers, has_times, has_gaps, has_banner;
    bool has_named_events; /* in headers with a thread but no time */
};

struct perf {
    struct records records;
    struct layout layout;
    struct input *in;
    struct error *err;
    bool is_open, has_own_frame; /* A header's own frame counts only if no others follow. */
    bool is_doubtful;            /* The header may be a message from perf, unless frames follow. */
    bool has_samples, has_skipped, names_modules;
};

/* A comm may start with '#', but hardly with "# ". */
static bool is_comment(struct span line)
{
    struct perf_header header;
    return span_starts(line, "#") && (span_starts(line, "# ") || !perf_timed_header(line, &header));
}

/* A comm such as "dd" or "cc1" is also a hexadecimal number; the thread's id after it gives it away. */
static enum perf_finding find_frame(struct span line, struct perf_frame *frame)
{
    struct perf_header header;
    if (!perf_frame(line, frame))
        return PERF_NO_FRAME;
    if (line.data[0] == '\t')
        return PERF_FRAME;
    if (perf_timed_header(line, &header))
        return PERF_NO_FRAME;
    header = perf_untimed_header(line);
    bool has_fields = header.tid.size || header.period.size || header.cpu.size || header.event.size;
    if (has_fields && (!frame->names_module || header.event.size || header.rest.size))
        return PERF_NO_FRAME;
    return perf_own_frame(line, false, frame);
}

static bool has_own_frame(const struct perf_header *header, struct perf_frame *frame)
{
    return perf_own_frame(header->rest, perf_is_tracepoint(header->event), frame) != PERF_NO_FRAME;
}

static struct layout survey(struct span head)
{
    struct layout found = {.has_banner = span_starts(span_trim_left(head), "# ========")};
    bool follows_header = false, follows_gap = false;
    for (struct span line; found.lines < 2000 && span_next_line(&head, &line);) {
        struct perf_header header;
        struct perf_frame frame;
        struct perf_source source;
        if (!span_trim(line).size || is_comment(line) || perf_is_remark(line) ||
            (found.tabbed_frames && perf_is_tail(line))) {
            follows_gap = found.frames > 0;
            follows_header = false;
            continue;
        }
        bool is_timed = line.data[0] != '\t' && perf_timed_header(line, &header);
        if (!is_timed && found.frames && perf_source(line, &source))
            continue;
        found.lines++;
        found.has_gaps |= follows_gap;
        if (is_timed) {
            found.has_headers = found.has_times = true;
            found.timed_samples +=
                (header.event.size && (header.tid.size || header.period.size)) ||
                (has_own_frame(&header, &frame) && (header.tid.size || frame.names_module));
            follows_header = true;
        } else if (find_frame(line, &frame) != PERF_NO_FRAME) {
            found.frames++;
            found.tabbed_frames += line.data[0] == '\t' && line.size > 17 && is_hex_digit(line.data[16]);
            found.chains += follows_header && (frame.names_module || found.tabbed_frames);
            found.has_headers |= follows_header;
            follows_header = false;
        } else {
            header = perf_untimed_header(line);
            found.events += header.event.size && has_own_frame(&header, &frame) && frame.names_module;
            follows_header = header.tid.size || header.event.size || line.data[line.size - 1] == ' ';
            found.has_headers |= header.event.size || header.rest.size;
            found.has_named_events |= header.event.size && header.tid.size;
        }
    }
    return found;
}

static int perf_bid(struct span head)
{
    if (head.size && memchr(head.data, 0, head.size))
        return BID_NONE;
    struct layout found = survey(head);
    size_t sure = found.timed_samples + found.events;
    bool has_chains =
        (found.chains || found.tabbed_frames) && (sure + found.chains + found.frames) * 2 > found.lines;
    return has_chains || sure * 2 > found.lines || (found.has_banner && (sure || !found.lines))
               ? BID_LIKELY + 20
           : sure ? BID_POSSIBLE - 1
                  : BID_NONE;
}

static void read_comment(struct perf *p, struct span line)
{
    static const char *const kept[] = {"hostname", "cmdline", "perf version", "cpudesc", "os release"};
    struct span key, text;
    struct timestamp time;
    struct error unused;
    if (!span_split(span_tail(line, 1), ":", &key, &text))
        return;
    key = span_trim(key);
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (span_is(key, kept[i]))
            builder_fact(p->records.out, kept[i], value_span(span_trim(text)));
    /* It is the time of the file that perf was given, and a converter's copy is dated 1970. */
    if (span_is(key, "captured on") && timestamp_parse(text, DATE_ORDER_UNKNOWN, &time, &unused) &&
        time.seconds > 0)
        builder_taken_at(p->records.out, time.seconds);
}

static bool skip(struct perf *p, const char *what)
{
    builder_skip(p->records.out, what);
    p->has_skipped = true;
    return true;
}

static bool close_record(struct perf *p)
{
    if (!p->is_open)
        return true;
    p->is_open = false;
    if (p->is_doubtful && !p->records.chain.count)
        return skip(p, "lines that are not samples");
    p->has_samples = true;
    return record_close(&p->records) || fail_memory(p->err);
}

static bool fail_unknown_field(struct perf *p)
{
    return fail_at(p->err, input_where(p->in),
                   "print the samples again with the default fields: perf script --header",
                   "a field that is not known follows the sample's frame");
}

static bool open_record(struct perf *p, const struct perf_header *header)
{
    int64_t time = 0, period = 1;
    struct perf_frame frame;
    if (!close_record(p))
        return false;
    if ((header->time.size && !perf_nanoseconds(header->time, &time)) ||
        (header->period.size && !span_integer(header->period, &period)))
        return fail_at(p->err, input_where(p->in), "the file is damaged; run 'perf script' again",
                       "the time or the period does not fit in 64 bits");
    p->is_open = true;
    p->is_doubtful =
        !header->time.size && (header->event.size ? !header->tid.size && !header->period.size
                                                  : !header->tid.size || p->layout.has_named_events);
    enum perf_finding own = perf_own_frame(header->rest, perf_is_tracepoint(header->event), &frame);
    if (own == PERF_UNKNOWN_FIELD)
        return fail_unknown_field(p);
    p->has_own_frame = own == PERF_FRAME && !(frame.may_be_datum && p->layout.tabbed_frames);
    p->names_modules |= p->has_own_frame && frame.names_module;
    return (record_open(&p->records, header, time, period) &&
            (!p->has_own_frame || record_add_frame(&p->records, span_of(""), &frame))) ||
           fail_memory(p->err);
}

/* `known` or `parsed` is the frame. */
static bool add_frame(struct perf *p, struct span line, const struct record_frame *known,
                      const struct perf_frame *parsed)
{
    struct records *r = &p->records;
    const struct layout *layout = &p->layout;
    /* With neither headers nor call chains, each frame is a sample. */
    if (!p->is_open || (!layout->has_headers && !layout->has_gaps && line.data[0] != '\t')) {
        if (layout->has_headers)
            return skip(p, "frames outside a sample");
        if (!open_record(p, &(struct perf_header){0}))
            return false;
    }
    if (p->has_own_frame)
        r->chain.count = 0;
    p->has_own_frame = false;
    if (r->chain.count > LIMIT_STACK_DEPTH)
        return close_record(p); /* which names the limit */
    return (known ? array_add(&r->chain, *known) : record_add_frame(r, line, parsed)) || fail_memory(p->err);
}

static bool read_other_line(struct perf *p, struct span line)
{
    struct perf_header header = perf_untimed_header(line);
    bool is_header = line.data[0] != '\t' && !p->layout.has_times && p->layout.has_headers &&
                     (!p->is_open || p->is_doubtful || header.tid.size || header.rest.size);
    return is_header ? open_record(p, &header) : skip(p, "lines that are not samples");
}

/* Editors drop a final line break, but a line that lacks its module as well was cut. */
static bool check_last_line(struct perf *p, struct span line)
{
    struct perf_source source;
    if (span_ends(span_trim_right(line), ")"))
        return true;
    struct perf_frame frame;
    if (p->names_modules && !perf_source(line, &source) &&
        !(perf_own_frame(line, false, &frame) && frame.names_module))
        return fail_at(p->err, input_where(p->in), "run 'perf script' again, or remove the last sample",
                       "the file is cut off in the middle of a line");
    builder_warn(p->records.out, "last lines with no ending, which may be cut off");
    return true;
}

static bool read_new_line(struct perf *p, struct span line)
{
    struct perf_header header;
    struct perf_frame frame;
    struct perf_source source;
    if (!span_trim_left(line).size)
        return close_record(p);
    if (is_comment(line)) {
        read_comment(p, line);
        return true;
    }
    if (perf_is_remark(line))
        return true;
    if (p->is_open && p->layout.tabbed_frames && perf_is_tail(line))
        return close_record(p);
    if (!input_line_ended(p->in) && !check_last_line(p, line))
        return false;
    if (line.data[0] != '\t' && span_contains(line, "PERF_RECORD_"))
        return close_record(p) && skip(p, "lines that are not samples");
    if (line.data[0] != '\t' && perf_timed_header(line, &header))
        return open_record(p, &header);
    if (p->is_open && p->records.chain.count && perf_source(line, &source)) {
        record_add_source(&p->records, &source);
        return true;
    }
    enum perf_finding finding = find_frame(line, &frame);
    if (finding != PERF_FRAME)
        return finding == PERF_NO_FRAME ? read_other_line(p, line) : fail_unknown_field(p);
    /* Between samples, "add 1234" or "cafe " is a comm. */
    if (!p->is_open && line.data[0] != '\t' && !frame.names_module && p->layout.has_headers)
        return read_other_line(p, line);
    p->names_modules |= frame.names_module;
    return add_frame(p, line, NULL, &frame);
}

static bool perf_read(struct input *in, struct builder *out, struct error *err)
{
    struct perf p = {{out, builder_metric(out, (struct metric_spec){span_of("samples")})},
                     survey(input_head(in)),
                     in,
                     err};
    bool ok = true;
    builder_keep_order(out);
    for (struct span line; ok && input_line(in, &line);) {
        const struct record_frame *known = line.size ? record_known_frame(&p.records, line) : NULL;
        ok = known ? add_frame(&p, line, known, NULL) : read_new_line(&p, line);
    }
    ok = (ok && close_record(&p)) || builder_failed(out);
    if (ok && !p.has_samples && (p.has_skipped || !p.layout.has_banner))
        ok = fail_at(err, where_file(input_where(in).file),
                     "print them with: perf script --header -i perf.data",
                     "there are no samples as 'perf script' prints them");
    records_free(&p.records);
    return ok;
}

const struct reader perf_reader = {.name = "perf", .bid = perf_bid, .read = perf_read};

static int perf_data_bid(struct span head)
{
    return span_starts(head, "PERFILE2") || span_starts(head, "2ELIFREP") ? BID_CERTAIN : BID_NONE;
}

static const struct converter perf_script = {
    {"perf", "script", "--header", "--ns", "-i"},
    "install perf (Debian: linux-perf; Ubuntu: linux-tools-generic; Fedora, Alpine: perf)"};

const struct reader perf_data_reader = {
    .name = "perf-data", .bid = perf_data_bid, .read = perf_read, .converter = &perf_script};
