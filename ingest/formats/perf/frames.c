/* Frames, the fields around them, and the lines that follow them. */
#include "ingest/formats/perf/lines.h"

#include "ingest/formats/perf/words.h"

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

/* The text before the first of the marks. Each has two characters or more, and starts with a blank or a
 * slash. One pass for all of them takes a fraction of the time that a search for each would. */
#define before_marks(text, ...) before_any(text, (const char *const[]){__VA_ARGS__, NULL})

static struct span before_any(struct span text, const char *const *marks)
{
    for (size_t i = 0; i + 1 < text.size; i++) {
        char c = text.data[i];
        for (const char *const *mark = marks; (c <= ' ' || c == '/') && *mark; mark++)
            if ((*mark)[1] == text.data[i + 1] && span_starts(span_tail(text, i), *mark))
                return span_head(text, i);
    }
    return text;
}

/* The size of the text up to the end of its first module that is a path or in brackets; or 0. */
static size_t first_module_end(struct span text)
{
    size_t depth = 0;
    for (size_t i = before_marks(text, " (/", " ([").size + 1; i < text.size; i++) {
        depth += text.data[i] == '(';
        if (text.data[i] == ')' && !--depth)
            return i + 1;
    }
    return 0;
}

/* Each entry of +brstack, +brstacksym and +brstackoff is FROM/TO/PREDICTED/IN TRANSACTION/ABORTED/... */
static struct span before_branch_stack(struct span text, bool has_frame)
{
    struct span entry = before_marks(text, "/-/-/", "/X/-/", "/X/A/", "/-/A/");
    if (entry.size == text.size || !has_frame)
        return span_head(text, entry.size == text.size ? text.size : 0);
    size_t end = first_module_end(entry);
    span_split(entry, "/", &entry, &(struct span){0});
    return end ? span_head(text, end) : text_before(text, last_word(entry));
}

static bool is_page_size(struct span word)
{
    return span_is(word, "N/A") || (word.size > 1 && span_is_digits(span_head(word, word.size - 1)) &&
                                    consists_of(span_tail(word, word.size - 1), "BKMG"));
}

/* Takes off a branch's target, registers, the branch stack, the instruction, page sizes and the IPC. */
static struct span without_tail(struct span text, bool has_frame)
{
    text = before_marks(text, " ABI:", " ilen: ", " insn:", "\t IPC: ", "\t\t");
    struct span source = before_marks(text, " => "), target = span_tail(text, source.size), word;
    if (span_skip(&target, " => ") && span_next_word(&(struct span){target.data, target.size}, &word) &&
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

/* A tracepoint's text may have a pointer of the kernel in it, which fills its columns without padding. */
static bool stands_out_from_text(struct span address, const struct perf_frame *frame)
{
    if (frame->names_module)
        return !frame->module.size || span_contains(frame->module, "/") || span_starts(frame->module, "[") ||
               !address.size;
    return address.size &&
           (address.size < ADDRESS_WIDTH ||
            (frame->symbol.size && !span_contains(frame->symbol, " ") && !span_contains(frame->symbol, "=")));
}

/* The instruction's address is the last wide number that a name follows. Flags, a tracepoint's text, the
 * datum's address with its own name, and its source, weight and latency come before it. */
enum perf_finding perf_own_frame(struct span fields, bool may_be_text, struct perf_frame *out)
{
    if (!span_trim_right(fields).size)
        return PERF_NO_FRAME;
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
        span_starts(out->symbol, "|OP ") || (may_be_text && !stands_out_from_text(address, out)))
        return PERF_NO_FRAME;
    /* After a blank for the field before, an instruction's address has one more, and a datum's none. */
    out->may_be_datum = address.data == first.data && width_of(text, first) == ADDRESS_WIDTH + 1;
    if (out->names_module)
        return PERF_FRAME;
    struct span name, offset, word;
    bool follows_offset = span_split(out->symbol, "+0x", &name, &offset) && span_next_word(&offset, &word) &&
                          is_hex(word) && span_trim(offset).size;
    return follows_offset || first_module_end(out->symbol) ? PERF_UNKNOWN_FIELD : PERF_FRAME;
}

bool perf_is_remark(struct span line)
{
    struct span number, rest = line;
    return (span_skip(&rest, "|") && span_next_word(&rest, &number) && span_is_digits(number)) ||
           (memchr(line.data, '\t', line.size) && span_contains(line, "\tmetric: "));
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
