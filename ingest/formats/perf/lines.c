#include "ingest/formats/perf/lines.h"

enum { ADDRESS_WIDTH = 16 };

static bool is_hex(struct span word)
{
    for (size_t i = 0; i < word.size; i++)
        if (!is_hex_digit(word.data[i]))
            return false;
    return word.size && word.size <= ADDRESS_WIDTH;
}

static bool is_id(struct span word)
{
    return span_is_digits(word) || span_is(word, "-1");
}

static struct span text_before(struct span text, struct span word)
{
    return span_head(text, (size_t)(word.data - text.data));
}

static struct span last_word(struct span text)
{
    text = span_trim_right(text);
    size_t start = text.size;
    while (start && !is_blank(text.data[start - 1]))
        start--;
    return span_tail(text, start);
}

static bool is_thread(struct span word, struct perf_header *out)
{
    struct span pid = {0}, tid = word;
    if ((span_split(word, "/", &pid, &tid) && !is_id(pid)) || !is_id(tid))
        return false;
    out->pid = pid;
    out->tid = tid;
    return true;
}

static bool is_cpu(struct span word, struct perf_header *out)
{
    if (!span_skip(&word, "[") || !span_chop(&word, "]") || !span_is_digits(word))
        return false;
    out->cpu = word;
    return true;
}

/* From the right, because the comm may hold spaces and numbers. */
static void read_identity(struct span text, struct perf_header *out)
{
    if (is_cpu(last_word(text), out))
        text = text_before(text, last_word(text));
    if (is_thread(last_word(text), out))
        text = text_before(text, last_word(text));
    out->comm = span_trim(text);
}

static bool is_time(struct span word)
{
    struct span seconds, fraction;
    return span_chop(&word, ":") && span_split(word, ".", &seconds, &fraction) && span_is_digits(seconds) &&
           span_is_digits(fraction);
}

/* A number that a symbol follows is an address. */
static bool ends_period(struct span rest)
{
    struct span after = rest, word;
    struct perf_frame frame;
    return !span_next_word(&after, &word) || span_ends(word, ":") ||
           (perf_frame(rest, &frame) && (frame.symbol.size || span_contains(after, "[unknown]")));
}

bool perf_timed_header(struct span line, struct perf_header *out)
{
    struct span rest = line, word;
    do {
        if (!span_next_word(&rest, &word))
            return false;
    } while (!is_time(word));
    *out = (struct perf_header){.time = span_head(word, word.size - 1), .rest = rest};
    read_identity(text_before(line, word), out);
    if (span_next_word(&rest, &word) && span_is_digits(word) && ends_period(rest)) {
        out->period = word;
        out->rest = rest;
    }
    rest = out->rest;
    if (span_next_word(&rest, &word) && span_chop(&word, ":")) {
        out->event = word;
        out->rest = rest;
    }
    return true;
}

/* Of two numbers before the event or the end, the second is the period. */
static void read_untimed_fields(struct span text, struct perf_header *out)
{
    struct span last = last_word(text), before = last_word(text_before(text, last));
    struct perf_header unused;
    if (span_is_digits(last) && (is_thread(before, &unused) || is_cpu(before, &unused))) {
        /* perf pads a period to 10 columns and a thread to fewer, which tells "pool 2  3239" from them. */
        enum { PERIOD_WIDTH = 10 };
        size_t width = (size_t)(last.data + last.size - before.data) - before.size;
        bool is_padded_thread =
            width < PERIOD_WIDTH && span_is_digits(before) && before.size < last.size && before.size <= 2;
        if (!is_padded_thread) {
            out->period = last;
            text = text_before(text, last);
        }
    }
    read_identity(text, out);
}

struct perf_header perf_untimed_header(struct span line)
{
    struct perf_header made = {0}, unused;
    struct span fields = line, previous = span_head(line, 0), rest = line;
    for (struct span word; span_next_word(&rest, &word); previous = word) {
        size_t width = (size_t)(word.data + word.size - previous.data) - previous.size;
        if (span_ends(word, ":") && (is_thread(previous, &unused) || is_cpu(previous, &unused))) {
            made.event = span_head(word, word.size - 1);
            made.rest = rest;
        } else if (previous.size && width > ADDRESS_WIDTH && is_hex(word) && span_trim(rest).size) {
            made.rest = span_tail(line, text_before(line, word).size);
        } else {
            continue;
        }
        fields = text_before(line, word);
        break;
    }
    read_untimed_fields(fields, &made);
    return made;
}

bool perf_nanoseconds(struct span time, int64_t *out)
{
    struct span seconds = time, fraction = {0};
    span_split(time, ".", &seconds, &fraction);
    if (!span_integer(seconds, out) || *out >= INT64_MAX / 1000000000)
        return false;
    for (size_t i = 0; i < 9; i++)
        *out = *out * 10 + (i < fraction.size ? fraction.data[i] - '0' : 0);
    return true;
}

/* The module is the last balanced group, if a space comes before it. */
static bool chop_module(struct span *text, struct span *module)
{
    size_t depth = 0, start = text->size;
    if (!span_ends(*text, ")"))
        return false;
    do {
        start--;
        depth += text->data[start] == ')';
        depth -= text->data[start] == '(';
    } while (depth && start);
    if (depth || !start || !is_blank(text->data[start - 1]))
        return false;
    *module = span_tail(span_head(*text, text->size - 1), start + 1);
    text->size = start;
    return true;
}

bool perf_frame(struct span line, struct perf_frame *out)
{
    struct span address, symbol, offset;
    line = span_trim(line);
    struct span rest = line;
    if (!span_next_word(&rest, &address) || !is_hex(address))
        return false;
    *out = (struct perf_frame){0};
    for (size_t i = 0; i < address.size; i++) {
        char digit = address.data[i];
        out->address =
            out->address << 4 | (uint64_t)(is_digit(digit) ? digit - '0' : (digit | 32) - 'a' + 10);
    }
    rest = span_tail(line, address.size);
    out->names_module = chop_module(&rest, &out->module);
    out->is_inlined = span_is(out->module, "inlined");
    if (out->is_inlined || span_is(out->module, "[unknown]"))
        out->module.size = 0;
    out->symbol = span_trim(rest);
    if (span_split_last(out->symbol, "+0x", &symbol, &offset) && is_hex(offset))
        out->symbol = symbol;
    if (span_is(out->symbol, "[unknown]"))
        out->symbol.size = 0;
    return true;
}

bool perf_source(struct span line, struct perf_source *out)
{
    struct span file, place, rest, word;
    int64_t number;
    if (!span_skip(&line, "  ") || span_starts(line, " "))
        return false;
    rest = line = span_trim_right(line);
    if (span_next_word(&rest, &word) && word.size >= ADDRESS_WIDTH / 2 && is_hex(word))
        return false; /* A frame that an editor has indented by two. */
    *out = (struct perf_source){.is_inlined = span_chop(&line, " (inlined)")};
    span_split(line, " (discriminator ", &line, &place);
    if (span_chop(&line, "]"))
        return span_split_last(line, "[", &file, &place) && is_hex(place);
    if (!span_split_last(line, ":", &file, &place) || !(span_is_digits(place) || span_is(place, "?")))
        return false;
    if (!span_is(file, "??"))
        out->file = file;
    if (span_integer(place, &number) && number <= UINT32_MAX)
        out->line = (uint32_t)number;
    return true;
}
