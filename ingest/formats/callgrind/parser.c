/* The lines of a callgrind file, sorted by kind; and the file's end. */
#include "ingest/formats/callgrind/parser.h"

/* The target's position, which follows the count, is not needed. */
static bool read_call(struct parser *p, struct span text)
{
    struct span rest = text, count = {0};
    if (!span_next_word(&rest, &count) || !span_integer(count, &p->calls) || p->calls < 0)
        return fail_parse(p, "'%.*s' does not start with a number of calls", SPAN_SHOWN(text));
    if (!p->target.symbol && !p->target.name)
        return fail_parse(p, "a 'calls=' line comes before any 'cfn=' line");
    p->dump->has_calls = true;
    return (p->callee = parser_callee(p)) || fail_memory(p->err);
}

static bool read_function(struct parser *p, struct span text)
{
    parser_end_block(p);
    if (!p->has_function_files) /* lsprofcalltree writes `fi=` in its place. */
        p->place.file = p->source;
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
        p->has_function_files = true;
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
    if (starts_cost_line(first))
        return parser_cost_line(p, line);
    p->row_is_open = false;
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
    p->has_row = p->row_is_open = false;
    p->callee = 0;
    builder_skip(p->out, "calls that are cut off by the file's end");
}

/* The claimed totals are never used, but a writer that ends its files with them shows whether one
 * is whole. */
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
    if (p->part.producer == PRODUCER_CALLGRIND && (p->has_summary || !p->part_is_listed) && !p->has_totals)
        return fail_parse(p, "the file ends before its 'totals:' line");
    if (p->part.producer == PRODUCER_CACHEGRIND && !p->dump->has_calls && !p->has_summary && !p->has_totals)
        return fail_parse(p, "the file ends before its 'summary:' line");
    return !p->dump->journal.failed || fail_memory(p->err);
}

bool dump_parse(struct dump *dump, struct input *in, struct builder *out, struct error *err)
{
    struct parser p = {dump, in, out, err, .has_lines = true, .block_start = dump->journal.size};
    bool ok = true;
    for (struct span line; ok && input_line(in, &line);) {
        if (!may_be_killed(&p) || input_line_ended(in) || span_starts(line, "summary:"))
            ok = read_line(&p, line) && parser_cost_lines_ahead(&p);
        else if (!span_starts(line, "fl=") && !span_starts(line, "fn="))
            drop_block(&p);
    }
    ok = ok && end_file(&p);
    free(p.function_ids.items);
    map_free(&p.large_function_ids);
    map_free(&p.file_ids);
    map_free(&p.object_ids);
    interner_free(&p.plain_keys);
    free(p.plain_symbols.items);
    buffer_free(&p.ended_line);
    return ok;
}
