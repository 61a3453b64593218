/* The text of `cube_dump -w`: a report's metrics, call tree and locations, under headings. */
#include "ingest/formats/cube/dump.h"

enum section { OTHER, ATTRIBUTES, METRICS, CALL_TREE, TASKS_TREE, SYSTEM };

struct structure {
    struct cube_report *report;
    struct error *err;
    struct where at;
    enum section section;
    ARRAY(uint32_t) path; /* the latest cnode of each level */
    size_t process_level; /* SIZE_MAX outside a process */
    int64_t rank;
};

static bool parse_heading(struct span line, struct span *title)
{
    line = span_trim(line);
    if (!span_starts(line, "==========") && !span_starts(line, "----------"))
        return false;
    char rule = line.data[0];
    while (line.size && line.data[0] == rule)
        line = span_tail(line, 1);
    while (line.size && line.data[line.size - 1] == rule)
        line.size--;
    *title = span_trim(line);
    return true;
}

static enum section section_named(struct span title)
{
    static const char *const titles[] = {[ATTRIBUTES] = "CUBE ATTRIBUTES",
                                         [METRICS] = "METRIC DIMENSION",
                                         [CALL_TREE] = "CALL TREE",
                                         [TASKS_TREE] = "TASKS TREE",
                                         [SYSTEM] = "SYSTEM DIMENSION"};
    for (enum section section = ATTRIBUTES; section <= SYSTEM; section++)
        if (span_is(title, titles[section]))
            return section;
    return OTHER;
}

bool cube_is_dump_structure(struct span head)
{
    enum { LINES_TRIED = 20 };
    struct span line, title;
    for (int i = 0; i < LINES_TRIED && span_next_line(&head, &line); i++)
        if (parse_heading(line, &title) &&
            (span_is(title, "CALLTREE DIMENSION") || section_named(title) == ATTRIBUTES ||
             section_named(title) == METRICS))
            return true;
    return false;
}

/* Removes the drawing of the tree from a line, and gives its level. Bars add width, so only spaces count. */
static size_t take_level(struct span *line)
{
    size_t spaces = 0;
    for (struct span rest = *line; span_starts(rest, " ") || span_starts(rest, "|");
         rest = span_tail(rest, 1)) {
        if (span_skip(&rest, "|-")) {
            *line = rest;
            return spaces / 2;
        }
        spaces += rest.data[0] == ' ';
    }
    return 0;
}

/* Moves the text before `end` into `field`. */
static bool take_until(struct span *rest, const char *end, struct span *field)
{
    return span_split(*rest, end, field, rest);
}

static bool take_integer(struct span *rest, const char *end, int64_t *out)
{
    struct span digits;
    return take_until(rest, end, &digits) && span_integer(span_trim(digits), out);
}

static bool malformed(const struct structure *s, const char *what)
{
    return fail_at(s->err, s->at, "save the output of 'cube_dump -w' again, unchanged", "%s", what);
}

/* Time  ( id=1, time, sec, DOUBLE, URL, DESCRIPTION, INCLUSIVE convertible, cacheable) */
static bool read_metric(struct structure *s, struct span line)
{
    struct cube_report *r = s->report;
    struct cube_metric metric = {0};
    struct span shown, rest, type;
    if (span_split(line, "  ( id=", &shown, &rest)) {
        if (!take_integer(&rest, ",", &metric.id) || !take_until(&rest, ",", &metric.name) ||
            !take_until(&rest, ",", &metric.unit) || !take_until(&rest, ",", &type))
            return malformed(s, "this is not a metric's line");
        metric.name = span_trim(metric.name);
        metric.unit = span_trim(metric.unit);
        metric.type = cube_type_named(span_trim(type));
        metric.is_left_out = !metric.type || metric.type->offset; /* A tuple is not printed as a number. */
        if (!cube_keep(r, &metric.name) || !cube_keep(r, &metric.unit) || !array_add(&r->metrics, metric))
            return fail_memory(s->err);
    }
    /* The entry of a formula runs over several lines. One that is applied after adding up may be a ratio. */
    if (span_contains(line, "POSTDERIVED") || span_contains(line, " DERIVED"))
        r->metrics.items[r->metrics.count - 1].is_left_out = true;
    return true;
}

