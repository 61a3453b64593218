#include "ingest/formats/jfr/timeline.h"

enum { FIRST_SHIFT = 20 /* about a millisecond */, LAST_SHIFT = 63 };

static int compare_kinds(const struct timed_event *a, const struct timed_event *b)
{
    return a->stack != b->stack     ? COMPARE(a->stack, b->stack)
           : a->thread != b->thread ? COMPARE(a->thread, b->thread)
           : a->kind != b->kind     ? COMPARE(a->kind, b->kind)
                                    : COMPARE(a->labels, b->labels);
}

static int compare_events(const void *left, const void *right)
{
    const struct timed_event *a = left, *b = right;
    int order = compare_kinds(a, b);
    return order ? order : COMPARE(a->time, b->time);
}

static bool belong_together(const struct timed_event *a, const struct timed_event *b, int shift)
{
    return a->time >> shift == b->time >> shift && !compare_kinds(a, b);
}

static size_t count_apart(const struct timeline *t)
{
    size_t count = 1;
    for (size_t i = 1; i < t->events.count; i++)
        count += !belong_together(&t->events.items[i - 1], &t->events.items[i], t->shift);
    return count;
}

/* A sum that would overflow stays in two parts, for the builder to refuse. */
static void add_up(struct timeline *t)
{
    struct timed_event *events = t->events.items, *last = events;
    for (size_t i = 1; i < t->events.count; i++) {
        int64_t sum;
        if (belong_together(last, &events[i], t->shift) &&
            !__builtin_add_overflow(last->value, events[i].value, &sum))
            last->value = sum;
        else
            *++last = events[i];
    }
    t->events.count = (size_t)(last - events) + 1;
}

bool timeline_add(struct timeline *t, struct timed_event event)
{
    size_t room = TIMELINE_EVENTS + t->more_room;
    if (t->events.count == room) {
        array_sort(&t->events, compare_events);
        for (t->shift = t->shift ? t->shift : FIRST_SHIFT;
             t->shift < LAST_SHIFT && count_apart(t) > room / 2;)
            t->shift++;
        add_up(t);
        t->more_room += t->events.count > room / 2 ? room : 0;
    }
    return array_add(&t->events, event);
}

void timeline_finish(struct timeline *t)
{
    if (t->shift) {
        array_sort(&t->events, compare_events);
        add_up(t);
    }
}
