#include "ingest/formats/perf/lines.h"

/* The columns to which perf pads its fields. Nothing else tells an id from a period or an address. */
enum { CPU_WIDTH = 3, THREAD_WIDTH = 5, PERIOD_WIDTH = 10, ADDRESS_WIDTH = 16 };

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

static struct span text_after(struct span text, struct span word)
{
    return span_tail(text, text_before(text, word).size + word.size);
}

static struct span last_word(struct span text)
{
    text = span_trim_right(text);
    size_t start = text.size;
    while (start && !is_blank(text.data[start - 1]))
        start--;
    return span_tail(text, start);
}

/* The columns from the word before, or from the start of the text, to the end of this one. */
static size_t width_of(struct span text, struct span word)
{
    return (size_t)(word.data - text.data) - span_trim_right(text_before(text, word)).size + word.size;
}

static bool consists_of(struct span word, const char *characters)
{
    for (size_t i = 0; i < word.size; i++)
        if (!word.data[i] || !strchr(characters, word.data[i]))
            return false;
    return word.size;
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
    return span_is_among(word, "K U KUH G KGg");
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

/* A number in a field of 16 columns: an instruction's or a datum's address, a weight, a latency. */
static bool is_wide_number(struct span text, struct span word)
{
    return is_hex(word) && (word.size == 1 || word.data[0] != '0') && width_of(text, word) >= ADDRESS_WIDTH;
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
    if (address.size == ADDRESS_WIDTH && address.data[0] == '0' && span_starts(rest, "\t"))
        return false; /* an instruction of +brstackinsn */
    out->names_module = chop_module(&rest, &out->module);
    if (span_split_last(out->module, "+0x", &symbol, &offset) && is_hex(offset)) /* +dsoff */
        out->module = symbol;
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

/* ---- The fields around a sample's own frame ---- */

static struct span before_mark(struct span text, const char *mark)
{
    struct span after;
    span_split(text, mark, &text, &after);
    return text;
}

/* The size of the text up to the end of its first module that is a path or in brackets; or 0. */
static size_t first_module_end(struct span text)
{
    size_t path = before_mark(text, " (/").size, other = before_mark(text, " ([").size, depth = 0;
    for (size_t i = (path < other ? path : other) + 1; i < text.size; i++) {
        depth += text.data[i] == '(';
        if (text.data[i] == ')' && !--depth)
            return i + 1;
    }
    return 0;
}

/* Each entry of +brstack, +brstacksym and +brstackoff is FROM/TO/PREDICTED/IN TRANSACTION/ABORTED/... */
static struct span before_branch_stack(struct span text, bool has_frame)
{
    struct span entry = before_mark(before_mark(before_mark(text, "/-/-/"), "/X/-/"), "/X/A/");
    entry = before_mark(entry, "/-/A/");
    if (entry.size == text.size || !has_frame)
        return span_head(text, entry.size == text.size ? text.size : 0);
    size_t end = first_module_end(entry);
    return end ? span_head(text, end) : text_before(text, last_word(before_mark(entry, "/")));
}

static bool is_page_size(struct span word)
{
    return span_is(word, "N/A") || (word.size > 1 && span_is_digits(span_head(word, word.size - 1)) &&
                                    consists_of(span_tail(word, word.size - 1), "BKMG"));
}

/* Takes off a branch's target, registers, the branch stack, the instruction, page sizes and the IPC. */
static struct span without_tail(struct span text, bool has_frame)
{
    static const char *const marks[] = {" ABI:", " ilen: ", " insn:", "\t IPC: ", "\t\t"};
    struct span source, target, rest, word;
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++)
        text = before_mark(text, marks[i]);
    if (span_split(text, " => ", &source, &target) && (rest = target, span_next_word(&rest, &word)) &&
        is_wide_number(target, word))
        text = source;
    text = before_branch_stack(text, has_frame);
    for (int i = 0; i < 2 && is_page_size(last_word(text)); i++)
        text = text_before(text, last_word(text));
    return span_trim_right(text);
}

/* The same, and +phys_addr. */
static struct span without_all_tail(struct span text, bool has_frame)
{
    text = without_tail(text, has_frame);
    return is_wide_number(text, last_word(text)) ? span_trim_right(text_before(text, last_word(text))) : text;
}

bool perf_is_tail(struct span line)
{
    return span_starts(line, " ") && !without_all_tail(line, false).size;
}

/* The instruction's address is the last wide number that a name follows. Flags, a tracepoint's text, the
 * datum's address with its own name, and its source, weight and latency come before it. */
enum perf_finding perf_own_frame(struct span fields, bool may_be_text, struct perf_frame *out)
{
    struct span text = without_all_tail(fields, true), rest, address = {0}, first = {0};
    if (!span_trim(text).size) /* an address alone */
        text = without_tail(fields, true);
    rest = text;
    for (struct span word; span_next_word(&rest, &word);) {
        first = first.size ? first : word;
        address = is_wide_number(text, word) ? word : address;
    }
    if (!first.size ||
        !perf_frame(span_tail(text, text_before(text, address.size ? address : first).size), out) ||
        span_starts(out->symbol, "|OP ") || (!address.size && may_be_text && !out->names_module))
        return PERF_NO_FRAME;
    /* After a blank for the field before, an instruction's address has one more, and a datum's none. */
    out->may_be_datum = address.data == first.data && width_of(text, first) == ADDRESS_WIDTH + 1;
    struct span name, offset, word;
    bool follows_offset = span_split(out->symbol, "+0x", &name, &offset) && span_next_word(&offset, &word) &&
                          is_hex(word) && span_trim(offset).size;
    return !out->names_module && (follows_offset || first_module_end(out->symbol)) ? PERF_UNKNOWN_FIELD
                                                                                   : PERF_FRAME;
}

bool perf_is_remark(struct span line)
{
    struct span number, rest = line;
    return (span_skip(&rest, "|") && span_next_word(&rest, &number) && span_is_digits(number)) ||
           span_contains(line, "\tmetric: ");
}

bool perf_source(struct span line, struct perf_source *out)
{
    struct span file, place, rest, word;
    int64_t number;
    if (!span_skip(&line, "  ") || span_starts(line, " "))
        return false;
    rest = line = without_all_tail(line, true);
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