/* Parameter (num): "n"->"2" */
static bool read_cnode_detail(struct structure *s, struct span line)
{
    struct span key, value;
    while (span_skip(&line, " ") || span_skip(&line, "|"))
        continue;
    if (!line.size || span_starts(line, "Attribute:"))
        return true;
    bool is_numeric = span_skip(&line, "Parameter (num): \"");
    if (!s->path.count || (!is_numeric && !span_skip(&line, "Parameter (str): \"")) ||
        !span_chop(&line, "\"") || !span_split(line, "\"->\"", &key, &value))
        return malformed(s, "this is not a line of the call tree");
    return s->section == TASKS_TREE || cube_add_parameter(s->report, key, value, is_numeric) ||
           fail_memory(s->err);
}

/* 1,   mod=), 7, -1, paradigm=compiler, role=function, url=, descr=, mode=FILE] */
static bool parse_cnode(struct span rest, struct cube_cnode *cnode, struct cube_region *region)
{
    struct span skipped;
    if (!take_integer(&rest, ",", &cnode->id) || !take_until(&rest, "), ", &skipped) ||
        !take_integer(&rest, ",", &region->line) || !span_chop(&rest, "]") ||
        !span_split_last(rest, ", mode=", &rest, &region->file))
        return false;
    region->line = region->line < 0 ? 0 : region->line;
    region->is_artificial = span_contains(rest, ", role=artificial,");
    return true;
}

static bool read_cnode(struct structure *s, struct span line)
{
    struct cube_report *r = s->report;
    struct cube_region region = {0};
    struct cube_cnode cnode = {.region = (uint32_t)r->regions.count, .is_left_out = s->section == TASKS_TREE};
    struct span rest;
    if (!span_split_last(line, "  [ ( id=", &region.name, &rest))
        return read_cnode_detail(s, line);
    if (!parse_cnode(rest, &cnode, &region))
        return malformed(s, "this line of the call tree is cut off or damaged");
    size_t level = take_level(&region.name);
    if (cnode.is_left_out) {
        /* Only the ids matter, so that their values are passed over. This tree repeats the root. */
        builder_fact(r->out, "subtree_left_out", value_text("TASKS"));
        if (map_get(&r->cnode_ids, (uint64_t)cnode.id))
            return true;
        level = 0;
    }
    if (level > s->path.count)
        return malformed(s, "this call path is indented too far to have a parent");
    cnode.parent = level ? s->path.items[level - 1] : 0;
    s->path.count = level;
    if (!cube_keep(r, &region.name) || !cube_keep(r, &region.file) || !array_add(&r->regions, region) ||
        !array_add(&s->path, (uint32_t)r->cnodes.count))
        return fail_memory(s->err);
    return cube_add_cnode(r, cnode, s->at, s->err);
}

/* NAME (id=0, type=thread, rank=0). A process looks the same as its locations, which stand below it. */
static bool read_system(struct structure *s, struct span line)
{
    struct cube_location location = {0};
    struct span rest, type;
    size_t level = take_level(&line);
    if (!span_split_last(line, " (id=", &location.name, &rest) || !take_integer(&rest, ",", &location.id))
        return true;
    if (!span_starts(rest, " type=")) {
        s->process_level = SIZE_MAX;
        return true;
    }
    if (!take_until(&rest, ", rank=", &type) || !take_integer(&rest, ")", &location.number))
        return malformed(s, "this line of the system tree is cut off or damaged");
    if (level <= s->process_level) {
        s->process_level = level;
        s->rank = location.number;
        return true;
    }
    location.rank = s->rank;
    return (cube_keep(s->report, &location.name) && array_add(&s->report->locations, location)) ||
           fail_memory(s->err);
}

static bool read_line(struct structure *s, struct span line)
{
    struct span title, key, value;
    if (parse_heading(line, &title)) {
        s->section = section_named(title);
        return true;
    }
    if (s->section == ATTRIBUTES && span_split(line, " : ", &key, &value))
        cube_note_attribute(s->report, span_trim(key), value);
    if (s->section == METRICS)
        return read_metric(s, line);
    if (s->section == CALL_TREE || s->section == TASKS_TREE)
        return read_cnode(s, line);
    return s->section != SYSTEM || read_system(s, line);
}

bool cube_read_dump_structure(struct cube_report *r, struct input *in, struct error *err)
{
    struct structure s = {r, err, input_where(in), .process_level = SIZE_MAX};
    bool ok = true;
    for (struct span line; ok && input_line(in, &line);) {
        s.at = input_where(in);
        ok = read_line(&s, span_trim_right(line));
    }
    free(s.path.items);
    if (!ok)
        return false;
    /* The call tree can be dumped on its own; after the metrics, the locations follow it. */
    if (r->metrics.count > 1 && !r->locations.count)
        return malformed(&s, "the dump is cut off: it lacks the threads of its SYSTEM DIMENSION");
    return cube_declare(r, where_file(s.at.file), err);
}
