#include "ingest/formats/trace/slices.h"

#include "schema/support/limits.h"

/* An open slice. */
struct level {
    int64_t end, first_end; /* The second is the earliest from the root up to here. */
    uint32_t function, node, sample;
};

struct sweep {
    struct slice_sums *sums;
    uint32_t thread;
    int64_t now;
    ARRAY(struct level) stack;
};

/* By start, then the longer first, then as in the file. */
static int compare_slices(const void *left, const void *right)
{
    const struct slice *a = left, *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start)
           : a->end != b->end   ? COMPARE(b->end, a->end)
                                : COMPARE(a->order, b->order);
}

static int64_t latest_time(const struct slice_list *list, int64_t latest)
{
    for (size_t i = 0; i < list->count; i++) {
        latest = list->items[i].start > latest ? list->items[i].start : latest;
        latest = list->items[i].end > latest ? list->items[i].end : latest;
    }
    return latest;
}

/* An end belongs to the latest start that is still open. Those are kept at the front of the list. */
static bool pair_marks(struct slices *s, struct builder *out)
{
    struct slice *marks = s->marks.items;
    size_t open = 0;
    array_sort(&s->marks, compare_slices);
    for (size_t i = 0; i < s->marks.count; i++) {
        struct slice mark = marks[i];
        if (mark.function) {
            marks[open++] = mark;
        } else if (open) {
            marks[--open].end = mark.start;
            if (!array_add(&s->whole, marks[open]))
                return false;
        } else {
            builder_warn(out, SLICE_NO_START);
        }
    }
    while (open)
        if (!array_add(&s->whole, marks[--open]))
            return false;
    return true;
}

/* There must be room for it. */
static void push(struct sweep *s, uint32_t function, int64_t end)
{
    struct builder *out = s->sums->out;
    struct level below =
        s->stack.count ? s->stack.items[s->stack.count - 1] : (struct level){.first_end = end};
    uint32_t node = builder_node(out, below.node, function);
    s->stack.items[s->stack.count++] =
        (struct level){end, below.first_end < end ? below.first_end : end, function, node,
                       builder_sample(out, (struct sample){builder_node_stack(out, node), s->thread})};
}

/* Slices should nest, but real ones overlap. One that ends leaves the stack even from the middle, and those
 * above it stay, so that no time is lost or counted twice. */
static bool end_slices(struct sweep *s, struct error *err)
{
    size_t count = s->stack.count;
    while (s->stack.count && s->stack.items[s->stack.count - 1].first_end == s->now)
        s->stack.count--;
    for (size_t i = s->stack.count; i < count; i++) {
        struct level level = s->stack.items[i];
        if (level.end == s->now)
            continue;
        if (++s->sums->overlaps > LIMIT_OVERLAPS)
            return fail(err,
                        "write work that runs side by side on separate threads, or as the events b and e",
                        "slices overlap more often than the limit of %d times", LIMIT_OVERLAPS);
        builder_warn(s->sums->out, "slices that outlast one that began before them");
        push(s, level.function, level.end);
    }
    return true;
}

static bool advance(struct sweep *s, int64_t time, struct error *err)
{
    while (s->stack.count) {
        const struct level *top = &s->stack.items[s->stack.count - 1];
        int64_t until = top->first_end < time ? top->first_end : time;
        builder_add(s->sums->out, top->sample, s->sums->time_metric, value_integer(until - s->now));
        s->now = until;
        if (top->first_end > time)
            break;
        if (!end_slices(s, err))
            return false;
    }
    s->now = time;
    return true;
}

bool slices_add_up(struct slices *slices, uint32_t thread, struct slice_sums *sums, struct error *err)
{
    struct sweep s = {sums, thread};
    struct slice_list *whole = &slices->whole;
    int64_t latest = latest_time(&slices->marks, latest_time(whole, INT64_MIN));
    bool ok = pair_marks(slices, sums->out) || fail_memory(err);
    for (size_t i = 0; i < whole->count; i++) {
        if (whole->items[i].end == SLICE_UNENDED) {
            whole->items[i].end = latest;
            builder_warn(sums->out, "slices that had not ended, which last to the end of their thread");
        }
    }
    array_sort(whole, compare_slices);
    for (size_t i = 0; ok && i < whole->count && !builder_failed(sums->out); i++) {
        const struct slice *slice = &whole->items[i];
        ok = advance(&s, slice->start, err) &&
             (array_reserve(&s.stack, s.stack.count + 1) || fail_memory(err));
        if (ok) {
            push(&s, slice->function, slice->end);
            builder_add(sums->out, s.stack.items[s.stack.count - 1].sample, sums->calls_metric,
                        value_integer(1));
        }
    }
    ok = ok && advance(&s, latest, err);
    free(s.stack.items);
    slices_free(slices);
    return ok;
}

void slices_free(struct slices *slices)
{
    free(slices->whole.items);
    free(slices->marks.items);
    *slices = (struct slices){0};
}
