/* The lines of a callgrind file, turned into the journal's blocks and rows. */
#include "ingest/formats/callgrind/parser.h"

static unsigned hex_value(char c)
{
    return is_digit(c) ? (unsigned)(c - '0') : (unsigned)((c | 0x20) - 'a' + 10);
}

/* Scans a decimal or hexadecimal number. Gives its end, or NULL if there is none or it is beyond 64 bits. */
static inline const char *scan_number(const char *at, const char *end, uint64_t *number)
{
    uint64_t sum = 0;
    const char *start = at;
    for (; at < end && is_digit(*at); at++)
        if (__builtin_mul_overflow(sum, 10, &sum) || __builtin_add_overflow(sum, (unsigned)(*at - '0'), &sum))
            return NULL;
    if (at < end && *at == 'x' && at == start + 1 && !sum) {
        for (start = ++at; at < end && is_hex_digit(*at); at++) {
            if (sum >> 60)
                return NULL;
            sum = sum << 4 | hex_value(*at);
        }
    }
    *number = sum;
    return at == start ? NULL : at;
}

/* Passes the blanks after a field. NULL if something else follows it, or if `at` is NULL. */
static inline const char *next_field(const char *at, const char *end)
{
    if (!at || at == end)
        return at;
    if (*at != ' ' && *at != '\t')
        return NULL;
    while (++at < end && (*at == ' ' || *at == '\t'))
        continue;
    return at;
}

/* A position is absolute, or relative to the one that it replaces. */
static inline const char *scan_position(const char *at, const char *end, uint64_t *position)
{
    uint64_t number = 0;
    if (at == end)
        return NULL;
    char sign = *at;
    if (sign == '*')
        return next_field(at + 1, end);
    at = scan_number(at + (sign == '+' || sign == '-'), end, &number);
    *position = sign == '+' ? *position + number : sign == '-' ? *position - number : number;
    return next_field(at, end);
}

/* Old versions of Cachegrind write a point for 0. */
static inline const char *scan_cost(const char *at, const char *end, int64_t *cost)
{
    uint64_t number = 0;
    bool is_negative = *at == '-';
    at = *at == '.' ? at + 1 : scan_number(at + is_negative, end, &number);
    if (number > INT64_MAX)
        return NULL;
    *cost = is_negative ? -(int64_t)number : (int64_t)number;
    return next_field(at, end);
}

static void end_row(struct parser *p)
{
    if (!p->has_row)
        return;
    journal_add_row(&p->dump->journal, &p->row);
    p->block.row_count++;
    p->has_row = false;
}

void parser_end_block(struct parser *p)
{
    end_row(p);
    if (p->block.symbol)
        journal_add_block(&p->dump->journal, p->block);
    p->block = (struct block){0};
    p->block_start = p->dump->journal.size;
}

static bool start_block(struct parser *p, uint32_t line)
{
    struct dump *d = p->dump;
    if (!p->part.column_count)
        return fail_parse(p, "a cost comes before the 'events:' line");
    if (!p->part_is_listed && !array_add(&d->parts, p->part))
        return fail_memory(p->err);
    p->part_is_listed = true;
    p->block = (struct block){parser_caller(p, line), (uint32_t)d->parts.count - 1};
    return (p->block.symbol && !d->journal.failed) || fail_memory(p->err);
}

static bool start_row(struct parser *p, uint32_t line)
{
    /* Xdebug gives a built-in function the line of its caller. */
    if (p->part.producer == PRODUCER_XDEBUG &&
        span_is(interner_get(&p->dump->texts, p->source), "php:internal"))
        line = 0;
    if (!p->block.symbol && !start_block(p, line))
        return false;
    end_row(p);
    p->has_row = true;
    p->row.callee = p->callee;
    p->row.calls = p->calls;
    p->row.file = p->source;
    p->row.line = line;
    p->row.cost_count = 0;
    p->callee = 0;
    return true;
}

static bool refuse_costs(struct parser *p, struct span text)
{
    return fail_parse(
        p, "'%.*s' is not a cost line: positions (%zu), then whole numbers within 64 bits (up to %zu)",
        SPAN_SHOWN(text), p->position_count, p->part.column_count);
}

static bool read_costs(struct parser *p, struct span text)
{
    const char *at = text.data, *end = at + text.size;
    struct row *row = &p->row;
    for (size_t i = 0; i < p->position_count; i++) {
        uint64_t address = 0;
        if (!(at = scan_position(at, end, i == p->line_position ? &p->line : &address)))
            return refuse_costs(p, text);
    }
    uint32_t line = p->line_position != SIZE_MAX && p->line <= UINT32_MAX ? (uint32_t)p->line : 0;
    bool goes_on = p->has_row && !p->callee && !row->callee && row->line == line && row->file == p->source;
    if (!goes_on && !start_row(p, line))
        return false;
    for (size_t i = 0; at < end; i++) {
        int64_t cost = 0;
        if (i == p->part.column_count || !(at = scan_cost(at, end, &cost)))
            return refuse_costs(p, text);
        if (i == row->cost_count)
            row->costs[row->cost_count++] = cost;
        else if (__builtin_add_overflow(row->costs[i], cost, &row->costs[i]))
            return fail_parse(p, "a sum of costs does not fit in 64 bits");
    }
    return true;
}

