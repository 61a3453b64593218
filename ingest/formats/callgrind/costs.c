/* Cost lines, which are nearly all of a callgrind file. They are scanned where they lie in the input, up to
 * their LF, and added to the journal's blocks and rows. */
#include "ingest/formats/callgrind/parser.h"

enum fault { FAULT_NONE, FAULT_SYNTAX, FAULT_OVERFLOW, FAULT_MEMORY };

static const char *scan_hex(const char *start, uint64_t *number)
{
    const char *at = start;
    for (*number = 0; is_hex_digit(*at); at++) {
        if (*number >> 60)
            return NULL;
        *number = *number << 4 | (unsigned)(is_digit(*at) ? *at - '0' : (*at | 0x20) - 'a' + 10);
    }
    return at == start ? NULL : at;
}

/* The scan_ functions give the end of what they took, or NULL if it is no such thing or too large. */
static inline const char *scan_number(const char *at, uint64_t *number)
{
    enum { SAFE_DIGITS = 19 };
    const char *start = at;
    uint64_t sum = 0;
    for (unsigned digit; (digit = (unsigned)(unsigned char)*at - '0') < 10; at++)
        sum = sum * 10 + digit;
    *number = sum;
    if (*at == 'x' && at == start + 1 && !sum)
        return scan_hex(at + 1, number);
    return (size_t)(at - start) - 1 < SAFE_DIGITS ? at : NULL;
}

/* Passes the blanks after a field, of which there must be one unless the line ends. */
static inline const char *scan_gap(const char *at)
{
    if (!at || *at == '\n')
        return at;
    if (*at == ' ' && at[1] > ' ')
        return at + 1;
    const char *start = at;
    while (*at == ' ' || *at == '\t' || *at == '\r')
        at++;
    return at == start ? NULL : at;
}

/* A position is absolute, or relative to the one that it replaces. */
static inline const char *scan_position(const char *at, uint64_t *position)
{
    uint64_t number;
    char sign = *at;
    if (sign == '*')
        return scan_gap(at + 1);
    at = scan_number(at + (sign == '+' || sign == '-'), &number);
    *position = sign == '+' ? *position + number : sign == '-' ? *position - number : number;
    return scan_gap(at);
}

/* Old versions of Cachegrind write a point for 0. */
static inline const char *scan_cost(const char *at, int64_t *cost)
{
    uint64_t number = 0;
    bool is_negative = *at == '-';
    at = *at == '.' ? at + 1 : scan_number(at + is_negative, &number);
    if (number > INT64_MAX)
        return NULL;
    *cost = is_negative ? -(int64_t)number : (int64_t)number;
    return scan_gap(at);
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
    if (!p->part_is_listed && !array_add(&d->parts, p->part))
        return false;
    p->part_is_listed = true;
    p->block = (struct block){parser_caller(p, line), (uint32_t)d->parts.count - 1};
    return p->block.symbol && !d->journal.failed;
}

/* False when memory runs out. */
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
    p->row_is_open = !p->callee;
    p->row.callee = p->callee;
    p->row.calls = p->calls;
    p->row.file = p->source;
    p->row.line = line;
    p->row.cost_count = 0;
    p->callee = 0;
    return true;
}

/* Moves `cursor` past the line, unless it is at fault. */
static inline enum fault add_line(struct parser *p, const char **cursor)
{
    const char *at = *cursor;
    struct row *row = &p->row;
    uint64_t address = 0, position = p->line;
    for (size_t i = 0; i < p->address_count; i++)
        if (!(at = scan_position(at, &address)))
            return FAULT_SYNTAX;
    if (p->has_lines && !(at = scan_position(at, &position)))
        return FAULT_SYNTAX;
    p->line = position;
    uint32_t line = position <= UINT32_MAX ? (uint32_t)position : 0;
    if ((!p->row_is_open || row->line != line) && !start_row(p, line))
        return FAULT_MEMORY;
    for (size_t i = 0; *at != '\n'; i++) {
        int64_t cost;
        if (i == p->part.column_count || !(at = scan_cost(at, &cost)))
            return FAULT_SYNTAX;
        if (i == row->cost_count)
            row->costs[row->cost_count++] = cost;
        else if (__builtin_add_overflow(row->costs[i], cost, &row->costs[i]))
            return FAULT_OVERFLOW;
    }
    *cursor = at + 1;
    return FAULT_NONE;
}

/* Takes the cost lines at the front of `lines`, up to the first that is at fault. */
static enum fault add_lines(struct parser *p, struct span *lines, int64_t *line_count)
{
    const char *at = lines->data, *end = at + lines->size;
    enum fault fault = FAULT_NONE;
    int64_t count = 0;
    while (at < end && starts_cost_line(*at) && !(fault = add_line(p, &at)))
        count++;
    *line_count = count;
    *lines = (struct span){at, (size_t)(end - at)};
    return fault;
}

static bool report(struct parser *p, enum fault fault, struct span line)
{
    if (fault == FAULT_SYNTAX)
        return fail_parse(
            p, "'%.*s' is not a cost line, with %zu position(s) and up to %zu whole number(s) within 64 bits",
            SPAN_SHOWN(line), p->address_count + p->has_lines, p->part.column_count);
    if (fault == FAULT_OVERFLOW)
        return fail_at(p->err, input_where(p->in), "record it in a coarser unit",
                       "a sum of costs does not fit in 64 bits");
    return fault == FAULT_NONE || fail_memory(p->err);
}

bool parser_cost_line(struct parser *p, struct span line)
{
    int64_t count;
    if (!p->part.column_count)
        return fail_parse(p, "a cost comes before the 'events:' line");
    p->ended_line.size = 0;
    buffer_add(&p->ended_line, line);
    buffer_add_char(&p->ended_line, '\n');
    struct span ended = buffer_span(&p->ended_line);
    return report(p, p->ended_line.failed ? FAULT_MEMORY : add_lines(p, &ended, &count), line);
}

bool parser_cost_lines_ahead(struct parser *p)
{
    struct span ahead = input_lines_ahead(p->in), rest = ahead, line = {0};
    int64_t count;
    if (!ahead.size || !p->part.column_count)
        return true;
    enum fault fault = add_lines(p, &rest, &count);
    input_pass(p->in, ahead.size - rest.size, count);
    if (fault)
        input_line(p->in, &line);
    return report(p, fault, line);
}
