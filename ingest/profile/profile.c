#include "ingest/profile/profile.h"

#include "ingest/profile/rollup.h"

#include <math.h>

/* Adding up the magnitudes shows that no sum of any of the costs can overflow. */
static bool add_up(struct metric *m, struct error *err)
{
    union amount total = {0}, magnitude = {0};
    for (size_t i = 0; i < m->costs.count; i++) {
        union amount cost = m->costs.items[i], size = cost;
        if (m->is_real)
            size.real = fabs(cost.real);
        else if (cost.integer < 0 && __builtin_sub_overflow(0, cost.integer, &size.integer))
            return fail_overflow(err, m);
        if (!amount_add(&total, cost, m->is_real) || !amount_add(&magnitude, size, m->is_real))
            return fail_overflow(err, m);
    }
    m->total = amount_value(total, m->is_real);
    return true;
}

static bool may_share_rows(const struct profile *p, const struct metric *m)
{
    return p->calls.count == 1 && !m->is_real && !m->totals.count && !m->spec.lacks_totals && m->divisor;
}

static bool is_multiple(const struct metric *m, const struct metric *base, int64_t factor)
{
    int64_t product;
    for (size_t i = 0; i < m->costs.count; i++)
        if (__builtin_mul_overflow(base->costs.items[i].integer, factor, &product) ||
            product != m->costs.items[i].integer)
            return false;
    return true;
}

/* A metric that is another times a constant is stored as the smallest such one. */
static void choose_storage(struct profile *p, uint32_t metric)
{
    struct metric *m = &p->metrics.items[metric];
    m->stored = metric;
    m->factor = 1;
    for (uint32_t other = 1; other < p->metrics.count && may_share_rows(p, m); other++) {
        const struct metric *base = &p->metrics.items[other];
        if (!may_share_rows(p, base) || base->costs.count != m->costs.count || base->total.integer <= 0)
            continue;
        int64_t factor = m->total.integer / base->total.integer;
        if ((factor > m->factor || (factor == m->factor && other < m->stored)) &&
            is_multiple(m, base, factor)) {
            m->stored = other;
            m->factor = factor;
        }
    }
}

/* How many hits the sampled metric stands for, or 0 if only its own values tell. */
static double count_hits(const struct profile *p, const struct metric *m)
{
    double hits = 0;
    if (span_is(m->spec.name, "samples"))
        return 0;
    for (size_t i = 1; p->is_ordered && i < m->costs.count; i++)
        hits += m->costs.items[i].integer != 0;
    for (size_t i = 1; !p->is_ordered && !m->spec.is_memory && i < p->metrics.count; i++) {
        const struct metric *other = &p->metrics.items[i];
        if (span_is(other->spec.name, "samples") && !other->is_real)
            hits = value_as_real(other->total);
    }
    return hits;
}

/* A small divisor of a handful of counts is more likely chance, or numbers written by hand, than a period. */
static bool has_round_counts(const struct metric *m)
{
    return span_is(m->spec.name, "samples") && m->costs.count <= 12 && m->divisor && m->divisor <= 1000;
}

static void choose_period(const struct profile *p, struct metric *m)
{
    if (m->spec.kind != METRIC_SAMPLED || m->spec.period.type != VALUE_NULL)
        return;
    double hits = count_hits(p, m), total = value_as_real(m->total);
    if (hits > 0 && total > 0 && (m->is_real || total / hits > (double)m->divisor))
        m->spec.period = value_real(total / hits);
    else if (!m->is_real)
        m->spec.period = value_nonzero(has_round_counts(m) ? 1 : (int64_t)m->divisor);
}

static bool complete_metrics(struct profile *p, struct error *err)
{
    uint32_t time = 0;
    if (p->metrics.count == 1)
        return fail(err, "check that the profiler ran to its end", "the profile measures nothing");
    for (uint32_t i = (uint32_t)p->metrics.count - 1; i > 0; i--) {
        struct metric *m = &p->metrics.items[i];
        if (!add_up(m, err))
            return false;
        time = span_is(m->spec.name, "time") && !profile_is_results(p) ? i : time;
        p->default_metric = m->spec.is_default ? i : p->default_metric;
        p->calls_metric = m->spec.counts_calls ? i : p->calls_metric;
    }
    if (!p->default_metric)
        p->default_metric = time ? time : 1;
    for (uint32_t i = 1; i < p->metrics.count; i++) {
        choose_storage(p, i);
        choose_period(p, &p->metrics.items[i]);
    }
    return true;
}

/* A sum of calls can overflow only if their magnitudes come near it. Then the sums are tried, so that the
 * file is refused before it meets a transaction that it shares with others. */
static bool check_call_sums(const struct profile *p, struct error *err)
{
    bool ok = true;
    for (size_t i = 1; ok && p->calls.count > 1 && i < p->metrics.count; i++) {
        const struct metric *m = &p->metrics.items[i];
        double magnitude = fabs(value_as_real(m->total));
        for (size_t call = 1; call < p->calls.count; call++)
            magnitude += fabs(value_as_real(metric_call_cost(m, call))) +
                         fabs(value_as_real(p->calls.items[call].count));
        struct rollup rollup = {0};
        ok = magnitude < 0x1p62 || rollup_compute(&rollup, p, m, err);
        rollup_free(&rollup);
    }
    return ok;
}

struct timed_sample {
    int64_t time;
    uint32_t number;
};

static int compare_times(const void *left, const void *right)
{
    const struct timed_sample *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->number, b->number);
}