/* The target's position, which follows the count, is not needed. */
static bool read_call(struct parser *p, struct span text)
{
    const char *end = text.data + text.size;
    if (!text.size || !is_digit(text.data[0]) || !scan_cost(text.data, end, &p->calls))
        return fail_parse(p, "'%.*s' does not start with a number of calls", SPAN_SHOWN(text));
    if (!p->target.symbol && !p->target.name)
        return fail_parse(p, "a 'calls=' line comes before any 'cfn=' line");
    p->dump->has_calls = true;
    return (p->callee = parser_callee(p)) || fail_memory(p->err);
}

static bool read_function(struct parser *p, struct span text)
{
    parser_end_block(p);
    p->function_place = p->place;
    p->source = p->place.file;
    return parser_mention(p, text, &p->function);
}

/* False when memory runs out. */
static bool read_name(struct parser *p, struct span key, struct span text)
{
    struct mention jump_function;
    uint32_t jump_file;
    if (span_is(key, "cfn"))
        return parser_mention(p, text, &p->target);
    if (span_is(key, "fn"))
        return read_function(p, text);
    if (span_is(key, "fi") || span_is(key, "fe"))
        return parser_path(p, &p->file_ids, text, &p->source);
    if (span_is(key, "cfi") || span_is(key, "cfl"))
        return p->has_target_file = parser_path(p, &p->file_ids, text, &p->target_place.file);
    if (span_is(key, "cob"))
        return p->has_target_object = parser_path(p, &p->object_ids, text, &p->target_place.object);
    if (span_is(key, "ob"))
        return parser_path(p, &p->object_ids, text, &p->place.object);
    if (span_is(key, "fl")) {
        bool ok = parser_path(p, &p->file_ids, text, &p->place.file);
        p->source = p->place.file;
        return ok;
    }
    /* Jumps are left out, but their targets may define ids. */
    if (span_is(key, "jfi"))
        return parser_path(p, &p->file_ids, text, &jump_file);
    if (span_is(key, "jfn"))
        return parser_mention(p, text, &jump_function);
    if (!span_is(key, "jump") && !span_is(key, "jcnd"))
        builder_skip(p->out, "lines with an unknown key");
    return true;
}

static bool is_key_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '-';
}

static bool read_keyed(struct parser *p, struct span line)
{
    size_t size = 0;
    while (size < line.size && is_key_character(line.data[size]))
        size++;
    if (!size || size == line.size || (line.data[size] != '=' && line.data[size] != ':'))
        return fail_parse(p, "'%.*s' is not a line of a callgrind file", SPAN_SHOWN(line));
    if (p->callee)
        return fail_parse(p, "the 'calls=' line before this one has no cost line");
    struct span key = span_head(line, size), value = span_trim_left(span_tail(line, size + 1));
    if (line.data[size] == ':')
        return parser_header(p, key, value);
    if (span_is(key, "calls") || span_is(key, "rcalls"))
        return read_call(p, value);
    return read_name(p, key, value) || fail_memory(p->err);
}

static bool read_line(struct parser *p, struct span line)
{
    if (!line.size)
        return true;
    char first = line.data[0];
    if (is_digit(first) || first == '+' || first == '-' || first == '*')
        return read_costs(p, line);
    line = span_trim_right(line);
    return !line.size || first == '#' || span_starts(line, "====") || read_keyed(p, line);
}

/* A PHP script that is killed leaves its file cut anywhere, with no summary. */
static bool may_be_killed(const struct parser *p)
{
    return p->part.producer == PRODUCER_XDEBUG && p->part.column_count && !p->has_summary;
}

static void drop_block(struct parser *p)
{
    p->dump->journal.size = p->block_start;
    p->block = (struct block){0};
    p->has_row = false;
    p->callee = 0;
    builder_skip(p->out, "calls that are cut off by the file's end");
}

/* The claimed totals are never used, but a writer that ends its files with them shows whether one is whole.
 */
static bool end_file(struct parser *p)
{
    if (may_be_killed(p)) {
        builder_warn(p->out, "scripts that did not run to their end");
        if (p->callee)
            drop_block(p);
    }
    parser_end_block(p);
    if (!p->part.column_count)
        return fail_parse(p, "the file ends before its 'events:' line");
    if (p->callee)
        return fail_parse(p, "the file ends before the cost line of its last call");
    if (p->part.producer == PRODUCER_CALLGRIND && p->has_summary && !p->has_totals)
        return fail_parse(p, "the file ends before its 'totals:' line");
    if (p->part.producer == PRODUCER_CACHEGRIND && !p->dump->has_calls && !p->has_summary && !p->has_totals)
        return fail_parse(p, "the file ends before its 'summary:' line");
    return !p->dump->journal.failed || fail_memory(p->err);
}

bool dump_parse(struct dump *dump, struct input *in, struct builder *out, struct error *err)
{
    struct parser p = {dump, in, out, err, .position_count = 1, .block_start = dump->journal.size};
    bool ok = true;
    for (struct span line; ok && input_line(in, &line);) {
        if (!may_be_killed(&p) || input_line_ended(in) || span_starts(line, "summary:"))
            ok = read_line(&p, line);
        else if (!span_starts(line, "fl=") && !span_starts(line, "fn="))
            drop_block(&p);
    }
    ok = ok && end_file(&p);
    map_free(&p.function_ids);
    map_free(&p.file_ids);
    map_free(&p.object_ids);
    interner_free(&p.plain_keys);
    free(p.plain_symbols.items);
    return ok;
}
