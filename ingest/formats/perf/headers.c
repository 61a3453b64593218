/* A sample's first fields, from its comm to its event. */
#include "ingest/formats/perf/lines.h"

#include "ingest/formats/perf/words.h"

static bool is_id(struct span word)
{
    return span_is_digits(word) || span_is(word, "-1");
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

/* +misc: kernel, user, hypervisor or guest. */
static bool is_mode(struct span word)
{
    return word.size && !is_digit(word.data[0]) && span_is_among(word, "K U KUH G KGg");
}

/* The second word of +tod, as in 2026-03-14 09:15:02.100000. */
static bool is_time_of_day(struct span word)
{
    return word.size > 9 && word.data[2] == ':' && word.data[5] == ':' && consists_of(word, "0123456789:.");
}

/* What may stand between the comm and the event. */
static bool is_identity(struct span word)
{
    struct perf_header unused;
    return is_thread(word, &unused) || is_cpu(word, &unused) || is_mode(word) || is_time_of_day(word);
}

/* Takes off +machine_pid and +vcpu, which only the samples of a guest have. */
static struct span without_guest(struct span text)
{
    struct span word;
    if (span_skip(&text, "VM:"))
        span_next_word(&text, &word);
    if (span_starts(span_trim_left(text), "VCPU:"))
        span_next_word(&text, &word);
    return text;
}

/* From the right, because the comm may hold spaces and numbers. Where the line has perf's own padding, a
 * number too narrow for a thread's id belongs to the comm, or with --Latency is the CPU. */
static void read_identity(struct span line, struct span text, struct perf_header *out)
{
    struct perf_header unused;
    bool is_padded = span_contains(line, "  ");
    text = without_guest(text);
    if (is_time_of_day(last_word(text))) {
        is_padded = true;
        text = text_before(text, last_word(text));
        text = text_before(text, last_word(text));
    }
    struct span word = last_word(text), before = text_before(text, word);
    if (is_mode(word) &&
        (span_trim(before).size || (!before.size && span_starts(text_after(text, word), "     "))))
        text = before;
    word = last_word(text);
    before = text_before(text, word);
    if (is_padded && span_is_digits(word) && width_of(text, word) == CPU_WIDTH + 1 &&
        span_ends(before, "  ") && is_thread(last_word(before), &unused))
        out->cpu = word;
    if (out->cpu.size || is_cpu(word, out))
        text = before;
    word = last_word(text);
    before = text_before(text, word);
    bool ends_comm = is_padded && span_is_digits(word) && span_trim(before).size && span_ends(before, " ") &&
                     width_of(text, word) <= THREAD_WIDTH;
    out->comm = span_trim(!ends_comm && is_thread(word, out) ? before : text);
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
    *out = (struct perf_header){.time = span_head(word, word.size - 1), .rest = text_after(line, word)};
    read_identity(line, text_before(line, word), out);
    if (span_next_word(&rest, &word) && span_is_digits(word) && !is_wide_number(line, word) &&
        ends_period(rest)) {
        out->period = word;
        out->rest = text_after(line, word);
    }
    rest = out->rest;
    if (span_next_word(&rest, &word) && span_ends(word, ":")) {
        out->event = span_head(word, word.size - 1);
        out->rest = text_after(line, word);
    }
    return true;
}

/* A period has its padding. In a file that has lost its padding, it is the second of two long numbers. */
static void read_untimed_fields(struct span line, struct span text, struct perf_header *out)
{
    struct span last = last_word(text), rest = text_before(text, last), before = last_word(rest);
    bool is_padded = width_of(text, last) >= PERIOD_WIDTH;
    bool follows_id = span_is_digits(before) ? before.size > 3 && !span_ends(rest, "  ")
                                             : is_identity(before) && !is_mode(before);
    if (span_is_digits(last) && (is_padded || follows_id)) {
        out->period = last;
        text = rest;
    }
    read_identity(line, text, out);
}

/* A comm may end in a colon too, but then its thread follows. */
static bool is_untimed_event(struct span previous, struct span word, struct span rest)
{
    struct span after = rest, next;
    return span_ends(word, ":") && !span_is(word, "VM:") &&
           (is_identity(previous) || !span_next_word(&after, &next) || is_wide_number(rest, next) ||
            perf_is_tracepoint(span_head(word, word.size - 1)));
}

struct perf_header perf_untimed_header(struct span line)
{
    struct perf_header made = {0};
    struct span fields = line, previous = span_head(line, 0), rest = line;
    for (struct span word; span_next_word(&rest, &word); previous = word) {
        if (is_untimed_event(previous, word, text_after(line, word))) {
            made.event = span_head(word, word.size - 1);
            made.rest = text_after(line, word);
        } else if (previous.size && is_wide_number(line, word)) {
            made.rest = text_after(line, previous);
        } else {
            continue;
        }
        fields = text_before(line, word);
        break;
    }
    read_untimed_fields(line, fields, &made);
    return made;
}

bool perf_is_tracepoint(struct span event)
{
    struct span system, name;
    return span_split(event, ":", &system, &name) && system.size && name.size && !span_contains(event, "/") &&
           !consists_of(name, "ukhIGHpPSDWebR");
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
