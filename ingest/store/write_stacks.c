/* A run's stacks, and their lines in the form that schema.sql describes. */
#include "ingest/store/writer.h"

struct frame_line {
    uint32_t line, path;
    int64_t
        offset; /* from the function's definition; NO_LINE if there is no line in the function's own file */
};

static struct frame_line next_frame(const struct profile *p, uint32_t node, struct span *lines)
{
    struct frame_line frame = {.line = stack_lines_next(lines), .offset = NO_LINE};
    frame.path = stack_lines_next(lines);
    if (frame.line && !frame.path)
        frame.offset = frame.line - p->functions.items[p->tree.nodes.items[node].function].line;
    return frame;
}

bool find_call_lines(struct writer *w)
{
    const struct profile *p = w->profile;
    const struct call_node *nodes = p->tree.nodes.items;
    if (!p->stack_lines.strings.count)
        return true;
    if (!(w->call_lines = writer_array(w, p->tree.nodes.count, sizeof *w->call_lines)))
        return false;
    for (size_t i = 0; i < p->tree.nodes.count; i++)
        w->call_lines[i] = NO_LINE;
    for (size_t i = 1; w->detail == DETAIL_ALL && i < p->stacks.count; i++) {
        uint32_t node = p->stacks.items[i].node;
        if (!node || !p->stacks.items[i].lines)
            continue;
        struct span rest = stack_lines_of(p, &p->stacks.items[i]);
        next_frame(p, node, &rest);
        for (; nodes[node].parent && w->call_lines[node] == NO_LINE; node = nodes[node].parent)
            if ((w->call_lines[node] = next_frame(p, nodes[node].parent, &rest).offset) == NO_LINE)
                break;
    }
    return true;
}

/* The distinct frames, each a function, a file and a line. They are counted here, where they pass anyway. */
struct frame_set {
    struct map frames, other_files;
    struct {
        bool without_line, usual_call;
    } * counted; /* by node */
    bool failed;
};

static void count_frame(struct frame_set *set, uint32_t function, struct frame_line frame)
{
    if (frame.path) {
        uint32_t *number = map_slot(&set->other_files, map_pair(function, frame.path));
        if (number && !*number)
            *number = (uint32_t)set->other_files.count;
        set->failed |= !number;
        function = number ? ~*number : 0;
    }
    set->failed |= !map_put(&set->frames, map_pair(function, frame.line), 1);
}

static void count_frames_without_lines(struct frame_set *set, const struct call_node *nodes, uint32_t node)
{
    for (; node && !set->counted[node].without_line; node = nodes[node].parent) {
        set->counted[node].without_line = true;
        count_frame(set, nodes[node].function, (struct frame_line){0});
    }
}

static bool write_frame_count(struct writer *w, const struct frame_set *set)
{
    if (set->failed)
        return fail_memory(w->err);
    return w->profile->is_graph ||
           sql_run(w->db, "REPLACE INTO run_facts VALUES (:run, 'fact', 'frames', :count)",
                   PARAMS({"run", w->run}, {"count", value_integer((int64_t)set->frames.count)}), w->err);
}

static bool lines_value(struct writer *w, const struct stack *stack, struct frame_set *set,
                        struct buffer *text, struct value *value)
{
    const struct profile *p = w->profile;
    const struct call_node *nodes = p->tree.nodes.items;
    *value = value_null();
    if (!stack->lines) {
        count_frames_without_lines(set, nodes, stack->node);
        return true;
    }
    struct span rest = stack_lines_of(p, stack);
    text->size = 0;
    size_t commas = 0; /* They are held back, as those at the end are left out. */
    for (uint32_t node = stack->node, callee = 0; node; callee = node, node = nodes[node].parent, commas++) {
        struct frame_line frame = next_frame(p, node, &rest);
        bool is_usual = callee && !frame.path && frame.offset == w->call_lines[callee];
        if (!is_usual || !set->counted[callee].usual_call)
            count_frame(set, nodes[node].function, frame);
        set->counted[callee].usual_call |= is_usual;
        if (is_usual)
            continue;
        int64_t path;
        if (!writer_path(w, frame.path, &path))
            return false;
        for (; commas; commas--)
            buffer_add_char(text, ',');
        if (path)
            buffer_format(text, "%u@%lld", frame.line, (long long)path);
        else if (frame.line)
            buffer_add_integer(text, frame.offset);
        else
            buffer_add_char(text, '-');
    }
    *value = value_span(buffer_span(text));
    return !text->failed || fail_memory(w->err);
}

bool write_stacks(struct writer *w)
{
    const struct profile *p = w->profile;
    int64_t last = 0, *ids = w->stack_ids = writer_array(w, p->stacks.count, sizeof *ids);
    /* At first each stack that is used has its node's id, by which the stacks are ordered. */
    for (size_t i = 1; ids && i < p->samples.count; i++)
        if (p->positions[i])
            ids[p->samples.items[i].stack] = w->node_ids[p->stacks.items[p->samples.items[i].stack].node];
    const uint32_t *order = ids ? writer_order(w, ids, p->stacks.count) : NULL;
    struct buffer lines = {0};
    struct frame_set set = {.counted = writer_array(w, p->tree.nodes.count, sizeof *set.counted)};
    sqlite3_stmt *find = NULL;
    bool ok =
        order && set.counted && sql_integer(w->db, "SELECT max(id) FROM stacks", NULL, &last, w->err) &&
        (find = sql_prepare(w->db, "SELECT id FROM stacks WHERE node_id = ? AND lines IS ?", NULL, w->err));
    writer_start_batch(w, "stacks (node_id, lines)");
    for (; ok && !w->batch.failed && *order; order++) {
        struct value key[2] = {value_integer(ids[*order])};
        int64_t *id = &(int64_t){0};
        ok = lines_value(w, &p->stacks.items[*order], &set, &lines, &key[1]) &&
             (!w->keeps_nodes || (id = known_stack(w->known, ids[*order], key[1])) || fail_memory(w->err)) &&
             (*id || ids[*order] >= w->known->first_own_node || writer_find(w, find, key, 2, id));
        if (ok && !*id) {
            *id = ++last;
            batch_add(&w->batch, key[0], key[1]);
        }
        ids[*order] = ok ? *id : 0;
    }
    sqlite3_finalize(find);
    buffer_free(&lines);
    ok = batch_finish(&w->batch) && ok && write_frame_count(w, &set);
    map_free(&set.frames);
    map_free(&set.other_files);
    return ok;
}