static bool number_samples(struct profile *p)
{
    struct timed_sample *order = malloc(p->samples.count * sizeof *order);
    uint32_t count = 0;
    bool ok = order && (p->positions = calloc(p->samples.count, sizeof *p->positions)), has_times = true;
    for (size_t m = 1; ok && m < p->metrics.count; m++)
        for (size_t i = 1; i < p->metrics.items[m].costs.count; i++)
            p->positions[i] |= p->metrics.items[m].costs.items[i].integer != 0;
    for (uint32_t i = 1; ok && i < p->samples.count; i++) {
        if (p->positions[i]) {
            order[count++] = (struct timed_sample){p->samples.items[i].time, i};
            has_times &= p->samples.items[i].has_time;
        }
    }
    if (count && has_times)
        qsort(order, count, sizeof *order, compare_times);
    for (uint32_t i = 0; i < count; i++)
        p->positions[order[i].number] = i + 1;
    free(order);
    return ok;
}

/* Only the nodes on the way to a cost stay. Depth first, the frames of a stack lie together, here and in the
 * warehouse, and most entries of nodes_by_parent go near its end. */
static bool sort_tree(struct profile *p)
{
    bool *is_used = calloc(p->tree.nodes.count, sizeof *is_used);
    if (!is_used)
        return false;
    for (size_t i = 1; i < p->samples.count; i++)
        is_used[p->stacks.items[p->samples.items[i].stack].node] |= p->positions[i] != 0;
    for (size_t i = 1; i < p->cnodes.count; i++)
        is_used[p->cnodes.items[i].node] = true;
    for (size_t i = p->tree.nodes.count - 1; i > 0; i--)
        is_used[p->tree.nodes.items[i].parent] |= is_used[i];
    uint32_t *numbers = call_tree_sort(&p->tree, is_used);
    free(is_used);
    if (!numbers)
        return false;
    for (size_t i = 1; i < p->stacks.count; i++)
        p->stacks.items[i].node = numbers[p->stacks.items[i].node];
    for (size_t i = 1; i < p->cnodes.count; i++)
        p->cnodes.items[i].node = numbers[p->cnodes.items[i].node];
    free(numbers);
    return true;
}

static bool identify_functions(struct profile *p)
{
    struct function *functions = p->functions.items;
    for (size_t i = 1; i < p->tree.nodes.count; i++)
        functions[p->tree.nodes.items[i].function].is_used = true;
    for (size_t i = 1; i < p->calls.count; i++)
        functions[p->calls.items[i].caller].is_used = functions[p->calls.items[i].callee].is_used = true;
    for (size_t m = 1; m < p->metrics.count; m++)
        for (size_t i = 1; i < p->metrics.items[m].totals.count; i++)
            functions[i].is_used |= value_as_real(p->metrics.items[m].totals.items[i].total.most) != 0;
    return profile_identify(p);
}

/* A thread goes by its name. Namesakes add their numbers, and then a count. */
static bool label_threads(struct profile *p)
{
    struct interner names = {0}, labels = {0};
    struct buffer label = {0};
    uint32_t *uses = calloc(p->threads.count + 1, sizeof *uses);
    bool ok = uses != NULL;
    for (size_t i = 1; ok && i < p->threads.count; i++) {
        uint32_t name = interner_add(&names, p->threads.items[i].name);
        uses[name]++;
        ok = name != 0;
    }
    for (size_t i = 1; ok && i < p->threads.count; i++) {
        struct thread *thread = &p->threads.items[i];
        label.size = 0;
        buffer_add(&label, thread->name.size     ? thread->name
                           : thread->number.size ? thread->number
                                                 : span_of("thread"));
        if (thread->name.size && thread->number.size && uses[interner_find(&names, thread->name)] > 1)
            buffer_format(&label, " (%s)", thread->number.data);
        while (!label.failed && interner_find(&labels, buffer_span(&label)))
            buffer_format(&label, " #%zu", i);
        thread->label = (struct span){arena_copy(&p->arena, buffer_span(&label)), label.size};
        ok = !label.failed && thread->label.data && interner_add(&labels, thread->label);
    }
    free(uses);
    buffer_free(&label);
    interner_free(&names);
    interner_free(&labels);
    return ok;
}

bool profile_complete(struct profile *p, struct error *err)
{
    return complete_metrics(p, err) &&
           (((!profile_is_results(p) || profile_add_up_results(p)) && number_samples(p) && sort_tree(p) &&
             label_threads(p) && identify_functions(p) &&
             (p->recursion = call_tree_recursion(&p->tree, p->functions.count, &p->edge_count))) ||
            fail_memory(err)) &&
           check_call_sums(p, err);
}

void profile_free(struct profile *p)
{
    if (!p)
        return;
    for (size_t i = 0; i < p->sources.count; i++)
        source_free(&p->sources.items[i]);
    for (size_t i = 0; i < p->metrics.count; i++) {
        free(p->metrics.items[i].costs.items);
        free(p->metrics.items[i].call_costs.items);
        free(p->metrics.items[i].totals.items);
    }
    void *arrays[] = {p->sources.items, p->facts.items,   p->metrics.items, p->functions.items,
                      p->stacks.items,  p->samples.items, p->threads.items, p->cnodes.items,
                      p->calls.items,   p->positions,     p->recursion,     p->cases.items,
                      p->results.items, p->medians.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    call_tree_free(&p->tree);
    interner_free(&p->paths);
    interner_free(&p->label_sets);
    interner_free(&p->stack_lines);
    arena_free(&p->arena);
    free(p);
}
