/* Each case's result: the median of its repetitions. */
#include "ingest/profile/profile.h"

#include "schema/support/quantile.h"

static int compare_results(const void *left, const void *right)
{
    const struct result *a = left, *b = right;
    int order = COMPARE(a->metric, b->metric);
    order = order ? order : COMPARE(a->case_handle, b->case_handle);
    return order ? order : COMPARE(a->order, b->order);
}

bool profile_add_up_results(struct profile *p)
{
    size_t kept = 0;
    for (size_t i = 0; i < p->results.count; i++)
        if (p->cases.items[p->results.items[i].case_handle].outcome != CASE_FAILED)
            p->results.items[kept++] = p->results.items[i];
    p->results.count = kept;
    array_sort(&p->results, compare_results);
    for (size_t i = 1; i < p->metrics.count; i++)
        p->metrics.items[i].total = value_integer(0);
    ARRAY(double) values = {0};
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < kept; first = end) {
        const struct result *r = &p->results.items[first];
        for (values.count = 0; ok && end < kept && p->results.items[end].metric == r->metric &&
                               p->results.items[end].case_handle == r->case_handle;
             end++)
            ok = array_add(&values, p->results.items[end].value);
        struct median median = {first, end, quantile(values.items, values.count, 0.5)};
        struct metric *m = &p->metrics.items[r->metric];
        struct result_case *c = &p->cases.items[r->case_handle];
        m->total = value_real(value_as_real(m->total) + median.value);
        m->is_primary |= c->first_metric == r->metric;
        c->outcome = CASE_OK;
        c->message = span_of("");
        ok = ok && array_add(&p->medians, median);
    }
    for (size_t i = 1; i < p->cases.count; i++)
        if (!p->cases.items[i].first_metric && p->cases.items[i].outcome == CASE_OK)
            p->cases.items[i].outcome = CASE_SKIPPED;
    free(values.items);
    return ok;
}
